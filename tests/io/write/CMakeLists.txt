scree_test(write_test
  SOURCES features_test.cpp geotiff_test.cpp number_cell_test.cpp csv_reader_test.cpp
          table_migration_test.cpp vtkhdf_partitions_test.cpp
  LIBRARIES scree_write GDAL::GDAL HDF5::HDF5 GTest::gtest_main
)
