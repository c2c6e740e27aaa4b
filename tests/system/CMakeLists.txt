scree_test(system_test
  SOURCES bad_input_test.cpp command_line_test.cpp overwrite_test.cpp results_test.cpp
  LIBRARIES scree_test_program GTest::gmock_main
)
