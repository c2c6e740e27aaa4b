add_library(scree_case STATIC
  build_scene.cpp
  document.cpp
  key.cpp
  read_case.cpp
  read_value.cpp
  render.cpp
  schema.cpp
  suggest.cpp
)
target_include_directories(scree_case SYSTEM PRIVATE "${Random123_INCLUDE_DIR}")
target_link_libraries(scree_case
  PUBLIC scree_io_headers
  PRIVATE scree_read scree_geometry tomlplusplus::tomlplusplus
)
