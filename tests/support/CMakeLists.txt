add_library(scree_test_program STATIC browser.cpp maps.cpp program.cpp results.cpp)
target_compile_options(scree_test_program PRIVATE -O1)
target_compile_definitions(scree_test_program PRIVATE
  SCREE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
  SCREE_PROGRAM="$<TARGET_FILE:scree>"
  SCREE_PATIENCE=${patience}
  SCREE_MPIEXEC="${MPIEXEC_EXECUTABLE}"
  SCREE_PYTHON="${SCREE_PYTHON}"
)
target_link_libraries(scree_test_program
  PUBLIC scree_test_headers
  PRIVATE GDAL::GDAL HDF5::HDF5 MPI::MPI_CXX nlohmann_json::nlohmann_json
)
add_dependencies(scree_test_program scree)
