add_executable(scree-time-kernels time_kernels.cpp)
target_link_libraries(scree-time-kernels PRIVATE scree_solver)
if(SCREE_KERNELS_ONLY)
  return()
endif()

scree_layer(scree_app_headers app)

# What other programs link, as scree::scree.
add_library(scree_run STATIC
  campaign.cpp
  chain.cpp
  chain_state.cpp
  console.cpp
  ensemble.cpp
  fall_stage.cpp
  job.cpp
  land_results.cpp
  launch.cpp
  machine.cpp
  map_memory.cpp
  memory.cpp
  meter.cpp
  monitor.cpp
  prepared_case.cpp
  prepared_land.cpp
  run_folder.cpp
  session.cpp
  stop_news.cpp
  stop_signals.cpp
  supervise.cpp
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
target_compile_definitions(scree_run PRIVATE
  SCREE_VERSION="${PROJECT_VERSION}"
  SCREE_MPIEXEC="${MPIEXEC_EXECUTABLE}"
  SCREE_MPIEXEC_RANKS_FLAG="${MPIEXEC_NUMPROC_FLAG}"
)
target_link_libraries(scree_run
  PRIVATE scree_app_headers scree_case scree_catalyst scree_checkpoint scree_hazard
)

# The templates are part of the program, so that it finds them wherever it is installed.
set(templates "")
foreach(name hazard profile sand)
  set(file "${PROJECT_SOURCE_DIR}/cases/templates/${name}.toml")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(READ "${file}" text)
  string(APPEND templates "{\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT templates.inc CONTENT "@templates@" @ONLY)

add_executable(scree
  check.cpp main.cpp new.cpp python.cpp report.cpp run.cpp sampler.cpp shipped.cpp start.cpp
  study.cpp survey.cpp survey_flags.cpp trial.cpp validate.cpp wall_limit.cpp
)
target_include_directories(scree PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
# CLI11 is slow to optimise, and runs once.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_link_libraries(scree
  PRIVATE scree_run scree_app_headers scree_case scree_catalyst scree_report scree_study
          scree_surveying scree_validate scree_write CLI11::CLI11
)

# It finds the validation cases and the Python package when it runs.
file(RELATIVE_PATH data_from_program "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}")
set_property(SOURCE shipped.cpp PROPERTY COMPILE_DEFINITIONS
  SCREE_DATA_FROM_PROGRAM="${data_from_program}/scree" SCREE_SOURCE="${PROJECT_SOURCE_DIR}"
)
