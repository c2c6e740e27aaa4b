scree_layer(scree_survey_headers survey scree_io_headers)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(scree_survey STATIC ${sources})
# g++ 12 finds fault with its own AVX-512 header, as Eigen uses it.
set_source_files_properties(icp.cpp PROPERTIES COMPILE_OPTIONS
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>;-Wno-array-bounds"
)
target_link_libraries(scree_survey
  PUBLIC scree_survey_headers scree_solver
  PRIVATE Eigen3::Eigen Threads::Threads VtkReader::VtkReader
)
