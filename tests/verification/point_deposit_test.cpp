// A fall stage leaves its solid points in the land.
#include "scree/tests/support/maps.hpp"
#include "scree/tests/verification/starting_case.hpp"

namespace scree::test {
namespace {

TEST(PointDeposit, BecomesSandOfItsVolumeWhereThePointsLie) {
  const Trial trial(R"(
    run.duration = 1.5
    terrain = [{ profile = [[0, 0], [12, 0]], width = 8 }]
    land.cell = 0.2
    grid.cell = 0.5
    material.sand = { density = 1600, young = 1e6 }
    material.water = { model = "water", density = 1000 }
    fill = [{ material = "sand", box = [[3, -1, 0], [5, 1, 1]] }]
    stage = [{ do = "fall" }])");
  for (const int saturation : {1, 0}) {
    const Results results = trial.complete({fmt::format("fill.0.saturation={}", saturation),
                                            saturation ? "run.duration=0.05" : "run.seed=0"},
                                           2);
    const CsvTable ledger(results.folder() / "volumes.csv");
    EXPECT_NEAR(ledger.column("returned").back(), 4, 0.004);
    EXPECT_NEAR(ledger.column("sand").back(), ledger.column("returned").back(), 1e-9);
    EXPECT_EQ(ledger.column("bedrock").back(), ledger.column("bedrock").front());
    EXPECT_EQ(ledger.column("water").back(), 0);
  }
  const Map sand(trial.results().folder() / "maps/sand.tif");
  const std::vector<double> places =
      trial.results().points("position", "stages/0-fall/final/points.hdf");
  double top = 0;
  for (std::size_t n = 2; n < places.size(); n += 3) top = std::max(top, places[n]);
  EXPECT_NEAR(sand.at(4, 0), top + 0.125, 0.2);
  EXPECT_EQ(sand.at(9, 0), 0);
  EXPECT_EQ(CsvTable(trial.complete({"stage.0.deposit=false", "run.duration=0.01"}).folder() /
                     "volumes.csv")
                .column("sand")
                .back(),
            0);
}

}  // namespace
}  // namespace scree::test
