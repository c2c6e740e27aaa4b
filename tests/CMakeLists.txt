include(GoogleTest)
scree_layer(scree_test_headers tests GTest::gmock)

# Multiplies the limits that end a test which hangs.
set(patience 1)
if(SCREE_SANITIZE)
  set(patience 20)
endif()
math(EXPR timeout "600 * ${patience}")

# scree_test(NAME SOURCES files... LIBRARIES targets...)
function(scree_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${test_SOURCES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  # Test code is not where the time goes, and optimising it would double the build.
  target_compile_options(${name} PRIVATE -O1)
  target_link_libraries(${name} PRIVATE scree_test_headers ${test_LIBRARIES})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES TIMEOUT ${timeout} ENVIRONMENT OMPI_MCA_mpi_yield_when_idle=1
  )
  set(script "${CMAKE_CURRENT_BINARY_DIR}/${name}_labels.cmake")
  file(CONFIGURE OUTPUT "${script}" @ONLY CONTENT [[
set(tests "${@name@_TESTS}")
include("@PROJECT_SOURCE_DIR@/tests/label_tests.cmake")
]])
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}")
endfunction()

# The tests that need neither MPI nor a file. The kit holds them too.
add_library(scree_kernel_tests OBJECT)
target_compile_options(scree_kernel_tests PRIVATE -O1)
target_link_libraries(scree_kernel_tests
  PUBLIC scree_test_headers scree_solver
)

add_subdirectory(physics)
add_subdirectory(solver)
add_subdirectory(kit)
if(SCREE_KERNELS_ONLY)
  return()
endif()

add_subdirectory(support)
add_subdirectory(io)
add_subdirectory(survey)
add_subdirectory(postproc)
add_subdirectory(catalyst)
add_subdirectory(catalyst2)
add_subdirectory(api)
add_subdirectory(system)
add_subdirectory(verification)
