scree_test(survey_test
  SOURCES align_test.cpp change_test.cpp cloud_test.cpp rim_test.cpp surface_test.cpp
  LIBRARIES scree_survey GTest::gmock_main
)
scree_test(survey_command_test
  SOURCES command_test.cpp
  LIBRARIES scree_test_program GTest::gmock_main
)
