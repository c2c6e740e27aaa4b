// A run that another program steps must leave the results of `scree run`, to the bit.
#include "scree/tests/system/restart_case.hpp"

namespace scree::test {
namespace {

constexpr const char* kCrowdCase = R"(
  run = { duration = 0.4, contacts = "crowd" }
  terrain = [{ profile = [[-4, 2], [0, 0], [4, 0]], width = 6 }]
  block = [{ shape = "box", size = [0.4, 0.4, 0.4], position = [-1, 0, 1], copies = [2, 2, 2], spacing = [0.45, 0.45, 0.45] }]
  output = { history = 0.05, trajectories = 0.1, impacts = 0.5 })";

constexpr const char* kGrainCase = R"(
  run.duration = 0.05
  domain.box = [[0, 0, 0], [0.04, 0.04, 0.1]]
  grains = [{ diameter = 0.01, young = 1e6, placing = "loose", box = [[0, 0, 0], [0.04, 0.04, 0.05]] }]
  output = { history = 0.01, frames = 0.02 })";

void step(const Trial& trial, int ranks, const Arguments& arguments) {
  Arguments command = launcher_command();
  command.insert(command.end(), {"-n", std::to_string(ranks), SCREE_STEPPER, "case.toml"});
  command.insert(command.end(), arguments.begin(), arguments.end());
  const Outcome outcome = run_command(command, trial.folder().path());
  ASSERT_EQ(outcome.status, 0) << outcome.err;
}

class SteppingOnRanks : public OnRanks {};
INSTANTIATE_TEST_SUITE_P(, SteppingOnRanks, testing::Values(1, 2));

TEST_P(SteppingOnRanks, EqualsTheProgramToTheBit) {
  for (const char* text : {kSmallCase, kCrowdCase, kGrainCase}) {
    const Trial trial(text);
    const auto expected = lasting_results(trial.complete({}, ranks()));
    step(trial, ranks(), {"stepped"});
    expect_same_results(expected, Results(trial.folder().path() / "stepped"));
  }
}

TEST(Stepping, KeepsToItsCommunicatorAmongOtherRanks) {
  const Trial trial(kSmallCase);
  const auto expected = lasting_results(trial.complete());
  step(trial, 2, {"own", "apart"});
  for (const char* name : {"own0", "own1"})
    expect_same_results(expected, Results(trial.folder().path() / name));
}

}  // namespace
}  // namespace scree::test
