// Everything that differs between compilers, Kokkos versions and backends.
#pragma once

#include <Kokkos_Macros.hpp>
#include <cmath>
#include <limits>
#include <numbers>

// Callable in a kernel. SCREE_INLINE is for loop bodies that must inline to vectorise, and
// SCREE_OUTLINED for what is large or seldom reached.
#define SCREE_FUNCTION KOKKOS_INLINE_FUNCTION
#define SCREE_OUTLINED __attribute__((noinline)) KOKKOS_INLINE_FUNCTION
#if defined(__CUDACC__) || defined(__HIPCC__) || defined(SYCL_LANGUAGE_VERSION)
#define SCREE_DEVICE_COMPILER
#define SCREE_INLINE KOKKOS_FORCEINLINE_FUNCTION
#define SCREE_UNROLL
#define SCREE_INDEPENDENT
#else
#define SCREE_INLINE inline __attribute__((always_inline))
#define SCREE_UNROLL _Pragma("GCC unroll 9")
// The iterations of the next loop touch no common memory.
#ifdef __clang__
#define SCREE_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define SCREE_INDEPENDENT _Pragma("GCC ivdep")
#endif
#endif

// Marks a template that kernels can call, but to which host code may pass a function of the host.
#ifdef __NVCC__
#define SCREE_ANY_CALLER _Pragma("nv_exec_check_disable")
#else
#define SCREE_ANY_CALLER
#endif

namespace scree {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kPi = std::numbers::pi;

// Kokkos 3.4 and 4 keep their maths functions in different namespaces. For doubles, every backend
// also accepts these.
using std::acos;
using std::atan;
using std::ceil;
using std::copysign;
using std::exp;
using std::fabs;
using std::floor;
using std::log;
using std::pow;
using std::sqrt;
using std::tan;

// Asks for memory that will soon be written. Any address will do, valid or not.
SCREE_INLINE void prefetch([[maybe_unused]] const void* address) {
#ifndef SCREE_DEVICE_COMPILER
  __builtin_prefetch(address, 1, 2);
#endif
}

// By value, unlike the standard ones, so that they become vector instructions.
template <class T>
SCREE_INLINE constexpr T min(T a, T b) {
  return b < a ? b : a;
}
template <class T>
SCREE_INLINE constexpr T max(T a, T b) {
  return a < b ? b : a;
}
template <class T>
SCREE_INLINE constexpr T clamp(T value, T low, T high) {
  return min(max(value, low), high);
}
SCREE_INLINE constexpr double square(double x) { return x * x; }
SCREE_INLINE constexpr double radians(double degrees) { return degrees * (kPi / 180); }

}  // namespace scree
