# What `cmake --install` and `cpack` deliver. The libraries are static, as a centre's Kokkos often
# is, so the CMake package finds their dependencies again.
include(CMakePackageConfigHelpers)

install(TARGETS scree)
install(DIRECTORY cases postproc DESTINATION ${CMAKE_INSTALL_DATADIR}/scree
        PATTERN __pycache__ EXCLUDE PATTERN results EXCLUDE PATTERN hazard EXCLUDE
        PATTERN CMakeLists.txt EXCLUDE REGEX "/postproc/(report|study|survey|validate)$" EXCLUDE)
install(DIRECTORY scripts/slurm DESTINATION ${CMAKE_INSTALL_DATADIR}/scree/scripts
        USE_SOURCE_PERMISSIONS)
install(PROGRAMS scripts/fit-ground scripts/render scripts/scaling
  DESTINATION ${CMAKE_INSTALL_DATADIR}/scree/scripts)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md LICENSE TYPE DOC)

install(DIRECTORY api/include/ TYPE INCLUDE)
install(
  TARGETS
    scree_run scree_case scree_catalyst scree_checkpoint scree_read scree_write
    scree_hazard scree_mpi scree_solver scree_postproc_headers scree_api_headers scree_io_headers scree_solver_headers scree_physics
  EXPORT scree
  ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/scree
)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/scree)
install(EXPORT scree NAMESPACE scree:: FILE screeTargets.cmake DESTINATION ${package_folder})
set(scree_has_plain_vtk OFF)
if(VTK_DIR AND NOT ParaView_DIR)
  set(scree_has_plain_vtk ON)
endif()
configure_file(cmake/screeConfig.cmake.in package/screeConfig.cmake @ONLY)
write_basic_package_version_file(package/screeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(
  FILES
    cmake/Dependencies.cmake
    cmake/FindVtkReader.cmake
    "${PROJECT_BINARY_DIR}/package/screeConfig.cmake"
    "${PROJECT_BINARY_DIR}/package/screeConfigVersion.cmake"
  DESTINATION ${package_folder}
)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Scree developers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
      "Rigid blocks coupled to material points, over MPI.\nInstruction set: ${scree_march}.")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
      "python3-matplotlib, python3-jinja2, python3-h5py, python3-gdal, python3-paraview, xvfb, xauth, \
libgl1-mesa-dri")
  # For find_package(scree).
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS
      "libtrilinos-kokkos-dev, libopenmpi-dev, libpetsc-real-dev, libhdf5-openmpi-dev, libgdal-dev, \
libqhull-dev, paraview-dev, libtomlplusplus-dev, libfmt-dev, pkg-config")
  include(CPack)
endif()
