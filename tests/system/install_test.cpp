// What is installed works on its own, wherever it is moved.
#include "scree/tests/system/small_case.hpp"

namespace scree::test {
namespace {

namespace fs = std::filesystem;

class Installed : public testing::Test {
 protected:
  void SetUp() override {
    succeed({SCREE_CMAKE, "--install", SCREE_BUILD_FOLDER, "--prefix", place() / "first"});
    fs::rename(place() / "first", prefix());
  }

  const fs::path& place() const { return folder_.path(); }
  fs::path prefix() const { return place() / "moved"; }

  std::string succeed(const Arguments& command) const {
    const Outcome outcome = run_command(command, place());
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    return outcome.out;
  }

 private:
  TempFolder folder_;
};

TEST_F(Installed, ProgramRunsAnExample) {
  succeed({prefix() / "bin/scree", "run", prefix() / "share/scree/cases/examples/ditch", "-n", "2",
           "--set=run.duration=0.1"});
  EXPECT_EQ(Results(place() / "results/ditch").summary("time"), 0.1);
}

TEST_F(Installed, ProgramReportsWithItsOwnPackage) {
  const Trial trial(kSmallCase);
  const fs::path out = trial.complete().folder();
  // The source tree's package would not show this.
  std::ofstream(prefix() / "share/scree/postproc/python/scree/page.css", std::ios::app)
      << "/*moved*/";
  succeed({prefix() / "bin/scree", "report", out});
  EXPECT_NE(read_text(out / "report.html").find("/*moved*/"), std::string::npos);
}

TEST_F(Installed, ProgramValidatesASiteThatIsAddedToItsCases) {
  const fs::path site = prefix() / "share/scree/cases/validation/added";
  create_directory(site);
  std::ofstream(site / "case.toml") << kSmallCase;
  std::ofstream(site / "validation.toml")
      << "title = 'a'\nsource = 'b'\ncheck.c = { title = 'd', of = 'run_out' }";
  succeed({prefix() / "bin/scree", "validate", "added", "-n", "1"});
  EXPECT_TRUE(exists(place() / "results/validation/report.html"));
}

TEST_F(Installed, ProgramLoadsItsOwnPlugin) {
  const fs::path plugin = prefix() / SCREE_LIBRARY_FOLDER / "scree/scree-catalyst.so";
  if (!exists(fs::path(SCREE_BUILD_FOLDER) / "lib/scree" / plugin.filename()))
    GTEST_SKIP() << "Built without ParaView's Catalyst";
  const Arguments command{prefix() / "bin/scree",
                          "run",
                          prefix() / "share/scree/cases/examples/in-situ",
                          "-n1",
                          "--overwrite",
                          "--set=run.duration=0.01",
                          R"(--set=catalyst.scripts=["../../../postproc/catalyst/analysis.py"])"};
  succeed(command);
  const fs::path extracts = place() / "results/in-situ/catalyst";
  fs::rename(extracts / "analysis.csv", extracts / "earlier.csv");
  succeed(command);
  EXPECT_EQ(CsvTable(extracts / "analysis.csv").size(), 2);
  // Under another name it is the user's.
  EXPECT_TRUE(exists(extracts / "earlier.csv"));

  fs::resize_file(plugin, 0);
  expect_one_message(run_command(command, place()), 2, plugin);
}

TEST_F(Installed, LibraryRunsACaseForAnotherProject) {
  for (const auto& [name, text] : contents(prefix())) {
    EXPECT_FALSE(name.ends_with(".cmake") && text.find(source_folder()) != std::string::npos)
        << name;
  }
  succeed({SCREE_CMAKE, "-S", source_folder() / "tests/system/consumer", "-B", "consumer", "-G",
           SCREE_GENERATOR, "-DCMAKE_PREFIX_PATH=" + prefix().string(),
           std::string("-DCMAKE_CXX_COMPILER=") + SCREE_COMPILER});
  succeed({SCREE_CMAKE, "--build", "consumer"});

  const Trial trial(kSmallCase);
  EXPECT_THAT(succeed({"env", "OMPI_MCA_ess_singleton_isolated=1", "consumer/consumer",
                       trial.folder().path(), "out"}),
              testing::MatchesRegex("75 \n0 \n2 .*run.duration.*"));
  EXPECT_EQ(read_text(place() / "out/blocks.csv"),
            read_text(trial.complete().folder() / "blocks.csv"));
}

// Slurm is stood in for by two scripts: an srun that stops the first try, and an scontrol that
// notes what it is told.
TEST_F(Installed, SlurmScriptRequeuesUntilTheRunIsDone) {
  const Trial trial(kSmallCase);
  for (const auto& [name, text] : {std::pair("srun", R"(exec "$@" --wall-limit "$LIMIT")"),
                                   {"scontrol", R"(echo "told $*")"}}) {
    fs::permissions(trial.folder().write(name, std::string("#!/bin/sh\n") + text),
                    fs::perms::owner_all);
  }
  const auto submit = [&](const std::string& limit) {
    return succeed({"env", "LIMIT=" + limit, "SLURM_JOB_ID=7",
                    "PATH=" + trial.folder().path().string() + ":" + (prefix() / "bin").string() +
                        ":" + std::getenv("PATH"),
                    "bash", prefix() / "share/scree/scripts/slurm/run.sbatch",
                    trial.folder().path()});
  };
  EXPECT_THAT(submit("0.001s"), testing::HasSubstr("told requeue 7"));
  EXPECT_THAT(submit("1h"), testing::Not(testing::HasSubstr("told")));
  const Results results(place() / "results/job-7");
  EXPECT_EQ(results.summary_text("status"), "completed");
  EXPECT_GT(results.summary("restarted_at"), 0);
}

}  // namespace
}  // namespace scree::test
