#include "scree/solver/clock.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace scree {
namespace {

// Of a step: times this close are the same.
constexpr double kRounding = 1e-6;

}  // namespace

void Clock::plan(const StepRequest& request) {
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
  end_ = (std::floor(time_ * per_second + kRounding) + 1) / per_second;
  if (end_ > duration_ - kRounding * request.longest) end_ = duration_;
  step_ = (end_ - start_) / std::max(std::ceil((end_ - start_) / request.longest - kRounding), 1.0);
}

double Clock::advance(const StepRequest& request) {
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

void Clock::set_duration(double duration) {
  if (std::exchange(duration_, duration) == duration) return;
  if (!planned_for_.exact) {
    if (end_ > duration) end_ = time_;
    return;
  }
  if (time_ >= end_) {
    const double whole_step_on = start_ + (taken_ + 1) * step_;
    if (std::fabs(whole_step_on - time_) > kRounding * step_) return;
    time_ = whole_step_on;
    ++taken_;
  }
  end_ = duration;
}

double tick_for(double step) {
  return std::pow(10.0, std::max(std::ceil(std::log10(4 * step)), -2.0));
}

}  // namespace scree
