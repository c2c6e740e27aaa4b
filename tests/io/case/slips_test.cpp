#include "scree/tests/io/case/model_fixture.hpp"
#include "scree/tests/support/tiles.hpp"

namespace scree::test {
namespace {

using Slips = ModelTest;

constexpr const char* kSlope =
    "terrain = [{ profile = [[0, 30], [40, 0], [120, 0]], width = 60 }]\n";
constexpr const char* kRaster = "terrain = [{ file = 'a.tif' }]";

std::string block(const std::string& keys) {
  return "block = [{ shape = 'sphere', radius = 0.1, " + keys + " }]";
}
std::string sand(const std::string& keys, double cell = 0.5) {
  return fmt::format("grid.cell = {}\nmaterial.a = {{ {} }}", cell, keys);
}
std::string fence(const std::string& keys) {
  return "fence = [{ name = 'a', line = [[0, 0], [0, 9]], " + keys + " }]";
}
std::string grains(const std::string& keys) {
  return "grains = [{ diameter = 0.01, box = [[0, 0, 0], [1, 1, 1]], " + keys + " }]";
}

TEST_F(Slips, InKeysAreRefusedWithTheLikelyUnit) {
  const std::tuple<std::string, const char*, const char*> slips[] = {
      {block("density = 2.7"), "block.0.density", "as 2700"},
      {block("density = 7.85"), "block.0.density", "t/m³"},
      {block("friction = 30"), "block.0.friction", "0.58"},
      {"ground.a.friction = 35", "ground.a.friction", "0.70"},
      {"ground.a.friction_max = 60", "ground.a.friction_max", "degrees"},
      {"ground.a.scar_density = 1.7", "scar_density", "t/m³"},
      {"run.gravity = [0, 0, -32.2]", "run.gravity", "ft/s²"},
      {"source.a.slope = 0.79", "source.a.slope", "radians"},
      {sand("density = 1.6"), "material.a.density", "as 1600"},
      {sand("model = 'water', density = 1"), "material.a.density", "as 1000"},
      {sand("density = 1600, grain_density = 2.65"), "grain_density", "t/m³"},
      {sand("density = 1600, friction_angle = 0.52"), "friction_angle", "radians"},
      {sand("density = 1600, young = 20"), "young", "MPa"},
      {sand("density = 1600, cohesion = 15"), "cohesion", "kPa"},
      {sand("density = 1600, grain_size = 0.5", 0.01), "grain_size", "mm"},
      {sand("model = 'soil', density = 1600, yield_pressure = 150"), "yield_pressure", "kPa"},
      {sand("model = 'soil', density = 1600, tested_moisture = 12"), "tested_moisture", "per cent"},
      {fence("height = 2, capacity = 500"), "fence.0.capacity", "kJ"},
      {fence("height = 5, capacity = 3000"), "fence.0.capacity", "kJ"},
      {fence("height = 400, capacity = 5e5"), "fence.0.height", "cm"},
      {"forest = [{ polygon = [[0, 0], [9, 0], [0, 9]], diameter = 0.3, capacity = 100 }]",
       "forest.0.capacity", "kJ"},
      {grains("density = 2.5"), "grains.0.density", "t/m³"},
      {grains("young = 70"), "grains.0.young", "GPa"},
      {grains("friction = 25"), "grains.0.friction", "degrees"},
      {kSlope + std::string("land.rocks.density = 2.6"), "land.rocks.density", "t/m³"},
  };
  for (const auto& [text, key, unit] : slips)
    EXPECT_THAT(refused(text), AllOf(HasSubstr(key), HasSubstr(unit))) << text;
}

TEST_F(Slips, SpareLightBodiesTheMoonAndTheLaboratory) {
  for (const std::string& text :
       {block("density = 3"), block("density = 80"), block("friction = 2"),
        std::string("ground.a.friction = 1000"),
        "run.gravity = [0, 0, -1.62]\n" + sand("density = 1500, cohesion = 50", 0.1),
        sand("density = 1500, cohesion = 20, young = 1e4", 0.005),
        sand("density = 1500, cohesion = 31.41593"), sand("density = 1500, friction_angle = 0"),
        sand("model = 'elastic', density = 1, young = 100"), fence("height = 0.2, capacity = 20"),
        fence("height = 2, capacity = 5000")})
    EXPECT_EQ(refused(text), "accepted") << text;
}

TEST_F(Slips, OfARockInMillimetresAreRefusedUnlessAVolumeScalesIt) {
  folder.write("rock.xyz", "0 0 0\n900 0 0\n0 800 0\n0 0 700\n");
  for (const char* rock : {"file = 'rock.xyz'", "shape = 'box', size = [600, 600, 300]"}) {
    EXPECT_THAT(refused(fmt::format("{}block = [{{ {} }}]", kSlope, rock)),
                HasSubstr("drawn in mm"));
    EXPECT_EQ(refused(fmt::format("{}block = [{{ {}, volume = 1 }}]", kSlope, rock)), "accepted");
  }
  EXPECT_THAT(refused("terrain = [{ profile = [[0, 900], [4000, 0]], width = 2000 }]\n"
                      "source.a.points = [[50, 0]]\nblock = [{ file = 'rock.xyz', source = 'a' }]"),
              HasSubstr("drawn in mm"));
}

TEST_F(Slips, OfASolidThatHasOnlyAHullAreRefused) {
  folder.write("points.xyz", "0 0 0\n1 0 0\n0 1 0\n0 0 1\n");
  const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n", half = "f 1 3 2\nf 1 2 4\n";
  folder.write("points.obj", corners);
  folder.write("open.obj", corners + half);
  folder.write("closed.obj", corners + half + "f 2 3 4\nf 1 4 3\n");
  for (const std::string& user : {sand("density = 1600") + "\n[[fill]]\nmaterial = 'a'\n",
                                  std::string("[[grains]]\ndiameter = 0.1\n")}) {
    for (const char* file : {"points.xyz", "points.obj", "open.obj"})
      EXPECT_THAT(refused(fmt::format("{}file = '{}'", user, file)),
                  HasSubstr("give a closed mesh"));
    EXPECT_EQ(refused(user + "file = 'closed.obj'"), "accepted");
  }
}

TEST_F(Slips, OfGapsThatAreNotDeclaredAreRefused) {
  for (const double mark : {0, -999, -99, 9999}) {
    for (const double west : {0, 10}) {
      Tile tile{.height = [=](double x, double y) {
        return x > west && x < 20 && y > 10 && y < 20 ? mark : hillside(x, y) - 850;
      }};
      tile.write(path("a.tif"));
      EXPECT_THAT(refused(kRaster), HasSubstr(fmt::format("-a_nodata {}", mark)));
      tile.nodata = mark;
      tile.write(path("a.tif"));
      EXPECT_EQ(refused(kRaster), "accepted");
    }
  }
}

TEST_F(Slips, OfGapsWithOtherMarksOrJoinedToTheSeaAreRefused) {
  const std::function<double(double, double)> lands[] = {
      [](double x, double y) { return x > 10 && x < 20 && y > 10 && y < 20 ? -9 : 160 - x; },
      [](double x, double /*y*/) { return x > 10 && x < 20 ? 400 : 560 - x; },
      [](double x, double y) {
        return (x > 10 && x < 16) || (x > 10 && y < 4) ? 0 : max(32 - x, 0.0);
      },
  };
  for (const auto& height : lands) {
    Tile{.height = height}.write(path("a.tif"));
    EXPECT_THAT(refused(kRaster), HasSubstr("a gap that is not declared"));
  }
}

TEST_F(Slips, SpareASeaAndADrawnCliff) {
  const std::function<double(double, double)> lands[] = {
      [](double x, double y) { return x < 20 ? y : 0; },
      [](double x, double /*y*/) { return x < 20 ? 80 - x : 0; },
      [](double x, double /*y*/) { return -994 - x; },
      [](double x, double y) { return x < 20 ? 25 + 0.1 * y : 0; },
      [](double x, double y) { return x > 10 && x < 20 && y > 10 && y < 20 ? 0 : 5; },
  };
  for (const auto& height : lands) {
    Tile{.height = height}.write(path("a.tif"));
    EXPECT_EQ(refused(kRaster), "accepted");
  }
}

// At 46° N, a cylinder that touches the equator stretches the parallels by 43.7 %. A transverse
// Mercator stretches by 0.9996 cosh(x / 0.9996 R), which is 2.7 % at 1,500 km.
TEST_F(Slips, OfProjectionAreRefusedByTheirScaleAtTheSite) {
  const std::tuple<const char*, std::array<double, 2>, const char*> sites[] = {
      {"EPSG:4087", {9e5, 5'120'697}, "43.7 %"},
      {"EPSG:6933", {9e5, 5'270'000}, "% off"},
      {"EPSG:3857", {9e5, 5'780'349}, "% off"},
      {"EPSG:32632", {2e6, 5.1e6}, "is 2.7"},
      {"EPSG:32632+5715", {5e5, 5.1e6}, "depths"},
      {"EPSG:32632+5703", {9e5, 5.1e6}, "accepted"},
      {"EPSG:4087", {9e5, 1e4}, "accepted"},
      {"EPSG:3395", {9e5, 1e4}, "accepted"},
      {"EPSG:3035", {4.2e6, 2.6e6}, "accepted"},
      {"EPSG:27572", {9e5, 2e6}, "accepted"},
      {"EPSG:5514", {-7e5, -1.05e6}, "accepted"},
      {"EPSG:2053", {5e4, 2.9e6}, "accepted"},
      {"+proj=eqc +R=1737400 +lat_ts=20", {1e5, 606'470}, "accepted"},
  };
  for (const auto& [crs, origin, verdict] : sites) {
    Tile{.crs = crs, .origin = origin}.write(path("a.tif"));
    EXPECT_THAT(refused(kRaster), HasSubstr(verdict)) << crs;
  }
  folder.write("a.obj", "v 9e5 5780349 0\nv 900010 5780349 0\nv 9e5 5780359 5\nf 1 2 3\n");
  EXPECT_THAT(refused("terrain = [{ file = 'a.obj', crs = 'EPSG:3857' }]"), HasSubstr("% off"));
}

}  // namespace
}  // namespace scree::test
