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

}  // namespace scree
