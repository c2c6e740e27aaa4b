add_library(scree_validate STATIC
  block_quantities.cpp
  comparison.cpp
  flow_quantities.cpp
  folder.cpp
  impacts.cpp
  json.cpp
  land_quantities.cpp
  outcome.cpp
  plan.cpp
  point_quantities.cpp
  scars.cpp
  sealed_run.cpp
  survey_quantities.cpp
  table.cpp
)
target_compile_options(scree_validate PRIVATE -O1)
target_link_libraries(scree_validate
  PUBLIC scree_case scree_study
  PRIVATE
    scree_checkpoint scree_read scree_report scree_report_methods scree_surveying
    nlohmann_json::nlohmann_json
)
