scree_test(physics_test
  SOURCES coulomb_test.cpp materials_test.cpp soil_test.cpp
  LIBRARIES scree_solver GTest::gtest_main
)
