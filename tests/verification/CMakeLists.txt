scree_test(verification_test
  SOURCES
    barrier_test.cpp closed_forms_test.cpp crowd_ranks_test.cpp deposits_test.cpp examples_test.cpp
    geodata_test.cpp grains_test.cpp ground_test.cpp hazard_test.cpp land_test.cpp
    measurements_test.cpp
    quantities_test.cpp ranks_test.cpp soil_test.cpp studies_test.cpp water_measurements_test.cpp
    water_pitfalls_test.cpp water_terrain_test.cpp water_test.cpp
  LIBRARIES scree_test_program fmt::fmt GTest::gmock_main
)
