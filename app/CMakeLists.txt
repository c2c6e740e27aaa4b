add_executable(scree-time-kernels time_kernels.cpp)
target_link_libraries(scree-time-kernels PRIVATE scree_solver)
if(SCREE_KERNELS_ONLY)
  return()
endif()

scree_layer(scree_app_headers app)

# The templates are part of the program, so that it finds them wherever it is installed.
set(templates "")
foreach(name hazard profile sand)
  set(file "${PROJECT_SOURCE_DIR}/cases/templates/${name}.toml")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(READ "${file}" text)
  string(APPEND templates "{\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT templates.inc CONTENT "@templates@" @ONLY)

add_executable(scree check.cpp launch.cpp main.cpp new.cpp survey.cpp survey_flags.cpp)
target_include_directories(scree PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
set_property(SOURCE launch.cpp PROPERTY COMPILE_DEFINITIONS
  SCREE_MPIEXEC="${MPIEXEC_EXECUTABLE}" SCREE_MPIEXEC_RANKS_FLAG="${MPIEXEC_NUMPROC_FLAG}"
)
# CLI11 is slow to optimise, and runs once.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_link_libraries(scree PRIVATE scree_app_headers scree_workflows CLI11::CLI11)
