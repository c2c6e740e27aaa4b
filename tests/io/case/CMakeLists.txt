scree_test(case_test
  SOURCES headers_test.cpp model_test.cpp read_case_test.cpp render_test.cpp slips_test.cpp
          tiles_test.cpp ../../solver/main.cpp
  LIBRARIES scree_case scree_read GDAL::GDAL
)
target_compile_definitions(case_test PRIVATE SCREE_DOCS_FOLDER="${PROJECT_SOURCE_DIR}/docs")
