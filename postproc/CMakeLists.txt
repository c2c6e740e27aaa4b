scree_layer(scree_postproc_headers postproc scree_io_headers)

add_subdirectory(study)

add_library(scree_hazard STATIC
  hazard/cell_record.cpp
  hazard/confidence.cpp
  hazard/cover_change.cpp
  hazard/deposit_results.cpp
  hazard/deposits.cpp
  hazard/flow_results.cpp
  hazard/flows.cpp
  hazard/ledger.cpp
  hazard/maps.cpp
  hazard/tables.cpp
  hazard/tally.cpp
)
target_link_libraries(scree_hazard PUBLIC scree_postproc_headers scree_solver PRIVATE scree_write)

add_subdirectory(report)
add_subdirectory(survey)
add_subdirectory(validate)
add_subdirectory(converge)
