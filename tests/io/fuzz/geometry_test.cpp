#include "fuzz.hpp"
#include "scree/io/read/cloud_file.hpp"
#include "scree/io/read/deposit.hpp"
#include "scree/io/read/flow_file.hpp"
#include "scree/solver/geometry/primitives.hpp"
#include "scree/tests/io/read/deposit_sample.hpp"
#include "scree/tests/io/read/las_sample.hpp"
#include "scree/tests/io/read/legacy_vtk_samples.hpp"
#include "scree/tests/solver/geometry/mesh_checks.hpp"

namespace scree::test {
namespace {

using std::filesystem::path;

TriangleMesh box() { return box_shape({1, 2, 3}).surface; }

void expect_sound(const TriangleMesh& mesh) {
  for (const Vec3& vertex : mesh.vertices) ASSERT_TRUE(is_finite(vertex));
  for (const auto& triangle : mesh.triangles) {
    for (const int corner : triangle) ASSERT_TRUE(corner >= 0 && corner < mesh.vertex_count());
  }
}

void expect_sound(const Shape& shape) {
  expect_sound(shape.surface);
  EXPECT_TRUE(shape.volume > 0 && is_finite(shape.volume)) << shape.volume;
  EXPECT_TRUE(is_finite(shape.given_centre) && is_finite(shape.outer_radius));
  EXPECT_TRUE(is_finite(shape.inertia.x + shape.inertia.y + shape.inertia.z));
}

void as_rock(const path& file) {
  expect_sound(io::read_rock(file, io::UpAxis::kZ, ignore_warning));
}

void as_terrain(const path& file) {
  const io::TerrainData data = io::read_terrain(file, {}, ignore_warning, *single_rank());
  const TriangleMesh mesh = data.heights.empty() ? data.mesh : data.heights.triangulated();
  EXPECT_FALSE(mesh.triangles.empty());
  expect_sound(mesh);
}

void as_mesh(const path& file) {
  as_terrain(file);
  as_rock(file);
}

void as_cloud(const path& file) {
  const io::CloudFile cloud = io::read_cloud(file, ignore_warning);
  EXPECT_FALSE(cloud.points.empty());
  EXPECT_TRUE(cloud.classes.empty() || cloud.classes.size() == cloud.points.size());
  expect_sound(TriangleMesh{cloud.points});
}

std::vector<std::string> ply_samples() {
  std::string classified = text_ply(box());
  classified.replace(classified.find("quality"), 7, "classification");
  return {classified, binary_ply<float>(box(), std::endian::big),
          binary_ply<double>(box(), std::endian::little)};
}

const std::vector<std::string> kPointRows{
    "4\n0.5 0 0 9\n1 0 0 9\n0 2 0 9\n0 0 3.25 9\n",
    "Boulder\nid;Easting (m);y "
    "(cm);Z;classification\n1;0,5;0;0;2\n2;1;0;0;2\n3;0;200;0;5\n4;0;0;3,25;1\n",
    "//X,Y,Z\r\n\"0.5\",0,0\r\n1,0,0\r\n0,2,0\r\n0,0,3e0\r\n",
    "name\tx\ty\tz\nP 1\t0.5\t0\t0\nP 2\t1\t0\t0\nP 3\t0\t2\t0\nP 4\t0\t0\t3\n"};

TEST(Fuzzed, Obj) {
  fuzz_file("a.obj",
            {obj(box()),
             "o a\nv 0 0 0\nv 2 0 0\nv 2 2 0\nv 1 1 0\nv 0 2 0 # b\nv 1 0.5 \\\n3\nvn 0 0 1\n"
             "f 5/1 4/1 3/1 2/1 1/1\nf 1//1 2//1 -1//1\nf 2 3 6\nf 3 4 6\nf 4 5 6\nf 5 1 6\n"},
            as_mesh);
}

TEST(Fuzzed, Stl) { fuzz_file("a.stl", {text_stl(box()), binary_stl(box())}, as_mesh); }
TEST(Fuzzed, Vtp) { fuzz_file("a.vtp", {vtp(box())}, as_mesh, Damage::kNumbers); }
TEST(Fuzzed, PlyMesh) { fuzz_file("a.ply", ply_samples(), as_mesh); }
TEST(Fuzzed, PlyCloud) { fuzz_file("a.ply", ply_samples(), as_cloud); }
TEST(Fuzzed, PointsOfARock) { fuzz_file("a.xyz", kPointRows, as_rock); }
TEST(Fuzzed, PointsOfACloud) { fuzz_file("a.xyz", kPointRows, as_cloud); }

TEST(Fuzzed, Las) {
  const LasRecord keys = key_record({{1024, 1}, {3072, 2227}, {3076, 9003}, {4096, 5703}});
  const LasRecord wkt = wkt_record(R"(LOCAL_CS["site",UNIT["foot",0.3048]])");
  fuzz_file("a.las",
            {LasSample{.minor = 0}.bytes(), LasSample{.format = 3, .before = {keys}}.bytes(),
             LasSample{.minor = 3, .format = 5, .withheld = 1}.bytes(),
             LasSample{.minor = 4, .format = 7, .extra_bytes = 2, .after = {wkt}}.bytes()},
            as_cloud);
}

const std::string kGridPlace = "xllcorner 0\nyllcorner 0\ncellsize 2\n";

TEST(Fuzzed, TextGrid) {
  fuzz_file("a.asc",
            {"ncols 3\nnrows 3\n" + kGridPlace + "NODATA_value -9999\n1 2 3\n4 5.5 6\n7 8 -9999\n"},
            as_terrain);
}

// This program refuses large blocks, so the message would otherwise blame the memory.
TEST(MiscountedGrid, IsRefusedBeforeMemoryIsTaken) {
  const TempFolder folder;
  const path file = folder.write("a.asc", "ncols 9000\nnrows 9000\n" + kGridPlace + "1 2 3\n");
  EXPECT_THAT(refusal([&] { as_terrain(file); }), testing::HasSubstr("the file holds 3"));
}

TEST(Fuzzed, Deposit) {
  fuzz_file("deposit.json", {deposit_sample()}, [](const path& file) {
    for (const BlockRelease& found : io::read_deposit(file, 1).blocks) {
      expect_sound(*found.own_shape);
      EXPECT_TRUE(is_finite(found.position));
      const double mass = found.density * std::pow(found.scale, 3) * found.own_shape->volume;
      EXPECT_TRUE(std::isnormal(mass)) << mass;
      for (const ImpactDamage& blow : found.damage->blows)
        EXPECT_TRUE(is_finite(blow.point) && is_finite(blow.lean) && is_finite(blow.time));
    }
  });
}

void as_flow(const path& file) {
  const erosion::FlowField field = io::read_flow(
      file, {.array = "U", .within = {uniform(-4), uniform(4)}, .finest = 1}, ignore_warning);
  EXPECT_EQ(field.velocities.size(), 3 * field.nodes[0] * field.nodes[1] * field.nodes[2]);
  EXPECT_TRUE(field.empty() || is_finite(field.box.size()));
  // NaN marks a node without a velocity.
  for (const float part : field.velocities) ASSERT_FALSE(std::isinf(part));
}

TEST(Fuzzed, FlowInLegacyVtk) { fuzz_file("a.vtk", legacy_vtk_samples(), as_flow); }

TEST(Fuzzed, FlowInARaster) {
  const std::string header =
      "nrows 2\nncols 2\nnbands 2\nnbits 8\nulxmap 0\nulymap 2\nxdim 2\nydim 2\n";
  const auto read = [](path file) {
    if (!exists(file.replace_extension(".bil"))) std::ofstream(file) << "12345678";
    as_flow(file);
  };
  fuzz_file("a.hdr", {header}, read, Damage::kNumbers);
}

TEST(Fuzzed, FlowInXml) {
  fuzz_file("a.vtu", {R"(<VTKFile type="UnstructuredGrid"><UnstructuredGrid>
<Piece NumberOfPoints="4" NumberOfCells="1"><Points>
<DataArray type="Float64" NumberOfComponents="3" format="ascii">0 0 0 3 0 0 0 3 0 0 0 3</DataArray>
</Points><Cells><DataArray type="Int32" Name="connectivity" format="ascii">0 1 2 3</DataArray>
<DataArray type="Int32" Name="offsets" format="ascii">4</DataArray>
<DataArray type="UInt8" Name="types" format="ascii">10</DataArray></Cells><CellData>
<DataArray type="Float64" Name="U" NumberOfComponents="3" format="ascii">1 2 3</DataArray>
</CellData></Piece></UnstructuredGrid></VTKFile>)"},
            as_flow, Damage::kNumbers);
  fuzz_file("a.vti", {R"(<VTKFile type="ImageData">
<ImageData WholeExtent="0 1 0 1 0 1" Origin="0 0 0" Spacing="2 2 2"><Piece Extent="0 1 0 1 0 1">
<CellData><DataArray type="Float64" Name="U" NumberOfComponents="3" format="ascii">1 2 3</DataArray>
</CellData></Piece></ImageData></VTKFile>)"},
            as_flow, Damage::kNumbers);
}

}  // namespace
}  // namespace scree::test
