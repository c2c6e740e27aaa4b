// Maps, design values and shares against a closed form, and on real terrain.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "scree/tests/support/maps.hpp"
#include "scree/tests/support/program.hpp"

namespace scree::test {
namespace {

using testing::AllOf;
using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::Gt;
using testing::Lt;

// Tiles slide from rest down a slope of 1 in 2 with friction 0.3. They start evenly between x = 10
// and 30, so their energy at any place is uniform between known bounds.
constexpr const char* kSlide = R"(
  run = { duration = 30, step = 0.01 }
  ensemble.runs = 1000
  terrain = [{ file = "slope.asc", crs = "EPSG:2056" }]
  ground.default.friction = 0.3
  ground.brake.friction = 2
  source.strip.line = [[2600010, 1200005.5], [2600030, 1200005.5]]
  line = [{ name = "top", line = [[2600050, 1200000], [2600050, 1200010]], apex = true }]
  [[zone]]
  name = "first half"
  polygon = [[2600060, 1200000], [2600065, 1200000], [2600065, 1200010], [2600060, 1200010]]
  [[zone]]
  name = "brake"
  ground = "brake"
  polygon = [[2600060, 1200000], [2600080, 1200000], [2600080, 1200010], [2600060, 1200010]]
  [[block]]
  shape = "box"
  size = [0.5, 0.5, 0.1]
  density = 80e3
  source = "strip"
  orientation = [0.9732489894677302, 0, 0.22975292054736118, 0])";

// Of the tile of 2 t, for each metre that it slides in plan.
constexpr double kGain = 2000 * 9.81 * (0.5 - 0.3);

std::string slope_of_one_in_two() {
  std::string text = "ncols 80\nnrows 10\nxllcorner 2600000\nyllcorner 1200000\ncellsize 1\n";
  for (int cell = 0; cell < 800; ++cell) text += fmt::format("{} ", 500 - 0.5 * (cell % 80));
  return text;
}

void expect_maps_of_the_slide(const Results& results, std::vector<double> starts) {
  const auto at = [&](const char* name, double x, double y = 5.5) {
    return Map(results.folder() / "maps" / (std::string(name) + ".tif"))
        .at(2600000 + x, 1200000 + y);
  };
  std::ranges::sort(starts);
  // Each passage's sample is its energy where it leaves the cell.
  const auto energy = [&](int rank) { return kGain * (2600041 - starts[1000 - rank]); };
  EXPECT_EQ(at("passages", 40.5), 1000);
  EXPECT_EQ(at("passages", 40.5, 6.5), 0);
  EXPECT_TRUE(std::isnan(at("energy_p95", 40.5, 6.5)));
  EXPECT_NEAR(at("reach_probability", 19.5), 0.5, 0.05);
  EXPECT_NEAR(at("energy_max", 40.5) / energy(1000), 1, 1e-3);
  EXPECT_THAT(at("energy_p95", 40.5) / energy(950), AllOf(Gt(0.999), Lt(1.017)));
  EXPECT_THAT(at("energy_p99", 40.5) / energy(990), AllOf(Gt(0.999), Lt(1.017)));
  EXPECT_NEAR(at("energy_mean", 40.5) / (kGain * 21), 1, 0.03);
  EXPECT_NEAR(at("speed_max", 40.5), std::sqrt(energy(1000) / 1000), 0.01);
  EXPECT_NEAR(at("height_p95", 40.5), 0.05 * std::sqrt(1.25), 3e-4);
  EXPECT_EQ(at("intensity", 13.5), 1);
  EXPECT_EQ(at("intensity", 40.5), 2);
  const Map deposits(results.folder() / "maps/deposits.tif");
  EXPECT_EQ(deposits.sum(), 1000);
  EXPECT_EQ(deposits.crs, "2056");
  EXPECT_THAT(deposits.transform, ElementsAre(2600000, 1, 0, 1200010, 0, -1));
}

TEST(Hazard, OfSlidingTilesIsAsTheClosedFormSays) {
  const Trial trial(kSlide);
  trial.folder().write("slope.asc", slope_of_one_in_two());
  const Results results = trial.complete();
  expect_maps_of_the_slide(results, results.blocks().column("x0"));

  const auto table = [&](const char* name) { return CsvTable(results.folder() / name); };
  EXPECT_EQ(table("crossings.csv").size(), 1000);
  const CsvTable design = table("design.csv");
  const std::size_t row = 13;
  ASSERT_EQ(design.texts("quantity")[row] + design.texts("percentile")[row], "kinetic95");
  EXPECT_THAT(design.column("low")[row] / kGain, AllOf(Gt(38.4), Lt(39)));
  EXPECT_THAT(design.column("high")[row] / kGain, AllOf(Gt(39), Lt(39.6)));

  // The brake takes 1.5 of what 0.2 gave, so a tile stays within 5 m if it has slid under 37.5 m.
  const CsvTable zones = table("zones.csv");
  EXPECT_THAT(zones.column("arrived"), Each(1000));
  EXPECT_THAT(zones.column("stayed_share"), ElementsAre(DoubleNear(0.375, 0.05), 1));
  // The shadow angle looks from the ground to a centre that is 56 mm above it, 15.33 m on.
  const double degree = std::atan(1) / 45;
  EXPECT_THAT(table("angles.csv").column("p50"),
              ElementsAre(DoubleNear(std::atan(0.5) / degree, 0.03),
                          DoubleNear(std::atan(0.5 - 0.056 / 15.33) / degree, 0.03)));
}

std::string example(const char* name) {
  return read_text(source_folder() / "cases/examples" / name / "case.toml");
}

TEST(Example, AlpineMapsLieOnTheInputGrid) {
  const auto terrain = outside_data("tirol/avaAlr.tif");
  if (!terrain || !outside_data("stones"))
    GTEST_SKIP()
        << "needs https://github.com/avaframe/AvaFrame and https://github.com/libishm1/Frahan";
  const Trial trial(example("alpine-hazard"));
  const Results results = trial.complete({"ensemble.runs=100"});
  const Map input(*terrain);
  int maps = 0;
  for (const auto& file : std::filesystem::directory_iterator(results.folder() / "maps")) {
    const Map map(file);
    EXPECT_EQ(std::tie(map.transform, map.columns, map.rows, map.crs),
              std::tie(input.transform, input.columns, input.rows, input.crs));
    ++maps;
  }
  EXPECT_EQ(maps, 16);

  const Map deposits(results.folder() / "maps/deposits.tif");
  EXPECT_EQ(deposits.sum(), results.summary("blocks.stopped"));
  const CsvTable blocks = results.blocks();
  const auto x = blocks.column("x"), y = blocks.column("y");
  for (std::size_t n = 0; n < blocks.size(); ++n)
    EXPECT_GE(deposits.at(x[n], y[n]), blocks.texts("fate")[n] == "stopped" ? 1 : 0);
  EXPECT_GT(results.summary("stems.struck"), 0);
  EXPECT_GT(CsvTable(results.folder() / "lines.csv").column("reached").at(0), 0);
}

TEST(Example, TrierBlockLeavesItsOverhangAndFallsOnTheCliff) {
  if (!outside_data("trier")) GTEST_SKIP() << "needs https://github.com/3dgeo-heidelberg/AImon";
  const Trial trial(example("trier-overhang"));
  const Results results = trial.complete({"output.frames=0"});
  const CsvTable blocks = results.blocks();
  // It fits its socket exactly, so it is first drawn out by its thickness of 1 m.
  EXPECT_LT(std::hypot(blocks.column("x0")[0] - 56.5, blocks.column("y0")[0] - 100.3,
                       blocks.column("z0")[0] - 169.6),
            1.3);
  EXPECT_GT(blocks.column("z0")[0] - blocks.column("z")[0], 10);
  EXPECT_THAT(results.trajectories().column("height"), Each(Gt(0)));
  EXPECT_GT(CsvTable(results.folder() / "impacts.csv").size(), 3);
}

}  // namespace
}  // namespace scree::test
