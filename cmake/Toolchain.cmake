set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
# An installed program finds the libraries of a centre's modules without loading them.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# Inside another project that has chosen no build type.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  add_compile_options(-O3 -DNDEBUG)
endif()

find_program(SCREE_CCACHE ccache)
if(SCREE_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  # Without this setting, ccache keeps nothing that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros "${SCREE_CCACHE}")
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(SCREE_WERROR)
  add_compile_options(-Werror)
endif()

if(SCREE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow)
  add_compile_options(${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # With the sanitizers, g++ 12 warns wrongly of its own <regex> and <immintrin.h>.
  add_compile_options(-Wno-uninitialized $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  add_compile_definitions(KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK _GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()

# These let square roots and selections vectorise. Unlike -ffast-math, they change no result.
add_compile_options(-fno-math-errno -fno-trapping-math)

# Without vectors of four doubles the kernels are far slower, so the baseline has AVX2.
set(SCREE_BASELINE x86-64-v3 CACHE STRING "The -march of a build that is not native")
set(scree_march ${SCREE_BASELINE})
if(SCREE_NATIVE)
  set(scree_march native)
endif()
include(CheckCXXCompilerFlag)
string(MAKE_C_IDENTIFIER "SCREE_HAS_MARCH_${scree_march}" has_march)
check_cxx_compiler_flag(-march=${scree_march} ${has_march})
if(${has_march})
  add_compile_options(-march=${scree_march})
else()
  set(scree_march "the compiler's default")
endif()
