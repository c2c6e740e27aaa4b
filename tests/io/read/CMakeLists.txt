add_library(scree_legacy_vtk_samples STATIC legacy_vtk_samples.cpp)
target_link_libraries(scree_legacy_vtk_samples PRIVATE scree_test_headers VtkReader::VtkReader)

scree_test(read_test
  SOURCES cloud_test.cpp deposit_test.cpp las_test.cpp mesh_test.cpp number_table_test.cpp
          points_test.cpp raster_test.cpp saved_test.cpp survey_data_test.cpp
  LIBRARIES scree_read GDAL::GDAL GTest::gtest_main
)
scree_test(layer_test
  SOURCES layer_raster_test.cpp layer_table_test.cpp layer_vector_test.cpp local_data_test.cpp
  LIBRARIES scree_read GDAL::GDAL GTest::gtest_main
)
