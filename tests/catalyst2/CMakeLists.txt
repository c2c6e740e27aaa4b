if(NOT TARGET scree_catalyst2)
  return()
endif()
find_package(catalyst 2.0 REQUIRED)

# Not with Catalyst's macro for implementations, which would install it.
add_library(catalyst-witness MODULE witness.cpp)
target_link_libraries(catalyst-witness
  PRIVATE catalyst::catalyst MPI::MPI_CXX nlohmann_json::nlohmann_json
)

scree_test(catalyst2_test
  SOURCES catalyst2_test.cpp
  LIBRARIES scree_test_program nlohmann_json::nlohmann_json GDAL::GDAL GTest::gmock_main
)
add_dependencies(catalyst2_test scree_catalyst2 catalyst-witness)
target_compile_definitions(catalyst2_test PRIVATE
  SCREE_CATALYST2_PLUGIN="$<TARGET_FILE:scree_catalyst2>"
  SCREE_WITNESS_FOLDER="$<TARGET_FILE_DIR:catalyst-witness>"
)
