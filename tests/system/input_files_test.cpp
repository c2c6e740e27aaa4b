// Tiles and tables, from the command line.
#include <gmock/gmock.h>

#include "scree/tests/support/maps.hpp"
#include "scree/tests/support/program.hpp"
#include "scree/tests/support/tiles.hpp"

namespace scree::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Slabs slide from one tile onto the next.
class TiledSlope : public testing::Test {
 protected:
  void SetUp() override {
    build_vrt(path("all.vrt"),
              {Tile{}.write(path("west.tif")), Tile{.west = 40}.write(path("east.tif"))});
  }
  std::filesystem::path path(const char* name) const { return trial.folder().path() / name; }

  const Trial trial{R"(
    run.duration = 30
    ensemble.runs = 50
    terrain = [{ file = "west.tif" }, { file = "east.tif" }]
    ground.default.friction = 0.4
    ground.brake = { preset = "bedrock", friction = 2, rolling = 1, drag = 5 }
    source.top.line = [[2600010, 1200010], [2600010, 1200025]]
    block = [{ shape = "box", size = [0.6, 0.6, 0.2], source = "top" }]
    line = [{ name = "seam", line = [[2600042, 1200001], [2600042, 1200039]] },
            { name = "foot", line = [[2600070, 1200001], [2600070, 1200039]] }])"};
};

std::vector<double> reached(const Results& results) {
  return CsvTable(results.folder() / "lines.csv").column("reached");
}

TEST_F(TiledSlope, LetsEveryBlockReachTheFootAndIsMappedWhole) {
  EXPECT_THAT(reached(trial.complete()), ElementsAre(50, 50));
  for (const auto& file : std::filesystem::directory_iterator(trial.results().folder() / "maps")) {
    if (file.path().extension() != ".tif") continue;
    EXPECT_EQ(Map(file.path()).columns, 40);
  }
}

TEST_F(TiledSlope, HasNoStairsWhereAVrtJoinsCoarserTiles) {
  build_vrt(path("mixed.vrt"),
            {Tile{.cell = 0.5, .columns = 80, .rows = 80}.write(path("fine.tif")),
             Tile{.west = 40, .cell = 4, .columns = 10, .rows = 10}.write(path("coarse.tif"))});
  EXPECT_THAT(reached(trial.complete({"terrain=[{file='mixed.vrt'}]"})), ElementsAre(50, 50));
}

TEST_F(TiledSlope, BrakesOnTheSecondTilesGroundOnTwoRanks) {
  const Results results = trial.complete({"terrain.1.ground=brake"}, 2);
  EXPECT_EQ(reached(results).at(1), 0);
  EXPECT_EQ(results.summary("blocks.stopped"), 50);
}

TEST_F(TiledSlope, IsGuardedTileByTileAtARestart) {
  for (const char* terrain : {"terrain=[{files = '*.tif'}]", "terrain=[{file = 'all.vrt'}]"}) {
    Tile{.west = 40}.write(path("east.tif"));
    trial.complete({terrain, "ensemble.runs=2"});
    EXPECT_EQ(trial.run({"--restart", "--set", terrain, "--set", "ensemble.runs=3"}).status, 0);
    Tile{.west = 40, .height = [](double x, double y) { return hillside(x, y) - 0.1; }}.write(
        path("east.tif"));
    const Outcome outcome = trial.run({"--restart", "--set", terrain, "--set", "ensemble.runs=4"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("terrain.0.file"));
  }
}

TEST_F(TiledSlope, MakesALandOnItsOwnCells) {
  const Outcome outcome =
      trial.scree({"check", "case.toml", "--set", "stage=[{do = 'stabilise'}]"});
  EXPECT_THAT(outcome.out, HasSubstr("40 x 20 columns of 2 m")) << outcome.err;
}

TEST_F(TiledSlope, IsDescribedFileByFileAndGroundByGround) {
  trial.folder().write("stems.csv",
                       "x,y,Diameter (cm),Capacity (kJ),species\n2600050,1200020,45,2000,fir\n");
  const std::string forest = "forest=[{file = 'stems.csv', diameter = 0.1, capacity = 1000}]";
  const std::string zone = "zone=[{name = 'a', ground = 'brake', file = 'east.tif'}]";
  const Outcome outcome = trial.scree({"check", "case.toml", "--set", forest, "--set", zone});
  for (const char* part : {"east.tif", "20 x 20 cells of 2 m", "LV95", "2 tiles", "1 of 1 features",
                           R"-(diameter from "Diameter (cm)" in cm)-",
                           R"(other columns: "species")", "capacities of 2000 to 2000 kJ",
                           R"("default": preset "none", friction 0.4)", "restitution 0.46"})
    EXPECT_THAT(outcome.out, HasSubstr(part));
}

TEST(HollowRock, StraddlesWhatItsHullWouldRestOn) {
  const Trial trial(R"(run.duration = 2
    terrain = [{ profile = [[-9, 0], [-0.2, 0], [-0.2, 0.6], [0.2, 0.6], [0.2, 0], [9, 0]], width = 9 }]
    block = [{ file = "arch.obj", position = [0, 0, 2] }])");
  // An arch of 3 by 1.5 m with a gap of 2 by 1 m, whose centre is 0.95 m above its feet.
  std::string mesh;
  for (const char* y : {" -1 ", " 1 "}) {
    for (const auto& [x, z] : {std::pair(-1.5, 0.0),
                               {-1, 0},
                               {-1, 1},
                               {1, 1},
                               {1, 0},
                               {1.5, 0},
                               {1.5, 1.5},
                               {-1.5, 1.5}})
      mesh += "v " + std::to_string(x) + y + std::to_string(z) + "\n";
  }
  const auto add_face = [&](std::initializer_list<int> corners, int first) {
    mesh += "f";
    for (const int corner : corners) mesh += " " + std::to_string(first + corner);
    mesh += "\n";
  };
  for (const int end : {1, 9}) {
    add_face({0, 1, 2, 7}, end), add_face({2, 3, 6, 7}, end), add_face({3, 4, 5, 6}, end);
  }
  for (int k = 0; k < 8; ++k) add_face({k, k + 8, (k + 1) % 8 + 8, (k + 1) % 8}, 1);
  trial.folder().write("arch.obj", mesh);
  EXPECT_NEAR(trial.complete().blocks().column("z")[0], 0.95, 0.01);
  EXPECT_NEAR(trial.complete({"block.0.parts=1"}).blocks().column("z")[0], 1.55, 0.01);
}

}  // namespace
}  // namespace scree::test
