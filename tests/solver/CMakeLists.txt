if(NOT SCREE_KERNELS_ONLY)
  add_subdirectory(geometry)
endif()
add_subdirectory(grains)
add_subdirectory(land)

file(GLOB sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *_test.cpp)
target_sources(scree_kernel_tests PRIVATE ${sources})
scree_test(kernel_test SOURCES main.cpp LIBRARIES scree_kernel_tests)
