#include <hdf5.h>

#include "scree/io/checkpoint/file_checksum.hpp"
#include "scree/tests/support/state.hpp"
#include "scree/tests/system/restart_case.hpp"

namespace scree::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

void restart(const Trial& trial, const Arguments& settings = {}, int ranks = 1) {
  Arguments arguments{"--restart"};
  for (const std::string& setting : settings) arguments.push_back("--set=" + setting);
  const Outcome outcome = trial.run(arguments, ranks);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "");
}

using RestartOnRanks = OnRanks;
INSTANTIATE_TEST_SUITE_P(, RestartOnRanks, testing::Values(1, 3));

TEST_P(RestartOnRanks, WithALongerDurationGivesEqualBits) {
  const Trial trial(kRestartCase);
  // The second step is short, so points keep part of their velocity.
  for (const char* step : {"grid.cell=0.05", "grid.step=2.5e-4"}) {
    const auto unbroken = lasting_results(trial.complete({step}, ranks()));
    EXPECT_GT(trial.results().summary("points.exited"), 0);
    trial.complete({step, "run.duration=0.05"}, ranks());
    EXPECT_GT(trial.results().dataset(files_in_checkpoints(trial).back(), "contacts/block").size(),
              0);
    restart(trial, {step, "run.duration=0.09"}, ranks());
    restart(trial, {step}, ranks());
    expect_same_results(unbroken, trial.results());
    EXPECT_EQ(trial.results().summary("restarted_at"), 0.09);
    EXPECT_EQ(files_in_checkpoints(trial).size(), 2);

    restart(trial, {step}, ranks());
    expect_same_results(unbroken, trial.results());
  }
}

TEST(Restart, OnOtherRanksDiffersByRoundOff) {
  const Trial trial(kRestartCase);
  const Columns unbroken = state_of(trial.complete());
  const std::vector<double> times = trial.results().history().column("time");
  trial.complete({"run.duration=0.04"}, 2);
  restart(trial, {"run.duration=0.08"}, 5);
  restart(trial, {}, 1);
  const double apart = difference(unbroken, state_of(trial.results()));
  std::cout << "2, 5 and 1 ranks in turn differ from an unbroken run by " << apart << '\n';
  EXPECT_LT(apart, 1e-10);
  EXPECT_EQ(trial.results().history().column("time"), times);
}

TEST(Restart, KeepsABedAsleepAndTheTimeThatABlockHasRested) {
  const Trial trial(R"(
    run.duration = 5
    domain.box = [[0, 0, 0], [0.4, 0.4, 3]]
    grid.cell = 0.05
    material.sand = { density = 1500, young = 1e6, cohesion = 500 }
    fill = [{ material = "sand", box = [[0, 0, 0], [0.4, 0.4, 0.15]] }]
    block = [{ shape = "box", size = [0.2, 0.2, 0.2], position = [0.2, 0.2, 0.9] }]
    checkpoint.every = 9)");
  const auto unbroken = lasting_results(trial.complete());
  const double end = trial.results().summary("time");
  ASSERT_LT(end, 5);
  trial.complete({"run.duration=0.1"});
  restart(trial, {"run.duration=" + std::to_string(std::round(100 * end - 20) / 100)});
  restart(trial);
  expect_same_results(unbroken, trial.results());
}

TEST(Restart, FollowsNewOutputSettings) {
  const Trial trial(kRestartCase);
  const Columns unbroken = state_of(trial.complete());
  trial.complete({"run.duration=0.06", "output.history=0.02", "output.trajectories=0"});
  fs::remove(trial.results().folder() / "frames/points_000001.hdf");
  restart(trial, {"output.history=0.03", "output.frames=0.05", "title=Other"});

  const Results results = trial.results();
  EXPECT_EQ(difference(unbroken, state_of(results)), 0);
  EXPECT_THAT(results.history().column("time"),
              testing::ElementsAre(0, 0.02, 0.04, 0.06, 0.09, 0.12));
  EXPECT_EQ(results.trajectories().column("time").front(), 0.06);
  std::vector<double> times;
  for (const Results::Frame& frame : results.frames("points")) times.push_back(frame.time);
  EXPECT_THAT(times, testing::ElementsAre(0, 0.1, 0.12));
}

TEST_P(RestartOnRanks, RefusesAChangedInputByNameAndTouchesNothing) {
  const Trial trial(kRestartCase);
  const auto before = contents(trial.complete({"run.duration=0.02"}).folder());
  for (const auto& [setting, message] :
       {std::pair("material.sand.friction_angle=31",
                  "material.sand.friction_angle is 31, but was 30"),
        {"grid.step=1e-4", "grid.step is 0.0001, but was absent"},
        {"terrain.0.profile.1.1=-0.7", "terrain.0.profile is"},
        {"block=[]", "block.0."},
        {"run.duration=0.01", "run.duration = 0.01 s is before the checkpoint"}}) {
    expect_one_message(trial.run({"--restart", "--set", setting}, ranks()), 2, message);
  }
  EXPECT_TRUE(contents(trial.results().folder()) == before);
}

TEST(Restart, KnowsAFileByItsContentsAndNotItsName) {
  const Trial trial(R"(
    run.duration = 0.1
    terrain = [{ file = "slope.obj" }]
    block = [{ shape = "sphere", radius = 0.1, position = [0, 0, 1] }]
    checkpoint.every = 1)");
  const std::string mesh = "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n";
  trial.folder().write("slope.obj", mesh);
  trial.complete();
  trial.folder().write("moved.obj", mesh);
  restart(trial, {"terrain.0.file=moved.obj", "run.duration=0.2"});
  trial.folder().write("slope.obj", "v -2" + mesh.substr(4));
  expect_one_message(trial.run({"--restart", "--set=run.duration=1"}), 2,
                     "terrain.0.file is a file of");
}

TEST_P(RestartOnRanks, FallsBackFromADamagedCheckpointAndSaysSo) {
  const Trial trial(kRestartCase);
  const auto unbroken = lasting_results(trial.complete({}, ranks()));
  const fs::path newest = files_in_checkpoints(trial).back();
  const std::string sound = read_text(newest);
  const auto flipped = [&](std::size_t at) {
    std::string bytes = sound;
    bytes[at] ^= 4;
    return bytes;
  };
  for (const std::string& bytes : {flipped(sound.size() / 2), flipped(100),
                                   sound.substr(0, sound.size() - 9), std::string()}) {
    trial.folder().write(newest, bytes);
    const Outcome outcome = trial.run({"--restart"}, ranks());
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(newest.filename().string() + " is damaged"),
                                   HasSubstr("Falling back")));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1);
    EXPECT_NEAR(trial.results().summary("restarted_at"), 0.1, 1e-12);
    EXPECT_EQ(read_text(newest.string() + ".damaged"), bytes);
    expect_same_results(unbroken, trial.results());
  }

  for (const fs::path& file : files_in_checkpoints(trial)) trial.folder().write(file, "junk");
  const auto before = contents(trial.results().folder());
  expect_one_message(trial.run({"--restart"}, ranks()), 2, "no sound checkpoint");
  EXPECT_TRUE(contents(trial.results().folder()) == before);
}

// Most of this small file is HDF5's own structure.
TEST(Restart, NoticesAFlippedBitAnywhere) {
  const fs::path stored = source_folder() / "tests/system/release-1/explicit";
  const Trial trial(read_text(stored / "case.toml"));
  const std::string name = "out/checkpoints/step_000000000177.h5", sound = read_text(stored / name);
  for (std::size_t at = 0; at < sound.size(); at += sound.size() / 40) {
    std::string bytes = sound;
    bytes[at] ^= 16;
    trial.folder().write(name, bytes);
    expect_one_message(trial.run({"--restart"}), 2, "is damaged");
  }
}

TEST(Restart, RefusesALaterFormat) {
  const Trial trial(kRestartCase);
  trial.complete({"run.duration=0.04"});
  const hid_t file = H5Fopen(files_in_checkpoints(trial).back().c_str(), H5F_ACC_RDWR, H5P_DEFAULT);
  const hid_t format = H5Aopen(file, "format", H5P_DEFAULT);
  const int later = 99;
  ASSERT_GE(H5Awrite(format, H5T_NATIVE_INT, &later), 0);
  H5Aclose(format);
  H5Fclose(file);
  io::append_file_checksum(files_in_checkpoints(trial).back(), *single_rank());
  expect_one_message(trial.run({"--restart"}), 2, "format 99");
}

TEST(Restart, WithoutACheckpointBeginsOnlyWhereNothingIsLost) {
  const Trial trial(kSmallCase);
  expect_one_message(trial.run({"--restart"}), 2, "no checkpoint");
  EXPECT_EQ(trial.run({"--restart", "--overwrite"}).status, 0);
  const auto finished = lasting_results(trial.results());
  expect_one_message(trial.run({"--restart"}), 2, "no checkpoint");

  fs::remove(trial.results().folder() / "summary.json");
  EXPECT_THAT(trial.run({"--restart"}).err, HasSubstr("begins again"));
  expect_same_results(finished, trial.results());
}

// To the program, a limit on the size of a file is a full disk.
TEST(Restart, FullDiskLeavesThePreviousCheckpointSound) {
  const Trial trial(kRestartCase);
  const auto unbroken = lasting_results(trial.complete({"output.frames=0"}));
  trial.complete({"output.frames=0", "run.duration=0.04"});
  const auto checkpoints = contents(trial.results().folder() / "checkpoints");
  const auto shorter = contents(trial.results().folder());
  expect_one_message(run_command({"prlimit", "--fsize=100000", program_path(), "run", "case.toml",
                                  "-o", "out", "-n", "1", "--restart", "--set=output.frames=0"},
                                 trial.folder().path()),
                     4, "checkpoints/step_");
  EXPECT_TRUE(contents(trial.results().folder() / "checkpoints") == checkpoints);
  auto kept = contents(trial.results().folder() / "scree-earlier-1");
  for (const char* name : {"summary.json", "blocks.csv", "final/points.hdf"})
    EXPECT_TRUE(kept[name] == shorter.at(name)) << name;
  restart(trial, {"output.frames=0"});
  expect_same_results(unbroken, trial.results());
}

}  // namespace
}  // namespace scree::test
