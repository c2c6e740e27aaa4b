# Another project that runs Scree's cases. It finds an installed Scree, or fetches one from SCREE_URL.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(SCREE_URL)
  include(FetchContent)
  FetchContent_Declare(scree GIT_REPOSITORY "${SCREE_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(scree)
else()
  find_package(scree 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE scree::scree)
