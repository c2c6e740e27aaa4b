scree_test(system_test
  SOURCES
    bad_input_test.cpp command_line_test.cpp overwrite_test.cpp restart_test.cpp results_test.cpp
    stop_test.cpp
  LIBRARIES scree_test_program HDF5::HDF5 MPI::MPI_CXX GTest::gmock_main
)
