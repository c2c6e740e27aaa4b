scree_layer(scree_api_headers api)

# What other programs link, as scree::scree.
add_library(scree_run STATIC
  case_runner.cpp console.cpp ensemble.cpp launcher.cpp map_memory.cpp memory_forecast.cpp
  prepared_case.cpp recorded_run.cpp resolution.cpp resources.cpp run_folder.cpp session.cpp
  stage_runner.cpp watchdog.cpp
)
add_library(scree::scree ALIAS scree_run)
set_target_properties(scree_run PROPERTIES EXPORT_NAME scree)
target_include_directories(scree_run PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
)
target_compile_features(scree_run PUBLIC cxx_std_17)
if(SCREE_SANITIZE)
  target_link_options(scree_run INTERFACE ${sanitizers})
endif()
target_compile_definitions(scree_run PRIVATE SCREE_VERSION="${PROJECT_VERSION}")
target_link_libraries(scree_run
  PRIVATE scree_api_headers scree_case scree_catalyst scree_checkpoint scree_hazard
)

# Studies, validation and reports, which need libraries that a linking program need not have.
add_library(scree_workflows STATIC converge.cpp element.cpp report.cpp study.cpp validate.cpp)
target_link_libraries(scree_workflows
  PUBLIC scree_run scree_api_headers scree_case scree_catalyst scree_checkpoint scree_converge
         scree_report scree_report_methods scree_study scree_surveying scree_validate scree_write
  PRIVATE nlohmann_json::nlohmann_json
)

# It finds the validation cases and the Python package when it runs.
file(RELATIVE_PATH data_from_program "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}")
set_property(SOURCE report.cpp PROPERTY COMPILE_DEFINITIONS
  SCREE_DATA_FROM_PROGRAM="${data_from_program}/scree" SCREE_SOURCE="${PROJECT_SOURCE_DIR}"
  SCREE_DEFAULT_PYTHON="${SCREE_PYTHON}"
)
