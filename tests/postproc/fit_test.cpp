// The search, on noisy functions whose parameters are known.
#include "scree/postproc/study/fit.hpp"

#include <gtest/gtest.h>

#include <random>

#include "scree/solver/core/errors.hpp"

namespace scree::study {
namespace {

using Function = std::vector<double> (*)(const Point&);

// The observations and each sample have independent noise.
Fit fit_to(Function function, const Point& truth, double error, int seed = 0) {
  std::mt19937 random(seed);
  std::normal_distribution<double> normal;
  std::vector<Target> targets;
  for (const double value : function(truth))
    targets.push_back({value + error * normal(random), error});
  return fit({truth.size(), 5, {}, seed}, targets, [&](const Design& points) {
    std::vector<std::vector<Estimate>> results;
    for (const Point& point : points) {
      results.emplace_back();
      for (const double value : function(point))
        results.back().push_back({value + 0.3 * error * normal(random)});
    }
    return results;
  });
}

std::vector<double> curved(const Point& x) {
  return {1 / (0.2 + x[0]), std::exp(2 * x[1] - x[0]), std::sin(2 * x[0] * x[1]), 3 * x[1]};
}

TEST(Fit, IntervalsHoldTheTruthAndAreNoWiderThanTheyMustBe) {
  const Point truth{0.3, 0.6};
  int held = 0;
  double width = 0;
  for (int seed = 0; seed < 100; ++seed) {
    const Fit found = fit_to(curved, truth, 0.05, seed);
    for (int k = 0; k < 2; ++k) held += found.low[k] < truth[k] && truth[k] < found.high[k] ? 1 : 0;
    width += (found.high[0] - found.low[0]) / 100;
  }
  std::printf("%d of 200 hold, and the first is %.4f wide\n", held, width);
  EXPECT_GE(held, 185);
  // The slopes at the truth give the first factor a standard error of 0.0114.
  EXPECT_NEAR(width / (2 * kNormalReach * 0.0114), 1.15, 0.2);
}

TEST(Fit, SaysThatAnIdleFactorIsNotDetermined) {
  const Fit found = fit_to([](const Point& x) { return curved({x[0], 0.5}); }, {0.3, 0.6}, 0.05);
  EXPECT_NEAR(found.best[0], 0.3, 0.03);
  EXPECT_EQ(found.low[1], 0);
  EXPECT_EQ(found.high[1], 1);
}

TEST(Fit, ShowsThatOnlyASumIsKnown) {
  const Fit found =
      fit_to([](const Point& x) { return std::vector{x[0] + x[1]}; }, {0.5, 0.5}, 0.02);
  EXPECT_NEAR(found.best[0] + found.best[1], 1, 0.06);
  EXPECT_LT(found.correlations[0][1], -0.9);
  EXPECT_GT(found.high[0] - found.low[0], 0.9);
}

TEST(Fit, StopsAtTheEndOfTheRange) {
  const Fit found = fit_to(curved, {0.3, 1.2}, 0.05);
  EXPECT_EQ(found.high[1], 1);
  EXPECT_NEAR(found.best[1], 1, 1e-6);
  EXPECT_GT(found.widening, 2);
}

TEST(Fit, PassesOverSamplesWithoutResultsUnlessTheyAreAll) {
  const auto patchy = [](const Point& x) {
    return x[0] > 0.7 ? std::vector<double>(4, NAN) : curved(x);
  };
  EXPECT_NEAR(fit_to(patchy, {0.3, 0.6}, 0.05).best[0], 0.3, 0.04);
  EXPECT_THROW(fit_to([](const Point&) { return std::vector<double>{NAN}; }, {0.5}, 1), Error);
}

}  // namespace
}  // namespace scree::study
