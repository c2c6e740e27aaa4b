// Runs that are stopped, killed, or fail.
#include <csignal>
#include <random>

#include "scree/tests/system/restart_case.hpp"

namespace scree::test {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::HasSubstr;

// A ball that bounces for ever, over a bed that it never wakes.
constexpr const char* kEndlessCase = R"(
  run = { duration = 1e9, stop_at_rest = false }
  terrain = [{ profile = [[-1, 0], [9, 0]], width = 2, ground = "hard" }]
  ground.hard.restitution = 1
  block = [{ shape = "sphere", radius = 0.2, position = [5, 0, 1] }]
  grid.cell = 0.1
  material.sand = { density = 1500, young = 1e6, cohesion = 5000 }
  fill = [{ material = "sand", box = [[0, 0, 0], [0.8, 0.4, 0.2]] }]
  output.history = 100)";

bool has_begun(const Trial& trial) { return exists(trial.results().folder() / "history.csv"); }

void expect_clean_stop(const Trial& trial, const Outcome& outcome) {
  EXPECT_EQ(outcome.status, 75);
  EXPECT_EQ(outcome.err, "");
  EXPECT_THAT(outcome.out, HasSubstr("--restart"));
  EXPECT_EQ(trial.results().summary_text("status"), "interrupted");
  EXPECT_EQ(trial.results().dataset(files_in_checkpoints(trial).at(0), "clock/time").at(0),
            trial.results().summary("time"));
}

using StopOnRanks = OnRanks;
INSTANTIATE_TEST_SUITE_P(, StopOnRanks, testing::Values(1, 2));

TEST_P(StopOnRanks, BySignalToTheProcessOrItsGroupWritesACheckpoint) {
  for (const int signal : {SIGTERM, SIGINT, SIGUSR1}) {
    for (const auto send : {&Process::signal, &Process::signal_group}) {
      const Trial trial(kEndlessCase);
      Process process = trial.start({}, ranks());
      ASSERT_TRUE(process.wait_until([&] { return has_begun(trial); }));
      (process.*send)(signal);
      expect_clean_stop(trial, process.finish(60));
    }
  }
}

TEST(Stop, BySIGUSR1ToTheUsersOwnLauncher) {
  const Trial trial(kEndlessCase);
  Arguments command = launcher_command();
  command.insert(command.end(), {"-n", "2", program_path(), "run", "case.toml", "-o", "out"});
  Process process(command, trial.folder().path());
  ASSERT_TRUE(process.wait_until([&] { return has_begun(trial); }));
  process.signal(SIGUSR1);
  EXPECT_EQ(process.finish(60).status, 75);
  EXPECT_EQ(trial.results().summary_text("status"), "interrupted");
}

TEST_P(StopOnRanks, ByTheWallLimitWritesACheckpoint) {
  const Trial trial(kEndlessCase);
  expect_clean_stop(trial, trial.start({"--wall-limit", "00:00:01"}, ranks()).finish(60));
  for (const char* limit : {"0", "-5", "soon", "1:75", "3 weeks", "nan", ""}) {
    expect_one_message(trial.run({"--restart", "--wall-limit", limit}, ranks()), 2, "--wall-limit");
  }
}

// The limit is over before the first step, which is taken all the same.
TEST_P(StopOnRanks, AtEveryStepLeavesNoTrace) {
  const Trial trial(kRestartCase);
  const auto unbroken = lasting_results(trial.complete({"checkpoint.every=0"}, ranks()));
  trial.complete({"run.duration=0.03"}, ranks());
  const double steps = trial.results().summary("steps");
  for (int stops = 1; stops <= 5; ++stops) {
    ASSERT_EQ(trial.run({"--restart", "--wall-limit=0.001s"}, ranks()).status, 75);
    EXPECT_EQ(trial.results().summary("steps"), steps + stops);
  }
  ASSERT_EQ(trial.run({"--restart", "--wall-limit=1.5h"}, ranks()).status, 0);
  expect_same_results(unbroken, trial.results());
}

TEST(Stop, SecondRunInTheSameFolderIsRefused) {
  const Trial trial(kEndlessCase);
  Process first = trial.start();
  ASSERT_TRUE(first.wait_until([&] { return has_begun(trial); }));
  expect_one_message(trial.run({"--overwrite"}), 2, "another run is writing here");
  first.signal(SIGTERM);
  expect_clean_stop(trial, first.finish(60));
}

using Clock = std::chrono::steady_clock;

// Has a file of this kind been written among the checkpoints since then?
bool has_written(const Trial& trial, const char* extension, fs::file_time_type since) {
  return std::ranges::any_of(files_in_checkpoints(trial), [&](const fs::path& file) {
    std::error_code gone;
    return file.extension() == extension && last_write_time(file, gone) > since;
  });
}

// A run is killed, and so are its restarts, until one ends. The kills come in turn while a
// checkpoint is being written, while the program starts, and after a new checkpoint.
//
// On busy cores two ranks take thirty times as long, as each message waits for the scheduler. So
// the kills follow the run's progress, and all of them together cost only a few unbroken runs.
TEST_P(StopOnRanks, BySIGKILLAtAnyMomentLosesNothing) {
  constexpr int kKills = 25, kCheckpoints = 6;
  const Trial trial(kRestartCase);
  const MpiLitter litter;
  const Clock::time_point start = Clock::now();
  Process first = trial.start({}, ranks());
  first.wait_until([&] { return has_begun(trial); });
  const Clock::duration starting = Clock::now() - start;
  ASSERT_EQ(first.finish().status, 0);
  const Clock::duration between = (Clock::now() - start - starting) / kCheckpoints;
  const auto unbroken = lasting_results(trial.results());
  fs::remove_all(trial.results().folder());

  std::mt19937 random(ranks());
  const auto wait_for_a_share = [&](Process& process, Clock::duration span) {
    const auto moment = Clock::now() + span * std::uniform_real_distribution()(random);
    process.wait_until([&] { return Clock::now() > moment; });
  };
  int kills = 0, during_writes = 0;
  for (int turn = 0;; ++turn) {
    ASSERT_LT(turn, 3 * kKills) << "the runs end before they can be killed";
    // A run that has not yet written its case.toml has left nothing to restart.
    const bool has_files = exists(trial.results().folder() / "case.toml");
    const auto since = fs::file_time_type::clock::now();
    Process process = trial.start({has_files ? "--restart" : "--overwrite"}, ranks());
    const bool is_last = kills == kKills;
    if (!is_last) {
      if (turn % 3 != 1)
        process.wait_until(
            [&] { return has_written(trial, turn % 3 == 0 ? ".part" : ".h5", since); });
      if (turn % 3 != 0) wait_for_a_share(process, turn % 3 == 1 ? starting + between : between);
      if (!process.has_ended()) process.signal(SIGKILL);
    }
    const Outcome outcome = process.finish();
    EXPECT_THAT(outcome.err, testing::Not(HasSubstr("damaged")));
    if (outcome.status == 128 + SIGKILL) {
      ++kills;
      during_writes += has_written(trial, ".part", since) ? 1 : 0;
      continue;
    }
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    expect_same_results(unbroken, trial.results());
    if (is_last) break;
    fs::remove_all(trial.results().folder());
  }
  std::cout << during_writes << " of " << kills << " kills cut a checkpoint short\n";
  EXPECT_GT(during_writes, 0);
}

TEST_P(StopOnRanks, ByANumericalFailureSavesTheStateAndSaysWhereAndWhen) {
  const Trial trial(R"(
    run = { duration = 1, gravity = [0, 0, -1e4] }
    grid = { cell = 0.1, step = 1e-3 }
    material.sand = { density = 1500, young = 1e6 }
    fill = [{ material = "sand", box = [[500000, 0, 0], [500000.4, 0.4, 0.4]] }]
    checkpoint.every = 0.004)");
  const Outcome outcome = trial.run({}, ranks());
  expect_one_message(outcome, 3, "failure.h5");
  EXPECT_THAT(
      outcome.err,
      ContainsRegex(R"(at 0\.01[01]? s, step 1[01]: point [0-9]+ near \((499999|500000)\.)"));
  const std::vector<fs::path> files = files_in_checkpoints(trial);
  ASSERT_EQ(files.size(), 3);
  EXPECT_EQ(trial.results().dataset(files[0], "points/id").size(), 512);
  // A restart begins before the failure, and meets it again.
  EXPECT_EQ(trial.run({"--restart"}, ranks()).err.substr(0, 50), outcome.err.substr(0, 50));
  EXPECT_EQ(trial.results().summary("restarted_at"), 0.008);
}

}  // namespace
}  // namespace scree::test
