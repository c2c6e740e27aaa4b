set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

find_program(SCREE_CCACHE ccache)
if(SCREE_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${SCREE_CCACHE}")
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(SCREE_WERROR)
  add_compile_options(-Werror)
endif()

# These let square roots and selections vectorise. Unlike -ffast-math, they change no result.
add_compile_options(-fno-math-errno -fno-trapping-math)

if(SCREE_NATIVE)
  include(CheckCXXCompilerFlag)
  check_cxx_compiler_flag(-march=native SCREE_HAS_MARCH_NATIVE)
  if(SCREE_HAS_MARCH_NATIVE)
    add_compile_options(-march=native)
  endif()
endif()
