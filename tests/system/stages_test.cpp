// Cases with a land and stages: their files, ranks, restarts and refusals.
#include <gmock/gmock.h>

#include "scree/tests/support/browser.hpp"
#include "scree/tests/support/maps.hpp"
#include "scree/tests/support/program.hpp"

namespace scree::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr const char* kStagedCase = R"(title = "All in turn"
run = { duration = 10, seed = 4 }
terrain = [{ profile = [[0, 6], [12, 0], [24, 0]], width = 12, roughness = 0.3, roughness_length = 4 }]
ground.default.drag = 1
land = { cell = 0.4, rocks.size = 0.6 }
layer = [{ material = "sand", thickness = 0.2 }]
block = [{ shape = "eota", volume = 0.3, position = [13, 0, 2] }]
[[stage]]
do = "carve"
shape = "sphere"
position = [18, 0, 0]
radius = 2
[[stage]]
do = "erode"
iterations = 4
particles = 101
particle = { radius = 0.8, capacity = 0.05 }
[[stage]]
name = "drop"
do = "fall"
[[stage]]
do = "stabilise"
)";

constexpr const char* kLandFiles[] = {"volumes.csv", "maps/height.tif", "maps/change.tif",
                                      "final/surface.ply", "final/volume.vti"};

std::vector<std::string> land_of(const Results& results) {
  std::vector<std::string> files;
  for (const char* name : kLandFiles) files.push_back(read_text(results.folder() / name));
  return files;
}

// Each go does one stage, iteration or step, and the last does the rest from inside the fall.
int restarts_until_done(const Trial& trial, const Arguments& settings) {
  Arguments arguments{"--wall-limit", "0.001s", "--restart", "--overwrite"};
  for (const std::string& setting : settings) arguments.push_back("--set=" + setting);
  for (int count = 0; count < 7; ++count) EXPECT_EQ(trial.run(arguments, 1 + count % 2).status, 75);
  arguments.erase(arguments.begin(), arguments.begin() + 2);
  return trial.run(arguments).status;
}

class StagesOn : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(, StagesOn,
                         testing::Values("layers", "heightfield", "voxels", "binary", "distance"));

TEST_P(StagesOn, GiveTheSameBitsOnAnyNumberOfRanks) {
  const Trial trial(kStagedCase);
  const Arguments form{std::string("stage.1.on=") + GetParam()};
  const std::vector<std::string> alone = land_of(trial.complete(form));
  EXPECT_GT(CsvTable(trial.results().folder() / "volumes.csv").column("eroded")[2], 1);
  EXPECT_TRUE(land_of(trial.complete(form, 3)) == alone);
}

TEST(Stages, RestartToTheSameBitsOnOtherRanks) {
  for (const char* form : {"stage.1.on=layers", "stage.1.on=distance"}) {
    const Trial whole(kStagedCase), broken(kStagedCase);
    ASSERT_EQ(restarts_until_done(broken, {form, "output.frames=5"}), 0);
    const Results expected = whole.complete({form, "output.frames=5"});
    EXPECT_TRUE(land_of(broken.results()) == land_of(expected)) << form;
    EXPECT_EQ(broken.results().frames("terrain").size(), 5);
    EXPECT_GT(json_number(broken.results().folder() / "stages/2-drop/summary.json", "restarted_at"),
              0);
  }
}

TEST(Stages, CanBeMendedOrAddedAtARestartButNotUndone) {
  const Trial trial(kStagedCase);
  const std::vector<std::string> expected = land_of(trial.complete());
  const Outcome failed = trial.run({"--overwrite", "--set=stage.2.release=overhang",
                                    "--set=stage.2.box=[[0, 0, 50], [1, 1, 51]]"});
  EXPECT_EQ(failed.status, 2);
  EXPECT_THAT(failed.err, AllOf(HasSubstr("stage.2.release finds 0 m3"),
                                HasSubstr("--restart goes on"), HasSubstr("scree-earlier-1")));
  EXPECT_TRUE(exists(trial.results().folder() / "scree-earlier-1/stages/2-drop/blocks.csv"));

  EXPECT_THAT(trial.run({"--restart", "--set=stage.1.particles=5"}).err,
              HasSubstr("stage.1.particles is 5, but was 101"));
  const Outcome mended = trial.run({"--restart"});
  ASSERT_EQ(mended.status, 0) << mended.err;
  EXPECT_THAT(mended.out, testing::Not(HasSubstr("Stage 1")));
  EXPECT_TRUE(land_of(trial.results()) == expected);
  EXPECT_FALSE(exists(trial.results().folder() / "scree-earlier-1"));

  EXPECT_THAT(trial.run({"--restart", "--set=run.duration=20"}).err,
              HasSubstr("stage.2.duration is 20, but was 10"));
  trial.folder().write(
      "case.toml",
      kStagedCase + std::string("[[stage]]\ndo = 'pour'\nposition = [20, 0, 9]\nvolume = 2\n"));
  ASSERT_EQ(trial.run({"--restart"}).status, 0);
  EXPECT_NEAR(CsvTable(trial.results().folder() / "volumes.csv").column("edited").at(5), 2, 1e-6);
}

TEST(Stages, LeaveCasesThatRunAgainToTheSameResult) {
  const Trial trial(kStagedCase);
  const Results first = trial.complete();
  ASSERT_EQ(trial.scree({"run", "out/case.toml", "-o", "again", "-n", "1"}).status, 0);
  EXPECT_TRUE(land_of(Results(trial.folder().path() / "again")) == land_of(first));
  ASSERT_EQ(trial.scree({"run", "out/stages/2-drop/case.toml", "-o", "fall", "-n", "1"}).status, 0);
  EXPECT_EQ(read_text(trial.folder().path() / "fall/blocks.csv"),
            read_text(first.folder() / "stages/2-drop/blocks.csv"));
  EXPECT_EQ(first.summary("blocks.stopped"), 1);
}

TEST(Stages, KeepTheUsersFilesWhenOverwritten) {
  const Trial trial(kStagedCase);
  trial.complete();
  const auto note = trial.folder().write("out/stages/2-drop/notes.txt", "mine");
  EXPECT_EQ(trial.run().status, 2);
  EXPECT_THAT(trial.run({"--overwrite", "--set=terrain.0={file='out/final/surface.hdf'}"}).err,
              HasSubstr("would replace this input"));
  trial.complete({"stage.2.name=other"});
  EXPECT_EQ(read_text(note), "mine");
  EXPECT_FALSE(exists(note.parent_path() / "blocks.csv"));
}

TEST(Stages, HaveAReportAndOneForEachFall) {
  const Trial trial(kStagedCase);
  const Results results = trial.complete();
  ASSERT_EQ(trial.scree({"report", "out"}).status, 0);
  const Visit page(results.folder() / "report.html");
  EXPECT_THAT(page.faults({"cover", "change"}), testing::IsEmpty());
  EXPECT_THAT(page.text, AllOf(HasSubstr("take no design value"), HasSubstr("Eroded"),
                               HasSubstr("stages/2-drop/report.html")));
  EXPECT_TRUE(exists(results.folder() / "stages/2-drop/report.html"));
}

TEST(Stages, TakeThicknessesFromARaster) {
  const Trial trial(kStagedCase);
  trial.folder().write("depth.asc",
                       "ncols 2\nnrows 2\nxllcorner 0\nyllcorner -4\ncellsize 4\nNODATA_value "
                       "-9999\n0.5 -9999\n0 0.25\n");
  const Results results = trial.complete({"layer.0={material='sand', raster='depth.asc'}",
                                          "stage=[{do='stabilise'}]", "land.sand.repose=70"});
  const Map sand(results.folder() / "maps/sand.tif");
  EXPECT_NEAR(sand.at(2, 2), 0.5, 1e-6);
  EXPECT_EQ(sand.at(6, 2), 0);
  EXPECT_NEAR(sand.sum() * 0.16, 16 * 0.75, 1e-4);
}

TEST(Stages, RefuseBadInputByName) {
  const Trial trial(kStagedCase);
  trial.folder().write(
      "depth.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner -4\ncellsize 4\n0.5 -0.1\n0 0.25\n");
  trial.folder().write("far.vtk",
                       "# vtk DataFile Version 3.0\nfar\nASCII\nDATASET "
                       "STRUCTURED_POINTS\nDIMENSIONS 2 2 1\nORIGIN 900 0 0\n"
                       "SPACING 9 9 1\nPOINT_DATA 4\nVECTORS U float\n1 0 0 1 0 0 1 0 0 1 0 0\n");
  const std::pair<Arguments, const char*> mistakes[] = {
      {{"stage.1.flow.file=far.vtk"},
       "stage.1.flow.file is a velocity field that misses the terrain"},
      {{"stage.1.flow={path=[[0, 0, 14], [24, 0, 14]], speed=1, width=1}"},
       "stage.1.flow.path is a velocity field that misses"},
      {{"layer.0.thickness=-1"}, "layer.0.thickness is -1, but must be a number of at least 0"},
      {{"layer.0={material='sand', raster='depth.asc'}"},
       "depth.asc: the thickness at (6.00, 2.00) is negative"},
      {{"layer.0.polygon=[[90, 0], [99, 0], [99, 9]]"}, "layer.0 covers no column"},
      {{"land.cell=1e-4"},
       "land.cell of 0.0001 m gives a grid of 240000 x 120000 columns, which is too large for the "
       "memory"},
      {{"land={cell=0.02, floor=-900, rocks.size=1}", "stage.1.on=voxels"},
       "voxels and 101 particles, which is too large for the memory"},
      {{"land={rocks.size=1}"}, "land.cell is missing"},
      {{"land.floor=2"}, "land.floor is 2 m, but the terrain reaches down to"},
      {{"land.sand.start=20"}, "land.sand.start is 20, but must be at least the repose of 32"},
      {{"stage.0.erosion=1"}, "stage.0.erosion applies only to erode"},
      {{"stage.1.on=voxels", "stage.1.stabilise=true"},
       R"(stage.1.stabilise applies only to erode on "layers")"},
      {{"stage.1.start.box=[[50, 0, 0], [51, 1, 1]]"}, "stage.1.start.box is off the land"},
      {{"stage.1.particle.radius=1e-7"}, "the size of a grain is particle.grain"},
      {{"stage.3={do='pour', position=[99, 0, 0], volume=1}"}, "stage.3.position is off the land"},
      {{"stage.2.blocks=1"}, "stage.2.blocks names 1"},
      {{"stage.2.name='../up'"}, "stage.2.name may name a folder"},
      {{"run.duration=0"}, "stage.2.duration is missing"},
      {{"block.0={file='gone.stl'}"}, "gone.stl"},
      {{"terrain.0={file='far.hdf'}"}, "far.hdf"},
  };
  for (const auto& [settings, complaint] : mistakes) {
    Arguments arguments{"--overwrite"};
    for (const std::string& setting : settings) arguments.push_back("--set=" + setting);
    const Outcome outcome = trial.run(arguments);
    EXPECT_EQ(outcome.status, 2) << settings[0];
    EXPECT_THAT(outcome.err, HasSubstr(complaint));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  }
}

}  // namespace
}  // namespace scree::test
