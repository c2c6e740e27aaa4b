// The shipped cases with water, against laboratory measurements.
#include <gtest/gtest.h>

#include "scree/tests/support/validation.hpp"
#include "scree/tests/verification/water_case.hpp"

namespace scree::test {
namespace {

// The space that the water takes up: where its points, smoothed over a cell, half fill the pores.
class Outline {
 public:
  struct Tank {
    double length, thickness, cell;
    double porous_from = 0, porous_to = 0, porosity = 1;
  };

  Outline(const std::vector<Dot>& dots, const Tank& tank) : pixel_(tank.cell / kPixels) {
    const int columns = static_cast<int>(tank.length / pixel_);
    const int rows = static_cast<int>(std::ranges::max(dots, {}, &Dot::z).z / pixel_) + 2 * kPixels;
    std::vector<std::vector<double>> fills(columns, std::vector<double>(rows));
    for (const Dot& dot : dots) {
      const double share = dot.mass / (1000 * tank.thickness * tank.cell * tank.cell);
      true_area_ += dot.mass / (1000 * tank.thickness);
      spread(dot.x, columns, [&](int column, double across) {
        spread(dot.z, rows, [&](int row, double up) { fills[column][row] += share * across * up; });
      });
    }
    for (int column = 0; column < columns; ++column) {
      const double x = (column + 0.5) * pixel_;
      const double cover = std::clamp(
          0.5 + std::min(x - tank.porous_from, tank.porous_to - x) / (1.5 * tank.cell), 0.0, 1.0);
      const double pores = 1 - cover * (1 - tank.porosity);
      double depth = 0;
      for (const double fill : fills[column])
        depth += pixel_ * std::clamp(0.5 + (fill / pores - 0.5) * kPixels / 0.75, 0.0, 1.0);
      area_ += pores * depth * pixel_;
    }
  }

  double volume_ratio() const { return area_ / true_area_; }

 private:
  static constexpr int kPixels = 5;  // along a cell

  // With a quadratic B-spline, mirrored at both ends.
  template <class Add>
  void spread(double place, int count, const Add& add) const {
    const int centre = static_cast<int>(place / pixel_);
    for (int n = centre - 2 * kPixels; n <= centre + 2 * kPixels; ++n) {
      const double far = std::abs(n + 0.5 - place / pixel_) / kPixels;
      if (far < 1.5) {
        add(n < 0 ? -1 - n : std::min(n, 2 * count - 1 - n),
            far < 0.5 ? 0.75 - far * far : 0.5 * std::pow(1.5 - far, 2));
      }
    }
  }

  double pixel_, area_ = 0, true_area_ = 0;
};

void expect_no_miss_or_loss(const char* name, const Outline::Tank& tank) {
  const ValidationTrial trial(name);
  const Outcome outcome = trial.validate();
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  const Results results = trial.run_of("case");
  double worst = 0;
  for (const auto& [file, time] : results.frames("points"))
    worst = std::max(worst, std::abs(Outline(dots_of(results, 0, file), tank).volume_ratio() - 1));
  fmt::print("{}volume within {:.1f} %\n", outcome.out, 100 * worst);
  EXPECT_LT(worst, 0.02);
}

TEST(DamBreak, OfMartinAndMoyce) {
  expect_no_miss_or_loss("martin-moyce", {1, 0.05715, 0.05715 / 20});
}

TEST(DamBreak, OfLobovsky) { expect_no_miss_or_loss("lobovsky", {1.61, 0.15, 0.01}); }

TEST(DamBreak, OfLiu) { expect_no_miss_or_loss("liu-dam", {0.892, 0.44, 0.01, 0.3, 0.59, 0.49}); }

TEST(Rondon, LooseColumnBuildsPressureAndDenseOneSuction) {
  const ValidationTrial trial("rondon");
  const Outcome outcome = trial.validate({"slow=false"});
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  for (const auto& [variant, sign] : {std::pair{"loose", 1.0}, {"dense", -1.0}}) {
    const CsvTable probes = probes_of(trial.run_of(variant));
    std::vector<double> pressures = probes.column("under");
    // Later, the dense column has crept so far that its pressure is gone.
    pressures.resize(std::ranges::count_if(probes.column("time"), [](double t) { return t <= 4; }));
    const auto [least, most] = std::ranges::minmax(pressures);
    EXPECT_GT(std::pow((most - pressures[0]) / (pressures[0] - least), sign), 5) << variant;
  }
}

}  // namespace
}  // namespace scree::test
