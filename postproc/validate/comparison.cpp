#include "scree/postproc/validate/comparison.hpp"

#include <numeric>

#include "scree/postproc/report/thinning.hpp"

namespace scree::validate {
namespace {

std::vector<double> sorted_values(const Curve& pairs) {
  std::vector<double> values(pairs.size());
  std::ranges::transform(pairs, values.begin(), &Vec2::y);
  std::ranges::sort(values);
  return values;
}

double arrival(const Curve& curve, double level) {
  const bool rises = level > curve.front().y;
  const auto reached = std::ranges::find_if(
      curve, [&](Vec2 point) { return rises ? point.y >= level : point.y <= level; });
  if (reached == curve.end()) return NAN;
  if (reached == curve.begin()) return reached->x;
  const Vec2 before = *(reached - 1);
  return std::lerp(before.x, reached->x, (level - before.y) / (reached->y - before.y));
}

// The window's ends count, however few points lie in it.
double integral(Curve curve, const std::optional<io::Limits>& window) {
  if (window) {
    curve.insert(curve.begin(), {window->least, curve.front().y});
    curve.push_back({window->most, curve.back().y});
  }
  double sum = 0;
  for (std::size_t n = 1; n < curve.size(); ++n)
    sum += 0.5 * (curve[n].y + curve[n - 1].y) * (curve[n].x - curve[n - 1].x);
  return sum;
}

double variation(const Curve& curve) {
  const std::vector<double> values = sorted_values(curve);
  const double mean =
      std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
  return max(values.back() - mean, mean - values.front()) / fabs(mean);
}

study::Estimate number_of(const io::Check& check, const Curve& values) {
  if (values.empty()) return {};
  if (check.by == "last") return {values.back().y};
  if (check.by == "arrival") return {arrival(values, *check.level)};
  if (check.by == "variation") return {variation(values)};
  if (check.by == "integral") return {integral(values, check.window)};
  return study::estimate(*study::statistic_named(check.by), sorted_values(values));
}

// Kolmogorov and Smirnov's: the widest gap between the two cumulative shares.
double distance_of_distributions(const Curve& simulated, const Curve& observed) {
  const std::vector<double> first = sorted_values(simulated), second = sorted_values(observed);
  const auto share = [](const std::vector<double>& values, double limit) {
    return static_cast<double>(std::ranges::upper_bound(values, limit) - values.begin()) /
           static_cast<double>(values.size());
  };
  double widest = 0;
  for (const std::vector<double>* values : {&first, &second}) {
    for (const double value : *values)
      widest = max(widest, fabs(share(first, value) - share(second, value)));
  }
  return widest;
}

double miss(const io::Check& check, double simulated, double target) {
  const double gap = fabs(simulated - target);
  return check.within_share && gap != 0 ? gap / fabs(target) : gap;
}

double distance_of_curves(const io::Check& check, const Curve& simulated, const Curve& observed) {
  if (simulated.empty() || observed.empty()) return NAN;
  double worst = 0, squares = 0;
  for (const auto [x, value] : observed) {
    const double error = miss(check, value_at(simulated, x), value);
    worst = max(worst, error), squares += square(error);
  }
  return check.by == "worst" ? worst : sqrt(squares / static_cast<double>(observed.size()));
}

double whole_error(const io::Check& check, Form form, const Curve& simulated,
                   const Curve& observed) {
  if (simulated.empty() || observed.empty()) return NAN;
  if (check.by == "ks") return distance_of_distributions(simulated, observed);
  return form == Form::kCloud ? distance_of_curves(check, trend_of(simulated), trend_of(observed))
                              : distance_of_curves(check, simulated, observed);
}

}  // namespace

bool compares_whole(const io::Check& check) {
  return check.by == "ks" || check.by == "rms" || check.by == "worst";
}

std::optional<std::string> fault_of_method(const io::Check& check, Form form) {
  const std::string& by = check.by;
  if (compares_whole(check) && !check.observed && !check.like)
    return "needs `observed` or `like`. Add one.";
  if (by == "ks" && check.within_share) return "is a share already. Use `within`.";
  if (study::statistic_named(by) || by == "ks") return std::nullopt;
  const bool is_for_curves =
      by == "last" || by == "arrival" || by == "integral" || by == "variation";
  if (!is_for_curves && !compares_whole(check))
    return "is not known. Use mean, sd, min, max, p1 to p99, ks, rms, worst, last, arrival, "
           "integral or variation.";
  if (form == Form::kCurve || (form == Form::kCloud && !is_for_curves)) return std::nullopt;
  return "needs a curve, which " + check.of + " is not. Use a statistic, or ks.";
}

double value_at(const Curve& curve, double x) {
  const auto after = std::ranges::upper_bound(curve, x, {}, &Vec2::x);
  if (after == curve.begin()) return curve.front().y;
  const Vec2 before = *(after - 1);
  if (after == curve.end()) return before.y;
  return std::lerp(before.y, after->y, (x - before.x) / (after->x - before.x));
}

Curve trend_of(const Curve& cloud) {
  constexpr double kSpan = 0.25;
  constexpr int kSteps = 40;
  if (cloud.empty() || std::isnan(cloud.front().x)) return {};
  return report::lowess(report::scattered(cloud, 100'000), kSpan, kSteps);
}

double exponent_of(const Curve& points) {
  double middle = 0, rise = 0, spread = 0;
  for (const Vec2 point : points) middle += log(point.x) / static_cast<double>(points.size());
  for (const auto [x, y] : points)
    rise += (log(x) - middle) * log(y), spread += square(log(x) - middle);
  return rise / spread;
}

Curve counted_part(const io::Check& check, Curve values) {
  std::erase_if(values, [&](Vec2 point) {
    return !std::isfinite(point.y) ||
           (check.window && (point.x < check.window->least || point.x > check.window->most));
  });
  return values;
}

Comparison compare(const io::Check& check, Form form, const Curve& simulated, const Curve& observed,
                   const study::Estimate& other) {
  if (compares_whole(check)) return {.error = whole_error(check, form, simulated, observed)};
  Comparison found{number_of(check, simulated)};
  // The points of one curve or path are no independent draws.
  if (form != Form::kSample) found.simulated = {found.simulated.value};
  const double value = found.simulated.value;
  if (check.observed || check.like || check.value) {
    found.target = check.value ? *check.value : number_of(check, observed).value;
    found.error = miss(check, value, found.target);
    return found;
  }
  double excess = NAN;
  if (check.between) excess = max(check.between->least - value, value - check.between->most);
  if (check.most) excess = value - *check.most;
  if (check.below) {
    found.target = other.value;
    // A tie is not under it.
    excess = value - std::nextafter(other.value, -kInfinity) +
             study::kNormalReach * std::hypot(found.simulated.error(), other.error());
  }
  found.error = excess < 0 ? 0 : excess;
  return found;
}

double allowed_error(const io::Check& check) {
  return check.within.value_or(check.within_share.value_or(0));
}

Verdict verdict_of(const io::Check& check, double error) {
  if (!check.has_target()) return Verdict::kNone;
  if (error <= allowed_error(check))
    return check.basis == io::Basis::kDescribed ? Verdict::kPlausible : Verdict::kAgrees;
  return check.miss_reason && error <= check.miss_error ? Verdict::kKnownMiss : Verdict::kMisses;
}

}  // namespace scree::validate
