#include <fmt/format.h>

#include "scree/tests/io/case/model_fixture.hpp"

namespace scree::test {
namespace {

using ::testing::DoubleEq;
using ::testing::ElementsAre;

class Headers : public ModelTest {
 protected:
  std::string forest(const std::string& table) const {
    folder.write("stems.csv", table);
    return "forest = [{ file = 'stems.csv', diameter = 0.1, capacity = 1000, height = 9 }]";
  }
  void write_layer(const std::string& geometry, const std::string& fields) const {
    folder.write("a.geojson",
                 fmt::format(R"({{"type": "Feature", "geometry": {{{}}}, "properties": {{{}}}}})",
                             geometry, fields));
  }
  std::string masses(const std::string& table) const {
    folder.write("masses.csv", table);
    return "block = [{ shape = 'equant', density = 2000, masses = { file = 'masses.csv', column = "
           "2 } }]";
  }

  static constexpr const char* kPoint = R"("type": "Point", "coordinates": [1, 2])";
  static constexpr const char* kLine = R"("type": "LineString", "coordinates": [[0, 0], [0, 9]])";
  static constexpr const char* kArea =
      R"("type": "Polygon", "coordinates": [[[0, 0], [9, 0], [0, 9], [0, 0]]])";
};

void expect_stout_stem(const io::LoadedCase& model) {
  const Stem& stem = model.scene.stems.at(0);
  EXPECT_LT(norm(stem.place - Vec2{1, 2}), 1e-12);
  EXPECT_DOUBLE_EQ(stem.radius, 0.254);
  EXPECT_DOUBLE_EQ(stem.height, 30.48);
  EXPECT_DOUBLE_EQ(stem.capacity, 2e6);
}

TEST_F(Headers, GiveStemsTheirUnits) {
  for (const char* table : {
           "x,y,Diameter (cm),Height (m),Capacity (kJ)\n1,2,50.8,30.48,2000\n",
           "x,y,diameter_m,height_ft,capacity_MJ\n1,2,0.508,100,2\n",
           "x [km];y [km];d [mm];h [dm];Energy [J]\n0,001;0,002;508;304,8;2000000\n",
           "x,y,DBH (in),TreeHeight,capacity in kJ,crown_diameter\n1,2,20,30.48,2000,7\n",
           "x,y,stemDiameterCm,height,capacity_kJ,weight\n1,2,50.8,30.48,2000,3\n",
           "x,y,diameter,DBH_cm,height,capacity\n1,2,0.508,51,30.48,2e6\n",
           "x,y,diameter,height,capacity\nm,m,cm,m,kJ\n1,2,50.8,30.48,2000\n",
       }) {
    SCOPED_TRACE(table);
    expect_stout_stem(model(forest(table)));
  }
  write_layer(kPoint, R"("BHD_CM": 50.8, "HEIGHT_M": 30.48, "CAP_KJ": 2000)");
  expect_stout_stem(model("forest = [{ file = 'a.geojson', diameter = 0.1, capacity = 1000 }]"));
}

TEST_F(Headers, ThatLookMeantForStemsButAreUnclearAreRefused) {
  for (const char* heading :
       {"DBH", "d", "diamter", "diameter_c", "Diameter (hands)", "diameter (kg)", "dbh2019",
        "radius_m", "heigth", "Capacty (kJ)", "capacity (kN)", "DBHmm", "diamcm",
        "Stammdurchmesser", "Emax (kJ)", "height above ground (m)"}) {
    EXPECT_THAT(refused(forest(fmt::format("x,y,{}\n1,2,0.4\n", heading))),
                AllOf(HasSubstr(heading), HasSubstr("looks meant")));
  }
  EXPECT_THAT(refused(forest("x,y,diameter,dbh_cm\n1,2,0.4,50\n")), HasSubstr("two columns"));
  EXPECT_THAT(refused(forest("x,y,diameter\n1,2,40\n")), HasSubstr("unit in the header"));
  EXPECT_THAT(refused(forest("x,y,diameter,capacity\n1,2,0.4,200\n")), HasSubstr("number in kJ"));
}

TEST_F(Headers, OfOtherLayersMustAgreeWithTheCase) {
  const std::tuple<const char*, const char*, const char*, const char*> layers[] = {
      {"fence = [{ name = 'a', file = 'a.geojson', height = 4, capacity = 5e5 }]", kLine,
       R"("height": 4, "capacity_kJ": 500, "name": "A")", R"("height": 4, "capacity_kJ": 100)"},
      {"zone = [{ name = 'a', file = 'a.geojson', ground = 'a' }]\nground.a.friction = 0.4", kArea,
       R"("friction": 0.4, "fraction": 1)", R"("friction": 0.9)"},
      {"forest = [{ file = 'a.geojson', drag = 100, height = 20 }]", kArea, R"("height": 20)",
       R"("height": 5)"},
      {"source.a.file = 'a.geojson'\nblock = [{ shape = 'equant', volume = 2, density = 2500, "
       "source = 'a' }]",
       kPoint, R"("mass_t": 5, "z": 900)", R"("Volume": 8)"},
  };
  for (const auto& [text, geometry, same, other] : layers) {
    write_layer(geometry, same);
    EXPECT_EQ(refused(text), "accepted");
    write_layer(geometry, other);
    EXPECT_THAT(refused(text), HasSubstr("Scree takes that from the case"));
  }
}

TEST_F(Headers, GiveMassesTheirUnit) {
  for (const char* table : {"id,mass\n1,500.0\n", "id,Mass (t)\n1,0.5\n", "# id mass_g\n1 500000\n",
                            "id,Mass （t）\n-,t\n1,0.5\n", "id;mass\n-;t\n1;0,5\n"})
    EXPECT_THAT(model(masses(table)).recipes.blocks.at(0).volumes.values,
                ElementsAre(DoubleEq(0.25)))
        << table;
  for (const char* table : {"id,volume (m3)\n1,0.5\n", "id,mass (stone)\n1,0.5\n"})
    EXPECT_THAT(refused(masses(table)), HasSubstr("needed in kg"));
  EXPECT_THAT(refused(masses("mass,id\n500.5,1\n")), HasSubstr("in column 1"));
  EXPECT_THAT(refused(masses("id,mass\n1,500.5\nTotal,500.5\n")), HasSubstr("sums up"));
}

TEST_F(Headers, OfPlainTablesAreNotAppliedOnTopOfAScale) {
  const auto file = folder.write("a.csv", "t [ms],p (kPa)\n500,2\n");
  for (const auto& scale : {std::vector<double>{1, -1}, {1e-3, -1e3}})
    EXPECT_THAT(io::read_columns(file, {{1, 2}, scale, {"s", "Pa"}}),
                ElementsAre(ElementsAre(0.5), ElementsAre(-2000)));
}

TEST_F(Headers, GiveARocksPointsTheirUnit) {
  const auto rock = [&](const std::string& header) {
    folder.write("rock.csv", header + "\n0,0,0\n3000,0,0\n0,2000,0\n0,0,1000\n");
    return "block = [{ file = 'rock.csv' }]";
  };
  for (const char* header : {"x_scan (mm),y_scan (mm),z_scan (mm)", "x,y,z\nmm,mm,mm"})
    EXPECT_NEAR(model(rock(header)).scene.shapes.at(0).volume, 1, 1e-12);
  EXPECT_THAT(refused(rock("x,y,z (mm)")), HasSubstr("only some"));
}

}  // namespace
}  // namespace scree::test
