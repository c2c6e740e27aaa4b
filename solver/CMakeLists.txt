# These checks would move the kernels' temporary vectors from registers to the stack.
if(SCREE_SANITIZE)
  add_compile_options(-O2 -fno-sanitize-address-use-after-scope
                      -fno-sanitize=object-size,pointer-overflow)
endif()

scree_layer(scree_solver_headers solver scree_physics)
if(SCREE_HOST_AS_DEVICE)
  target_compile_definitions(scree_solver_headers INTERFACE SCREE_HOST_AS_DEVICE)
endif()

# A folder may include only itself and those before it. The build fails otherwise.
set(folders
  core parallel geometry scene element terrain
  dem/fracture dem/bodies dem/observers dem/constraints dem/collision
  dem/ccd dem/crowd dem/blocks dem/grains
  mpm/points mpm/grid mpm/transfer mpm/seeding mpm/water mpm/observers mpm
  coupling
  landscape/layers landscape/erosion
  driver driver/ensemble
)
list(TRANSFORM folders APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
file(GLOB sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS ${patterns})

# All other files need Kokkos alone.
set(with_mpi
  parallel/mpi_communicator.cpp parallel/node_memory.cpp parallel/petsc_solver.cpp
  parallel/shared_counters.cpp
)
set(with_vtk geometry/isosurface.cpp)
set(with_qhull geometry/convex_hull.cpp)
set(with_random123 driver/ensemble/draws.cpp)
list(REMOVE_ITEM sources ${with_mpi} ${with_vtk} ${with_qhull} ${with_random123})
add_library(scree_solver STATIC ${sources})
target_link_libraries(scree_solver PUBLIC scree_solver_headers)
scree_order_folders(scree_solver solver ${folders})

# What the compiler inlines into a kernel depends on what else it sees. So these files are compiled
# one by one, and save time with a precompiled header instead.
if(NOT SCREE_UNITY_SOLVER)
  set_target_properties(scree_solver PROPERTIES UNITY_BUILD OFF)
endif()
if(scree_on_host)
  target_precompile_headers(scree_solver PRIVATE
    <Kokkos_Core.hpp> <algorithm> <array> <functional> <map> <numeric> <optional> <ranges> <span>
  )
endif()

# Packing two parts of a Vec3 into a register costs more in shuffles than it saves.
file(GLOB crowd_sources CONFIGURE_DEPENDS dem/crowd/*.cpp)
set_source_files_properties(${crowd_sources} dem/ccd/step_kernel.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>
)

if(SCREE_TESTS OR NOT SCREE_KERNELS_ONLY)
  target_sources(scree_solver PRIVATE ${with_qhull} ${with_random123})
  target_include_directories(scree_solver SYSTEM PRIVATE "${Random123_INCLUDE_DIR}")
  # The kit runs on hosts that have no Qhull.
  set(qhull Qhull::qhull_r)
  if(SCREE_KERNELS_ONLY AND TARGET Qhull::qhullstatic_r)
    set(qhull Qhull::qhullstatic_r)
  endif()
  target_link_libraries(scree_solver PRIVATE ${qhull})
endif()
if(NOT SCREE_KERNELS_ONLY)
  target_sources(scree_solver PRIVATE ${with_vtk})
  target_link_libraries(scree_solver PRIVATE VtkReader::VtkReader)
  add_library(scree_mpi STATIC ${with_mpi})
  target_link_libraries(scree_mpi PUBLIC scree_solver MPI::MPI_CXX PRIVATE PkgConfig::PETSc)
endif()
