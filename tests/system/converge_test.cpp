// scree converge on cases whose results are known, and what scree check says of the cell.
#include <cmath>
#include <csignal>

#include "scree/tests/system/small_case.hpp"

namespace scree::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Refinement : public Trial {
 public:
  using Trial::Trial;

  // An argument with an equals sign is a setting.
  static Arguments words(const char* command, const Arguments& arguments) {
    Arguments all{command, "case.toml"};
    for (const std::string& word : arguments) {
      if (word.find('=') != std::string::npos) all.emplace_back("--set");
      all.push_back(word);
    }
    return all;
  }
  Outcome converge(Arguments arguments = {}, int ranks = 1) const {
    arguments.insert(arguments.end(), {"-o", "out", "-n", std::to_string(ranks)});
    return scree(words("converge", arguments));
  }
  Outcome check(const Arguments& arguments = {}) const { return scree(words("check", arguments)); }

  std::filesystem::path table() const { return results().folder() / "convergence.csv"; }
  Results on(const char* grid) const { return Results(results().folder() / grid); }
  std::string cell(const std::string& result, const std::string& column) const {
    const CsvTable rows(table());
    const std::vector<std::string> names = rows.texts("result");
    return rows.texts(column).at(std::ranges::find(names, result) - names.begin());
  }
  double number(const std::string& result, const std::string& column) const {
    return std::stod(cell(result, column));
  }
  void expect_on_all(const std::string& result, double value, double tolerance) const {
    for (const char* grid : {"coarse", "medium", "fine"})
      EXPECT_NEAR(number(result, grid), value, tolerance) << result << ' ' << grid;
  }
};

// A disc that is six cells across strikes a bed, and nothing else acts on it.
constexpr const char* kStruckBed = R"(
  run = { duration = 0.05, gravity = [0, 0, 0] }
  domain = { box = [[-1.2, -0.5, 0], [1.2, 0.5, 3]], plane_strain = true }
  grid.cell = 0.1
  material.sand.density = 1500
  fill = [{ material = "sand", box = [[-1.2, -0.5, 0], [1.2, 0.5, 0.9]] }]
  block = [{ shape = "sphere", radius = 0.3, position = [0, 0, 1.25], velocity = [0, 0, -5] }])";

TEST(Converge, GivesTheDepthAndTheForceThatABlocksOwnMotionShows) {
  const Refinement trial(kStruckBed);
  const Outcome outcome = trial.converge({"--window", "0.005", "output.trajectories=0.005"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.err, "");
  for (const char* grid : {"coarse", "medium", "fine"}) {
    const CsvTable path = trial.on(grid).trajectories();
    const auto time = path.column("time"), speed = path.column("speed");
    double braking = 0;
    for (std::size_t n = 1; n < time.size(); ++n)
      braking = std::max(braking, (speed[n - 1] - speed[n]) / (time[n] - time[n - 1]));
    EXPECT_NEAR(trial.number("block.0.peak_force", grid) / (path.column("mass")[0] * braking), 1,
                0.01);
    EXPECT_NEAR(trial.number("block.0.depth", grid), 1.2 - std::ranges::min(path.column("z")),
                1e-6);
  }
  // The case's cell is the finest, and the others fit between the walls.
  EXPECT_EQ(trial.number("block.0.depth", "fine_cell"), 0.1);
  EXPECT_EQ(trial.number("block.0.depth", "medium_cell"), 0.15);
  EXPECT_NEAR(trial.number("block.0.depth", "coarse_cell"), 2.4 / 11, 1e-9);
  EXPECT_THAT(outcome.out, HasSubstr("about 1.39 times the work"));
}

TEST(Converge, MeasuresADepthSquareToTheSurface) {
  // The layer's top is at 0.8 z + 0.6 x = 0.6, and the sphere's centre ends 0.18 m from it.
  const Refinement slope(R"(
    run = { duration = 0.02, gravity = [0, 0, 0] }
    terrain = [{ profile = [[-4, 3], [4, -3]], width = 4 }]
    grid.cell = 0.1
    material.sand.density = 1500
    fill = [{ material = "sand", depth = 0.75, polygon = [[-0.7, -0.5], [0.7, -0.5], [0.7, 0.5], [-0.7, 0.5]] }]
    block = [{ shape = "sphere", radius = 0.3, fixed = true, path = [[0, 0.1, 0, 1.1], [0.015, 0.1, 0, 0.9]] }])");
  ASSERT_EQ(slope.converge().status, 0);
  slope.expect_on_all("block.0.depth", 0.12, 0.001);

  const Refinement face(kStruckBed);
  ASSERT_EQ(face.converge({"fill.0.box=[[0, -0.5, 0], [1.2, 0.5, 2]]",
                           "block=[{shape='box', size=[0.6, 1, 0.6], fixed=true, "
                           "path=[[0, -0.4, 0, 1], [0.04, -0.1, 0, 1]]}]"})
                .status,
            0);
  face.expect_on_all("block.0.depth", 0.2, 1e-6);
  EXPECT_EQ(face.cell("block.0.depth", "verdict"), "within round-off");
}

TEST(Converge, GivesTheRunOutAndTheHeightOfABodyThatGlides) {
  const Refinement trial(R"(
    run.duration = 0.25
    domain = { box = [[-3, -3, 0], [3, 3, 2]], floor = "slip" }
    grid = { cell = 0.1, step = 0.001 }
    material.rubber = { model = "elastic", density = 1000, young = 1e6 }
    fill = [{ material = "rubber", box = [[0, 0, 0], [0.8, 0.8, 0.4]], velocity = [0, -2, 0] }])");
  ASSERT_EQ(trial.converge({"--ratio", "2"}).status, 0);
  trial.expect_on_all("deposit.rubber.run_out", 0.5, 0.01);
  trial.expect_on_all("deposit.rubber.height", 0.4, 0.01);
  EXPECT_THAT(trial.cell("deposit.rubber.run_out", "remark"), HasSubstr("still move"));
  // A fixed step is scaled with the cell.
  EXPECT_EQ(trial.on("fine").summary("steps"), 250);
  EXPECT_EQ(trial.on("medium").summary("steps"), 125);
}

TEST(Converge, GivesTheProbesOfAStillPond) {
  const Refinement trial(R"(
    run.duration = 0.1
    domain = { box = [[0, -0.5, 0], [1.6, 0.5, 3]], plane_strain = true }
    grid.cell = 0.1
    material.water = { model = "water", density = 1000 }
    fill = [{ material = "water", level = 1.6 }]
    probe = [{ name = "p", position = [0.8, 0, 0.8] },
             { name = "floor", quantity = "force", box = [[-1, -1, -0.01], [3, 1, 0.01]] }])");
  ASSERT_EQ(trial.converge({"--ratio", "2", "--finer", "1"}).status, 0);
  EXPECT_EQ(trial.number("probe.p.last", "fine_cell"), 0.05);
  trial.expect_on_all("probe.p.last", 9810 * 0.8, 0.05 * 9810 * 0.8);
  trial.expect_on_all("probe.floor_z.peak", -9810 * 1.6 * 1.6, 0.05 * 9810 * 1.6 * 1.6);
  // The run on the case's own cell is the one that the user gets.
  ASSERT_EQ(trial.scree({"run", "case.toml", "-n", "1", "-o", "plain"}).status, 0);
  EXPECT_EQ(trial.number("probe.p.peak", "medium"),
            std::ranges::max(CsvTable(trial.folder().path() / "plain/probes.csv").column("p")));
}

TEST(Converge, TakesFinerCellsWhereACoarseOneWillNotDoAndSaysSo) {
  // On the coarsest cell, the layer would be too thin to wake.
  const Refinement trial(R"(
    run.duration = 0.01
    terrain = [{ profile = [[-3, 0], [3, 0]], width = 6 }]
    land.cell = 0.25
    layer = [{ material = "sand", thickness = 1, buried = true, wakes = "loam" }]
    grid.cell = 0.2
    material.loam = { model = "soil", density = 1700, young = 2e6, cohesion = 2e4 }
    block = [{ shape = "sphere", radius = 0.5, position = [0, 0, 0.52], velocity = [0, 0, -8] }]
    output.trajectories = 0.01)");
  expect_one_message(trial.converge({"--ratio", "1.4", "--finer", "0"}), 2, "layer to wake");
  const Outcome outcome = trial.converge({"--ratio", "1.4"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("0.392 m is too wide"));
  EXPECT_THAT(outcome.out, HasSubstr("about 5.1 times the work"));
  EXPECT_EQ(trial.number("block.0.depth", "medium_cell"), 0.2);
  EXPECT_NEAR(trial.number("block.0.depth", "fine"),
              0.5 - trial.on("fine").trajectories().column("z").back(), 0.001);
  EXPECT_THAT(trial.check({"grid.cell=0.3"}).out, HasSubstr("layer.0 is only 3.3 cells deep"));
}

TEST(Converge, RefusesWhatItCannotRefineBeforeItWrites) {
  const Refinement trial(kStruckBed);
  for (const auto& [arguments, cause] :
       std::vector<std::pair<Arguments, const char*>>{{{"fill=[]"}, "no material points"},
                                                      {{"ensemble.runs=3"}, "ensemble.runs"},
                                                      {{"--ratio", "1"}, "--ratio"},
                                                      {{"--ratio", "nan"}, "--ratio"},
                                                      {{"--finer", "3"}, "--finer"},
                                                      {{"--window", "0"}, "--window"}}) {
    expect_one_message(trial.converge(arguments), 2, cause);
    EXPECT_FALSE(exists(trial.results().folder())) << cause;
  }
  expect_one_message(Refinement(kTumble).converge(), 2, "grid");
  expect_one_message(trial.scree({"converge", source_folder() / "tests/system/release-1/stages"}),
                     2, "stage");
}

TEST(Converge, ReplacesResultsOnlyWithLeave) {
  const Refinement trial(kStruckBed);
  ASSERT_EQ(trial.converge().status, 0);
  const std::string table = read_text(trial.table());
  expect_one_message(trial.converge(), 2, "--overwrite");
  expect_one_message(trial.converge({"--restart", "--window", "0.003"}), 2, "other inputs");
  EXPECT_THAT(trial.converge({"--restart"}).out, Not(HasSubstr("Running")));
  EXPECT_EQ(read_text(trial.table()), table);
  trial.folder().write("out/convergence.csv", "mine");
  expect_one_message(trial.converge({"--overwrite"}), 2, "convergence.csv");
  EXPECT_EQ(read_text(trial.table()), "mine");
}

TEST(Converge, GoesOnAfterAStopToTheSameTable) {
  const Arguments longer{
      "run.duration=1", "run.stop_at_rest=false", "grid.cell=0.05", "-o", "out", "-n", "1"};
  const Refinement whole(kStruckBed), stopped(kStruckBed);
  Arguments command = Refinement::words("converge", longer);
  ASSERT_EQ(whole.scree(command).status, 0);
  command.insert(command.begin(), program_path());
  Process process(command, stopped.folder().path());
  // By then the peak force is past.
  const std::filesystem::path history = stopped.on("fine").folder() / "history.csv";
  ASSERT_TRUE(process.wait_until(
      [&] { return exists(history) && std::ranges::count(read_text(history), '\n') > 8; }));
  process.signal(SIGTERM);
  ASSERT_EQ(process.finish().status, 75);

  command.emplace_back("--restart");
  EXPECT_THAT(run_command(command, stopped.folder().path()).out, HasSubstr("Reusing the medium"));
  EXPECT_GT(stopped.on("fine").summary("restarted_at"), 0);
  EXPECT_EQ(read_text(stopped.table()), read_text(whole.table()));
}

TEST(Converge, FindsTheSameOnTwoRanks) {
  const Refinement one(kStruckBed), two(kStruckBed);
  ASSERT_EQ(one.converge().status, 0);
  ASSERT_EQ(two.converge({}, 2).status, 0);
  EXPECT_THAT(CsvTable(two.table()).texts("result"),
              ElementsAre("block.0.depth", "block.0.peak_force", "block.0.run_out",
                          "deposit.sand.run_out", "deposit.sand.height"));
  for (const char* result : {"block.0.depth", "block.0.peak_force", "deposit.sand.height"})
    EXPECT_NEAR(two.number(result, "fine") / one.number(result, "fine"), 1, 1e-6) << result;
}

TEST(Resolution, IsNotedWithACellThatWouldDoAndIsNoWarning) {
  const Refinement trial(kStruckBed);
  for (const Outcome& outcome : {trial.check(), trial.run()}) {
    EXPECT_THAT(outcome.out, HasSubstr("block.0 is only 6 cells across"));
    EXPECT_THAT(outcome.out, HasSubstr("grid.cell to 0.075 m"));
    EXPECT_THAT(outcome.out, Not(HasSubstr("fill.0 is only")));
    EXPECT_EQ(outcome.err, "");
  }
  EXPECT_THAT(trial.check({"grid.cell=0.075"}).out, Not(HasSubstr("resolution")));
  // A plate of 0.2 m that leans at 37 degrees.
  trial.folder().write("plate.obj",
                       "v 0 -1 0\nv 0.8 -1 0.6\nv 0.68 -1 0.76\nv -0.12 -1 0.16\n"
                       "v 0 1 0\nv 0.8 1 0.6\nv 0.68 1 0.76\nv -0.12 1 0.16\n"
                       "f 1 2 3 4\nf 8 7 6 5\nf 1 5 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1\n");
  for (const auto& [setting, note] : std::vector<std::pair<const char*, const char*>>{
           {"fill=[{material='sand', depth=0.3}]", "fill.0 is only 3 cells deep"},
           {"fill=[{material='sand', file='plate.obj'}]", "fill.0 is only 2 cells thick"},
           {"fill.0.box=[[0, -0.5, 0], [0.25, 0.5, 0.9]]", "fill.0 is only 2.5 cells wide"},
           {"terrain=[{profile=[[-2, 0.7], [2, 0.7]], width=2}]", "fill.0 is only 2 cells deep"}})
    EXPECT_THAT(trial.check({setting}).out, HasSubstr(note));
}

}  // namespace
}  // namespace scree::test
