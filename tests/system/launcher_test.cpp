// Launchers that connect their tasks or do not, errors of MPI, and jobs on two nodes.
#include "scree/tests/support/study.hpp"
#include "scree/tests/system/small_case.hpp"

namespace scree::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// Enough runs that both nodes draw some, with maps to merge.
std::string many_tumbles() {
  std::string text = kTumble;
  return text.replace(text.find("runs = 9"), 8, "runs = 200") + "\nmaps.cell = 1";
}

constexpr const char* kFrictions = R"(
  set = ["ensemble.runs=5"]
  results = ["x.mean", "x.max"]
  vary = [{ key = "ground.default.friction", range = [0.5, 1], steps = 8 }])";

Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

fs::path write_script(const Trial& trial, const char* name, const std::string& text) {
  fs::path script = trial.folder().write(name, "#!/bin/sh\n" + text + "\n");
  fs::permissions(script, fs::perms::owner_all);
  return script;
}

Outcome with_variables(const Trial& trial, const Arguments& variables, const Arguments& command) {
  // Open MPI would look for the daemons of the batch system that is stood in for.
  return run_command(Arguments{"env", "OMPI_MCA_ess_singleton_isolated=1", "OMPI_MCA_pml=ob1"} +
                         variables + Arguments{program_path()} + command,
                     trial.folder().path());
}

Arguments mpiexec(const Arguments& rest) { return launcher_command() + rest; }

TEST(Launcher, TasksThatAreNotConnectedAreRefused) {
  const StudyTrial trial(many_tumbles(), kFrictions);
  for (const auto& [variables, cause] : std::vector<std::pair<Arguments, const char*>>{
           {{"SLURM_PROCID=0", "SLURM_STEP_NUM_TASKS=4"}, "4 tasks (SLURM_STEP_NUM_TASKS is 4)"},
           {{"SLURM_PROCID=3", "SLURM_STEP_NUM_TASKS=4"}, "--mpi=pmix"},
           {{"PMI_RANK=0", "PMI_SIZE=2"}, "2 tasks (PMI_SIZE is 2)"},
           {{"OMPI_COMM_WORLD_RANK=0", "OMPI_COMM_WORLD_SIZE=2"}, "mpiexec"},
           {{"PALS_RANKID=5"}, "PALS_RANKID is 5"},
           {{"PBS_VNODENUM=1"}, "several tasks (PBS_VNODENUM is 1)"}}) {
    expect_one_message(with_variables(trial, variables, {"run", "case.toml", "-o", "out"}), 2,
                       cause);
  }
  for (const Arguments& command : {Arguments{"study", "study.toml"}, {"validate", "authume"}}) {
    expect_one_message(
        with_variables(trial, {"PMI_RANK=1", "PMI_SIZE=2"}, command + Arguments{"-o", "out"}), 2,
        "MPI has not connected them");
  }
  EXPECT_FALSE(exists(trial.results().folder()));
}

TEST(Launcher, OneProcessInAScriptOrAnAllocationRuns) {
  const Trial trial(kSmallCase);
  for (const Arguments& variables :
       {Arguments{"SLURM_JOB_ID=7", "SLURM_JOBID=7", "SLURM_NODELIST=localhost", "SLURM_NTASKS=64",
                  "SLURM_PROCID=0"},
        {"SLURM_JOB_ID=7", "SLURM_NTASKS=64"},
        {"SLURM_JOBID=7", "SLURM_NODELIST=localhost", "SLURM_STEP_ID=0", "SLURM_NTASKS=64",
         "SLURM_PROCID=0", "SLURM_STEP_NUM_TASKS=1"},
        {"SLURM_JOBID=7", "SLURM_NODELIST=localhost", "SLURM_STEP_ID=0", "SLURM_PROCID=0",
         "SLURM_STEP_NUM_TASKS=4", "SLURM_PTY_PORT=40000"},
        {"PBS_JOBID=7", "PBS_VNODENUM=0", "PBS_NP=64"}}) {
    const Outcome outcome =
        with_variables(trial, variables, {"run", "case.toml", "-o", "out", "-n1", "--overwrite"});
    EXPECT_EQ(outcome.status, 0) << variables.back() << ": " << outcome.err;
  }
}

// The stand-in for srun tells which plug-in it would use. Those for scontrol and ldd tell of the
// site and of Scree's MPI.
TEST(Launcher, SlurmScriptsChooseAPluginUnlessTheSiteOrTheUserHas) {
  const Trial trial("");
  const fs::path srun = write_script(trial, "srun", R"(echo "[${SLURM_MPI_TYPE:-the site}]")");
  write_script(trial, "scontrol", R"(echo "MpiDefault              = $SITE")");
  write_script(trial, "ldd", R"(echo "$LIBRARY => /lib")");
  for (const auto& [variables, plugin] : std::vector<std::pair<Arguments, const char*>>{
           {{"SITE=none", "LIBRARY=libopen-pal.so.40"}, "[pmix]"},
           {{"SITE=(null)", "LIBRARY=libmpich.so.12"}, "[pmi2]"},
           {{"SITE=cray_shasta", "LIBRARY=libmpi_gnu.so.12"}, "[the site]"},
           {{"SITE=none", "SLURM_MPI_TYPE=pmix_v4"}, "[pmix_v4]"}}) {
    for (const char* script : {"run.sbatch", "scaling.sbatch"}) {
      const Outcome outcome = run_command(
          Arguments{"env", "SLURM_JOB_ID=7", "SLURM_NTASKS=2",
                    "PATH=" + trial.folder().path().string() + ":/usr/bin:/bin"} +
              variables + Arguments{"bash", source_folder() / "scripts/slurm" / script, srun},
          trial.folder().path());
      EXPECT_THAT(outcome.out, testing::StartsWith(plugin)) << script << outcome.err;
    }
  }
}

// The stand-in for srun stops at once, and has by then saved what it is told to.
TEST(Launcher, TheSlurmScriptRequeuesOnlyAfterATurnThatHasSavedSomething) {
  const Trial trial("");
  write_script(trial, "srun",
               R"(echo "$2 $3"; mkdir -p "$5/${SAVES%/*}"; echo >>"$5/$SAVES"; exit 75)");
  write_script(trial, "scontrol", R"(echo "told $*")");
  const auto turn = [&](const std::string& saves, const Arguments& arguments) {
    return run_command(Arguments{"env", "SLURM_JOB_ID=7", "SLURM_MPI_TYPE=pmix", "SAVES=" + saves,
                                 "PATH=" + trial.folder().path().string() + ":/usr/bin:/bin",
                                 "bash", source_folder() / "scripts/slurm/run.sbatch"} +
                           arguments,
                       trial.folder().path());
  };
  EXPECT_EQ(turn("./nothing", {"a"}).out, "run a\n");
  EXPECT_EQ(turn("checkpoints/step_1.h5", {"a"}).out, "run a\ntold requeue 7\n");
  const Outcome stuck = turn("checkpoints/step_1.h5", {"a"});
  EXPECT_EQ(stuck.out, "run a\n");
  EXPECT_EQ(stuck.status, 75);
  EXPECT_THAT(stuck.err, HasSubstr("Give the job more time"));
  for (int again = 0; again < 2; ++again)
    EXPECT_EQ(turn("journal/x/1-0.txt", {"--study", "b"}).out, "study b\ntold requeue 7\n");
  EXPECT_EQ(turn("./nothing", {"--study", "b"}).out, "study b\n");
}

TEST(MpiError, StopsTheJobAndLeavesTheWorldsHandlerAlone) {
  const Trial trial("");
  for (const auto& [task, handler] : {std::pair("all", "fatal\n"),
                                      {"team", "fatal\n"},
                                      {"own-start", "fatal\n"},
                                      {"own-handler", "returns\n"}}) {
    const Outcome outcome =
        run_command(mpiexec({"-n", "2", SCREE_MPI_HOST, task}), trial.folder().path(), 60);
    EXPECT_NE(outcome.status, 0) << task;
    EXPECT_EQ(outcome.out, handler) << task;
    EXPECT_THAT(outcome.err, HasSubstr("scree: error: MPI has failed")) << task;
  }
}

TEST(Exchanges, DeliverGhostsSumsAndMigrantsOnThreeRanks) {
  const Trial trial("");
  const Outcome outcome =
      run_command(mpiexec({"-n", "3", SCREE_EXCHANGE_HOST}), trial.folder().path(), 60);
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

// Open MPI takes two addresses of the loopback for two nodes, which then talk over TCP. In place of
// ssh, a script starts each node's daemon here.
class TwoNodes : public testing::Test, public StudyTrial {
 protected:
  TwoNodes() : StudyTrial(many_tumbles(), kFrictions) {}

  void SetUp() override {
    const std::string version = run_command({launcher_path(), "--version"}, folder().path()).out;
    if (version.find("Open") == std::string::npos) GTEST_SKIP() << "Needs Open MPI";
    if (version.find(") 4.") == std::string::npos)
      GTEST_SKIP() << "Needs Open MPI 4, since with 5 even a barrier hangs between two such nodes";
    agent_ = write_script(*this, "agent",
                          "export TMPDIR=" + folder().path().string() +
                              "/$1\nmkdir -p \"$TMPDIR\"\nshift\nexec sh -c \"$*\"");
  }

  Process on_nodes(const std::string& each, const Arguments& command) const {
    return {mpiexec(Arguments{"--host",
                              "127.0.0.2:" + each + ",127.0.0.3:" + each,
                              "--mca",
                              "plm_rsh_agent",
                              agent_,
                              "--mca",
                              "oob_tcp_if_include",
                              "lo",
                              "--mca",
                              "btl_tcp_if_include",
                              "lo",
                              "--mca",
                              "btl",
                              "self,tcp",
                              "--mca",
                              "pml",
                              "ob1",
                              "--mca",
                              "mpi_yield_when_idle",
                              "1"} +
                    command),
            folder().path()};
  }
  Outcome scree_on_nodes(const std::string& each, const Arguments& arguments) const {
    return on_nodes(each, Arguments{program_path()} + arguments + Arguments{"-o", "out"}).finish();
  }
  std::string tables() const {
    return read_text(file("blocks.csv")) + read_text(file("design.csv")) +
           read_text(file("maps/energy_max.tif"));
  }

 private:
  fs::path agent_;
};

TEST_F(TwoNodes, TicketsDoNotWaitForTheFirstRank) {
  const Outcome outcome = on_nodes("1", {SCREE_MPI_HOST, "tickets"}).finish(120);
  // The sum of 0 to 199.
  EXPECT_EQ(outcome.out, "1 on the node, 19900 0\n") << outcome.err;
}

TEST_F(TwoNodes, AProgramWhoseMpiCannotShareCountersIsToldWhy) {
  const Outcome outcome =
      on_nodes("1", {"--mca", "osc", "sm", SCREE_MPI_HOST, "own-tickets"}).finish(120);
  EXPECT_THAT(outcome.out, HasSubstr("start MPI with MPI_THREAD_MULTIPLE")) << outcome.err;
}

TEST_F(TwoNodes, AnEnsembleStopsRestartsAndHasTheBytesOfOneRank) {
  complete();
  const std::string expected = tables();
  for (const char* each : {"1", "2"}) {
    const Outcome stopped =
        scree_on_nodes(each, {"run", "case.toml", "--overwrite", "--wall-limit=0.001s"});
    ASSERT_EQ(stopped.status, 75) << stopped.err;
    const Outcome outcome = scree_on_nodes(each, {"run", "case.toml", "--restart"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(results().summary("ranks"), 2 * std::stoi(each));
    EXPECT_TRUE(tables() == expected);
  }
}

TEST_F(TwoNodes, AStudyHasTheBytesOfOneRank) {
  finish_study();
  const std::string expected = read_text(file("samples.csv"));
  fs::remove_all(results().folder());
  const Outcome outcome = scree_on_nodes("1", {"study", "study.toml"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("on 2 ranks"));
  EXPECT_EQ(read_text(file("samples.csv")), expected);
}

}  // namespace
}  // namespace scree::test
