cmake_minimum_required(VERSION 3.22)
project(scree VERSION 0.1.0 LANGUAGES C CXX)

option(SCREE_NATIVE "Use this machine's vector instructions" ON)
option(SCREE_KERNELS_ONLY "Build only what needs nothing but Kokkos" OFF)
option(SCREE_TESTS "Build the tests" ON)
option(SCREE_WERROR "Treat warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Toolchain)
include(Dependencies)
include(Layers)

add_subdirectory(physics)
add_subdirectory(solver)
if(NOT SCREE_KERNELS_ONLY)
  add_subdirectory(io)
endif()
add_subdirectory(app)

if(SCREE_TESTS AND NOT SCREE_KERNELS_ONLY)
  enable_testing()
  add_subdirectory(tests)
endif()
