#include "scree/io/read/flow_file.hpp"

#include <gdal_priv.h>

#include "scree/solver/landscape/erosion/flow.hpp"
#include "scree/tests/io/read/legacy_vtk_samples.hpp"
#include "scree/tests/solver/geometry/mesh_checks.hpp"
#include "scree/tests/support/files.hpp"

namespace scree::test {
namespace {

using testing::HasSubstr;

// Two cubes of 2 m side by side, with a velocity in each, as foamToVTK writes them.
constexpr const char* kCorners =
    "0 0 0 2 0 0 4 0 0 0 2 0 2 2 0 4 2 0 0 0 2 2 0 2 4 0 2 0 2 2 2 2 2 4 2 2";
const std::string kLegacy =
    std::string(
        "# vtk DataFile Version 2.0\ncase\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS 12 float\n") +
    kCorners +
    "\nCELLS 2 18\n8 0 1 4 3 6 7 10 9\n8 1 2 5 4 7 8 11 10\nCELL_TYPES 2\n12 12\nCELL_DATA 2\n"
    "FIELD attributes 2\np 1 2 float\n5 6\nU 3 2 float\n1 2 3 4 5 6\n";
const std::string kXml = std::string(R"(<VTKFile type="UnstructuredGrid"><UnstructuredGrid>
<Piece NumberOfPoints="12" NumberOfCells="2"><Points><DataArray type="Float32" NumberOfComponents="3" format="ascii">)") +
                         kCorners + R"(</DataArray></Points><Cells>
<DataArray type="Int32" Name="connectivity" format="ascii">0 1 4 3 6 7 10 9 1 2 5 4 7 8 11 10</DataArray>
<DataArray type="Int32" Name="offsets" format="ascii">8 16</DataArray>
<DataArray type="UInt8" Name="types" format="ascii">12 12</DataArray></Cells><PointData>
<DataArray type="Float32" Name="U" NumberOfComponents="3" format="ascii">)" +
                         kCorners + "</DataArray></PointData></Piece></UnstructuredGrid></VTKFile>";

class FlowFile : public testing::Test {
 protected:
  void expect_velocity(const std::filesystem::path& file, Vec3 place, Vec3 expected) const {
    const erosion::FlowField field = io::read_flow(file, request, no_warning);
    const erosion::FlowView view{uniform(-9),
                                 field.box,
                                 {field.nodes[0], field.nodes[1], field.nodes[2]},
                                 field.velocities.data()};
    EXPECT_LT(norm(view.at(place) - expected), 1e-4)
        << file << ": " << view.at(place).x << ' ' << view.at(place).y << ' ' << view.at(place).z;
  }
  std::string complaint(const std::string& name, const std::string& text) const {
    return refusal([&] { io::read_flow(folder.write(name, text), request, no_warning); });
  }

  TempFolder folder;
  io::FlowRequest request{.array = "U", .within = {uniform(-50), uniform(50)}, .finest = 0.25};
};

TEST_F(FlowFile, TakesTheVelocitiesOfCells) {
  const auto file = folder.write("case_100.VTK", kLegacy);
  expect_velocity(file, {1, 1, 1}, {1, 2, 3});
  expect_velocity(file, {3.9, 0.1, 1.9}, {4, 5, 6});
  expect_velocity(file, {5, 1, 1}, uniform(-9));
  expect_velocity(folder.write("marked.vtk", "\xef\xbb\xbf" + kLegacy), {1, 1, 1}, {1, 2, 3});
}

TEST_F(FlowFile, TakesEachKindOfLegacyFileThatVtkWrites) {
  for (const std::string& sample : legacy_vtk_samples())
    expect_velocity(folder.write("a.vtk", sample), {0.5, 1.25, 0}, {0.5, 1.25, 0});
}

TEST_F(FlowFile, NamesTheSectionWhoseCountIsWrong) {
  const std::tuple<std::string, std::string, std::string> mistakes[] = {
      {"POINTS 12", "POINTS 11", "POINTS"},
      {"POINTS 12", "POINTS 2000000000", "POINTS"},
      {"CELLS 2 18", "CELLS 3 18", "CELLS"},
      {"8 1 2 5", "9 1 2 5", "CELLS"},
      {"CELL_TYPES 2\n12", "CELL_TYPES 1\n", "CELL_TYPES"},
      {"12 12", "12 42", "CELL_TYPES"},
      {"attributes 2", "attributes 3", "FIELD"},
      {"U 3 2", "U -3 2", "FIELD"}};
  for (const auto& [right, wrong, section] : mistakes) {
    std::string text = kLegacy;
    EXPECT_THAT(complaint("a.vtk", text.replace(text.find(right), right.size(), wrong)),
                HasSubstr("at its section \"" + section + '"'))
        << wrong;
  }
}

// As a tetrahedron, the second cube would get the velocities of half its corners.
TEST_F(FlowFile, RefusesACellWithTheCornersOfAnotherType) {
  for (auto [name, text] : {std::pair{"a.vtk", kLegacy}, std::pair{"a.vtu", kXml}})
    EXPECT_THAT(complaint(name, text.replace(text.find("12 12"), 5, "12 10")),
                HasSubstr("damaged"));
}

// Its velocity is its own coordinates.
TEST_F(FlowFile, TurnsAndShiftsTheVelocitiesOfPoints) {
  const auto file = folder.write("internal.vtu", kXml);
  expect_velocity(file, {3.3, 0.4, 1.1}, {3.3, 0.4, 1.1});
  request.up = io::UpAxis::kY, request.offset = {10, 20, 30};
  expect_velocity(file, {13.3, 19.6, 31.1}, {3.3, -0.4, 1.1});
}

TEST_F(FlowFile, TakesTwoBandsOfARasterAtAnyHeight) {
  GDALAllRegister();
  const auto file = folder.path() / "wind.tif";
  {
    const GDALDatasetUniquePtr raster(GetGDALDriverManager()->GetDriverByName("GTiff")->Create(
        file.c_str(), 2, 2, 2, GDT_Float64, nullptr));
    std::array<double, 6> transform{0, 4, 0, 8, 0, -4};
    std::array<double, 8> values{1, 3, 1, 3, 7, 7, 5, 5};
    raster->SetGeoTransform(transform.data());
    ASSERT_EQ(raster->RasterIO(GF_Write, 0, 0, 2, 2, values.data(), 2, 2, GDT_Float64, 2, nullptr,
                               0, 0, 0),
              CE_None);
  }
  expect_velocity(file, {3, 5, 40}, {1.5, 6.5, 0});
  expect_velocity(file, {0.1, 0.1, -40}, {1, 5, 0});
}

std::string image(const std::string& extent, const std::string& velocity) {
  return R"(<VTKFile type="ImageData"><ImageData WholeExtent=")" + extent +
         R"(" Origin="0 0 0" Spacing="2 2 2"><Piece Extent="0 1 0 1 0 1"><CellData>
<DataArray type="Float64" Name="U" NumberOfComponents="3" format="ascii">)" +
         velocity + "</DataArray></CellData></Piece></ImageData></VTKFile>";
}

TEST_F(FlowFile, TakesAnAbsurdSpeedForMissingData) {
  expect_velocity(folder.write("a.vti", image("0 1 0 1 0 1", "1 2 3")), {1, 1, 1}, {1, 2, 3});
  expect_velocity(folder.write("a.vti", image("0 1 0 1 0 1", "1 1e39 3")), {1, 1, 1}, uniform(-9));
}

TEST_F(FlowFile, RefusesWhatVtkWouldCrashOn) {
  EXPECT_THAT(complaint("a.vti", image("0 1 0 1 0 1", "1 2")), HasSubstr("damaged"));
  EXPECT_THAT(complaint("a.vti", image("0 2147483647 0 1 0 1", "1 2 3")), HasSubstr("cannot hold"));
  std::string far = kLegacy;
  EXPECT_THAT(complaint("a.vtk", far.replace(far.find("4 2 2"), 1, "1e38")), HasSubstr("damaged"));
}

TEST_F(FlowFile, NamesWhatIsWrongAndPrintsNothing) {
  testing::internal::CaptureStderr();
  EXPECT_THAT(complaint("cut.vtk", kLegacy.substr(0, kLegacy.size() - 6)),
              HasSubstr("cut.vtk: the file is damaged"));
  EXPECT_THAT(complaint("cut.vtu", kXml.substr(0, 400)), HasSubstr("cut.vtu: the file is damaged"));
  std::string astray = kLegacy;
  astray.replace(astray.find("8 11 10"), 7, "8 11 9999999");
  EXPECT_THAT(complaint("astray.vtk", astray), HasSubstr("astray.vtk: the file is damaged"));
  EXPECT_THAT(complaint("all.vtm", ""), HasSubstr("all.vtm"));
  EXPECT_THAT(
      complaint("one.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n3 4\n"),
      HasSubstr("two or three bands"));
  request.array = "velocity";
  EXPECT_THAT(complaint("other.vtk", kLegacy),
              HasSubstr(R"(no vectors named "velocity"; set flow.array to one that it has ("U"))"));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

}  // namespace
}  // namespace scree::test
