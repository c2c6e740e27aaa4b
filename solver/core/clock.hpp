// Chooses the time steps. It plans a stretch of equal steps, and finds the time from their count,
// because adding them up would accumulate rounding.
#pragma once

#include <utility>

#include "scree/physics/portable.hpp"

namespace scree {

struct StepRequest {
  double max_dt = 0;      // s
  bool is_fixed = false;  // the case gave this step, so only the last may be shorter
  double align_to = 0;    // s; automatic steps land on its multiples, where output is usually due
  double max_substep = kInfinity;  // s; the rigid bodies divide a longer step into equal ones
};

class Clock {
 public:
  Clock() = default;
  explicit Clock(double duration) : duration_(duration) {}

  SCREE_INLINE double time() const { return time_; }
  SCREE_INLINE bool finished() const { return time_ >= duration_; }

  // Takes a step and returns its length. The length changes as seldom as the requests allow.
  SCREE_FUNCTION double advance(const StepRequest& request) {
    const bool too_long = dt_ > request.max_dt * (1 + kRounding);
    const bool too_short = request.max_dt > (request.is_fixed ? 1 : 1.25) * planned_for_.max_dt;
    if (time_ >= end_ || too_long || too_short) plan(request);

    const double left = end_ - time_;
    if (left > dt_ * (1 + kRounding)) {
      time_ = start_ + ++taken_ * dt_;
      return dt_;
    }
    time_ = end_;
    return left < dt_ * (1 - kRounding) ? left : dt_;
  }

  // Changes the duration at a restart. The steps go on as if it had always been so, unless the last
  // one was cut short to meet the earlier duration.
  void set_duration(double duration) {
    if (std::exchange(duration_, duration) == duration) return;
    if (!planned_for_.is_fixed) {
      if (end_ > duration) end_ = time_;
      return;
    }
    if (time_ >= end_) {
      const double whole_step_on = start_ + (taken_ + 1) * dt_;
      if (fabs(whole_step_on - time_) > kRounding * dt_) return;
      time_ = whole_step_on;
      ++taken_;
    }
    end_ = duration;
  }

  static void serialize(auto& self, const auto& visit) {
    visit("duration", self.duration_);
    visit("time", self.time_);
    visit("longest", self.planned_for_.max_dt);
    visit("exact", self.planned_for_.is_fixed);
    visit("tick", self.planned_for_.align_to);
    visit("start", self.start_);
    visit("end", self.end_);
    visit("step", self.dt_);
    visit("taken", self.taken_);
  }

 private:
  // Times that differ by less than this share of a step count as equal.
  static constexpr double kRounding = 1e-6;

  SCREE_FUNCTION void plan(const StepRequest& request) {
    planned_for_ = request;
    start_ = time_;
    taken_ = 0;
    if (request.is_fixed) {
      end_ = duration_;
      dt_ = request.max_dt;
      return;
    }
    // Dividing gives the doubles nearest to 0.01, 0.02, 0.03 and so on; multiplying does not.
    const double per_second = 1 / request.align_to;
    end_ = (floor(time_ * per_second + kRounding) + 1) / per_second;
    if (end_ > duration_ - kRounding * request.max_dt) end_ = duration_;
    dt_ = (end_ - start_) / max(ceil((end_ - start_) / request.max_dt - kRounding), 1.0);
  }

  double duration_ = 0;
  double time_ = 0;
  // The present stretch of equal steps, and the request that it was planned for.
  StepRequest planned_for_;
  double start_ = 0, end_ = 0, dt_ = 0, taken_ = 0;
};

// The `align_to` for steps of this length: a power of ten, 10 ms or more, that holds at least four.
inline double alignment_for(double dt) { return pow(10.0, max(ceil(std::log10(4 * dt)), -2.0)); }

}  // namespace scree
