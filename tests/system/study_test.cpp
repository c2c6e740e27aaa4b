// How a study treats its ranks, its failures, its folder and bad input.
#include "scree/tests/support/study.hpp"

#include <csignal>

#include "scree/tests/system/small_case.hpp"

namespace scree::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kFrictions = R"(
  results = ["x.mean", "x.max", "line.foot.speed.p50", "zone.near.stayed", "peak_spin.sd"]
  vary = [{ key = "ground.default.friction", range = [0.5, 1], steps = 6 }])";

TEST(Study, SampleIsTheRunWithTheSameSettingsAndDraws) {
  const StudyTrial trial(kTumble, R"(
    results = ["x.max"]
    vary = [{ key = "ground.default.friction", values = [0.6, 0.9] },
            { key = "title", values = ["one", "two"] }])");
  const std::vector<double> farthest = trial.finish_study().column("x.max");
  EXPECT_EQ(farthest[0], farthest[1]);
  EXPECT_NE(farthest[1], farthest[2]);
  const Trial run(kTumble);
  const CsvTable blocks = run.complete({"ground.default.friction=0.9"}).blocks();
  EXPECT_EQ(farthest[3], std::ranges::max(blocks.column("x")));
}

TEST(Study, PassesTheKeysOfTheCaseOnAfterItsOwnSettings) {
  const StudyTrial trial(kTumble, R"(
    set = ["run.duration=0.1", "block.0.velocity=[1, 0, 0]"]
    results = ["x.max"]
    vary = [{ key = "block.0.position.2", values = [10] }])");
  const CsvTable thrown = trial.finish_study({"--set", "block.0.velocity=[5, 0, 0]"});
  EXPECT_NEAR(thrown.column("x.max")[0], -3 + 5 * 0.1, 1e-9);
}

TEST(Study, HasTheSameBytesOnAnyRanks) {
  const StudyTrial trial(kTumble, kFrictions);
  trial.finish_study();
  const std::string alone = read_text(trial.file("samples.csv"));
  for (const auto& [ranks, team] : {std::pair(2, 1), std::pair(2, 2), std::pair(4, 2)}) {
    trial.finish_study({"--overwrite", "--set", "ranks_per_sample=" + std::to_string(team)}, ranks);
    EXPECT_EQ(read_text(trial.file("samples.csv")), alone) << ranks << " in teams of " << team;
  }
}

TEST(Study, DividesACoupledSampleAmongRanks) {
  const StudyTrial trial(kSmallCase, R"(
    method = "list"
    results = ["z.mean", "points.z.mean", "material.sand.x.max"]
    vary = [{ key = "block.0.density", values = [500, 5000] },
            { key = "material.sand.friction_angle", range = [20, 40], steps = 2 }])");
  const CsvTable alone = trial.finish_study();
  EXPECT_GT(alone.column("z.mean")[0], alone.column("z.mean")[1] + 0.001);
  const CsvTable divided = trial.finish_study({"--overwrite", "--set", "ranks_per_sample=2"}, 2);
  for (const char* name : {"z.mean", "points.z.mean", "material.sand.x.max"})
    EXPECT_THAT(divided.column(name),
                testing::Pointwise(testing::DoubleNear(1e-10), alone.column(name)));
}

using StudyOnRanks = OnRanks;
INSTANTIATE_TEST_SUITE_P(, StudyOnRanks, testing::Values(1, 2));

std::int64_t journal_lines(const StudyTrial& trial) {
  std::int64_t lines = 0;
  if (!exists(trial.file("journal"))) return 0;
  for (const auto& [name, text] : contents(trial.file("journal")))
    lines += std::ranges::count(text, '\n');
  return lines;
}

TEST_P(StudyOnRanks, GoesOnAfterAStopAndAKillWithoutRepeatingASample) {
  const StudyTrial whole(kTumble, kFrictions), broken(kTumble, kFrictions);
  const Arguments larger{"--set", "vary.0.steps=150"};
  whole.finish_study(larger, 2);
  for (const int signal : {SIGTERM, SIGKILL}) {
    const std::int64_t before = journal_lines(broken);
    Process process = broken.start_study(larger, ranks());
    ASSERT_TRUE(process.wait_until([&] { return journal_lines(broken) > before + 2; }));
    process.signal(signal);
    EXPECT_EQ(process.finish(60).status, signal == SIGTERM ? 75 : 128 + SIGKILL);
    ASSERT_FALSE(exists(broken.file("samples.csv")));
  }
  // The ranks outlast their launcher by a moment, and hold the folder's lock until then.
  Outcome last = broken.study(larger, 3 - ranks());
  for (int again = 0; again < 50 && last.status == 2; ++again) last = broken.study(larger);
  EXPECT_THAT(last.out, HasSubstr("Reused")) << last.err;
  EXPECT_EQ(journal_lines(broken), 150);
  EXPECT_EQ(read_text(broken.file("samples.csv")), read_text(whole.file("samples.csv")));
}

TEST(Study, RunsAgainWhatADamagedJournalHasLost) {
  const StudyTrial trial(kTumble, kFrictions);
  trial.finish_study();
  const std::string table = read_text(trial.file("samples.csv"));
  auto [name, text] = *contents(trial.file("journal")).begin();
  text[text.find('\n') - 9] ^= 1;
  trial.folder().write(trial.file("journal") / name, text.substr(0, text.size() - 20));
  EXPECT_THAT(trial.study({"--restart"}).out, HasSubstr("Reused 4 samples"));
  EXPECT_EQ(read_text(trial.file("samples.csv")), table);
}

TEST(Study, KeepsEarlierResultsAndReusesOnlyThoseOfTheSameCase) {
  const StudyTrial trial(kTumble, kFrictions);
  trial.finish_study();
  const auto before = contents(trial.results().folder());
  expect_one_message(trial.study(), 2, "--overwrite");
  expect_one_message(trial.run(), 2, "study");
  trial.folder().write("case.toml", std::string(kTumble) + "\nground.default.drag = 0.1");
  expect_one_message(trial.study({"--restart"}), 2, "another case");
  EXPECT_EQ(contents(trial.results().folder()), before);
  trial.folder().write("case.toml", kTumble);
  EXPECT_THAT(trial.study({"--restart", "--set", "vary.0.steps=11"}).out, HasSubstr("Reused 6"));
}

TEST_P(StudyOnRanks, RecordsAFailedSampleAndGoesOn) {
  // The second fails in its first step, and the third as its file is read.
  const StudyTrial trial(kSmallCase, R"(
    method = "list"
    set = "fill.0.velocity=[0, 0, 0]"
    results = ["points.z.mean"]
    vary = [{ key = "fill.0.velocity.2", values = [0, -1e200, 0, -1] },
            { key = "terrain.0", name = "terrain", values = [{ file = "flat.obj" }, { file = "flat.obj" }, { file = "torn.obj" }, { file = "flat.obj" }] }])");
  trial.folder().write("flat.obj", "v -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3\n");
  trial.folder().write("torn.obj", "v -9 -9 0\nf 1 2 3\n");
  const Outcome outcome = trial.study({}, ranks());
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("In 2 of 4 samples the case failed"));
  EXPECT_THAT(trial.samples().texts("status"),
              ElementsAre("completed", "failed", "failed", "completed"));
  EXPECT_THAT(trial.samples().texts("message")[2], HasSubstr("torn.obj"));
  EXPECT_EQ(trial.samples().texts("points.z.mean")[1], "nan");
}

TEST_P(StudyOnRanks, RefusesBadInputBeforeAnythingRuns) {
  const StudyTrial trial(kTumble, kFrictions);
  for (const auto& [setting, complaint] : std::map<std::string, std::string>{
           {"vary.0.key=ground.default.fricton", "friction"},
           {"vary.0.key=block.3.density", "block.3"},
           {"vary.0.range=[0.5, 0.5]", "range"},
           {"vary.0.range=[-1, 1]", "at least 0"},
           {"vary=[{key='title', values=[]}]", "one or more"},
           {"results=['runout.mean']", "run_out.mean"},
           {"results=['line.toe.speed.mean']", "line.foot.speed.mean"},
           {"results=['x']", ".p1 to .p99"},
           {"results=['x.mean', 'x.mean']", "two columns"},
           {"method=sobel", "sobol"},
           {"set=['block.0.density=0']", "density"},
           {"material.sand.model=snad", "material.sand.model"},
           {"set=['terrain=[{file=\"absent.tif\"}]']", "absent.tif"},
           {"ranks_per_sample=3", "does not divide"},
           {"case=nowhere.toml", "nowhere.toml"}}) {
    SCOPED_TRACE(setting);
    expect_one_message(trial.study({"--set", setting}, ranks()), 2, complaint);
    EXPECT_FALSE(exists(trial.results().folder()));
  }
}

}  // namespace
}  // namespace scree::test
