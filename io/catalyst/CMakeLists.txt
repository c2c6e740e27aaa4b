include(GNUInstallDirs)
set(plugin_built "${PROJECT_BINARY_DIR}/lib/scree")
set(plugin_installed "${CMAKE_INSTALL_LIBDIR}/scree")
file(RELATIVE_PATH plugin_from_program
     "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/scree")

add_library(scree_catalyst STATIC catalyst.cpp meshes.cpp node_cells.cpp plugin.cpp)
target_link_libraries(scree_catalyst
  PUBLIC scree_io_headers scree_mpi
  PRIVATE scree_write ${CMAKE_DL_LIBS}
)
set_property(SOURCE plugin.cpp PROPERTY COMPILE_DEFINITIONS
  SCREE_PLUGINS_FROM_PROGRAM="${plugin_from_program}"
  SCREE_PLUGINS_INSTALLED="${CMAKE_INSTALL_FULL_LIBDIR}/scree"
  SCREE_PLUGINS_BUILT="${plugin_built}"
)

find_package(ParaViewCatalyst)
if(ParaViewCatalyst_FOUND)
  add_subdirectory(paraview)
  add_dependencies(scree_catalyst scree_paraview)
else()
  message(STATUS "Building without the Catalyst plug-in, so a case cannot have [catalyst] scripts. "
                 "It needs ParaView with MPI and Python (Debian: paraview-dev, python3-dev, "
                 "libx11-dev and libglx-dev).")
endif()
