// Layers from a raster of depths or a polygon keep their volume on any grid.
#include "scree/tests/support/maps.hpp"
#include "scree/tests/verification/starting_case.hpp"

namespace scree::test {
namespace {

constexpr const char* kDepthCase = R"(
run.duration = 1e-3
terrain = [{ file = "ground.asc" }]
grid.cell = 2
material.snow = { density = 200, young = 1e5 }
fill = [{ material = "snow", depth_file = "depths.asc", velocity = [0, 0, -0.001] }]
)";
constexpr double kWest = 500'000, kSouth = 5'200'000;

double uneven_slope(double x, double y) {
  return 900 - 0.7 * (x - kWest) + 2 * std::sin((y - kSouth) / 9);
}

// Whole centimetres up to 1.6 m, in a disc with a hole of nodata.
double release_depth(double x, double y) {
  const double distance = std::hypot(x - kWest - 31, y - kSouth - 28);
  return distance < 3 ? -9999 : std::round(std::max(0.0, 200 - 11 * distance)) / 100;
}

// Returns the volume.
double write_release(const Trial& trial) {
  trial.folder().write("ground.asc", esri_grid(kWest, kSouth, 5, 14, 12, uneven_slope));
  double volume = 0;
  trial.folder().write("depths.asc",
                       esri_grid(kWest + 0.7, kSouth + 1.1, 3, 20, 18, [&](double x, double y) {
                         volume += 9 * std::max(release_depth(x, y), 0.0);
                         return release_depth(x, y);
                       }));
  return volume;
}

TEST(ReleaseDepths, KeepTheirVolumeOnAnyGridAndAreForecast) {
  const Trial trial(kDepthCase);
  const double volume = write_release(trial);
  for (const double cell : {0.9, 2.0, 5.0, 11.0}) {
    const std::string setting = fmt::format("grid.cell={}", cell);
    const Results results = trial.complete({setting}, cell == 2 ? 3 : 1);
    EXPECT_NEAR(mass_of_material(results, 0) / 200, volume, 1e-5 * volume) << cell;
    EXPECT_THAT(trial.scree({"check", "case.toml", "--set=" + setting}).out,
                testing::HasSubstr(fmt::format("about {},", results.summary("points.initial"))));
  }
}

TEST(ReleaseDepths, LieWhereTheRasterHasThem) {
  const Trial trial(kDepthCase);
  write_release(trial);
  // It is 0.3 m deep in the north-west, and 1.2 m in the south-east.
  trial.folder().write("depths.asc",
                       "ncols 2\nnrows 2\nxllcorner 500010\nyllcorner 5200010\ncellsize 10\n"
                       "0.3 0\n0 1.2\n");
  const Results results = trial.complete();
  const std::vector<double> places = results.points("position"), masses = results.points("mass");
  double north_west = 0, south_east = 0;
  for (std::size_t p = 0; p < masses.size(); ++p) {
    const double x = places[3 * p], y = places[3 * p + 1];
    const bool is_west = x < kWest + 20;
    ASSERT_EQ(is_west, y > kSouth + 20);
    (is_west ? north_west : south_east) += masses[p] / 200;
    // The terrain's triangles depart from the curved slope by up to 0.08 m.
    EXPECT_NEAR(places[3 * p + 2] - uneven_slope(x, y), is_west ? 0.15 : 0.6, 0.1);
  }
  EXPECT_NEAR(north_west, 30, 1e-4);
  EXPECT_NEAR(south_east, 120, 1e-4);
}

TEST(ReleaseDepths, OfAPolygonOnARealSlopeKeepTheirVolume) {
  const auto terrain = outside_data("tirol/avaAlr.tif");
  if (!terrain) GTEST_SKIP() << "It needs avaAlr.tif from github.com/avaframe/AvaFrame";
  const Map map(*terrain);
  // This is the centre of the highest cell that has ground for 100 m on all sides.
  double x = 0, y = 0, top = 0;
  for (int cell = 0; cell < std::ssize(map.values); ++cell) {
    const auto [row, column] = std::div(cell, map.columns);
    const double east = map.transform[0] + 5 * column, north = map.transform[3] - 5 * row;
    const auto has_ground = [&](double dx, double dy) {
      return std::isfinite(map.at(east + dx, north + dy));
    };
    if (map.values[cell] > top && std::min(row, column) > 20 && row < map.rows - 21 &&
        column < map.columns - 21 && has_ground(-100, -100) && has_ground(100, -100) &&
        has_ground(-100, 100) && has_ground(100, 100))
      x = east, y = north, top = map.values[cell];
  }
  const Trial trial(fmt::format(R"(
    run.duration = 1e-3
    terrain = [{{ file = "{}" }}]
    grid.cell = 1
    material.snow = {{ density = 200, young = 1e5 }}
    [[fill]]
    material = "snow"
    depth = 0.3
    velocity = [0, 0, -0.001]
    polygon = [[{}, {}], [{}, {}], [{}, {}]])",
                                terrain->string(), x, y, x + 40, y + 10, x + 7, y + 31));
  const double volume = 0.3 * (40 * 31 - 10 * 7) / 2;
  for (const int cell : {1, 2, 3, 5}) {
    EXPECT_NEAR(mass_of_material(trial.complete({fmt::format("grid.cell={}", cell)}), 0) / 200,
                volume, 0.01 * volume);
  }
}

TEST(ReleaseDepths, ThatAreMalformedOrInAnotherFrameAreRefusedByName) {
  const Trial trial(kDepthCase);
  write_release(trial);
  const auto refuses = [&](const std::string& raster, const char* cause) {
    trial.folder().write("bad.asc", raster);
    expect_check_to_refuse(trial, {"fill.0.depth_file=bad.asc"},
                           {"fill.0.depth_file", "bad.asc", cause});
  };
  const auto level = [](double west, double depth) {
    return esri_grid(west, kSouth + 10, 5, 3, 3, [=](double, double) { return depth; });
  };
  refuses(level(kWest + 10, -0.5), "is -0.5");
  refuses(level(kWest + 10, 0), "no cell has a depth");
  refuses(level(10, 1), "off the terrain");
  refuses(level(kWest + 10, 1).substr(0, 130), "");
  refuses(esri_grid(kWest + 10, kSouth + 10, 5, 3, 3, uneven_slope), "holds heights");
  trial.folder().write("ground.prj", utm_zone(32));
  trial.folder().write("bad.prj", utm_zone(33));
  refuses(level(kWest + 10, 1), "33N");

  trial.folder().write("depths.asc", level(kWest, 1));
  EXPECT_THAT(trial.scree({"check", "case.toml"}).err, testing::HasSubstr("about 17 % of its 225"));
}

}  // namespace
}  // namespace scree::test
