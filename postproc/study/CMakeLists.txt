add_library(scree_study STATIC
  design.cpp
  element_quantities.cpp
  fit.cpp
  flow_quantities.cpp
  folder.cpp
  gauge.cpp
  journal.cpp
  json.cpp
  levels.cpp
  observations.cpp
  observed_curve.cpp
  outcome.cpp
  plan.cpp
  quantities.cpp
  response.cpp
  sand.cpp
  sensitivity.cpp
  statistics.cpp
  studied_case.cpp
  table.cpp
  words.cpp
)
target_link_libraries(scree_study
  PUBLIC scree_hazard scree_case scree_write
  PRIVATE scree_checkpoint scree_read Boost::headers Eigen3::Eigen PkgConfig::NLopt
          nlohmann_json::nlohmann_json
)
# The matrices are small, and g++ 12 warns falsely of its own AVX-512 headers.
target_compile_definitions(scree_study PRIVATE EIGEN_DONT_VECTORIZE EIGEN_DONT_PARALLELIZE)
