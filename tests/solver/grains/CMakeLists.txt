scree_test(grains_test
  SOURCES ../main.cpp bulk_test.cpp contact_test.cpp placing_test.cpp
  LIBRARIES scree_ensemble scree_geometry
)
