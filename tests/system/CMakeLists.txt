scree_test(system_test
  SOURCES
    bad_input_test.cpp
    command_line_test.cpp
    ensemble_test.cpp
    install_test.cpp
    kit_test.cpp
    long_phase_test.cpp
    overwrite_test.cpp
    own_files_test.cpp
    property_test.cpp
    random_scenes.cpp
    restart_test.cpp
    results_test.cpp
    stages_test.cpp
    stop_test.cpp
    study_test.cpp
    validate_test.cpp
  LIBRARIES scree_test_program scree_checkpoint fmt::fmt HDF5::HDF5 GTest::gmock_main
)
set_property(SOURCE kit_test.cpp PROPERTY COMPILE_DEFINITIONS SCREE_KIT="$<TARGET_FILE:scree-kit>")
add_dependencies(system_test scree-kit)
set_property(SOURCE install_test.cpp PROPERTY COMPILE_DEFINITIONS
  SCREE_CMAKE="${CMAKE_COMMAND}"
  SCREE_COMPILER="${CMAKE_CXX_COMPILER}"
  SCREE_BUILD_FOLDER="${PROJECT_BINARY_DIR}"
  SCREE_LIBRARY_FOLDER="${CMAKE_INSTALL_LIBDIR}"
)

# The test builds it as a project of its own. This brings it before the compiler's warnings and the
# linter.
add_library(consumer OBJECT consumer/main.cpp)
target_link_libraries(consumer PRIVATE scree::scree)
