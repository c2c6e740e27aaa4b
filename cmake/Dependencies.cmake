# Finds the libraries that Scree links, and lists those that are missing in scree_missing. The
# installed package runs this too.
set(scree_missing "")

macro(scree_need found name package)
  if(NOT ${found})
    string(APPEND scree_missing "\n  ${name} (Debian: ${package})")
  endif()
endmacro()

macro(scree_find name package)
  find_package(${name} ${ARGN} QUIET)
  scree_need(${name}_FOUND ${name} ${package})
endmacro()

scree_find(Kokkos libtrilinos-kokkos-dev)

if(NOT SCREE_KERNELS_ONLY)
  set(MPI_CXX_SKIP_MPICXX ON)
  set(HDF5_PREFER_PARALLEL ON)
  scree_find(MPI libopenmpi-dev COMPONENTS C CXX)
  find_package(HDF5 QUIET COMPONENTS C)
  scree_need(HDF5_IS_PARALLEL "parallel HDF5" libhdf5-openmpi-dev)
  scree_find(GDAL libgdal-dev)
  scree_find(Qhull libqhull-dev)
  scree_find(tomlplusplus libtomlplusplus-dev)
  scree_find(fmt libfmt-dev)
  scree_find(Iconv libc6-dev)
  scree_find(VtkReader "paraview and paraview-dev, or else libvtk9-dev")
  scree_find(PkgConfig pkg-config)
  if(PkgConfig_FOUND)
    pkg_check_modules(PETSc QUIET IMPORTED_TARGET PETSc)
  endif()
  scree_need(PETSc_FOUND PETSc libpetsc-real-dev)
endif()

# Debian's Kokkos is part of Trilinos, and its target names an include folder that is not there.
if(TARGET Kokkos::kokkos AND TARGET trilinos_kokkoscore)
  set_target_properties(Kokkos::kokkos PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${Kokkos_INCLUDE_DIRS}"
  )
endif()
