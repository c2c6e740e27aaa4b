scree_layer(scree_survey_headers survey scree_io_headers)

add_library(scree_survey STATIC
  align.cpp
  body.cpp
  clean.cpp
  cliff.cpp
  cloud.cpp
  clusters.cpp
  crew.cpp
  enclosure.cpp
  joint_sets.cpp
  m3c2.cpp
  march.cpp
  mend.cpp
  obstacles.cpp
  patch.cpp
  planes.cpp
  sample.cpp
  sides.cpp
  skin.cpp
  surface.cpp
  vegetation.cpp
)
# g++ 12 finds fault with its own AVX-512 header, as Eigen uses it.
set_source_files_properties(align.cpp PROPERTIES COMPILE_OPTIONS
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>;-Wno-array-bounds"
)
target_link_libraries(scree_survey
  PUBLIC scree_survey_headers scree_solver
  PRIVATE Eigen3::Eigen Threads::Threads VtkReader::VtkReader
)
