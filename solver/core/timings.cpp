#include "scree/solver/core/timings.hpp"

#include "scree/solver/core/device.hpp"

namespace scree {
namespace {

// A GPU's kernels count towards the phase that next waits for them. These phases leave long ones
// running. The others end by reading a result, or their kernels take little more than a fence.
bool needs_fence(Phase phase) {
  return phase == Phase::kPoints || phase == Phase::kWater || phase == Phase::kSorting;
}

bool is_counted(Phase phase) {
  return phase != Phase::kPressure && phase != Phase::kOutput && phase != Phase::kCheckpoints &&
         phase != Phase::kCatalyst;
}

}  // namespace

Phase Timings::enter(Phase phase) {
  if (!kRunsOnHost && needs_fence(phase_)) fence(Space());
  if (is_counted(phase_)) step_traffic_ += device_traffic - counted_;
  counted_ = device_traffic;
  const Clock::time_point now = Clock::now();
  seconds_[static_cast<int>(phase_)] += std::chrono::duration<double>(now - since_).count();
  since_ = now;
  return std::exchange(phase_, phase);
}

}  // namespace scree
