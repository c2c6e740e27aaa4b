add_library(scree_paraview MODULE datasets.cpp paraview_adaptor.cpp python.cpp)
set_target_properties(scree_paraview PROPERTIES
  OUTPUT_NAME scree-catalyst
  PREFIX ""
  SUFFIX .so
  LIBRARY_OUTPUT_DIRECTORY "${plugin_built}"
  CXX_VISIBILITY_PRESET hidden
  INSTALL_RPATH_USE_LINK_PATH ON
)
# The headers of io/, but not its target, which would bring Kokkos.
target_include_directories(scree_paraview PRIVATE "${PROJECT_BINARY_DIR}/layers/io")
target_link_libraries(scree_paraview
  PRIVATE ParaViewCatalyst::ParaViewCatalyst MPI::MPI_CXX ${CMAKE_DL_LIBS})
target_link_options(scree_paraview PRIVATE LINKER:--no-undefined)
target_compile_definitions(scree_paraview PRIVATE
  SCREE_PYTHON="${ParaViewCatalyst_PYTHON}"
  SCREE_PARAVIEW_MODULES="${ParaViewCatalyst_MODULES}"
)
if(ParaViewCatalyst_USES_MPI)
  target_compile_definitions(scree_paraview PRIVATE SCREE_PARAVIEW_HAS_MPI)
endif()
if(ParaViewCatalyst_USES_X)
  target_sources(scree_paraview PRIVATE opengl_probe.cpp virtual_display.cpp)
  target_compile_definitions(scree_paraview PRIVATE SCREE_NEEDS_DISPLAY)
endif()
install(TARGETS scree_paraview LIBRARY DESTINATION "${plugin_installed}")

foreach(module __init__ lockstep runner vetting)
  configure_file(scree_insitu/${module}.py "${plugin_built}/scree_insitu/${module}.py" COPYONLY)
  install(FILES scree_insitu/${module}.py DESTINATION "${plugin_installed}/scree_insitu")
endforeach()
