# What the tests hold against closed forms.
add_library(scree_report_methods STATIC columns.cpp relief.cpp statistics.cpp thinning.cpp)
target_link_libraries(scree_report_methods PUBLIC scree_postproc_headers scree_solver)

add_library(scree_report STATIC
  calibration.cpp
  caveats.cpp
  counts.cpp
  falls.cpp
  folder.cpp
  grains.cpp
  labels.cpp
  land.cpp
  maps.cpp
  motion.cpp
  numbers.cpp
  plan.cpp
  points.cpp
  section.cpp
  series.cpp
  site.cpp
)
# These mostly fill in JSON, which is slow to optimise.
target_compile_options(scree_report PRIVATE -O1)
target_link_libraries(scree_report
  PUBLIC scree_postproc_headers
  PRIVATE
    scree_report_methods scree_hazard scree_case scree_read scree_write nlohmann_json::nlohmann_json
)
