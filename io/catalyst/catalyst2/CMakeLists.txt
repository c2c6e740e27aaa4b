add_library(scree_catalyst2 MODULE blueprint.cpp catalyst2_adaptor.cpp)
set_target_properties(scree_catalyst2 PROPERTIES
  OUTPUT_NAME scree-catalyst2
  PREFIX ""
  SUFFIX .so
  LIBRARY_OUTPUT_DIRECTORY "${plugin_built}"
  CXX_VISIBILITY_PRESET hidden
  INSTALL_RPATH_USE_LINK_PATH ON
)
# The headers of io/, but not its target, which would bring Kokkos.
target_include_directories(scree_catalyst2 PRIVATE "${PROJECT_BINARY_DIR}/layers/io")
target_link_libraries(scree_catalyst2 PRIVATE catalyst::catalyst MPI::MPI_CXX)
target_link_options(scree_catalyst2 PRIVATE LINKER:--no-undefined)
install(TARGETS scree_catalyst2 LIBRARY DESTINATION "${plugin_installed}")
