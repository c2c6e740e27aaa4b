// The program against closed forms, with errors that fall under refinement.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "scree/tests/support/program.hpp"

namespace scree::test {
namespace {

constexpr double kGravity = 9.81;
constexpr double kSlope = std::numbers::pi / 6;

// The distance that a block covers in 2 s on a 30 degree slope, over that of uniform acceleration.
double distance_error(const std::string& shape, double friction, double step, double acceleration) {
  const Trial trial(fmt::format(R"(
    run = {{ duration = 2, step = {} }}
    terrain = [{{ profile = [[-10, {}], [30, {}]], width = 10, ground = "rock" }}]
    ground.rock.friction = {}
    [[block]]
    {}
    position = [{}, 0, {}]
    orientation = [{}, 0, {}, 0])",
                                step, 10 * std::tan(kSlope), -30 * std::tan(kSlope), friction,
                                shape, 0.25 * std::sin(kSlope), 0.25 * std::cos(kSlope),
                                std::cos(kSlope / 2), std::sin(kSlope / 2)));
  const CsvTable end = trial.complete().blocks();
  const double distance =
      end.column("x")[0] * std::cos(kSlope) - end.column("z")[0] * std::sin(kSlope);
  const double error = std::abs(distance / (2 * acceleration) - 1);
  fmt::print("friction {}, step {} s: error {:.1e}\n", friction, step, error);
  return error;
}

// The scheme is exact for uniform acceleration, so only the solver's tolerance is left at any step.
TEST(Incline, BoxSlides) {
  const double acceleration = kGravity * (std::sin(kSlope) - 0.3 * std::cos(kSlope));
  for (const double step : {0.02, 0.002}) {
    EXPECT_LT(distance_error("shape = 'box'\nsize = [1, 1, 0.5]", 0.3, step, acceleration), 1e-6);
  }
}

TEST(Incline, SphereRollsOrSlipsAsItsFrictionAllows) {
  const double slipping = kGravity * (std::sin(kSlope) - 0.1 * std::cos(kSlope));
  for (const double step : {0.02, 0.002}) {
    EXPECT_LT(distance_error("shape = 'sphere'\nradius = 0.25", 0.6, step,
                             5.0 / 7 * kGravity * std::sin(kSlope)),
              1e-6);
    EXPECT_LT(distance_error("shape = 'sphere'\nradius = 0.25", 0.1, step, slipping), 1e-6);
  }
}

// A bar 1 m long, held at one end and set moving along its length.
double period_error(int cells) {
  const Trial trial(fmt::format(R"(
    run = {{ duration = 0.46, gravity = [0, 0, 0], stop_at_rest = false }}
    domain = {{ box = [[0, 0, 0], [0.1, 0.1, 2]], floor = "stick", plane_strain = true }}
    grid.cell = {}
    material.bar = {{ model = "elastic", density = 1000, young = 1e6, poisson = 0 }}
    fill = [{{ material = "bar", box = [[0, 0, 0], [0.1, 0.1, 1]], velocity = [0, 0, 0.01] }}]
    output.history = 1e-5)",
                                1.0 / cells));
  const CsvTable history = trial.complete().history();
  const std::vector<double> time = history.column("time"), momentum = history.column("pz");
  std::vector<double> reversals;
  for (std::size_t i = 1; i < time.size(); ++i) {
    if (momentum[i - 1] * momentum[i] >= 0) continue;
    reversals.push_back(
        std::lerp(time[i - 1], time[i], momentum[i - 1] / (momentum[i - 1] - momentum[i])));
  }
  const double period = (reversals.at(6) - reversals.at(0)) / 3, exact = 4 / std::sqrt(1e6 / 1000);
  fmt::print("{} cells: error {:.1e}\n", cells, period / exact - 1);
  return std::abs(period / exact - 1);
}

TEST(ElasticBar, RingsWithItsPeriod) {
  const double coarse = period_error(10), medium = period_error(20), fine = period_error(40);
  EXPECT_LT(coarse, 0.02);
  EXPECT_LT(medium, 0.7 * coarse);
  EXPECT_LT(fine, 0.7 * medium);
}

}  // namespace
}  // namespace scree::test
