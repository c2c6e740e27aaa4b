// Each failure gives one message and its exit status, on any number of ranks.
#include "scree/tests/system/small_case.hpp"

namespace scree::test {
namespace {

class Failures : public OnRanks {};
INSTANTIATE_TEST_SUITE_P(Ranks, Failures, testing::Values(1, 3), testing::PrintToStringParamName());

TEST_P(Failures, BadInputLeavesEarlierResultsAsTheyWere) {
  const Trial trial(kSmallCase);
  trial.folder().write("cut.ply",
                       "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\n"
                       "property float y\nproperty float z\nelement face 1\n"
                       "property list uchar int vertex_indices\nend_header\n0 0 0\n1 0");
  const auto before = contents(trial.complete().folder());
  const std::pair<const char*, const char*> mistakes[] = {
      {"terrain.0={file='absent.tif'}", "absent.tif"},
      {"terrain.0={file='cut.ply'}", "cut.ply"},
      {"block.0.densty=2600", "\"density\""},
      {"material.sand.density=-1500", "material.sand.density"},
      {"block.0.velocity=[0, nan, 0]", "block.0.velocity"},
      {"grid.step=0.02", "grid.step"},
      {"grid.cell=0.00005", "memory"},
  };
  for (const auto& [setting, part] : mistakes) {
    SCOPED_TRACE(setting);
    const Outcome outcome = trial.run({"--overwrite", "--set", setting}, ranks());
    expect_one_message(outcome, 2, part);
    EXPECT_THAT(outcome.err, testing::HasSubstr("case.toml"));
    EXPECT_TRUE(contents(trial.results().folder()) == before);
  }
}

TEST_P(Failures, ACutOffCaseMakesNoFolder) {
  const Trial trial(std::string_view(kSmallCase).substr(0, 70));
  expect_one_message(trial.run({}, ranks()), 2, "case.toml:5");
  EXPECT_FALSE(exists(trial.results().folder()));
}

// A file in the way stops root too, whom permissions do not.
TEST_P(Failures, AFolderThatCannotBeMade) {
  const Trial trial(kSmallCase);
  trial.folder().write("out", "a file");
  expect_one_message(trial.run({}, ranks()), 4, "out: cannot write");
}

TEST_P(Failures, AFrameThatCannotBeWrittenEndsTheRun) {
  const Trial trial(kSmallCase);
  trial.folder().write("out/frames/points_000001.hdf/in-the-way", "");
  expect_one_message(trial.run({"--set", "output.frames=0.01"}, ranks()), 4, "points_000001.hdf");
  EXPECT_EQ(trial.results().summary_text("status"), "failed");
  EXPECT_EQ(trial.results().frames("points").size(), 1);
}

TEST_P(Failures, ANumericalFailureSavesTheState) {
  const Trial trial(kSmallCase);
  // The step is stable at first, but not at the speed that this gravity soon gives.
  const Outcome outcome = trial.run({"--set", "grid.step=0.001", "--set", "run.gravity=[0, 0, 1e5]",
                                     "--set", "fill.0.velocity=[0, 0, 1]", "--set", "block=[]"},
                                    ranks());
  expect_one_message(outcome, 3, "case.toml");
  const Results results = trial.results();
  EXPECT_EQ(results.summary_text("status"), "failed");
  EXPECT_THAT(outcome.err, testing::HasSubstr(results.summary_text("error")));
  EXPECT_EQ(results.points("id").size(), results.summary("points.final"));
}

TEST(Memory, ALimitOnAddressSpaceCounts) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer cannot start under such a limit";
#endif
  const Trial trial(kSmallCase);
  const Outcome outcome = run_command({"prlimit", "--as=2000000000", program_path(), "run", ".",
                                       "-n", "1", "--set", "grid.cell=0.0025"},
                                      trial.folder().path());
  expect_one_message(outcome, 2, "memory");
}

}  // namespace
}  // namespace scree::test
