add_library(scree_surveying STATIC
  case_text.cpp
  compare.cpp
  folder.cpp
  numbers.cpp
  scans.cpp
  steps.cpp
  view.cpp
)
target_compile_options(scree_surveying PRIVATE -O1)
target_link_libraries(scree_surveying
  PUBLIC scree_postproc_headers scree_survey_headers scree_case
  PRIVATE scree_checkpoint scree_read scree_report scree_survey scree_write nlohmann_json::nlohmann_json
)
