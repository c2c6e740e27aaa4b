#include "scree/postproc/study/fit.hpp"

#include <fmt/format.h>
#include <nlopt.h>

#include <Eigen/LU>
#include <algorithm>
#include <memory>
#include <utility>

#include "scree/postproc/study/response.hpp"
#include "scree/solver/core/errors.hpp"

namespace scree::study {
namespace {

struct Minimum {
  Point point;
  double value = kInfinity;
};

// The weighted squares by which the surfaces miss the targets.
struct Misfit {
  Response response;
  Eigen::VectorXd targets, errors;

  Eigen::VectorXd misses(const Point& point) const {
    return (response.at(point) - targets).cwiseQuotient(errors);
  }
  double at(const Point& point) const { return misses(point).squaredNorm(); }
};

// By Powell's BOBYQA. The best point that it has tried stands, however it ends.
Minimum minimise(const Misfit& misfit, const Region& region, Point start) {
  struct Descent {
    const Misfit& misfit;
    Minimum best;
  } descent{misfit, {start, misfit.at(start)}};
  if (region.low == region.high) return descent.best;
  const auto objective = [](unsigned size, const double* x, double* /*gradient*/, void* data) {
    Descent& own = *static_cast<Descent*>(data);
    const Point point(x, x + size);
    const double value = own.misfit.at(point);
    if (value < own.best.value) own.best = {point, value};
    return value;
  };
  const std::unique_ptr<nlopt_opt_s, void (*)(nlopt_opt)> optimiser(
      nlopt_create(NLOPT_LN_BOBYQA, start.size()), nlopt_destroy);
  Point steps(start.size());
  for (std::size_t k = 0; k < start.size(); ++k)
    steps[k] = region.high[k] > region.low[k] ? (region.high[k] - region.low[k]) / 4 : 1;
  nlopt_set_lower_bounds(optimiser.get(), region.low.data());
  nlopt_set_upper_bounds(optimiser.get(), region.high.data());
  nlopt_set_initial_step(optimiser.get(), steps.data());
  nlopt_set_min_objective(optimiser.get(), objective, &descent);
  nlopt_set_xtol_rel(optimiser.get(), 1e-8);
  nlopt_set_maxeval(optimiser.get(), 500 * static_cast<int>(start.size()));
  double value = 0;
  nlopt_optimize(optimiser.get(), start.data(), &value);
  return descent.best;
}

// The surfaces may have several hollows, so the search starts from each of the best few samples.
Minimum least_of(const Misfit& misfit, const Region& region, Design starts) {
  std::ranges::stable_sort(starts, {}, [&](const Point& point) { return misfit.at(point); });
  starts.resize(min<std::size_t>(starts.size(), 5));
  Minimum best;
  for (const Point& start : starts)
    best = std::ranges::min(best, minimise(misfit, region, start), {}, &Minimum::value);
  return best;
}

// The value of one factor, nearest to `edge`, at which the others can bring the misfit under
// `most`.
double last_plausible(const Misfit& misfit, Region region, const Point& best, std::size_t factor,
                      double edge, double most) {
  constexpr int kSteps = 16, kHalvings = 12;
  const auto is_plausible = [&](double value) {
    Point start = best;
    start[factor] = region.low[factor] = region.high[factor] = value;
    return minimise(misfit, region, start).value <= most;
  };
  int step = kSteps;
  const auto at_step = [&](int n) { return std::lerp(best[factor], edge, 1.0 * n / kSteps); };
  while (step > 0 && !is_plausible(at_step(step))) --step;
  if (step == kSteps) return edge;
  double inside = at_step(step), outside = at_step(step + 1);
  for (int halving = 0; halving < kHalvings; ++halving) {
    const double middle = (inside + outside) / 2;
    (is_plausible(middle) ? inside : outside) = middle;
  }
  return outside;
}

std::vector<Point> correlations_at(const Misfit& misfit, const Point& best, double widening) {
  const Eigen::Index size = std::ssize(best);
  Eigen::MatrixXd slopes(misfit.targets.size(), size);
  for (Eigen::Index k = 0; k < size; ++k) {
    // For a quadratic, a central difference of any length is exact.
    Point ahead = best, behind = best;
    ahead[k] += 0.5, behind[k] -= 0.5;
    slopes.col(k) = (misfit.misses(ahead) - misfit.misses(behind)) / widening;
  }
  // The range alone gives a factor a variance of 1/12.
  const Eigen::MatrixXd covariance =
      (slopes.transpose() * slopes + 12 * Eigen::MatrixXd::Identity(size, size)).inverse();
  std::vector<Point> correlations(size);
  for (Eigen::Index i = 0; i < size; ++i) {
    for (Eigen::Index j = 0; j < size; ++j)
      correlations[i].push_back(covariance(i, j) / sqrt(covariance(i, i) * covariance(j, j)));
  }
  return correlations;
}

struct Evaluation {
  Point point;
  std::vector<Estimate> results;
};

Misfit misfit_in(const Region& region, std::span<const Evaluation> samples, const Design& points,
                 std::span<const Target> targets) {
  const Eigen::Index rows = std::ssize(samples), columns = std::ssize(targets);
  Eigen::MatrixXd results(rows, columns);
  Eigen::VectorXd noise = Eigen::VectorXd::Zero(columns);
  for (Eigen::Index n = 0; n < rows; ++n) {
    for (Eigen::Index t = 0; t < columns; ++t) {
      results(n, t) = samples[n].results[t].value;
      noise[t] += square(samples[n].results[t].error()) / static_cast<double>(rows);
    }
  }
  Misfit misfit{{region, points, results}, Eigen::VectorXd(columns), Eigen::VectorXd(columns)};
  for (Eigen::Index t = 0; t < columns; ++t) {
    // All samples have the same draws, so their noise need not show as scatter.
    const double own = max(noise[t], square(misfit.response.scatter()[t]));
    misfit.targets[t] = targets[t].value;
    misfit.errors[t] = sqrt(square(targets[t].error) + own);
  }
  return misfit;
}

// Points of the region whose misfit is at most `most`. They are where rays from the best point
// leave that set, and where each factor is at the end of its interval.
Design plausible_points(const Misfit& misfit, const Region& region, const Fit& found, double most) {
  constexpr int kRays = 200, kHalvings = 12;
  const std::size_t size = found.best.size();
  Design points{found.best};
  for (const Point& aim : latin_hypercube(kRays, size, Dice(0, Dice::kDesign))) {
    Point inside = found.best, outside(size), middle(size);
    for (std::size_t k = 0; k < size; ++k)
      outside[k] = std::lerp(region.low[k], region.high[k], aim[k]);
    for (int halving = 0; halving < kHalvings; ++halving) {
      std::ranges::transform(inside, outside, middle.begin(),
                             [](double a, double b) { return (a + b) / 2; });
      (misfit.at(middle) <= most ? inside : outside) = middle;
    }
    points.push_back(inside);
  }
  for (std::size_t k = 0; k < size; ++k) {
    for (const double end : {found.low[k], found.high[k]}) {
      Region slice = region;
      Point start = found.best;
      start[k] = slice.low[k] = slice.high[k] = end;
      points.push_back(minimise(misfit, slice, start).point);
    }
  }
  return points;
}

// The first of the plausible points is the best.
Prediction predict(const Region& region, std::span<const Evaluation> samples, std::size_t result,
                   const Design& plausible) {
  Design points;
  std::vector<double> values;
  for (const Evaluation& sample : samples) {
    if (!std::isfinite(sample.results[result].value)) continue;
    points.push_back(sample.point), values.push_back(sample.results[result].value);
  }
  if (points.size() <= Response::terms_for(region.low.size())) return {};
  const Response surface(region, points, Eigen::VectorXd::Map(values.data(), std::ssize(values)));
  values.clear();
  for (const Point& point : plausible) values.push_back(surface.at(point)[0]);
  const auto [low, high] = std::ranges::minmax(values);
  return {values.front(), low, high};
}

// Its intervals end at the region's sides.
Fit fit_in(const Region& region, std::span<const Evaluation> samples,
           std::span<const Target> targets) {
  Design points;
  for (const Evaluation& sample : samples) points.push_back(sample.point);
  const Misfit misfit = misfit_in(region, samples, points, targets);
  const auto [best, least] = least_of(misfit, region, points);
  const auto freedom = max<double>(std::ssize(targets) - std::ssize(best), 1);
  Fit found{.best = best, .widening = sqrt(max(least / freedom, 1.0))};
  const double most = least + square(kNormalReach * found.widening);
  for (std::size_t k = 0; k < best.size(); ++k) {
    found.low.push_back(last_plausible(misfit, region, best, k, region.low[k], most));
    found.high.push_back(last_plausible(misfit, region, best, k, region.high[k], most));
  }
  found.correlations = correlations_at(misfit, best, found.widening);
  const Design plausible = plausible_points(misfit, region, found, most);
  for (std::size_t result = targets.size(); result < samples.front().results.size(); ++result)
    found.predictions.push_back(predict(region, samples, result, plausible));
  return found;
}

// At least half as wide, with room around the intervals, and pushed out where one is not closed.
Region next_region(Region region, const Fit& found) {
  for (std::size_t k = 0; k < found.best.size(); ++k) {
    const double width = region.high[k] - region.low[k], best = found.best[k];
    const auto reach = [&](double end, double side) {
      return max(end == side ? width / 2 : width / 4, 1.5 * fabs(end - best));
    };
    region.low[k] = max(best - reach(found.low[k], region.low[k]), 0.0);
    region.high[k] = min(best + reach(found.high[k], region.high[k]), 1.0);
  }
  return region;
}

bool is_usable(const Evaluation& sample, std::size_t targets) {
  return std::ranges::all_of(std::span(sample.results).first(targets),
                             [](Estimate e) { return std::isfinite(e.value); });
}

}  // namespace

std::size_t Search::fewest_samples() const { return Response::terms_for(factors) + 3; }

std::size_t Search::samples_in_a_round() const {
  return samples.value_or(4 * Response::terms_for(factors));
}

Fit fit(const Search& search, std::span<const Target> targets, const Model& model) {
  Region region{Point(search.factors, 0), Point(search.factors, 1)};
  std::vector<Evaluation> samples;
  for (std::int64_t round = 1;; ++round) {
    Design points = latin_hypercube(search.samples_in_a_round(), search.factors,
                                    Dice(search.seed, Dice::kDesign, round));
    for (Point& point : points) {
      for (std::size_t k = 0; k < point.size(); ++k)
        point[k] = std::lerp(region.low[k], region.high[k], point[k]);
    }
    for (auto point = points.begin(); const std::vector<Estimate>& results : model(points))
      samples.push_back({*point++, results});
    std::erase_if(samples, [&](const Evaluation& sample) {
      return !is_usable(sample, targets.size()) || !region.contains(sample.point);
    });
    if (samples.size() < search.fewest_samples()) {
      throw numerical_failure(fmt::format(
          "only {} samples of round {} have a value for every observation, and a fit needs {}. "
          "Narrow the ranges, or raise `samples`.",
          samples.size(), round, search.fewest_samples()));
    }
    Fit found = fit_in(region, samples, targets);
    if (std::cmp_less(round, search.rounds)) {
      region = next_region(region, found);
      continue;
    }
    for (std::size_t k = 0; k < search.factors; ++k) {
      if (found.low[k] == region.low[k]) found.low[k] = 0;
      if (found.high[k] == region.high[k]) found.high[k] = 1;
    }
    return found;
  }
}

}  // namespace scree::study
