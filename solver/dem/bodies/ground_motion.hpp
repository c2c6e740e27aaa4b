// How the ground moves under blocks and grains: by the scene's record, and by the vibration that
// `granular.shake` asks for.
#pragma once

#include "scree/solver/core/device.hpp"
#include "scree/solver/scene/scene.hpp"

namespace scree::dem {

struct GroundMotionView {
  const GroundSample* record = nullptr;
  int count = 0;
  Vec3 amplitude;           // m, of the vibration
  double rate = 0;          // rad/s, of that
  double end = -kInfinity;  // s, from when the ground stands still
  double peak = 0;          // m/s2, a bound on its acceleration

  SCREE_INLINE bool lasts_beyond(double time) const { return time < end; }

  // What matter feels in the ground's frame during a step: gravity, less the ground's mean
  // acceleration.
  SCREE_INLINE Vec3 apparent(Vec3 gravity, double time, double dt) const {
    return lasts_beyond(time) ? gravity - mean_acceleration(time, dt) : gravity;
  }

 private:
  SCREE_OUTLINED Vec3 mean_acceleration(double time, double dt) const {
    const Vec3 recorded = mean_of_record(record, count, time, time + dt);
    if (rate == 0) return recorded;
    // The ground's displacement is the amplitude times sin(rate time).
    return recorded -
           2 * rate / dt * sin(0.5 * rate * dt) * sin(rate * (time + 0.5 * dt)) * amplitude;
  }
};

class GroundMotion {
 public:
  explicit GroundMotion(const Scene& scene) {
    record_.host = scene.shaking.record;
    record_.to_device();
    view_.count = record_.size();
    view_.peak = scene.shaking.peak_acceleration();
    if (!scene.shaking.empty()) view_.end = scene.shaking.record.back().time;
    if (!scene.granular.is_shaken()) return;
    view_.amplitude = scene.granular.settings.shake;
    view_.rate = 2 * kPi * scene.granular.settings.frequency;
    view_.end = kInfinity;
    view_.peak += square(view_.rate) * norm(view_.amplitude);
  }

  GroundMotionView view(Side side) const {
    GroundMotionView all = view_;
    all.record = record_.data(side);
    return all;
  }
  bool lasts_beyond(double time) const { return view_.lasts_beyond(time); }
  Vec3 apparent(Vec3 gravity, double time, double dt) const {
    return view(Side::kHost).apparent(gravity, time, dt);
  }

 private:
  DualArray<GroundSample> record_;
  GroundMotionView view_;
};

}  // namespace scree::dem
