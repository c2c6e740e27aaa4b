cmake_minimum_required(VERSION 3.22)
project(scree
  VERSION 0.1.0
  DESCRIPTION "Simulates rockfall, and the sand and soil that it meets"
  LANGUAGES C CXX
)

option(SCREE_NATIVE "Use this machine's vector instructions" ON)
option(SCREE_KERNELS_ONLY "Build only what needs nothing but Kokkos" OFF)
option(SCREE_HOST_AS_DEVICE "Take the paths of a GPU on the host, to test them" OFF)
option(SCREE_SANITIZE "Check memory, undefined behaviour and the bounds of arrays" OFF)
option(SCREE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SCREE_WERROR "Treat warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(GNUInstallDirs)
include(Toolchain)
include(Layers)

include(Dependencies)
if(NOT SCREE_KERNELS_ONLY)
  # A project that links the library needs none of these.
  scree_find(Boost libboost-dev CONFIG)
  scree_find(Eigen3 libeigen3-dev)
  find_package(Threads REQUIRED)
  if(PkgConfig_FOUND)
    pkg_check_modules(NLopt QUIET IMPORTED_TARGET nlopt)
  endif()
  scree_need(NLopt_FOUND NLopt libnlopt-dev)
  scree_find(CLI11 libcli11-dev)
  scree_find(nlohmann_json nlohmann-json3-dev)
  find_path(Random123_INCLUDE_DIR Random123/philox.h)
  scree_need(Random123_INCLUDE_DIR Random123 librandom123-dev)
  if(SCREE_TESTS)
    scree_find(GTest "libgtest-dev and libgmock-dev")
  endif()
endif()
if(scree_missing)
  message(FATAL_ERROR "Scree needs libraries that were not found:${scree_missing}\n"
                      "Install them, or add their prefixes to CMAKE_PREFIX_PATH.")
endif()

add_subdirectory(physics)
add_subdirectory(solver)
add_subdirectory(app)
if(SCREE_KERNELS_ONLY)
  return()
endif()

add_subdirectory(io)
add_subdirectory(survey)
add_subdirectory(postproc)
include(Install)
if(SCREE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
