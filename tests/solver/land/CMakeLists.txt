target_sources(scree_kernel_tests PRIVATE erosion_test.cpp talus_test.cpp)
if(SCREE_KERNELS_ONLY)
  return()
endif()

scree_test(land_test
  SOURCES ../main.cpp flow_file_test.cpp rocks_test.cpp stacks_test.cpp
  LIBRARIES scree_solver scree_legacy_vtk_samples scree_read GDAL::GDAL
)
