target_sources(scree_kernel_tests PRIVATE coulomb_test.cpp materials_test.cpp soil_test.cpp)
