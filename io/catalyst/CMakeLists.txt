include(GNUInstallDirs)
set(plugin_built "${PROJECT_BINARY_DIR}/lib/scree")
set(plugin_installed "${CMAKE_INSTALL_LIBDIR}/scree")
file(RELATIVE_PATH plugin_from_program
     "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/scree")

option(SCREE_CATALYST2 "Run scripts through Catalyst 2, and not through ParaView's own adaptor" OFF)
set(plugin_file scree-catalyst.so)
if(SCREE_CATALYST2)
  set(plugin_file scree-catalyst2.so)
endif()

add_library(scree_catalyst STATIC catalyst.cpp meshes.cpp node_cells.cpp plugin.cpp)
target_link_libraries(scree_catalyst
  PUBLIC scree_io_headers scree_mpi
  PRIVATE scree_write ${CMAKE_DL_LIBS}
)
set_property(SOURCE plugin.cpp PROPERTY COMPILE_DEFINITIONS
  SCREE_PLUGIN_FILE="${plugin_file}"
  SCREE_PLUGINS_FROM_PROGRAM="${plugin_from_program}"
  SCREE_PLUGINS_INSTALLED="${CMAKE_INSTALL_FULL_LIBDIR}/scree"
  SCREE_PLUGINS_BUILT="${plugin_built}"
)

# Wherever libcatalyst is found, its plug-in is built and tested, even if the other is the default.
find_package(catalyst 2.0 QUIET)
if(catalyst_FOUND)
  add_subdirectory(catalyst2)
  add_dependencies(scree_catalyst scree_catalyst2)
elseif(SCREE_CATALYST2)
  message(FATAL_ERROR "SCREE_CATALYST2 needs libcatalyst 2. Add its prefix to CMAKE_PREFIX_PATH.")
endif()
if(SCREE_CATALYST2)
  return()
endif()

if(ParaViewCatalyst_FOUND)
  add_subdirectory(paraview)
  add_dependencies(scree_catalyst scree_paraview)
else()
  message(STATUS "Building without the Catalyst plug-in, so a case cannot have [catalyst] scripts.")
endif()
