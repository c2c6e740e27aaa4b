scree_test(system_test
  SOURCES
    bad_input_test.cpp
    command_line_test.cpp
    converge_test.cpp
    element_file_test.cpp
    ensemble_test.cpp
    features_test.cpp
    first_release_test.cpp
    hazard_counts_test.cpp
    input_files_test.cpp
    install_test.cpp
    kit_test.cpp
    launcher_test.cpp
    memory_test.cpp
    no_flock_test.cpp
    long_phase_test.cpp
    overwrite_test.cpp
    own_files_test.cpp
    property_test.cpp
    random_scenes.cpp
    restart_test.cpp
    results_test.cpp
    stages_test.cpp
    stepping_test.cpp
    stop_test.cpp
    study_test.cpp
    validate_test.cpp
  LIBRARIES scree_test_program scree_checkpoint fmt::fmt GDAL::GDAL HDF5::HDF5 GTest::gmock_main
)
set_property(SOURCE kit_test.cpp PROPERTY COMPILE_DEFINITIONS SCREE_KIT="$<TARGET_FILE:scree-kit>")
add_dependencies(system_test scree-kit)
set_property(SOURCE install_test.cpp PROPERTY COMPILE_DEFINITIONS
  SCREE_CMAKE="${CMAKE_COMMAND}"
  SCREE_GENERATOR="${CMAKE_GENERATOR}"
  SCREE_COMPILER="${CMAKE_CXX_COMPILER}"
  SCREE_BUILD_FOLDER="${PROJECT_BINARY_DIR}"
  SCREE_LIBRARY_FOLDER="${CMAKE_INSTALL_LIBDIR}"
)

add_executable(mpi_host mpi_host.cpp)
target_link_libraries(mpi_host PRIVATE scree_mpi)
add_library(no_flock MODULE no_flock.cpp)
add_dependencies(system_test mpi_host no_flock)
set_property(SOURCE launcher_test.cpp no_flock_test.cpp PROPERTY COMPILE_DEFINITIONS
  SCREE_MPI_HOST="$<TARGET_FILE:mpi_host>" SCREE_NO_FLOCK="$<TARGET_FILE:no_flock>"
)

add_executable(stepper stepper.cpp)
target_link_libraries(stepper PRIVATE scree::scree MPI::MPI_CXX)
add_dependencies(system_test stepper)
set_property(SOURCE stepping_test.cpp PROPERTY COMPILE_DEFINITIONS
  SCREE_STEPPER="$<TARGET_FILE:stepper>"
)

# The test builds it as a project of its own. This brings it before the compiler's warnings and the
# linter.
add_library(consumer OBJECT consumer/main.cpp)
target_link_libraries(consumer PRIVATE scree::scree)

add_executable(exchange_host exchange_host.cpp)
target_link_libraries(exchange_host PRIVATE scree_mpi GTest::gtest)
add_dependencies(system_test exchange_host)
set_property(SOURCE launcher_test.cpp APPEND PROPERTY COMPILE_DEFINITIONS
  SCREE_EXCHANGE_HOST="$<TARGET_FILE:exchange_host>"
)
