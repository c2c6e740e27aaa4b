#include <ogrsf_frmts.h>

#include <algorithm>
#include <numbers>

#include "layer_fixture.hpp"

namespace scree::test {
namespace {

using ::testing::Contains;
using ::testing::IsNan;
using ::testing::Pair;

double area_of(const Polyline& ring) {
  double twice = 0;
  for (std::size_t k = 0; k < ring.size(); ++k)
    twice += cross(ring[k], ring[(k + 1) % ring.size()]);
  return std::abs(twice) / 2;
}

class VectorLayers : public LayerTest {
 protected:
  // Feature k has the class k, and but for the second the diameter k + 0.5.
  std::filesystem::path write(const std::string& name, const std::vector<const char*>& shapes,
                              const char* crs = "EPSG:32632",
                              const std::vector<const char*>& layers = {"zones"}) {
    GDALAllRegister();
    std::filesystem::path file = folder.path() / name;
    const char* driver = name.ends_with("shp")    ? "ESRI Shapefile"
                         : name.ends_with("gpkg") ? "GPKG"
                                                  : "GeoJSON";
    const GDALDatasetUniquePtr out(GDALDataset::FromHandle(
        GDALCreate(GDALGetDriverByName(driver), file.c_str(), 0, 0, 0, GDT_Unknown, nullptr)));
    const CPLErrorHandlerPusher silence(CPLQuietErrorHandler);
    auto system = crs ? std::optional(system_of(crs)) : std::nullopt;
    for (const char* layer : layers)
      fill(*out->CreateLayer(layer, crs ? &*system : nullptr), shapes);
    if (name.ends_with("gpkg")) out->CreateLayer("layer_styles", nullptr, wkbNone);
    return file;
  }

  std::filesystem::path geojson(std::string_view point, std::string_view crs = "",
                                std::string_view properties = "") {
    const std::string member =
        fmt::format(R"("crs": {{"type": "name", "properties": {{"name": "{}"}}}},)", crs);
    return folder.write(
        "point.geojson",
        fmt::format(R"({{"type": "FeatureCollection", {} "features": [{{"type": "Feature",
          "properties": {{{}}}, "geometry": {{"type": "Point", "coordinates": [{}]}}}}]}})",
                    crs.empty() ? "" : member, properties, point));
  }

 private:
  static void fill(OGRLayer& layer, const std::vector<const char*>& shapes) {
    OGRFieldDefn kind("class", OFTInteger), diameter("DIAMETER", OFTReal);
    layer.CreateField(&kind);
    layer.CreateField(&diameter);
    for (int k = 0; k < std::ssize(shapes); ++k) {
      OGRFeature feature(layer.GetLayerDefn());
      OGRGeometry* shape = nullptr;
      if (shapes[k]) OGRGeometryFactory::createFromWkt(shapes[k], nullptr, &shape);
      feature.SetGeometryDirectly(shape);
      feature.SetField(0, k);
      if (k != 1) feature.SetField(1, k + 0.5);
      EXPECT_EQ(layer.CreateFeature(&feature), OGRERR_NONE);
    }
  }
};

constexpr const char* kFormats[] = {"zoné à.gpkg", "zoné à.shp", "zoné à.geojson"};

TEST_F(VectorLayers, KeepHolesAndParts) {
  for (const char* name : kFormats) {
    const io::Layer layer =
        read(write(name, {"MULTIPOLYGON Z (((0 0 5,10 0 5,10 10 5,0 10 5,0 0 5),"
                          "(2 2 5,2 4 5,4 4 5,4 2 5,2 2 5)),((20 0 1,23 0 1,20 4 1,20 0 1)))"}));
    std::vector<std::vector<double>> areas;
    for (const Polygon& polygon : layer.area.polygons)
      std::ranges::transform(polygon.rings, std::back_inserter(areas.emplace_back()), area_of);
    ASSERT_THAT(areas, ElementsAre(ElementsAre(100, 4), ElementsAre(6))) << name;
    EXPECT_EQ(layer.area.polygons[1].rings[0].size(), 3);
    EXPECT_THAT(warnings.messages, IsEmpty());
  }
}

TEST_F(VectorLayers, OpenCollectionsAndCurvesAndWarnOnceOfEmptyOnes) {
  const io::Layer layer = read(
      write("mixed.gpkg", {"GEOMETRYCOLLECTION (MULTIPOINT (1 2,3 4),MULTILINESTRING ((0 0,5 5)))",
                           "POINT ZM (5 6 7 8)", nullptr, "POLYGON EMPTY", "POINT EMPTY",
                           "CURVEPOLYGON (CIRCULARSTRING (-10 0,10 0,-10 0))"}));
  EXPECT_THAT(layer.points, ElementsAre(Vec2{1, 2}, Vec2{3, 4}, Vec2{5, 6}));
  EXPECT_THAT(layer.point_fields, ElementsAre(Pair("diameter", ElementsAre(0.5, 0.5, IsNan()))));
  EXPECT_THAT(layer.lines, ElementsAre(ElementsAre(Vec2{0, 0}, Vec2{5, 5})));
  EXPECT_NEAR(area_of(layer.area.polygons.at(0).rings[0]), 100 * std::numbers::pi, 0.03);
  EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr("left out: 3 of 6")));
}

TEST_F(VectorLayers, AreFilteredAlikeInEachFormat) {
  for (const char* name : kFormats) {
    const auto file = write(name, {"POINT (1 1)", "POINT (2 2)", "POINT (3 3)"});
    EXPECT_THAT(read(file, {.where = "CLASS > 0 and diameter is not null"}).points,
                ElementsAre(Vec2{3, 3}));
    EXPECT_THAT(refused(file, {.where = "class = 7"}), HasSubstr("matches none of the 3"));
    for (const char* where : {"\"klass\" = 1", "class = = 1", ""})
      EXPECT_THAT(refused(file, {.where = where}), HasSubstr("fields: class, DIAMETER"));
    EXPECT_THAT(refused(file, {.values = {1}}), HasSubstr("remove the values key"));
  }
}

TEST_F(VectorLayers, MustBeNamedIfThereAreSeveral) {
  const auto file = write("two.gpkg", {"POINT (1 1)"}, "EPSG:32632", {"forest", "roads"});
  EXPECT_THAT(refused(file), ::testing::EndsWith(R"(layer key to one of "forest", "roads")"));
  EXPECT_THAT(refused(file, {.layer = "road"}), HasSubstr("no layer \"road\""));
  EXPECT_EQ(read(file, {.layer = "Roads"}).points.size(), 1);
}

TEST_F(VectorLayers, BendLongEdgesIntoTheTerrainsCrs) {
  const Polyline line = read(write("a.gpkg", {"LINESTRING (8 45,10 45)"}, "EPSG:4326")).lines.at(0);
  EXPECT_NEAR(std::ranges::min(line, {}, &Vec2::y).y, kNineEast45North.y, 2e-3);
  EXPECT_NEAR(line.front().x + line.back().x, 1e6, 1e-3);
  EXPECT_GT(line.front().y, kNineEast45North.y + 400);
}

TEST_F(VectorLayers, TakeGeoJsonWithoutCrsForDegreesIfItCanBe) {
  EXPECT_THAT(read(geojson("9, 45")).points, ElementsAre(IsNear(kNineEast45North, 1e-3)));
  EXPECT_THAT(warnings.messages, IsEmpty());
  EXPECT_THAT(read(geojson("9, 91")).points, ElementsAre(Vec2{9, 91}));
  EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr("states no CRS")));
  place = {};
  EXPECT_THAT(read(geojson("9, 45")).points, ElementsAre(Vec2{9, 45}));
  EXPECT_THAT(warnings.messages, IsEmpty());
}

TEST_F(VectorLayers, WithoutCrsAreInTheTerrains) {
  for (const auto& file :
       {write("a.shp", {"POINT (9 45)"}, nullptr), write("zero.gpkg", {"POINT (9 45)"}, nullptr),
        write("minus.gpkg", {"POINT (9 45)"},
              R"(LOCAL_CS["Undefined Cartesian SRS",UNIT["metre",1]])")}) {
    place = {wkt_of("EPSG:2227"), kSurveyFoot};
    EXPECT_THAT(read(file).points, ElementsAre(kSurveyFoot * Vec2{9, 45}));
    EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr("states no CRS"))) << file;
    place = {};
    EXPECT_THAT(read(file).points, ElementsAre(Vec2{9, 45}));
    EXPECT_THAT(warnings.messages, IsEmpty());
  }
}

TEST_F(VectorLayers, WithAnUnknownCrsAreRefusedUntilTheKeyGivesIt) {
  const auto shapefile = write("a.shp", {"POINT (9 45)"});
  folder.write("a.prj", "garbage");
  const auto lone = folder.write("lone.json", R"({"type": "Point", "coordinates": [9, 45],
      "crs": {"type": "EPSG", "properties": {"code": 999999}}})");
  const io::Georeference utm = place;
  for (const auto& file :
       {geojson("9, 45", "EPSG:999999"), lone, shapefile,
        write("site.gpkg", {"POINT (9 45)"}, R"(LOCAL_CS["Site",UNIT["metre",1]])")}) {
    for (const io::Georeference& terrain : {io::Georeference{}, utm}) {
      place = terrain;
      EXPECT_THAT(refused(file), AllOf(HasSubstr("is unknown"), HasSubstr("crs key")));
      EXPECT_THAT(read(file, {.crs = "local"}).points, ElementsAre(Vec2{9, 45}));
    }
    EXPECT_THAT(read(file, {.crs = "EPSG:4326"}).points,
                ElementsAre(IsNear(kNineEast45North, 1e-3)));
    EXPECT_THAT(warnings.messages, IsEmpty());
  }
  EXPECT_THAT(refused(lone, {.crs = "Swiss"}), HasSubstr("\"Swiss\", from the crs key"));
  EXPECT_THAT(refused(geojson("2600000, 45", "EPSG:4326")), HasSubstr("cannot be transformed"));
}

TEST_F(VectorLayers, EndInMetresWhateverTheUnits) {
  // California's zone 3 is EPSG:2227 in survey feet and EPSG:26943 in metres.
  const Vec2 metres{1'200'000, 600'000};
  place = {wkt_of("EPSG:2227+6360"), kSurveyFoot};
  EXPECT_THAT(read(geojson("1200000, 600000", "EPSG:26943")).points,
              ElementsAre(IsNear(metres, 1e-3)));
  const auto feet = geojson("3937000, 1968500", "urn:ogc:def:crs:EPSG::2227");
  EXPECT_THAT(read(feet).points, ElementsAre(IsNear(metres, 1e-6)));
  place = {};
  EXPECT_THAT(read(feet).points, ElementsAre(IsNear(metres, 1e-6)));
  EXPECT_THAT(refused(geojson("9, 45", "EPSG:4326")), HasSubstr("give the terrain's crs key"));
}

TEST_F(VectorLayers, ReadNumbersFromTextFields) {
  for (const char* endless : {R"("Diameter": 1e999)", R"("Diameter": "inf")"})
    EXPECT_THAT(refused(geojson("9, 45", "", endless)), HasSubstr("write a plain number"));
  EXPECT_THAT(read(geojson("9, 45", "", R"("Diameter": " 0,25")")).point_fields,
              Contains(Pair("diameter", ElementsAre(0.25))));
  EXPECT_THAT(refused(geojson("9, 45", "", R"("diameter": "25 cm")")), HasSubstr("\"25 cm\""));
}

TEST_F(VectorLayers, ThatAreEmptyOrDamagedAreRefused) {
  EXPECT_THAT(refused(folder.path() / "none.gpkg"), HasSubstr("no such file"));
  EXPECT_THAT(refused(folder.write("empty.shp", "")), HasSubstr("is empty"));
  EXPECT_THAT(refused(write("bare.gpkg", {})), HasSubstr("no features"));
  EXPECT_THAT(refused(write("null.gpkg", {nullptr})), HasSubstr("none of the features"));
  for (const char* point : {"1, NaN", "Infinity, 1"})
    EXPECT_THAT(refused(geojson(point)), HasSubstr("not finite"));
  for (const char* name : kFormats) {
    const auto file = write(name, std::vector<const char*>(5, "LINESTRING (0 0,1 1)"));
    cut(file, file.extension() == ".gpkg" ? 5000 : 20);
    EXPECT_THAT(refused(file), HasSubstr("cut off"));
  }
  const auto shapefile = write("b.shp", {"POINT (1 1)", "POINT (2 2)"});
  cut(folder.path() / "b.dbf", 20);
  EXPECT_THAT(refused(shapefile), HasSubstr("cut off"));
}

TEST_F(VectorLayers, ThatPointAtOtherFilesAreRefused) {
  const auto target = write("zones.gpkg", {"POINT (1 1)"});
  const auto file = folder.write(
      "a.vrt", fmt::format("<OGRVRTDataSource><OGRVRTLayer name='zones'><SrcDataSource>{}"
                           "</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>",
                           target.string()));
  EXPECT_THAT(refused(file), HasSubstr("no known format"));
}

}  // namespace
}  // namespace scree::test
