// Chooses the steps, and keeps the time free of the rounding that adding them up would bring.
#pragma once

#include <utility>

#include "scree/physics/portable.hpp"

namespace scree {

struct StepRequest {
  double longest = 0;  // s
  bool exact = false;  // the case gave this step, so only the last may be shorter
  double tick = 0;     // s; otherwise steps land on its multiples, where records are usually due
};

class Clock {
 public:
  Clock() = default;
  explicit Clock(double duration) : duration_(duration) {}

  SCREE_INLINE double time() const { return time_; }
  SCREE_INLINE bool finished() const { return time_ >= duration_; }

  // Takes a step and returns its length. The length changes as seldom as the requests allow.
  SCREE_FUNCTION double advance(const StepRequest& request) {
    const bool too_long = step_ > request.longest * (1 + kRounding);
    const bool too_short = request.longest > (request.exact ? 1 : 1.25) * planned_for_.longest;
    if (time_ >= end_ || too_long || too_short) plan(request);

    const double left = end_ - time_;
    if (left > step_ * (1 + kRounding)) {
      time_ = start_ + ++taken_ * step_;
      return step_;
    }
    time_ = end_;
    return left < step_ * (1 - kRounding) ? left : step_;
  }

  // For a restart. The steps go on as if that had always been the duration, unless one was cut
  // short for the old.
  void set_duration(double duration) {
    if (std::exchange(duration_, duration) == duration) return;
    if (!planned_for_.exact) {
      if (end_ > duration) end_ = time_;
      return;
    }
    if (time_ >= end_) {
      const double whole_step_on = start_ + (taken_ + 1) * step_;
      if (fabs(whole_step_on - time_) > kRounding * step_) return;
      time_ = whole_step_on;
      ++taken_;
    }
    end_ = duration;
  }

  static void each_saved(auto& self, const auto& visit) {
    visit("duration", self.duration_);
    visit("time", self.time_);
    visit("longest", self.planned_for_.longest);
    visit("exact", self.planned_for_.exact);
    visit("tick", self.planned_for_.tick);
    visit("start", self.start_);
    visit("end", self.end_);
    visit("step", self.step_);
    visit("taken", self.taken_);
  }

 private:
  // Of a step: times this close are the same.
  static constexpr double kRounding = 1e-6;

  SCREE_FUNCTION void plan(const StepRequest& request) {
    planned_for_ = request;
    start_ = time_;
    taken_ = 0;
    if (request.exact) {
      end_ = duration_;
      step_ = request.longest;
      return;
    }
    // Dividing gives the doubles nearest to 0.01, 0.02, 0.03 and so on; multiplying does not.
    const double per_second = 1 / request.tick;
    end_ = (floor(time_ * per_second + kRounding) + 1) / per_second;
    if (end_ > duration_ - kRounding * request.longest) end_ = duration_;
    step_ = (end_ - start_) / max(ceil((end_ - start_) / request.longest - kRounding), 1.0);
  }

  double duration_ = 0;
  double time_ = 0;
  // A stretch of equal steps.
  StepRequest planned_for_;
  double start_ = 0, end_ = 0, step_ = 0, taken_ = 0;
};

// A power of ten, 10 ms or more, that holds several such steps.
inline double tick_for(double step) { return pow(10.0, max(ceil(std::log10(4 * step)), -2.0)); }

}  // namespace scree
