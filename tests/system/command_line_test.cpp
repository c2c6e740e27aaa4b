#include "scree/tests/system/small_case.hpp"

namespace scree::test {
namespace {

using testing::HasSubstr;

// As a user would start it, but for the settings that let Open MPI run quietly in any container.
Outcome under_launcher(const Trial& trial, const Arguments& arguments) {
  Arguments command =
      launcher_command({"OMPI_MCA_orte_execute_quiet=1", "OMPI_MCA_odls_base_sigkill_timeout=0",
                        "OMPI_MCA_btl=self,vader", "HWLOC_COMPONENTS=-gl"});
  command.insert(command.end(), {"-n", "3", program_path()});
  command.insert(command.end(), arguments.begin(), arguments.end());
  Outcome outcome = run_command(command, trial.folder().path());
  // No setting keeps Open MPI 5 from adding this.
  const std::string banner =
      std::string(74, '-') + "\nprterun detected that one or more processes exited";
  outcome.err = outcome.err.substr(0, outcome.err.find(banner));
  return outcome;
}

TEST(CommandLine, HelpAndVersionNeedNoMpi) {
  const TempFolder folder;
  for (const auto& [option, answer] : {std::pair("--help", "check"), {"--version", "Kokkos"}}) {
    // With this setting, MPI cannot start.
    const Outcome outcome =
        run_command({"env", "OMPI_MCA_pml=absent", program_path(), option}, folder.path());
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, HasSubstr(answer));
  }
}

TEST(CommandLine, MistakesAreBadInput) {
  const Trial trial(kSmallCase);
  expect_one_message(trial.scree({}), 2, "command");
  expect_one_message(trial.scree({"walk"}), 2, "walk");
  expect_one_message(trial.scree({"run"}), 2, "CASE");
  expect_one_message(trial.scree({"run", "absent.toml"}), 2, "absent.toml");
  expect_one_message(trial.run({"--fast"}), 2, "--fast");
  expect_one_message(trial.run({}, 0), 2, "--ranks");
}

TEST(CommandLine, CheckDescribesAndWritesNothing) {
  const Trial trial(kSmallCase);
  const Outcome outcome = trial.scree({"check", "--set", "block.0.density=2000", "case.toml"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("volume 0.008 m3, mass 16 kg"));
  EXPECT_THAT(outcome.out, HasSubstr("point step"));
  EXPECT_THAT(outcome.out, HasSubstr("memory"));
  EXPECT_EQ(contents(trial.folder().path()).size(), 1);
  expect_one_message(trial.scree({"check", ".", "--set", "grid.step=0.02"}), 2, "grid.step");
}

TEST(CommandLine, ResultsAreNamedAfterTheCaseAndASmallOneGetsOneRank) {
  const Trial trial(kSmallCase);
  trial.folder().write("cases/ditch/case.toml", kSmallCase);
  trial.folder().write("cases/bench.toml", kSmallCase);
  for (const auto& [path, name] :
       {std::pair("cases/ditch/", "ditch"), {"cases/bench.toml", "bench"}}) {
    ASSERT_EQ(trial.scree({"run", path}).status, 0);
    EXPECT_EQ(Results(trial.folder().path() / "results" / name).summary("ranks"), 1);
  }
}

TEST(CommandLine, UsesTheRanksOfALauncher) {
  const Trial trial(kSmallCase);
  const Outcome outcome = under_launcher(trial, {"run", "case.toml", "-o", "out"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(trial.results().summary("ranks"), 3);
  EXPECT_EQ(outcome.out.find("Running"), outcome.out.rfind("Running"));
}

TEST(CommandLine, SpeaksOnceUnderALauncher) {
  const Trial trial(kSmallCase);
  expect_one_message(under_launcher(trial, {"run", "absent.toml"}), 2, "absent.toml");
  expect_one_message(under_launcher(trial, {"run", ".", "--fast"}), 2, "--fast");
}

}  // namespace
}  // namespace scree::test
