#include "layer_fixture.hpp"

namespace scree::test {
namespace {

using ::testing::IsNan;
using ::testing::Pair;

using TableLayers = LayerTest;

TEST_F(TableLayers, AreReadAsSpreadsheetsSaveThem) {
  const std::pair<const char*, const char*> files[] = {
      {"a.csv", "x,y,diameter\n1.5,2,0.25\n3,4,"},
      {"forêt 2.CSV", "\xef\xbb\xbfX;Y;Diameter\r\n1,5;2;0,25\r\n;;\r\n3;4;NA\r\n"},
      {"a.tsv", "note\ty\tx\tdiameter\n\t2\t1,5\t0,25\n#2\t4\t3\t\n"},
      {"a.txt", "Stems, May\n\nx_error,Easting (m),Northing (m),diameter\n9,1.5,2,.25\n9,3,4\n"},
      {"b.csv", "\"x\",\"y\",note,diameter\n\"1,5\",2,\"a,\nb\",\"0,25\"\n# end\n3,4,,\n"},
  };
  for (const auto& [name, text] : files) {
    const io::Layer layer = read(folder.write(name, text));
    EXPECT_THAT(layer.points, ElementsAre(Vec2{1.5, 2}, Vec2{3, 4})) << name;
    EXPECT_THAT(layer.point_fields, ElementsAre(Pair("diameter", ElementsAre(0.25, IsNan()))));
    EXPECT_THAT(warnings.messages, IsEmpty());
  }
}

TEST_F(TableLayers, AreFilteredAndTransformed) {
  const auto file = folder.write("a.csv", "x;y;kind;age\n9;45;fir;10,5\n8;44;fir;9\n7;43;oak;80\n");
  EXPECT_THAT(read(file, {.where = "kind = 'fir' and age > 10", .crs = "EPSG:4326"}).points,
              ElementsAre(IsNear(kNineEast45North, 1e-3)));
}

TEST_F(TableLayers, AreInTheTerrainsUnitUnlessTheHeaderNamesOne) {
  place = {wkt_of("EPSG:2227"), kSurveyFoot};
  EXPECT_THAT(read(folder.write("a.csv", "x,y\n3937,0\n")).points,
              ElementsAre(IsNear(Vec2{1200, 0}, 1e-9)));
  const auto metres = folder.write("b.csv", "x (m),y (m)\n1200,0\n");
  EXPECT_THAT(read(metres).points, ElementsAre(Vec2{1200, 0}));
  EXPECT_THAT(read(metres, {.crs = "EPSG:2227"}).points, ElementsAre(IsNear(Vec2{1200, 0}, 1e-9)));
}

// Counting the quotes afresh for each line would not end.
TEST_F(TableLayers, OfManyRowsAreRefusedForAnOpenQuote) {
  std::string text = "x,y,note\n1,2,\"a\n";
  for (int row = 0; row < 2'000'000; ++row) text += "3,4,b\n";
  EXPECT_THAT(refused(folder.write("a.csv", text)), HasSubstr("never closed"));
}

TEST_F(TableLayers, ThatCouldBeMisreadAreRefused) {
  const std::pair<const char*, const char*> faults[] = {
      {"1,2\n3,4\n", "no row names the columns"},
      {"x,y\n", "no features"},
      {"x,y,X\n1,2,3\n", "line 1: two columns stand for x"},
      {"x,y\n1,5,2,5\n", "line 2: this row has 4 values"},
      {"x,y\n1,2\n3,nan\n", R"(line 3: "nan" in column "y")"},
      {"x,y\n1,2\n,4\n", R"(line 3: "" in column "x")"},
      {"id,x,y\n1,2,3\nTotal:,2,3\n", "line 3: \"Total:\""},
      {"x;y\n1,234;2.5\n", "ambiguous"},
      {"x,y,diameter\n1,2,thick\n", "line 2: \"thick\""},
      {"x,y,diameter\n1,2,3\n4,5", "may be cut off"},
      {"x,y,note\n1,2,\"a\n3,4,b\n", "never closed"},
      {"x,y,note\n1,2,5\" thick\n3,4,6\" thick\n", "quote"},
      {"x (m),y (ft)\n1,2\n", "different units"},
  };
  for (const auto& [text, cause] : faults)
    EXPECT_THAT(refused(folder.write("a.csv", text)), HasSubstr(cause));
}

}  // namespace
}  // namespace scree::test
