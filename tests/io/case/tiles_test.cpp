#include "scree/tests/support/tiles.hpp"

#include "scree/tests/io/case/model_fixture.hpp"

namespace scree::test {
namespace {

TriangleMesh mesh_of(const TerrainPiece& piece) {
  return piece.heights.empty() ? piece.mesh : piece.heights.triangulated();
}

// In plan. Every vertex must lie on the hillside.
double hillside_area(const io::LoadedCase& model, double tolerance = 1e-6) {
  double area = 0, error = 0;
  for (const TerrainPiece& piece : model.scene.terrain) {
    const TriangleMesh mesh = mesh_of(piece);
    area += upward_area(mesh);
    for (const Vec3& vertex : mesh.vertices)
      error = max(error, fabs(vertex.z - hillside(vertex.x - 2'600'000, vertex.y - 1'200'000)));
  }
  EXPECT_LT(error, tolerance);
  return area;
}

class Tiles : public ModelTest {
 protected:
  void SetUp() override { Tile{}.write(path("a.tif")); }

  static constexpr const char* kBoth = "terrain = [{ file = 'a.tif' }, { file = 'b.tif' }]\n";
};

TEST_F(Tiles, ThatAbutAreTheWholeRasterHoweverTheyAreNamed) {
  build_vrt(path("all.vrt"), {path("a.tif"), Tile{.west = 40}.write(path("b.tif"))});
  Tile{.columns = 40}.write(path("whole.tiff"));
  const io::LoadedCase whole = model("terrain = [{ file = 'whole.tiff' }]");
  for (const char* text :
       {kBoth, "terrain = [{ files = ['b.tif', 'a.tif'] }]", "terrain = [{ files = '*.tif' }]",
        "terrain = [{ files = ['[ab].tif'] }]", "terrain = [{ file = 'all.vrt' }]"}) {
    const io::LoadedCase joined = model(text);
    ASSERT_EQ(joined.scene.terrain.size(), 1) << text;
    EXPECT_TRUE(mesh_of(joined.scene.terrain[0]).vertices ==
                mesh_of(whole.scene.terrain[0]).vertices)
        << text;
    EXPECT_THAT(joined.label.crs, HasSubstr("LV95")) << text;
  }
}

TEST_F(Tiles, InTextAreJoined) {
  Tile{.west = 40}.write(path("b.asc"));
  Tile{.west = 80}.write(path("c.xyz"));
  // GDAL reads XYZ in single precision.
  EXPECT_NEAR(hillside_area(model("terrain = [{ files = ['c.xyz', 'a.tif', 'b.asc'] }]"), 1e-4),
              118 * 38, 1e-6);
}

TEST_F(Tiles, KeepTheirNeighboursHeightsUnderAMarginOfNodata) {
  const auto height = [](double x, double y) { return x < 40 ? -5000 : hillside(x, y); };
  Tile{.west = 30, .height = height, .nodata = -5000}.write(path("b.tif"));
  EXPECT_NEAR(hillside_area(model(kBoth)), 68 * 38, 1e-6);
}

TEST_F(Tiles, LeaveTheMissingCornerOfAnLOpen) {
  build_vrt(path("all.vrt"), {path("a.tif"), Tile{.west = 40}.write(path("b.tif")),
                              Tile{.south = 40}.write(path("c.tif"))});
  // The square at the inner corner has three heights, and keeps one half.
  for (const char* text : {"terrain = [{ files = '?.tif' }]", "terrain = [{ file = 'all.vrt' }]"})
    EXPECT_NEAR(hillside_area(model(text)), 78 * 78 - 40 * 40 + 2, 1e-6) << text;
}

TEST_F(Tiles, ThatTouchAtACornerOrLieApartGainNoGroundButShareTheMaps) {
  for (const double offset : {40, 100}) {
    Tile{.west = offset, .south = offset}.write(path("b.tif"));
    const io::LoadedCase both =
        model(kBoth + std::string("block = [{ shape = 'sphere', radius = 1 }]"));
    EXPECT_NEAR(hillside_area(both), 2 * 38 * 38, 1e-6);
    EXPECT_EQ(both.scene.watch.map.bounds().size(), (Vec3{offset + 40, offset + 40, 0}));
  }
}

TEST_F(Tiles, OfOtherCellsOrOffTheGridLeaveNoCrackAndNoStep) {
  const std::pair<Tile, double> cases[] = {
      {{.west = 40, .cell = 5, .columns = 8, .rows = 8}, 78 * 38},
      {{.west = 40, .cell = 1, .columns = 40, .rows = 40}, 79 * 39},
      {{.west = 10, .south = 10, .cell = 0.5}, 39.5 * 39.5},
      {{.west = 39.4}, 78 * 38},
      {{.west = 41.2}, 80 * 38},
  };
  for (const auto& [tile, area] : cases) {
    tile.write(path("b.tif"));
    EXPECT_NEAR(hillside_area(model(kBoth)), area, 1e-6) << tile.west << ", " << tile.cell;
  }
}

TEST_F(Tiles, ThatOverlapGiveWayToTheFinerAndThenToTheLater) {
  const auto raised = [](double, double) { return 1000; };
  const auto top = [&](const char* text) { return io::terrain_bounds(model(text).scene).high.z; };
  constexpr const char* kReversed = "terrain = [{ files = ['b.tif', 'a.tif'] }]";
  Tile{.height = raised}.write(path("b.tif"));
  EXPECT_EQ(top(kBoth), 1000);
  EXPECT_EQ(top(kReversed), hillside(1, 1));
  Tile{.cell = 1, .height = raised}.write(path("b.tif"));
  EXPECT_EQ(top(kReversed), 1000);
}

TEST_F(Tiles, KeepTheirGrounds) {
  Tile{.west = 40}.write(path("b.tif"));
  Tile{.south = 40, .columns = 40}.write(path("c.tif"));
  for (const char* reshaped : {"", ", resample = 1"}) {
    const io::LoadedCase joined =
        model(fmt::format("terrain = [{{ file = 'a.tif'{0} }}, {{ file = 'b.tif', ground = "
                          "'soft'{0} }}, {{ file = 'c.tif'{0} }}]\n"
                          "ground.soft.friction = 0.2",
                          reshaped));
    EXPECT_NEAR(hillside_area(joined), 78 * 78, 1e-6);
    ASSERT_EQ(joined.scene.terrain.size(), 2);
    const TerrainPiece& soft = joined.scene.terrain[1];
    EXPECT_EQ(joined.scene.terrain[0].ground.friction, Ground{}.friction);
    EXPECT_EQ(soft.ground.friction, 0.2);
    EXPECT_NEAR(soft.bounds().low.x, 2'600'040, 1);
    EXPECT_NEAR(soft.bounds().high.y, 1'200'040, 1);
  }
}

TEST_F(Tiles, DoNotSwallowWhatIsBuiltOverThem) {
  Tile{.columns = 4, .height = [](double, double) { return 950; }}.write(path("b.tif"));
  const io::LoadedCase shed =
      model("terrain = [{ file = 'a.tif' }, { file = 'b.tif', built = true }]");
  ASSERT_EQ(shed.scene.terrain.size(), 2);
  EXPECT_EQ(shed.scene.terrain[0].bounds().high.z, hillside(1, 1));
}

TEST_F(Tiles, ThatCannotBeOneSurfaceAreRefused) {
  Tile{.west = 40, .crs = "EPSG:31466", .origin = {2'600'000, 5'200'000}}.write(path("b.tif"));
  for (const char* text : {kBoth, "terrain = [{ files = '*.tif' }]"})
    EXPECT_THAT(refused(text),
                AllOf(HasSubstr("b.tif"), HasSubstr("LV95"), HasSubstr("reproject")));
  Tile{.west = 40}.write(path("b.tif"));
  EXPECT_THAT(refused("terrain = [{ file = 'a.tif' }, { file = 'b.tif', resample = 4 }]"),
              HasSubstr("the same `resample`"));
  EXPECT_THAT(refused("terrain = [{ files = '*.tiff' }]"), HasSubstr("matches no file"));
  folder.write("c.obj", "v 0 0 0\n");
  EXPECT_THAT(refused("terrain = [{ files = ['a.tif', 'c.obj'] }]"), HasSubstr("only rasters"));
  Tile{.west = 60'000, .south = 60'000}.write(path("b.tif"));
  EXPECT_THAT(refused("terrain = [{ files = '*.tif' }]"), HasSubstr("belong together"));
}

}  // namespace
}  // namespace scree::test
