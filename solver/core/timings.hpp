// Where a rank's wall time goes.
#pragma once

#include <array>
#include <chrono>
#include <string_view>

#include "scree/solver/core/device_traffic.hpp"

namespace scree {

enum class Phase {
  kPoints,
  kGrid,
  kHalo,
  kWaiting,
  kSorting,
  kCoupling,
  kWater,
  kPressure,
  kBlocks,
  kGrains,
  kOutput,
  kCheckpoints,
  kCatalyst,
  kOther,
};

inline constexpr std::array<std::string_view, static_cast<int>(Phase::kOther) + 1> kPhaseNames{
    "points",   "grid",   "halo",   "waiting", "sorting",     "coupling", "water",
    "pressure", "blocks", "grains", "output",  "checkpoints", "catalyst", "other"};

using PhaseSeconds = std::array<double, kPhaseNames.size()>;

// Scopes nest, and each moment counts towards the phase of the innermost.
class Timings {
 public:
  class [[nodiscard]] Scope {
   public:
    Scope(Timings& timings, Phase phase) : timings_(timings), outer_(timings.enter(phase)) {}
    ~Scope() { timings_.enter(outer_); }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    Timings& timings_;
    Phase outer_;
  };

  Scope time(Phase phase) { return {*this, phase}; }
  // The time in each phase, up to the last change of phase.
  const PhaseSeconds& seconds() const { return seconds_; }
  // Likewise, the traffic of all phases but the pressure solve and those that write results.
  const DeviceTraffic& step_traffic() const { return step_traffic_; }

 private:
  using Clock = std::chrono::steady_clock;

  // Returns the phase that it leaves.
  Phase enter(Phase phase);

  Phase phase_ = Phase::kOther;
  Clock::time_point since_ = Clock::now();
  PhaseSeconds seconds_{};
  DeviceTraffic counted_ = device_traffic;
  DeviceTraffic step_traffic_;
};

}  // namespace scree
