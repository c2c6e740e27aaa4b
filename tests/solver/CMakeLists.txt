if(NOT SCREE_KERNELS_ONLY)
  add_subdirectory(geometry)
endif()
add_subdirectory(grains)
add_subdirectory(land)

target_sources(scree_kernel_tests PRIVATE
  block_motion_test.cpp block_terrain_test.cpp bodies_test.cpp clock_test.cpp coupling_test.cpp
  crowd_test.cpp device_test.cpp
  cut_test.cpp ensemble_test.cpp fence_test.cpp fracture_test.cpp ground_contact_test.cpp
  ground_laws_test.cpp
  holds_test.cpp impact_law_test.cpp
  mapping_test.cpp gjk_test.cpp penetration_test.cpp pile_test.cpp
  point_state_test.cpp points_test.cpp protection_test.cpp
  raster_test.cpp release_test.cpp saturated_test.cpp sheet_test.cpp sleep_test.cpp
  solid_ground_test.cpp transfer_test.cpp
)
scree_test(kernel_test SOURCES main.cpp LIBRARIES scree_kernel_tests)
