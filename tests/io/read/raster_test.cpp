#include <fmt/format.h>
#include <gdal_priv.h>

#include "reader_fixture.hpp"

namespace scree::test {
namespace {

// Five by five cells of 2 m at height 0, but for a peak in the second row and the fourth column.
constexpr Vec3 kPeak{2'793'007, 5'180'007, 1500.123456789};
constexpr std::array<double, 6> kNorthUp{2'793'000, 2, 0, 5'180'010, 0, -2};
constexpr std::string_view kCornerOrigin = "xllcorner 2793000\nyllcorner 5180000\ncellsize 2";

std::string ascii_grid(std::string_view place = kCornerOrigin, std::string_view gap = "0") {
  return fmt::format(
      "ncols 5\nnrows 5\n{0}\nNODATA_value -9999\n"
      "{1} 0 0 0 0\n0 0 0 1500.123456789 0\n0 0 0 0 0\n0 {1} 0 0 0\n0 0 0 0 0\n",
      place, gap);
}

struct Tiff {
  std::array<double, 6> transform = kNorthUp;
  const char* crs = "EPSG:31466";
  double gap = 0;  // in the first cell, and in one inside
  std::function<void(GDALDataset&, GDALRasterBand&)> edit = [](auto&, auto&) {};
};

class Rasters : public ReaderTest {
 protected:
  GDALDatasetUniquePtr create(int size) {
    GDALAllRegister();
    const char* options[] = {"SPARSE_OK=YES", "TILED=YES",
                             size > 5 ? "BLOCKXSIZE=4096" : "BLOCKXSIZE=16",
                             size > 5 ? "BLOCKYSIZE=4096" : "BLOCKYSIZE=16", nullptr};
    return GDALDatasetUniquePtr(
        GDALDataset::FromHandle(GDALCreate(GDALGetDriverByName("GTiff"), file.c_str(), size, size,
                                           1, GDT_Float64, const_cast<char**>(options))));
  }

  std::filesystem::path write(Tiff tiff) {
    const GDALDatasetUniquePtr raster = create(5);
    raster->SetGeoTransform(tiff.transform.data());
    OGRSpatialReference system;
    system.SetFromUserInput(tiff.crs);
    raster->SetSpatialRef(&system);
    GDALRasterBand& band = *raster->GetRasterBand(1);
    tiff.edit(*raster, band);
    std::array<double, 25> heights{};
    heights[8] = kPeak.z;
    heights[0] = heights[16] = tiff.gap;
    EXPECT_EQ(band.RasterIO(GF_Write, 0, 0, 5, 5, heights.data(), 5, 5, GDT_Float64, 0, 0),
              CE_None);
    return file;
  }

  std::filesystem::path file = folder.path() / "slope.TIF";
};

void expect_peak(const TriangleMesh& mesh, Vec3 peak, double plan_area = 64) {
  EXPECT_LT(norm(std::ranges::max(mesh.vertices, {}, &Vec3::z) - peak), 1e-8);
  EXPECT_NEAR(upward_area(mesh), plan_area, 1e-6);
}

TEST_F(Rasters, PutThePeakInOnePlaceWhateverTheOriginMeans) {
  expect_peak(terrain(folder.write("corner.asc", ascii_grid())), kPeak);
  expect_peak(terrain(folder.write("centre.txt",
                                   ascii_grid("XLLCENTER 2793001\nYLLCENTER 5180001\nCELLSIZE 2"))),
              kPeak);
  expect_peak(
      terrain(write(
          {.edit = [](auto& raster, auto&) { raster.SetMetadataItem("AREA_OR_POINT", "Point"); }})),
      kPeak);
  const TriangleMesh mesh = terrain(write({}));
  expect_peak(mesh, kPeak);
  EXPECT_EQ(open_length(mesh), 32);
  EXPECT_THAT(warnings.messages, IsEmpty());
  expect_peak(terrain(file, {.flip = true}), kPeak, -64);
}

TEST_F(Rasters, FaceUpWhenSouthUpOrRotated) {
  expect_peak(terrain(write({.transform = {100, 2, 0, 200, 0, 2}, .crs = ""})),
              {107, 203, kPeak.z});
  expect_peak(terrain(write({.transform = {0, 1.6, 1.2, 0, 1.2, -1.6}, .crs = ""})),
              {7.4, 1.8, kPeak.z});
}

TEST_F(Rasters, ApplyScaleAndOffset) {
  const auto edit = [](auto&, auto& band) {
    band.SetScale(0.1);
    band.SetOffset(300);
  };
  expect_peak(terrain(write({.edit = edit})), {kPeak.x, kPeak.y, 0.1 * kPeak.z + 300});
}

TEST_F(Rasters, LeaveHolesAndRaggedEdgesWhereThereIsNoData) {
  const auto expect_gaps = [&](const TriangleMesh& mesh, std::size_t warning_count) {
    expect_peak(mesh, kPeak, 64 - 5 * 2);
    EXPECT_EQ(mesh.vertex_count(), 23);
    EXPECT_EQ(warnings.messages.size(), warning_count);
  };
  expect_gaps(terrain(folder.write("a.asc", ascii_grid(kCornerOrigin, "-9999"))), 0);
  for (const double mark : {-9999.0, std::nan(""), 3.4e38, -3.4e38}) {
    SCOPED_TRACE(mark);
    expect_gaps(terrain(write(
                    {.gap = mark, .edit = [=](auto&, auto& band) { band.SetNoDataValue(mark); }})),
                0);
    expect_gaps(terrain(write({.gap = mark})), std::isnan(mark) ? 0 : 1);
  }
}

TEST_F(Rasters, InDegreesAreRefusedUnlessTheCaseOverridesTheCrs) {
  write({.transform = {10, 0.001, 0, 47, 0, -0.001}, .crs = "EPSG:4326"});
  EXPECT_THAT(terrain_refusal(file), AllOf(HasSubstr("degrees"), HasSubstr("crs key")));
  expect_peak(terrain(file, {.crs = "local"}), {10.0035, 46.9985, kPeak.z}, 16e-6);
  EXPECT_THAT(terrain_refusal(file, {.crs = "Swiss"}), HasSubstr("not known"));
  EXPECT_THAT(terrain_refusal(
                  folder.write("a.asc", ascii_grid("xllcorner 10\nyllcorner 47\ncellsize 0.001"))),
              HasSubstr("degrees"));
  EXPECT_THAT(terrain_refusal(write({.crs = "EPSG:3857"})), HasSubstr("Mercator"));
}

TEST_F(Rasters, WronglyTaggedAsDegreesAreReadAsMetres) {
  expect_peak(terrain(write({.crs = "EPSG:4326"})), kPeak);
  EXPECT_THAT(warnings.messages, ElementsAre(AllOf(HasSubstr("WGS 84"), HasSubstr("crs key"))));
  expect_peak(terrain(file, {.crs = "EPSG:31466"}), kPeak);
  EXPECT_THAT(warnings.messages, IsEmpty());
}

TEST_F(Rasters, InFeetAreConvertedOnceTheUnitOfHeightIsKnown) {
  expect_peak(terrain(write({.edit = [](auto&, auto& band) { band.SetUnitType("ft"); }})),
              {kPeak.x, kPeak.y, 0.3048 * kPeak.z});
  EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr("converted")));

  constexpr double kSurveyFoot = 1200.0 / 3937;
  EXPECT_THAT(terrain_refusal(write({.crs = "EPSG:2276"})), HasSubstr("crs key"));
  expect_peak(terrain(file, {.crs = "EPSG:2276+6360"}), kSurveyFoot * kPeak,
              64 * square(kSurveyFoot));
  expect_peak(terrain(write({.crs = "EPSG:2276+6360"})), kSurveyFoot * kPeak,
              64 * square(kSurveyFoot));
}

TEST_F(Rasters, AreRefusedWhenDamagedOrTooLarge) {
  const std::string grid = ascii_grid();
  EXPECT_THAT(terrain_refusal(folder.write("a.asc", grid.substr(0, grid.size() - 6))),
              HasSubstr("cut off"));
  EXPECT_THAT(terrain_refusal(folder.write("a.asc", grid + "0 0\n")), HasSubstr("holds 27"));
  EXPECT_THAT(terrain_refusal(folder.write("a.asc", ascii_grid(kCornerOrigin, "0 n/a"))),
              HasSubstr("line 7:"));
  EXPECT_THAT(terrain_refusal(folder.write("a.tif", "not a raster")), HasSubstr("format"));
  EXPECT_THAT(terrain_refusal(write({}), {.up = io::UpAxis::kY}), HasSubstr("up"));
  std::filesystem::resize_file(file, std::filesystem::file_size(file) / 2);
  EXPECT_THAT(terrain_refusal(file), HasSubstr("cut off"));
  create(5).reset();
  EXPECT_THAT(terrain_refusal(file), HasSubstr("cell size"));
  create(200'000).reset();
  EXPECT_THAT(terrain_refusal(file), HasSubstr("memory"));
}

}  // namespace
}  // namespace scree::test
