// Work before the first step tells of itself and can be stopped. Left alone, each case here would
// take far longer than these tests wait.
#include <csignal>

#include "scree/tests/support/study.hpp"
#include "scree/tests/system/restart_case.hpp"

namespace scree::test {
namespace {

using testing::HasSubstr;

constexpr double kPatience = 30;  // s

constexpr const char* kSlope = R"(
  run = { duration = 0.05, stop_at_rest = false }
  terrain = [{ profile = [[-50, 0], [50, 0]], width = 100 }]
  block = [{ shape = "box", size = [9, 9, 9], position = [-40, 0, 5] }]
)";
constexpr const char* kHeap =
    "debris=[{polygon=[[-9,-9],[9,-9],[9,9],[-9,9]], count=30000, shape='angular', volume=0.05}]";
constexpr const char* kCut = "block.0.fragments=300000";

// With its standard output in a file of the trial's, where it can be watched.
Process start_logged(const Trial& trial, const Arguments& arguments) {
  Arguments command{"sh", "-c", R"(exec "$@" > log)", "sh", program_path()};
  command.insert(command.end(), arguments.begin(), arguments.end());
  trial.folder().write("log", "");
  return {command, trial.folder().path()};
}

std::string log_of(const Trial& trial) { return read_text(trial.folder().path() / "log"); }

// Returns the exit status.
int signal_once_it_says(const Trial& trial, const Arguments& arguments, const char* words,
                        int signal) {
  Process process = start_logged(trial, arguments);
  EXPECT_TRUE(
      process.wait_until([&] { return log_of(trial).find(words) != std::string::npos; }, kPatience))
      << process.finish().err;
  process.signal_group(signal);
  const Outcome outcome = process.finish(kPatience);
  EXPECT_EQ(outcome.err, "");
  return outcome.status;
}

using LongPhaseOnRanks = OnRanks;
INSTANTIATE_TEST_SUITE_P(, LongPhaseOnRanks, testing::Values(1, 2));

TEST_P(LongPhaseOnRanks, ShowsProgressAndStopsWithTheEarlierResultsUntouched) {
  const Trial trial(kSlope);
  const MpiLitter litter;
  const auto before = contents(trial.complete().folder());
  const auto stops = [&](const char* setting, const char* words, int signal) {
    const Arguments run{"run",         "case.toml", "-o",   "out", "-n", std::to_string(ranks()),
                        "--overwrite", "--set",     setting};
    EXPECT_EQ(signal_once_it_says(trial, run, words, signal), 75);
    EXPECT_THAT(log_of(trial), HasSubstr("Stopped before anything was written"));
    EXPECT_TRUE(contents(trial.results().folder()) == before);
  };
  stops(kHeap, "Settling debris.0", SIGINT);
  stops(kCut, "Cutting block.0", SIGTERM);
}

TEST_P(LongPhaseOnRanks, HeedsTheWallLimit) {
  const Trial trial(kSlope);
  const MpiLitter litter;
  const Arguments arguments{"--wall-limit=1", "--set", kHeap};
  EXPECT_EQ(trial.start(arguments, ranks()).finish(kPatience).status, 75);
  EXPECT_FALSE(exists(trial.results().folder()));
}

TEST(LongPhase, OfACheckShowsProgressAndStops) {
  const Trial trial(kSlope);
  const Arguments check{"check", "case.toml", "--set", kHeap};
  EXPECT_EQ(signal_once_it_says(trial, check, "Settling debris.0", SIGTERM), 128 + SIGTERM);
  const Arguments limited{"check", "case.toml", "--set", kCut, "--wall-limit=1"};
  EXPECT_EQ(start_logged(trial, limited).finish(kPatience).status, 75);
}

TEST(LongPhase, OfAStudyOrAFallStops) {
  const StudyTrial trial(kSlope, R"(
    results = ["x.mean"]
    vary = [{ key = "block.0.fragments", values = [300000, 300001] }])");
  const MpiLitter litter;
  EXPECT_EQ(signal_once_it_says(trial, {"study", "study.toml", "-n", "1"}, "Cutting", SIGINT), 75);

  trial.folder().write("case.toml",
                       kSlope + std::string("land.cell = 2\nstage = [{ do = 'fall' }]"));
  const Arguments run{"run", "case.toml", "-o", "out", "-n", "1", "--set", kCut};
  EXPECT_EQ(signal_once_it_says(trial, run, "Cutting", SIGTERM), 75);
  EXPECT_EQ(trial.run({"--restart"}).status, 0);
}

TEST(LongPhase, ComesAfterTheCheckOfTheFolder) {
  const Trial trial(kSlope);
  trial.folder().write("out/maps/gain.tif", "mine");
  expect_one_message(trial.start({"--set", kHeap}).finish(kPatience), 2, "gain.tif");
}

// Half of this heap falls off the edge as it settles, and only settling can warn of that.
TEST_P(LongPhaseOnRanks, SettledDebrisComesFromTheCheckpoint) {
  const Trial trial(R"(
    run = { duration = 0.4, stop_at_rest = false }
    terrain = [{ profile = [[-3, 0], [0, 0], [1, -3]], width = 6 }]
    block = [{ shape = "sphere", radius = 0.3, position = [-2.5, 0, 0.4], velocity = [8, 0, 0] }]
    debris = [{ polygon = [[-1, -1], [1, -1], [1, 1], [-1, 1]], count = 16, shape = "angular", volume = 0.02 },
              { polygon = [[-2, -1], [-1, -1], [-1, 1], [-2, 1]], count = 5, shape = "angular", volume = 0.01 }]
    checkpoint.every = 0.2)");
  const std::string unbroken = read_text(trial.complete({}, ranks()).folder() / "blocks.csv");
  EXPECT_THAT(trial.run({"--overwrite", "--set=run.duration=0.2"}, ranks()).err,
              HasSubstr("left the terrain as they settled"));
  const Outcome restart = trial.run({"--restart"}, ranks());
  EXPECT_EQ(restart.status, 0);
  EXPECT_THAT(restart.err, testing::Not(HasSubstr("settled")));
  EXPECT_EQ(read_text(trial.results().folder() / "blocks.csv"), unbroken);
}

}  // namespace
}  // namespace scree::test
