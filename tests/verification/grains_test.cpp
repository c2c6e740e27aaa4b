// Grains through the program: ranks, restarts, files, the study and the validation cases.
#include <gmock/gmock.h>

#include "scree/tests/support/state.hpp"
#include "scree/tests/support/validation.hpp"

namespace scree::test {
namespace {

namespace fs = std::filesystem;
using testing::Each;
using testing::HasSubstr;

// Spheres and clumps, wet and dry, packed and poured, with wind, a block, a tool and a way out.
constexpr const char* kEverything = R"(
run.duration = 1.5
output = { frames = 0.75, probes = 0.05 }
domain = { box = [[0, 0, -0.05], [0.5, 0.06, 0.4]], periodic = "y", floor = "open" }
terrain = [{ profile = [[-0.1, 0], [0.42, 0]], width = 1 }]
wind.velocity = [6, 0, 0]
block = [
  { shape = "box", size = [0.02, 0.02, 0.1], fixed = true, path = [[1.2, 0.3, 0.03, 0.11], [1.5, 0.34, 0.03, 0.06]] },
  { shape = "box", size = [0.03, 0.03, 0.02], position = [0.25, 0.03, 0.08] },
]
probe = [
  { name = "out", quantity = "flow", box = [[0.4, 0, -0.021], [0.5, 0.06, -0.019]] },
  { name = "bed", quantity = "stress", box = [[0, 0, 0], [0.2, 0.06, 0.03]] },
  { name = "ground", quantity = "force", box = [[0, 0, -0.01], [0.5, 0.06, 0]] },
]
[[grains]]
diameter = 0.01
young = 1e6
rolling_friction = 0.2
moisture = 0.01
box = [[0, 0, 0], [0.4, 0.06, 0.04]]
[[grains]]
shape = "tetrahedron"
diameter = 0.01
young = 1e6
box = [[0.39, 0, 0.07], [0.44, 0.06, 0.09]]
placing = "poured"
count = 70
)";

Columns grains_of(const Results& results) {
  Columns state;
  const std::vector<double> ids = results.dataset("final/grains.hdf", "VTKHDF/PointData/id");
  for (const char* name : {"Points", "PointData/velocity", "PointData/spin", "PointData/moisture",
                           "PointData/asleep"}) {
    const std::vector<double> values =
        results.dataset("final/grains.hdf", std::string("VTKHDF/") + name);
    std::multimap<double, std::size_t> rows;
    for (std::size_t n = 0; n < ids.size(); ++n) rows.emplace(ids[n], n);
    const std::size_t width = values.size() / ids.size();
    for (const auto& [id, row] : rows) {
      for (std::size_t k = 0; k < width; ++k) state[name].push_back(values[width * row + k]);
    }
  }
  for (const char* name : {"out", "out_passed"})
    state[name] = CsvTable(results.folder() / "probes.csv").column(name);
  state["block"] = results.blocks().column("z");
  return state;
}

TEST(GrainsOnRanks, HaveTheSameBitsOnAnyAndAfterARestart) {
  const Trial trial(kEverything);
  const Results results = trial.complete();
  const Columns alone = grains_of(results);
  EXPECT_GT(results.summary("grains.exited"), 10);
  EXPECT_GT(results.summary("grains.bridges"), 100);
  EXPECT_LT(results.summary("grains.awake"), results.summary("grains.final"));
  EXPECT_EQ(results.summary("grains.placed"),
            results.summary("grains.final") + results.summary("grains.exited"));
  const std::vector<double> masses = results.history().column("exited_mass");
  EXPECT_NEAR(alone.at("out_passed").back() / masses.back(), 1, 0.1);
  const double water = results.summary("grains.water") + results.summary("grains.exited_water");
  EXPECT_NEAR(water / trial.complete({"run.duration=0.001"}).summary("grains.water"), 1, 1e-8);

  EXPECT_EQ(difference(grains_of(trial.complete({}, 3)), alone), 0);
  trial.complete({"run.duration=1.35", "checkpoint.every=1"}, 2);
  const Outcome outcome = trial.run({"--restart"}, 1);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(difference(grains_of(trial.results()), alone), 0);
  for (const char* channel : {"grains", "contacts", "grid"})
    EXPECT_EQ(trial.results().frames(channel).size(), 3);
}

TEST(GrainCase, IsReportedAndWrittenOver) {
  const Trial trial(kEverything);
  const Results results = trial.complete({"run.duration=0.1"});
  EXPECT_EQ(results.dataset("final/contacts.hdf", "VTKHDF/Types").at(0), 3);
  ASSERT_EQ(trial.scree({"report", "out"}).status, 0);
  EXPECT_THAT(read_text(results.folder() / "report.html"), HasSubstr("coloured by their entry"));
  trial.complete({"run.duration=0.01", "output.frames=0"});
  EXPECT_FALSE(fs::exists(results.folder() / "frames/grains_000000.hdf"));
}

TEST(GrainCase, TakesItsShapeItsFillAndItsWindFromFiles) {
  const Trial trial(R"(run = { duration = 1, gravity = [0, 0, 0] }
wind = { file = "wind.vtk", density = 1000, shelter = 0 }
grains = [{ shape = "mesh", shape_file = "wedge.obj", spheres = 3, diameter = 0.1, young = 1e8, file = "wedge.obj", count = 1 }])");
  trial.folder().write("wedge.obj",
                       "v 0 0 0\nv 2 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
  std::string field =
      "# vtk DataFile Version 3.0\nwind\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 2 2 2\n"
      "ORIGIN -9 -9 -9\nSPACING 20 20 20\nPOINT_DATA 8\nVECTORS U float\n";
  for (int node = 0; node < 8; ++node) field += "0 1 0\n";
  trial.folder().write("wind.vtk", field);
  const Results results = trial.complete({"grains.0.spread=0"});
  const std::vector<double> velocities =
      results.dataset("final/grains.hdf", "VTKHDF/PointData/velocity");
  ASSERT_EQ(velocities.size(), 9);
  // Under quadratic drag, the lag falls as 1 / (1 + k t), with k = 3 Cd rho / (4 d rho of the
  // grain).
  EXPECT_NEAR(velocities[1], 1 - 1 / (1 + 0.75 * 0.4 * 1000 / (0.1 * 2650)), 0.01);
}

TEST(GrainCase, IsRefusedByName) {
  const Trial trial(kEverything);
  const auto refuses = [&](const Arguments& settings, const char* cause) {
    Arguments arguments;
    for (const std::string& setting : settings) arguments.push_back("--set=" + setting);
    const Outcome outcome = trial.run(arguments);
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_FALSE(fs::exists(trial.results().folder()));
  };
  refuses({"grains.0.diameter=0.05"}, "grains.0: its largest grains are 0.055 m across, too large");
  refuses({"grains.0.diameter=1.4e-4"}, "Its [[grains]] are about");
  refuses({"grains.0.diameter=1e-5"}, "grains.0 has about");
  refuses({"grains.0={grading=[[0.001,0],[0.002,100]],box=[[0,0,0],[1,1,1]]}"}, "not in per cent");
  refuses({"granular.step=1e-3"}, "granular.step = 0.001 s is unstable");
  refuses({"grains.0.box=[[0,0,-0.04],[0.3,0.06,-0.01]]"}, "grains.0 has room for no grain");
  refuses({"domain.box.1.1=0.03"}, "domain.box repeats after 0.03 m along y");
  refuses({"ensemble.runs=2"}, "grains do not differ between runs");
}

TEST(GrainValidation, HopperFollowsBeverlooOnRanks) {
  const ValidationTrial trial("hopper");
  const Outcome outcome = trial.validate({}, 2);
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(trial.checks().texts("verdict"), Each("agrees"));
}

TEST(GrainValidation, ColumnRunsAsFarAsTheSandThatItsStudyWritesOnRanks) {
  const ValidationTrial trial("grain-column");
  const Outcome study =
      trial.scree({"study", source_folder() / "cases/studies/grains", "-o", "study", "-n", "2"});
  ASSERT_EQ(study.status, 0) << study.err;
  // The shipped sand gives way to the one that has just been measured.
  const fs::path shipped = source_folder() / "cases/validation/grain-column";
  const std::string sand = read_text(shipped / "sand.toml");
  trial.folder().write("sand.toml", sand.substr(0, sand.find("[material.sand]")) +
                                        read_text(trial.folder().path() / "study/material.toml"));
  const Outcome outcome = trial.validate(
      {"variant.continuum.case='" + (trial.folder().path() / "sand.toml").string() + "'"}, 2);
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_EQ(trial.verdict("middle"), "agrees");
}

}  // namespace
}  // namespace scree::test
