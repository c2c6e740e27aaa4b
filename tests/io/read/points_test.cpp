#include <fmt/format.h>

#include "reader_fixture.hpp"

namespace scree::test {
namespace {

using PointFiles = ReaderTest;

// The corners of a box of 1 by 2 by 3 about (11, 21.5, 32), as rows in the given format. Its
// arguments are the whole parts of x, y and z, which all end in .5, and the number of the row.
std::string corners(std::string_view format) {
  std::string text;
  for (int k = 0; k < 8; ++k)
    text += fmt::format(fmt::runtime(format), 10 + k % 2, 20 + k / 2 % 2 * 2, 30 + k / 4 * 3, k);
  return text;
}

std::string utf16(const std::string& ascii) {
  std::string wide = "\xff\xfe";
  for (const char c : ascii) wide += {c, '\0'};
  return wide;
}

TEST_F(PointFiles, GiveTheSameRecentredHullHoweverTheyAreWritten) {
  const std::string bare = corners("{}.5 {}.5 {}.5\n");
  for (const std::string& text : {
           bare,
           "8\n" + bare,
           "Boulder 7\n\n# scanned\n" + bare + "\n\n",
           utf16(bare),
           "\xef\xbb\xbf" + corners("{}.5,{}.5,{}.5\r\n"),
           corners("  {}.5\t{}.5\t+{}5e-1\r"),
           corners("{}.5, {}.5, {}.5, 255, 0, 0\n"),
           corners("{},5 {},5 {},5\n"),
           "X;Y;Z\n" + corners("{},5;{},5;{},5;\n") + ";;;\n",
           "\"x\",\"y\",\"z\"\n" + corners("\"{},5\",\"{},5\",\"{},5\"\n"),
           "id,Northing,Easting,Elevation\n" + corners("P{3},{1}.5,{0}.5,{2}.5\n"),
           "id\tx\ty\tz\n" + corners("Point {3}\t{0}.5\t{1}.5\t{2}.5\n"),
           "id\tnote\tx\ty\tz\ti\n" + corners("{3}\t\t{0}.5\t{1}.5\t{2}.5\t9\n"),
           corners("{}.5\t\t{}.5\t\t{}.5\n"),
           corners("{}.5 {}.5 {}.5\t7\t9\n"),
           "//Z Y X\n" + corners("{2}.5 {1}.5 {0}.5\n"),
           "x (mm) y (mm) z (cm)\n" + corners("{}500 {}500 {}50\n"),
       }) {
    SCOPED_TRACE(text);
    const Shape shape = rock(folder.write("rock.XYZ", text));
    EXPECT_NEAR(shape.volume, 6, 1e-12);
    EXPECT_LT(norm(shape.given_centre - Vec3{11, 21.5, 32}), 1e-12);
    EXPECT_NEAR(shape.outer_radius, sqrt(14.0) / 2, 1e-12);
    EXPECT_THAT(warnings.messages, IsEmpty());
  }
}

TEST_F(PointFiles, TurnWhenYIsUp) {
  const Shape shape = rock(folder.write("a.csv", corners("{}.5,{}.5,{}.5\n")), io::UpAxis::kY);
  EXPECT_LT(norm(shape.given_centre - Vec3{11, -32, 21.5}), 1e-12);
}

TEST_F(PointFiles, AreRefusedWhenAmbiguousOrDamaged) {
  const std::string bare = corners("{}.5 {}.5 {}.5\n");
  const std::pair<std::string, const char*> cases[] = {
      {corners("{3} {0}.5 {1}.5 {2}.5\n"), "may number the rows"},
      {corners("{},5,{},5,{},5\n"), "decimal commas"},
      {corners("{}.5;1,0{};{}.5\n"), "both commas and points"},
      {corners("2 793 0{},5\t5 180 0{},5\t{},5\n"), "\"2 793 010.5\" is not a coordinate"},
      {"9\n" + bare, "counts 9 points but holds 8"},
      {bare + "1 2", "line 9: this row has 2 values"},
      {bare + bare + bare + "10.5 20.5 3", "line 25: \"3\" has fewer decimals"},
      {bare + "1 NaN 2\n", "line 9: \"NaN\""},
      {bare + "#DIV/0! 1 2\n", "line 9: \"#DIV/0!\""},
      {"1 oops 2\n" + bare, "line 1: \"oops\""},
      {corners("{} {}\n"), "a coordinate is missing"},
      {corners("{} {} 0\n"), "flat"},
      {"x y z\n", "no points"},
  };
  for (const auto& [text, cause] : cases)
    EXPECT_THAT(rock_refusal(folder.write("a.txt", text)), HasSubstr(cause));
}

}  // namespace
}  // namespace scree::test
