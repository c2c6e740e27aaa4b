target_sources(scree_kernel_tests PRIVATE bulk_test.cpp contact_test.cpp placing_test.cpp)
