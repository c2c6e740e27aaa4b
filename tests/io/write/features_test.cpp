#include "scree/io/write/features.hpp"

#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include <thread>

#include "scree/io/write/hdf5_handle.hpp"
#include "writer_fixture.hpp"

namespace scree::test {
namespace {

using ::testing::IsNan;

const std::string kBlocksHeader = "run,id,fate,mass,volume,x,y,z,released\n";
const std::string kBlocks = kBlocksHeader +
                            "0,0,stopped,2500,1,10,20,30.5,1\n0,1,exited,1,1,1,1,1,1\n"
                            "1,0,moving,1,1,1,1,1,1\n1,1,stopped,5e3,2,-4,6,7,1\n"
                            "1,2,stopped,1,1,1,1,1,0\n";
const std::string kPathsHeader = "run,id,mass,x,y,z,speed,spin,height,time,more\n";
const std::string kPaths = kPathsHeader +
                           "0,0,50,0,0,9,0,1,nan,0,a\n0,1,60,2,2,8,1,2,nan,0,a\n"
                           "0,2,70,9,9,9,9,9,9,0,a\n"
                           "0,0,50,2,0,7,6,3,4,0.5,a\n0,1,60,4,2,6,2,4,-nan,0.5,a\n"
                           "0,0,50,4,0,5,3,5,1,1,a\n"
                           "3,0,80,0,8,1,7,6,2,0,a\n3,0,80,0,6,2,5,7,3,0.5,a\n";

class Features : public WriterTest {
 protected:
  void write_stops(const std::string& table) {
    io::write_stops(tables.write("blocks.csv", table), stops, place);
  }
  void write_paths(const std::string& table) {
    io::write_paths(tables.write("trajectories.csv", table), paths, grid, place);
  }

  static std::vector<std::string> features(const std::filesystem::path& file, const char* layer) {
    std::vector<std::string> rows;
    const auto data = open(file);
    for (const auto& feature : *data->GetLayerByName(layer)) {
      std::string& row = rows.emplace_back();
      for (const auto& field : *feature)
        row += fmt::format("{}={} ", field.GetName(), field.GetAsString());
      row += feature->GetGeometryRef()->exportToWkt();
    }
    return rows;
  }

  std::vector<double> array(const std::string& name) const {
    const io::Handle file(H5Fopen(grid.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
    const io::Handle data(H5Dopen2(file, ("VTKHDF/" + name).c_str(), H5P_DEFAULT));
    std::vector<double> values(H5Sget_simple_extent_npoints(io::Handle(H5Dget_space(data))));
    H5Dread(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
    return values;
  }

  // One block for each run, which is at x = 0, 1, 2, ... through the whole table.
  static std::string long_table(int runs, int rows) {
    std::string table = kPathsHeader;
    for (int k = 0; k < runs * rows; ++k)
      table += fmt::format("{},0,1,{},0,0,1,1,1,{},a\n", k / rows, k, k % rows);
    return table;
  }

  TempFolder tables;
  std::filesystem::path stops = folder.path() / "stops.gpkg", paths = folder.path() / "paths.gpkg",
                        grid = folder.path() / "paths.hdf";
};

TEST_F(Features, MarkTheBlocksThatStoppedInTheUnitOfTheCrs) {
  place.unit = 0.5;
  write_stops(kBlocks);
  EXPECT_THAT(features(stops, "stops"),
              ElementsAre("run=0 id=0 mass=2500 volume=1 POINT (20 40 30.5)",
                          "run=1 id=1 mass=5000 volume=2 POINT (-8 12 7)"));
  const auto data = open(stops);
  EXPECT_EQ(data->GetLayer(0)->GetGeomType(), wkbPoint25D);
  EXPECT_STREQ(data->GetLayer(0)->GetSpatialRef()->GetAuthorityCode(nullptr), "2056");
  EXPECT_THAT(files(), ElementsAre("stops.gpkg"));
}

TEST_F(Features, JoinTheRowsOfEachBlockAndRun) {
  place.unit = 2;
  write_paths(kPaths);
  EXPECT_THAT(
      features(paths, "paths"),
      ElementsAre("run=0 id=0 mass=50 top_speed=6 greatest_height=4 LINESTRING (0 0 9,1 0 7,2 0 5)",
                  "run=0 id=1 mass=60 top_speed=2 greatest_height= LINESTRING (1 1 8,2 1 6)",
                  "run=3 id=0 mass=80 top_speed=7 greatest_height=3 LINESTRING (0 4 1,0 3 2)"));
  EXPECT_THAT(array("Points"),
              ElementsAre(0, 0, 9, 2, 0, 7, 4, 0, 5, 2, 2, 8, 4, 2, 6, 0, 8, 1, 0, 6, 2));
  EXPECT_THAT(array("Connectivity"), ElementsAre(0, 1, 2, 3, 4, 5, 6));
  EXPECT_THAT(array("Offsets"), ElementsAre(0, 3, 5, 7));
  EXPECT_THAT(array("Types"), ElementsAre(4, 4, 4));
  EXPECT_THAT(array("NumberOfCells"), ElementsAre(3));
  EXPECT_THAT(array("CellData/run"), ElementsAre(0, 0, 3));
  EXPECT_THAT(array("CellData/id"), ElementsAre(0, 1, 0));
  EXPECT_THAT(array("PointData/speed"), ElementsAre(0, 6, 3, 1, 2, 7, 5));
  EXPECT_THAT(array("PointData/spin"), ElementsAre(1, 3, 5, 2, 4, 6, 7));
  EXPECT_THAT(array("PointData/height"), ElementsAre(IsNan(), 4, 1, IsNan(), IsNan(), 2, 3));
  EXPECT_THAT(array("PointData/time"), ElementsAre(0, 0.5, 1, 0, 0.5, 0, 0.5));
  EXPECT_THAT(files(), ElementsAre("paths.gpkg", "paths.hdf"));
}

TEST_F(Features, KeepTheirOrderThroughManyWrites) {
  write_paths(long_table(80, 1000));
  const std::vector<double> points = array("Points");
  ASSERT_EQ(points.size(), 240'000);
  for (int k = 0; k < 80'000; ++k) ASSERT_EQ(points[3 * k], k);
  EXPECT_EQ(array("Offsets").back(), 80'000);
}

TEST_F(Features, OfEmptyTablesOpenAndClaimNoDegreesOnLocalTerrain) {
  place = {};
  write_stops(kBlocksHeader);
  write_paths(kPathsHeader);
  EXPECT_THAT(features(stops, "stops"), IsEmpty());
  EXPECT_THAT(features(paths, "paths"), IsEmpty());
  EXPECT_TRUE(open(paths)->GetLayer(0)->GetSpatialRef()->IsLocal());
  EXPECT_THAT(array("Offsets"), ElementsAre(0));
  EXPECT_THAT(array("NumberOfPoints"), ElementsAre(0));
}

TEST_F(Features, HaveTheSameBytesASecondLater) {
  const auto bytes = [&] {
    write_stops(kBlocks);
    write_paths(kPaths);
    return read_text(stops) + read_text(paths) + read_text(grid);
  };
  const std::string first = bytes();
  std::this_thread::sleep_for(std::chrono::seconds(1));
  EXPECT_TRUE(bytes() == first);
}

TEST_F(Features, OfABadTableAreNotWritten) {
  const std::pair<std::string, const char*> faults[] = {
      {"run,id\n", "has no column mass"},
      {kBlocks + "2,0,stopped,1,1,1,1,1,", "is cut off"},
      {kBlocks + "2,0,stopped\n", "does not match the header"},
      {kBlocks + "2,0,stopped,1,1,1x,1,1,1\n", "has no number for x"}};
  for (const auto& fault : faults)
    EXPECT_THAT(failure([&] { write_stops(fault.first); }), HasSubstr(fault.second));
  EXPECT_THAT(failure([&] { io::write_stops(tables.path() / "none.csv", stops, place); }),
              HasSubstr("none.csv cannot be opened"));
  EXPECT_THAT(files(), IsEmpty());
}

TEST_F(Features, OnAFullDiskLeaveNoDraft) {
  const auto table = tables.write("trajectories.csv", long_table(10, 1000));
  const auto write = [&] { io::write_paths(table, paths, grid, place); };
  write();
  const auto bytes = std::filesystem::file_size(paths);
  std::filesystem::remove(paths);
  std::filesystem::remove(grid);
  for (const rlim_t limit : {bytes / 20, bytes / 2, bytes - 1}) {
    EXPECT_THAT(failure(write, limit), HasSubstr("paths.gpkg: cannot write")) << limit;
    EXPECT_THAT(files(), IsEmpty());
  }
  EXPECT_THAT(failure(write, bytes + 50'000), HasSubstr("paths.hdf"));
  EXPECT_THAT(files(), ElementsAre("paths.gpkg"));
}

}  // namespace
}  // namespace scree::test
