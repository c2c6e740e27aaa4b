target_sources(scree_kernel_tests PRIVATE cam_clay_test.cpp coulomb_test.cpp materials_test.cpp soil_test.cpp)
