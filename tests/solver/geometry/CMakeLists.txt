scree_test(geometry_test
  SOURCES bvh_test.cpp shape_test.cpp repair_test.cpp terrain_test.cpp
  LIBRARIES scree_solver GTest::gtest_main
)
scree_test(parts_test
  SOURCES parts_test.cpp corners_test.cpp scans_test.cpp
  LIBRARIES scree_solver scree_read GTest::gtest_main
)
