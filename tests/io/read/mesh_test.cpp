#include <fmt/format.h>

#include <map>

#include "mesh_samples.hpp"
#include "reader_fixture.hpp"
#include "scree/solver/geometry/half_edges.hpp"
#include "scree/solver/geometry/primitives.hpp"

namespace scree::test {
namespace {

using MeshFiles = ReaderTest;

std::map<std::string, std::string> double_precision_files(const TriangleMesh& mesh) {
  return {{"a.OBJ", obj(mesh)},
          {"text.stl", text_stl(mesh)},
          {"text.ply", text_ply(mesh)},
          {"little.ply", binary_ply<double>(mesh, std::endian::little)},
          {"big.Ply", binary_ply<double>(mesh, std::endian::big)},
          {"a.vtp", vtp(mesh)}};
}

std::map<std::string, std::string> all_files(const TriangleMesh& mesh) {
  auto files = double_precision_files(mesh);
  files["binary.stl"] = binary_stl(mesh);
  files["single.ply"] = binary_ply<float>(mesh, std::endian::little);
  return files;
}

TriangleMesh slope_on_a_map() {
  TriangleMesh mesh = ramp(3);
  for (Vec3& vertex : mesh.vertices) vertex = 10.123 * vertex + kMapOrigin;
  return mesh;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

TEST_F(MeshFiles, KeepEveryBitOfMapCoordinatesAndFaceUp) {
  TriangleMesh slope = slope_on_a_map();
  flip_normals(slope);
  for (const auto& [name, bytes] : double_precision_files(slope)) {
    SCOPED_TRACE(name);
    const TriangleMesh mesh = terrain(folder.write(name, bytes));
    EXPECT_THAT(mesh.vertices, ::testing::UnorderedElementsAreArray(slope.vertices));
    EXPECT_NEAR(upward_area(mesh), square(30.369), 1e-6);
    EXPECT_THAT(warnings.messages, IsEmpty());
  }
}

TEST_F(MeshFiles, WarnWhenTooCoarseForTheirCoordinates) {
  const TriangleMesh slope = slope_on_a_map();
  const TriangleMesh rounded = terrain(folder.write("a.stl", binary_stl(slope)));
  EXPECT_THAT(warnings.messages, ElementsAre(AllOf(HasSubstr("a.stl"), HasSubstr("to 0.5 m"))));
  terrain(folder.write("a.ply", binary_ply<float>(slope, std::endian::big)));
  EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr("to 0.5 m")));
  terrain(folder.write("once_single.obj", obj(rounded)));
  EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr("to 0.5 m")));
  terrain(folder.write("six_digits.obj", obj(slope, 6)));
  EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr("to 10 m")));
  terrain(folder.write("typed.obj",
                       "v 2793000 5180000 0.5\nv 2793010 5180000 0\nv 2793000 5180011 0\nf 1 2 3"));
  EXPECT_THAT(warnings.messages, IsEmpty());
}

TEST_F(MeshFiles, GiveTheSameRockInEveryFormat) {
  for (const auto& [name, bytes] : all_files(eota_shape({1, 2, 3}).surface)) {
    SCOPED_TRACE(name);
    const Shape shape = rock(folder.write(name, bytes));
    EXPECT_NEAR(shape.volume, 17.0 / 4, 1e-12);
    EXPECT_EQ(shape.hull.faces.size(), 26);
    EXPECT_THAT(warnings.messages, IsEmpty());
  }
}

TEST_F(MeshFiles, ObjTakesQuadsNegativeIndicesAndExtras) {
  const auto file = folder.write("a.obj",
                                 "\xef\xbb\xbfv 0 0 0 1 1 1\r\nv 2 0 0\r\nv\t+2 0 -3e0 # far\r\nv "
                                 "0 0 -3\r\nvt 0 0\r\nvn 0 1 0\r\n"
                                 "usemtl grey\r\nf -4/1/1 -3//1 \\\r\n 3/1 4");
  const TriangleMesh mesh = terrain(file, {.up = io::UpAxis::kY, .flip = true});
  EXPECT_EQ(mesh.bounds(), (Box{{0, 0, 0}, {2, 3, 0}}));
  EXPECT_EQ(upward_area(mesh), -6);
}

TEST_F(MeshFiles, VtpTakesStrips) {
  const std::string strip =
      replaced(replaced(vtp({ramp(1).vertices, {{0, 1, 2}}}, "Strips"), ">0 1 2 ", ">0 1 2 3"),
               ">3 <", ">4<");
  EXPECT_EQ(upward_area(terrain(folder.write("a.vtp", strip))), 1);
}

TEST_F(MeshFiles, VtpIgnoresTheDataOfCells) {
  const std::string too_short =
      R"(<CellData><DataArray type="Int32" Name="n" format="ascii">1</DataArray></CellData><Points>)";
  EXPECT_EQ(
      upward_area(terrain(folder.write("a.vtp", replaced(vtp(ramp(1)), "<Points>", too_short)))),
      1);
}

TEST_F(MeshFiles, VtpRefusesCountsThatVtkWouldMisread) {
  for (const std::string count : {"-1e3", "18446744073709551616"}) {
    const std::string text = replaced(vtp(ramp(1)), "Components=\"3", "Components=\"" + count);
    EXPECT_THAT(terrain_refusal(folder.write("a.vtp", text)), HasSubstr("cannot hold"));
  }
  const std::string far = replaced(vtp(ramp(1)), ">3 6", ">3 2000000000");
  EXPECT_THAT(terrain_refusal(folder.write("a.vtp", far)), HasSubstr("cannot hold"));
}

TEST_F(MeshFiles, WithoutFacesAreARockButNoTerrain) {
  const TriangleMesh cloud{box_shape({1, 2, 3}).hull.vertices, {}};
  EXPECT_NEAR(rock(folder.write("a.ply", text_ply(cloud))).volume, 6, 1e-12);
  EXPECT_NEAR(rock(folder.write("a.obj", obj(cloud))).volume, 6, 1e-12);
  EXPECT_THAT(terrain_refusal(folder.path() / "a.ply"), HasSubstr("no faces"));
}

TEST_F(MeshFiles, AreRefusedWhereverTheyAreCutOff) {
  for (const auto& [name, bytes] : all_files(ramp(2))) {
    for (std::size_t size = 0; size + 8 < bytes.size(); size += 3) {
      SCOPED_TRACE(fmt::format("{} bytes of {}", size, name));
      const auto file = folder.write(name, bytes.substr(0, size));
      // An OBJ file that ends with a whole line is valid, so it can only earn a warning.
      if (name == "a.OBJ" && refusal([&] { terrain(file); }) == "accepted") {
        EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr("cut off")));
      } else {
        terrain_refusal(file);
      }
    }
  }
}

TEST_F(MeshFiles, AreRefusedForNaNOrAnIndexOutOfRange) {
  TriangleMesh mesh = ramp(2);
  mesh.vertices[1].z = std::nan("");
  for (const auto& [name, bytes] : all_files(mesh)) {
    EXPECT_THAT(terrain_refusal(folder.write(name, bytes)), HasSubstr("nan"));
  }
  EXPECT_THAT(terrain_refusal(folder.path() / "a.OBJ"), HasSubstr("line 2:"));
  for (const int index : {9, -100}) {
    mesh = ramp(2);
    mesh.triangles[3][1] = index;
    for (const auto& file :
         {folder.write("a.obj", obj(mesh)), folder.write("a.ply", text_ply(mesh)),
          folder.write("a.vtp", vtp(mesh))}) {
      EXPECT_THAT(terrain_refusal(file), HasSubstr("out of range"));
    }
  }
}

TEST_F(MeshFiles, AreRefusedForCountsThatLie) {
  const TriangleMesh mesh = ramp(2);
  for (const std::string count : {"7", "10", "2000000000"}) {
    SCOPED_TRACE(count);
    for (const std::string& ply : {text_ply(mesh), binary_ply<double>(mesh, std::endian::little)}) {
      terrain_refusal(folder.write("a.ply", replaced(ply, "vertex 9", "vertex " + count)));
      terrain_refusal(folder.write("a.ply", replaced(ply, "face 8", "face " + count)));
    }
    terrain_refusal(folder.write("a.vtp", replaced(vtp(mesh), "Points=\"9", "Points=\"" + count)));
    terrain_refusal(
        folder.write("a.stl", binary_stl(mesh).replace(80, 4, bytes_of(std::stoi(count)))));
  }
}

TEST_F(MeshFiles, AreRefusedWhenMissingEmptyOrUnknown) {
  EXPECT_THAT(terrain_refusal(folder.path() / "absent.stl"), HasSubstr("no such file"));
  EXPECT_THAT(terrain_refusal(folder.path()), HasSubstr("folder"));
  EXPECT_THAT(rock_refusal(folder.write("a.obj", "")), HasSubstr("empty"));
  EXPECT_THAT(rock_refusal(folder.write("a.fbx", "1")), HasSubstr(".stl"));
  EXPECT_THAT(rock_refusal(folder.write("a.obj", "<html>\n")), HasSubstr("line 1:"));
}

}  // namespace
}  // namespace scree::test
