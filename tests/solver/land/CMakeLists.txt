scree_test(land_test
  SOURCES ../main.cpp erosion_test.cpp flow_file_test.cpp rocks_test.cpp stacks_test.cpp talus_test.cpp
  LIBRARIES scree_geometry scree_land_surface scree_legacy_vtk_samples scree_read GDAL::GDAL
)
