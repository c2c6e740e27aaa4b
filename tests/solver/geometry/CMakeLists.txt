scree_test(geometry_test
  SOURCES shape_test.cpp repair_test.cpp terrain_test.cpp
  LIBRARIES scree_geometry GTest::gtest_main
)
