scree_test(fuzz_test
  SOURCES fuzz.cpp geometry_test.cpp mutator.cpp settings_test.cpp tables_test.cpp
  LIBRARIES scree_app_headers scree_case scree_legacy_vtk_samples scree_read scree_study
            scree_write GTest::gtest_main
)
target_compile_definitions(fuzz_test PRIVATE SCREE_CASES_FOLDER="${PROJECT_SOURCE_DIR}/cases")
