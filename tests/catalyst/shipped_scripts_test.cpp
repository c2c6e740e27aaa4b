#include "scree/tests/catalyst/in_situ.hpp"
#include "scree/tests/catalyst/picture.hpp"

namespace scree::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::SizeIs;

using ShippedScripts = InSitu;

std::string picture_name(int call) { return "view/speed_00000" + std::to_string(call) + ".png"; }

TEST_F(ShippedScripts, HoldTheDataOfTwoRanksOneOfThemEmptyForAWhile) {
  // As after an ssh session has ended.
  environment = {"DISPLAY=" + (trial.folder().path() / "gone:0").string()};
  const Outcome outcome = run(
      {shipped("speed_view.py"), shipped("analysis.py"), shipped("slice.py"), tool("census.py")},
      up_to(2));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.err, "");

  const CsvTable census(output("census.csv"));
  const std::vector<double> fewest = census.column("fewest_points");
  ASSERT_THAT(fewest, SizeIs(kBarCalls));
  ASSERT_EQ(fewest.front(), kParaViewHasMpi ? 0 : kBarPoints);
  ASSERT_GE(std::ranges::max(fewest), kBarPoints / 4);

  const CsvTable table(output("analysis.csv"));
  ASSERT_EQ(table.size(), kBarCalls);
  EXPECT_THAT(table.column("points"), Each(kBarPoints));
  EXPECT_THAT(table.column("mass"), Each(DoubleNear(kBarMass, 1e-9)));
  EXPECT_THAT(table.column("top_speed"), Each(DoubleNear(kBarSpeed, 1e-9)));

  // The bar only moves across the picture, so it stays as large as when one rank had it all.
  const int whole_bar = warm_pixels(output(picture_name(0)));
  EXPECT_GT(whole_bar, 10'000);
  for (int call = 0; call < kBarCalls; ++call) {
    SCOPED_TRACE(call);
    EXPECT_NEAR(warm_pixels(output(picture_name(call))), whole_bar, 0.02 * whole_bar);
    EXPECT_NEAR(table.column("x")[call], 0.35 + kBarSpeed * table.column("time")[call], 1e-9);
  }

  // The cells hold all the mass, each node's once, and their slice is one layer of them.
  EXPECT_THAT(census.column("grid_mass"), Each(DoubleNear(kBarMass, 1e-9)));
  EXPECT_EQ(census.column("grid_corners"), census.column("distinct_grid_corners"));
  for (int call = 0; call < kBarCalls; ++call) {
    EXPECT_NEAR(census.column("slice_area")[call], census.column("grid_outline_area")[call], 1e-6);
  }
}

TEST_F(ShippedScripts, TakeEightPointsOnSevenRanks) {
  // In map coordinates, where anything left at the origin would push the scene out of the picture.
  settings = {"fill.0.box=[[600000.2, 5180000.2, 0.2], [600000.3, 5180000.3, 0.3]]",
              "domain.box=[[600000, 5180000, 0], [600001, 5180001, 1]]",
              "fill.0.velocity=[0.1, 0, 0]", "terrain=[]", "catalyst.every=0"};
  const Outcome outcome =
      run({shipped("speed_view.py"), shipped("analysis.py"), shipped("slice.py")}, up_to(7));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.err, "");
  EXPECT_THAT(CsvTable(output("analysis.csv")).column("points"), testing::ElementsAre(8, 8));
  EXPECT_GT(warm_pixels(output(picture_name(1))), 1000);
  EXPECT_TRUE(exists(output("slice/grid_000001.pvtp")));
}

}  // namespace
}  // namespace scree::test
