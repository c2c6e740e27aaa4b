// The GPU threads that execute together. On a CPU it is the one thread.
#pragma once

#include "scree/physics/portable.hpp"

namespace scree {

// The threads that construct it together must then make the same calls on it.
class Warp {
 public:
#ifdef __CUDA_ARCH__
  SCREE_INLINE bool any(bool condition) const { return __any_sync(mask_, condition) != 0; }
  // Threads that have branched apart in a loop do not reliably join up again by themselves.
  SCREE_INLINE void reconverge() const { __syncwarp(mask_); }

 private:
  unsigned mask_ = __activemask();
#else
  SCREE_INLINE bool any(bool condition) const { return condition; }  // NOLINT(*-to-static)
  SCREE_INLINE void reconverge() const {}
#endif
};

// Work in two halves that trade values. Two adjacent threads of a GPU take a half each, and trade
// by a shuffle. Anywhere else, one thread takes both.
struct HalfPair {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  static constexpr int kThreads = 2;
#else
  static constexpr int kThreads = 1;
#endif
  static constexpr int kHalvesInThread = 2 / kThreads;

  // Each half gets the other's value. All threads of the warp must make the call.
  SCREE_INLINE static void trade(double (&values)[kHalvesInThread]) {
#ifdef __CUDA_ARCH__
    values[0] = __shfl_xor_sync(0xffffffff, values[0], 1);
#elif defined(__HIP_DEVICE_COMPILE__)
    values[0] = __shfl_xor(values[0], 1);
#else
    const double first = values[0];
    values[0] = values[1], values[1] = first;
#endif
  }
};

}  // namespace scree
