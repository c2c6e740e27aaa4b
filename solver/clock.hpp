// Chooses the steps, and keeps the time free of the rounding that adding them up would bring.
#pragma once

namespace scree {

struct StepRequest {
  double longest = 0;  // s
  bool exact = false;  // the case gave this step, so only the last may be shorter
  double tick = 0;     // s; otherwise steps land on its multiples, where records are usually due
};

class Clock {
 public:
  explicit Clock(double duration) : duration_(duration) {}

  double time() const { return time_; }
  bool finished() const { return time_ >= duration_; }

  // Takes a step and returns its length. The length changes as seldom as the requests allow.
  double advance(const StepRequest& request);

  // For a restart. The steps go on as if that had always been the duration, unless one was cut
  // short for the old.
  void set_duration(double duration);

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
  void plan(const StepRequest& request);

  double duration_;
  double time_ = 0;
  // A stretch of equal steps.
  StepRequest planned_for_;
  double start_ = 0, end_ = 0, step_ = 0, taken_ = 0;
};

// A power of ten, 10 ms or more, that holds several such steps.
double tick_for(double step);

}  // namespace scree
