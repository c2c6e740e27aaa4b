add_subdirectory(geometry)
add_subdirectory(grains)
add_subdirectory(land)

scree_test(crowd_test
  SOURCES crowd_test.cpp cut_test.cpp fracture_test.cpp holds_test.cpp main.cpp nearest_test.cpp
  LIBRARIES scree_ensemble scree_geometry
)
scree_test(solver_test
  SOURCES
    block_motion_test.cpp block_terrain_test.cpp clock_test.cpp coupling_test.cpp ensemble_test.cpp
    ground_laws_test.cpp main.cpp mapping_test.cpp pile_test.cpp points_test.cpp protection_test.cpp
    raster_test.cpp release_test.cpp sleep_test.cpp
  LIBRARIES scree_ensemble scree_geometry
)
