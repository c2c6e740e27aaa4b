scree_test(hazard_test SOURCES statistics_test.cpp LIBRARIES scree_hazard GTest::gmock_main)
scree_test(converge_test SOURCES richardson_test.cpp LIBRARIES scree_converge GTest::gtest_main)
scree_test(report_methods_test
  SOURCES report_methods_test.cpp
  LIBRARIES scree_report_methods GTest::gmock_main
)
scree_test(report_test
  SOURCES browser_test.cpp calibration_report_test.cpp python_test.cpp report_input_test.cpp
          report_test.cpp study_report_test.cpp
  LIBRARIES scree_test_program GTest::gmock_main
)
scree_test(study_test
  SOURCES fit_test.cpp sensitivity_test.cpp
  LIBRARIES scree_study GTest::gmock_main
)
scree_test(validate_test SOURCES comparison_test.cpp LIBRARIES scree_validate GTest::gtest_main)
