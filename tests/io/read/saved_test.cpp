// Files as people and their programs save them, and files past the limits.
#include <gdal_priv.h>

#include <regex>

#include "reader_fixture.hpp"
#include "scree/io/read/layer.hpp"
#include "scree/io/read/number_table.hpp"

namespace scree::test {
namespace {

std::string replaced(const std::string& text, const char* pattern, const char* by) {
  return std::regex_replace(text, std::regex(pattern), by);
}

// Of a text in Latin-1.
std::string in_utf16(const std::string& text) {
  std::string bytes = "\xff\xfe";
  for (const char letter : text) (bytes += letter) += '\0';
  return bytes;
}

std::string repeated(const std::string& part, int times) {
  std::string text;
  for (int n = 0; n < times; ++n) text += part;
  return text;
}

// Each habit alone, and all together. The clean text has single blanks between its cells.
std::vector<std::string> forms_of(const std::string& clean) {
  std::string capitals = clean;
  for (char& letter : capitals) letter = static_cast<char>(std::toupper(letter));
  const std::string commas = replaced(clean, "\\.", ",");
  const std::string all =
      "Steinbruch S\xfc"
      "d 7;;\r\n;;\r\n" +
      replaced(replaced(replaced(capitals, "\\.", ","), " ", ";"), "\n", ";\r\n;;\r\n");
  return {clean,
          "\xef\xbb\xbf" + clean,
          replaced(clean, "\n", "\r\n"),
          replaced(clean, "\n", "\r"),
          replaced(clean, " ", ";"),
          replaced(clean, " ", ","),
          replaced(commas, " ", ";"),
          replaced(commas, " ", "\t"),
          capitals,
          "\n" + replaced(clean, "\n", "\n  \n"),
          "Test 3\n" + clean,
          "Boulder 7 2024\n\n" + clean,
          all,
          in_utf16(all)};
}

using SavedState = ReaderTest;

TEST_F(SavedState, GridsGiveTheSameTerrain) {
  const std::string clean =
      "ncols 3\nnrows 2\nxllcorner 100.5\nyllcorner 200\ncellsize 0.5\nnodata_value -9999\n"
      "1.25 2.5 -9999\n4.75 5.5 6.125\n";
  std::vector<std::string> forms = forms_of(clean);
  forms.push_back(replaced(clean, "\n", "\n  "));
  forms.push_back(replaced(clean, "\\.", ","));
  for (const std::string& form : forms) {
    SCOPED_TRACE(form);
    const TriangleMesh mesh = terrain(folder.write("pente d'été/Relevé 1.ASC", form));
    EXPECT_EQ(std::ranges::min(mesh.vertices, {}, &Vec3::z), (Vec3{100.75, 200.75, 1.25}));
    EXPECT_EQ(std::ranges::max(mesh.vertices, {}, &Vec3::z), (Vec3{101.75, 200.25, 6.125}));
    EXPECT_THAT(warnings.messages, IsEmpty());
  }
  EXPECT_THAT(terrain_refusal(folder.write("a.asc", replaced(clean, "5\\.5", "1,234"))),
              HasSubstr("line 8: \"1,234\" is ambiguous"));
  EXPECT_THAT(
      terrain_refusal(folder.write("a.asc", replaced(replaced(clean, " ", ";"), "5\\.5", ""))),
      HasSubstr("line 8: \"\" is not a number"));
}

TEST_F(SavedState, GriddedPointsGiveTheSameTerrain) {
  for (const std::string& form :
       forms_of("x y z\n0.5 1.5 1.25\n1.5 1.5 2.5\n0.5 0.5 3.5\n1.5 0.5 4.75\n")) {
    SCOPED_TRACE(form);
    const TriangleMesh mesh = terrain(folder.write("a.XYZ", form));
    EXPECT_EQ(std::ranges::min(mesh.vertices, {}, &Vec3::z), (Vec3{0.5, 1.5, 1.25}));
    EXPECT_EQ(std::ranges::max(mesh.vertices, {}, &Vec3::z), (Vec3{1.5, 0.5, 4.75}));
  }
}

TEST_F(SavedState, ATidiedGridKeepsItsCrs) {
  OGRSpatialReference system;
  system.importFromEPSG(2056);
  char* wkt = nullptr;
  system.exportToWkt(&wkt);
  folder.write("a.prj", wkt);
  CPLFree(wkt);
  const auto file = folder.write(
      "a.asc",
      "Title\nncols;2\nnrows;2\nxllcorner;2600000\nyllcorner;1200000\ncellsize;1\n1;2\n3;4\n");
  EXPECT_THAT(io::read_terrain(file, {}, {}, *single_rank()).place.crs, HasSubstr("LV95"));
}

TEST_F(SavedState, PointListsGiveTheSamePoints) {
  for (const std::string& form : forms_of("z x_error x y\n3.5 9.5 1.25 2.5\n6.5 9.5 4.25 -5.5\n")) {
    SCOPED_TRACE(form);
    EXPECT_THAT(cloud(folder.write("pente d'été/Bloc 1.XYZ", form)).points,
                ElementsAre(Vec3{1.25, 2.5, 3.5}, Vec3{4.25, -5.5, 6.5}));
  }
  EXPECT_THAT(cloud(folder.write("a.csv", "Zähler;x;y;z\n9;1;2;3\n")).points,
              ElementsAre(Vec3{1, 2, 3}));
}

TEST_F(SavedState, ObservationsGiveTheSameColumns) {
  for (const std::string& form : forms_of("time height\n0.5 1.25\n1.5 2.75\n")) {
    SCOPED_TRACE(form);
    EXPECT_THAT(io::read_columns(folder.write("Mesures été.CSV", form), {.columns = {1, 2}}),
                ElementsAre(ElementsAre(0.5, 1.5), ElementsAre(1.25, 2.75)));
  }
}

TEST_F(SavedState, TablesGiveTheSameLayer) {
  for (const std::string& form : forms_of("name x y\na 0.5 1.25\nb 1.5 2.75\n")) {
    SCOPED_TRACE(form);
    const io::Layer layer = io::read_layer(folder.write("Arrêts 1.CSV", form), {}, {}, {}, {});
    EXPECT_THAT(layer.points, ElementsAre(Vec2{0.5, 1.25}, Vec2{1.5, 2.75}));
  }
}

TEST_F(SavedState, AccentsAreMatchedOrTheEncodingIsNamed) {
  const std::string latin = "x;y;kind\n1;2;F\xf6hre\n3;4;Tanne\n";
  const auto points = [&](const std::string& bytes) {
    return io::read_layer(folder.write("a.csv", bytes), {.where = "kind <> 'Föhre'"}, {}, {}, {})
        .points;
  };
  EXPECT_THAT(points(in_utf16(latin)), ElementsAre(Vec2{3, 4}));
  EXPECT_THAT(refusal([&] { points(latin); }), HasSubstr("save it as UTF-8"));
}

TEST_F(SavedState, APathFromWindowsIsExplained) {
  folder.write("Slope.ASC", "a");
  EXPECT_THAT(terrain_refusal(folder.path() / "slope.asc"), HasSubstr("letter case of Slope.ASC"));
  EXPECT_THAT(terrain_refusal(folder.path() / "data\\slope.asc"), HasSubstr("with / for \\"));
}

using Limits = ReaderTest;

TEST_F(Limits, OfSizeAreNamed) {
  // It has holes, and so takes no room.
  const auto huge = [&](const char* name) {
    const auto file = folder.write(name, "1 2 3");
    std::filesystem::resize_file(file, 100'000'000'000);
    return file;
  };
  for (const char* name : {"a.obj", "a.stl", "a.vtp"})
    EXPECT_THAT(terrain_refusal(huge(name)), HasSubstr("limit of 8000 MB"));
  EXPECT_THAT(cloud_refusal(huge("a.xyz")), HasSubstr("a line is over the limit"));
  EXPECT_THAT(refusal([&] { io::read_columns(huge("a.csv"), {.columns = {1}}); }),
              HasSubstr("limit of 500 MB"));
  EXPECT_THAT(cloud_refusal(folder.write("b.xyz", repeated("words\n", 10'001))),
              HasSubstr("line 10001: there is still no row"));
}

TEST_F(Limits, OfTablesAndNestingAreNamed) {
  const auto table = [&](int columns, int rows) {
    const auto file =
        folder.write("a.csv", "x,y" + repeated(",a", columns - 2) + repeated("\n1,2", rows) + "\n");
    return refusal([&] { io::read_layer(file, {}, {}, {}, {}); });
  };
  EXPECT_THAT(table(2001, 1), HasSubstr("limit of 2000 columns"));
  EXPECT_THAT(table(2000, 50'000), HasSubstr("limit of 100000000 cells"));
  EXPECT_THAT(terrain_refusal(folder.write("a.vtp", "<VTKFile>" + repeated("<a>", 200'000) +
                                                        repeated("</a>", 200'000) + "</VTKFile>")),
              HasSubstr("nested over 32 deep"));
}

}  // namespace
}  // namespace scree::test
