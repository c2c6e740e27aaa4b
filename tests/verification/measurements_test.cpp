// The shipped cases against laboratory measurements. Nothing in them is fitted.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "scree/tests/support/program.hpp"

namespace scree::test {
namespace {

Trial validation_case(const char* name) {
  return Trial(read_text(source_folder() / "cases/validation" / name / "case.toml"));
}

TEST(BuiCollapse, MatchesTheMeasuredToeAndSurface) {
  constexpr double kSpacing = 0.00125;  // m between points
  const Trial trial = validation_case("bui-collapse");
  const std::vector<double> points = trial.complete().points("position");
  const auto surface = [&](double x) {
    double top = 0;
    for (std::size_t i = 0; i < points.size(); i += 3) {
      if (std::abs(points[i] - x) < 2 * kSpacing) top = std::max(top, points[i + 2] + kSpacing / 2);
    }
    return top;
  };
  double toe = 0;
  while (surface(toe + 2 * kSpacing) > 0) toe += kSpacing / 2;
  fmt::print("toe at {:.3f} m\n", toe);
  EXPECT_GT(toe, 0.40);
  EXPECT_LT(toe, 0.49);

  const auto file = outside_data("lab/bui2008/surface.csv");
  if (!file)
    GTEST_SKIP() << "The toe agrees. The surface is in docs/assets/data of "
                    "github.com/LandslideSIM/MaterialPointSolver.jl";
  std::istringstream measured(read_text(*file));
  double squares = 0, count = 0, x = 0, height = 0;
  for (char comma = 0; measured >> x >> comma >> height; ++count)
    squares += std::pow(surface(x) - height, 2);
  fmt::print("surface within {:.1f} mm RMS at {} places\n", 1e3 * std::sqrt(squares / count),
             count);
  EXPECT_LT(std::sqrt(squares / count), 0.004);
}

// The fit of Uehara et al. (2003) and Ambroso et al. (2005), in which the fall includes the depth.
double measured_depth(double density, double fall) {
  double depth = 0;
  for (int n = 0; n < 50; ++n) {
    depth = 0.14 / std::tan(24 * M_PI / 180) * std::sqrt(density / 1510) *
            std::cbrt(0.025 * 0.025 * (fall + depth));
  }
  return depth;
}

double simulated_depth(double density, double fall, Arguments settings = {}) {
  settings.push_back(fmt::format("block.0.density={}", density));
  // A light sphere stops sooner.
  if (density < 1000) settings.emplace_back("run.duration=0.03");
  settings.push_back(fmt::format("block.0.velocity=[0, 0, {}]", -std::sqrt(2 * 9.81 * fall)));
  const Trial trial = validation_case("sphere-drop");
  const CsvTable end = trial.complete(settings).blocks();
  EXPECT_LT(std::abs(end.column("vz")[0]), 0.02) << "it has not stopped";
  const double depth = 0.0125 - end.column("z")[0];
  fmt::print("{} kg/m3 from {} m: {:.1f} mm, {:.2f} of the law\n", density, fall, 1e3 * depth,
             depth / measured_depth(density, fall));
  return depth;
}

TEST(SphereDrop, DepthFollowsTheLawAndRisesWithDensityAndFall) {
  std::vector<double> lighter(3, 0);
  for (const double density : {700, 2200}) {
    double lower = 0;
    for (int n = 0; n < 3; ++n) {
      const double fall = 0.05 * (1 << n), depth = simulated_depth(density, fall);
      EXPECT_GT(depth, 0.6 * measured_depth(density, fall));
      EXPECT_LT(depth, 1.5 * measured_depth(density, fall));
      EXPECT_GT(depth, std::max(lower, lighter[n]));
      lower = lighter[n] = depth;
    }
  }
}

TEST(SphereDrop, QuarterOfTheStepChangesLittle) {
  // The chosen step is 31.6 microseconds.
  EXPECT_NEAR(simulated_depth(700, 0.1, {"grid.step=7.9e-6"}) / simulated_depth(700, 0.1), 1, 0.15);
}

}  // namespace
}  // namespace scree::test
