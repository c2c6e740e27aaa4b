#include <algorithm>

#include "layer_fixture.hpp"

namespace scree::test {
namespace {

constexpr const char* kGrid =
    "ncols 4\nnrows 4\nxllcorner 100\nyllcorner 200\ncellsize 2\nNODATA_value 9\n"
    "9 0 0 0\n0 1 0 -1\n0 2 3 0\n0 0 0 3.4e38\n";

bool covers(const Mask& mask, Vec2 point) {
  const int cell = mask.grid.cell_at(point);
  return cell >= 0 && mask.chosen[cell];
}

class RasterLayers : public LayerTest {
 protected:
  // A square of cells, with 1 in the smaller square from column and row `first` on.
  std::filesystem::path tiff(const char* crs, std::array<double, 6> transform, int size, int first,
                             int ones) {
    GDALAllRegister();
    std::filesystem::path file = folder.path() / "zones.TIF";
    const char* options[] = {"TILED=YES", "SPARSE_OK=YES", nullptr};
    const GDALDatasetUniquePtr raster(GDALDataset::FromHandle(
        GDALCreate(GDALGetDriverByName("GTiff"), file.c_str(), size, size, 1, GDT_Byte, options)));
    raster->SetGeoTransform(transform.data());
    const OGRSpatialReference system = system_of(crs);
    raster->SetSpatialRef(&system);
    std::uint8_t one = 1;
    EXPECT_EQ(raster->GetRasterBand(1)->RasterIO(GF_Write, first, first, ones, ones, &one, 1, 1,
                                                 GDT_Byte, 0, 0),
              CE_None);
    return file;
  }
};

TEST_F(RasterLayers, AreCroppedToTheValidCellsAboveZero) {
  for (const char* name : {"a.asc", "a.txt"}) {
    const Mask mask = read(folder.write(name, kGrid)).area.mask;
    EXPECT_THAT(mask.chosen, ElementsAre(true, false, true, true));
    EXPECT_EQ(mask.grid.corner, (Vec2{102, 206}));
    EXPECT_EQ(mask.grid.place({2, 2}), (Vec2{106, 202}));
    EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr("states no CRS")));
  }
}

TEST_F(RasterLayers, ChooseTheListedValues) {
  place = {wkt_of("EPSG:2227"), kSurveyFoot};
  const Mask mask = read(folder.write("a.asc", kGrid), {.values = {3, -1}}).area.mask;
  EXPECT_THAT(mask.chosen, ElementsAre(false, true, true, false));
  EXPECT_THAT(mask.grid.place({2, 2}), IsNear(kSurveyFoot * Vec2{108, 202}, 1e-9));
}

TEST_F(RasterLayers, OfManyCellsKeepFew) {
  const Mask mask = read(tiff("EPSG:32632", {0, 1, 0, 5000, 0, -1}, 5000, 4090, 10)).area.mask;
  EXPECT_EQ(mask.chosen, std::vector(100, true));
  EXPECT_EQ(mask.grid.corner, (Vec2{4090, 910}));
  EXPECT_THAT(warnings.messages, IsEmpty());
}

TEST_F(RasterLayers, InAnotherCrsAreWarped) {
  // From 8.9° to 9.1° E and from 45° to 45.2° N, in cells of 0.0005°.
  const auto file = tiff("EPSG:4326", {8.85, 0.0005, 0, 45.25, 0, -0.0005}, 600, 100, 400);
  const Mask mask = read(file).area.mask;
  // The ellipsoid's radii of curvature at 45.1° N, and UTM's scale, give the sides.
  constexpr double kWidth = 15'735.6, kHeight = 22'217.9;
  const double cell = std::abs(cross(mask.grid.next_column, mask.grid.next_row));
  EXPECT_NEAR(cell * std::ranges::count(mask.chosen, true) / (kWidth * kHeight), 1, 2e-3);
  for (const Vec2 way : {Vec2{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
    const Vec2 edge = kNineEast45North + 0.5 * Vec2{way.x * kWidth, (1 + way.y) * kHeight};
    EXPECT_TRUE(covers(mask, edge - 30 * way));
    EXPECT_FALSE(covers(mask, edge + 30 * way));
  }
  const Mask one =
      read(tiff("EPSG:4326", {9 - 5e-6, 1e-5, 0, 45 + 5e-6, 0, -1e-5}, 3, 0, 1)).area.mask;
  EXPECT_THAT(one.chosen, ElementsAre(true));
  EXPECT_THAT(one.grid.place({0.5, 0.5}), IsNear(kNineEast45North, 1e-3));
  place = {};
  EXPECT_THAT(refused(file), HasSubstr("is in degrees"));
}

TEST_F(RasterLayers, AreRefusedWithTheCause) {
  const auto file = folder.write("a.asc", kGrid);
  EXPECT_THAT(refused(file, {.layer = "a"}), HasSubstr("remove the layer key"));
  EXPECT_THAT(refused(file, {.where = "a = 1"}), HasSubstr("remove the where key"));
  EXPECT_THAT(refused(file, {.values = {7, 8}}), HasSubstr("values [7, 8]"));
  folder.write("a.prj", "garbage");
  EXPECT_THAT(refused(file), HasSubstr("(in a.prj) is unknown"));
  cut(file, 9);
  EXPECT_THAT(refused(file), HasSubstr("cut off"));
  EXPECT_THAT(refused(folder.write(
                  "b.asc", "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n0 0\n")),
              HasSubstr("no cell is above 0"));
  const auto damaged = tiff("EPSG:32632", {0, 1, 0, 9, 0, -1}, 9, 0, 9);
  cut(damaged, 30'000);
  EXPECT_THAT(refused(damaged), HasSubstr("cut off"));
}

}  // namespace
}  // namespace scree::test
