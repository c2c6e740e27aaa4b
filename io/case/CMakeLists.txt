add_library(scree_case STATIC
  cross_checks.cpp
  document.cpp
  fragment_checks.cpp
  fragment_keys.cpp
  key.cpp
  keyed_file.cpp
  land_checks.cpp
  land_keys.cpp
  map_keys.cpp
  model.cpp
  model_blocks.cpp
  model_drawings.cpp
  model_fills.cpp
  model_land.cpp
  model_mantle.cpp
  model_stages.cpp
  point_keys.cpp
  read_case.cpp
  read_study.cpp
  read_tables.cpp
  read_validation.cpp
  read_value.cpp
  render.cpp
  run_keys.cpp
  scene_keys.cpp
  schema.cpp
  soil_checks.cpp
  stage_keys.cpp
  study_keys.cpp
  suggest.cpp
  validation_keys.cpp
  water_checks.cpp
)
target_link_libraries(scree_case
  PUBLIC scree_io_headers scree_ensemble scree_land_surface
  PRIVATE scree_read scree_geometry tomlplusplus::tomlplusplus
)
