#include "scree/solver/timings.hpp"

#include "scree/solver/device.hpp"

namespace scree {

Phase Timings::enter(Phase phase) {
  // Or a GPU's kernels would count towards the phase that next waits for them.
  if (!kRunsOnHost) Kokkos::fence();
  const Clock::time_point now = Clock::now();
  seconds_[static_cast<int>(phase_)] += std::chrono::duration<double>(now - since_).count();
  since_ = now;
  return std::exchange(phase_, phase);
}

}  // namespace scree
