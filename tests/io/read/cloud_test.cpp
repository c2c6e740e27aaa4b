#include "mesh_samples.hpp"
#include "reader_fixture.hpp"
#include "scree/io/read/byte_stream.hpp"

namespace scree::test {
namespace {

using CloudFiles = ReaderTest;

std::string ply(std::string_view lines, std::string_view body, std::string_view count = "2") {
  return fmt::format(
      "ply\nformat ascii 1.0\nelement vertex {}\nproperty double x\nproperty double y\n"
      "property double z\n{}end_header\n{}",
      count, lines, body);
}

// Its files are several pieces long.
TriangleMesh large_slope() {
  TriangleMesh mesh = ramp(250);
  for (Vec3& vertex : mesh.vertices) vertex = kMapOrigin + vertex / 3;
  return mesh;
}

TEST_F(CloudFiles, KeepEveryDigitOfEveryPoint) {
  const TriangleMesh mesh = large_slope();
  std::string rows;
  for (const Vec3& vertex : mesh.vertices) rows += row(vertex);
  const std::pair<const char*, std::string> files[] = {
      {"text.PLY", text_ply(mesh)},
      {"little.ply", binary_ply<double>(mesh, std::endian::little)},
      {"big.ply", binary_ply<double>(mesh, std::endian::big)},
      {"a.Xyz", rows},
      {"a.pts", fmt::format("{}\n{}", mesh.vertex_count(), rows)}};
  for (const auto& [name, bytes] : files) {
    ASSERT_GT(bytes.size(), 2 * io::reading::ByteStream::kPieceBytes);
    const io::CloudFile found = cloud(folder.write(name, bytes));
    EXPECT_TRUE(found.points == mesh.vertices) << name;
    EXPECT_THAT(found.classes, IsEmpty());
    EXPECT_THAT(warnings.messages, IsEmpty());
  }
}

TEST_F(CloudFiles, CountTheirLinesAcrossPieces) {
  constexpr std::size_t kPiece = io::reading::ByteStream::kPieceBytes;
  for (std::size_t length = kPiece - 3; length <= kPiece + 1; ++length) {
    const std::string text = std::string(length, '#') + "\r\n1 2 3\r\n4 5 what\r\n";
    EXPECT_THAT(cloud_refusal(folder.write("a.xyz", text)), HasSubstr("line 3: \"what\""));
  }
}

TEST_F(CloudFiles, GiveTheClassesThatTheyName) {
  const std::pair<const char*, std::string> files[] = {
      {"a.ply", ply("property uchar classification\n", "1 2 3 2\n4 5 6 200\n")},
      {"a.ply", ply("property float scalar_Classification\n", "1 2 3 2.000\n4 5 6 200.000\n")},
      {"a.csv", "//X,Y,Z,Intensity,Classification\n1,2,3,9,2.0\n4,5,6,9,200.0\n"}};
  for (const auto& [name, text] : files)
    EXPECT_THAT(cloud(folder.write(name, text)).classes, ElementsAre(2, 200)) << text;
}

TEST_F(CloudFiles, IgnoreFacesOfAnyKind) {
  const std::string text = ply(
      "element face 1\nproperty list uchar int corners\nelement tristrips 1\nproperty list int int "
      "vertex_indices\n",
      "1 2 3\n4 5 6\n3 7 8 9\n2 0 -1\n");
  EXPECT_THAT(cloud(folder.write("a.ply", text)).points, ElementsAre(Vec3{1, 2, 3}, Vec3{4, 5, 6}));
}

TEST_F(CloudFiles, WarnOfWhatIsDoubtful) {
  const std::tuple<const char*, std::string, const char*> cases[] = {
      {"a.ply", binary_ply<float>({{kMapOrigin}}, std::endian::big), "only to 0.5 m"},
      {"a.xyz", "2.793e+06 5.18e+06 1500\n", "only to 10 m"},
      {"a.ply", ply("comment Global Shift: -2793000 0 0\n", "1 2 3\n4 5 6\n"), "-2793000 0 0"},
      {"a.txt", "# OFFSET 2793000 5180000 0\n1 2 3\n", "survey's `shift`"},
      {"a.ply", ply("property float classification\n", "1 2 3 2\n4 5 6 nan\n"),
       "classes are ignored"}};
  for (const auto& [name, bytes, cause] : cases) {
    EXPECT_THAT(cloud(folder.write(name, bytes)).classes, IsEmpty());
    EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr(cause)));
  }
}

TEST_F(CloudFiles, AreRefusedWithTheCause) {
  const std::string binary = binary_ply<double>({{kMapOrigin, kMapOrigin}}, std::endian::little);
  const std::tuple<const char*, std::string, const char*> cases[] = {
      {"a.LAZ", "LASF", "laspy decompress"},
      {"a.e57", "ASTM-E57", "pdal translate"},
      {"a.pcd", "1 2 3\n", "no known format"},
      {"a.ply", binary.substr(0, binary.size() - 1), "cut off"},
      {"a.ply", binary_ply<double>({{{1, NAN, 3}}}, std::endian::big),
       "vertex 1 is at (1, nan, 3)"},
      {"a.ply", ply("", "1 2 3\n", "9000000000000000000"), "less than its header counts"},
      {"a.ply", ply("", "", "0"), "no points"},
      {"a.csv", "x,y,z\n", "no points"},
      {"a.xyz", "1 2 3\n4 nan 6\n", "line 2: \"nan\""},
      {"a.xyz", "8.5001 46.2001 1200\n8.5012 46.2007 1260\n", "degrees"},
      {"a.asc", "ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3\n", "raster"}};
  for (const auto& [name, bytes, cause] : cases)
    EXPECT_THAT(cloud_refusal(folder.write(name, bytes)), HasSubstr(cause));
}

}  // namespace
}  // namespace scree::test
