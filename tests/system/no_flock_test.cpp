// File systems without flock, as Cray's DVS and many mounts of Lustre and NFS are.
#include <cerrno>

#include "scree/tests/system/restart_case.hpp"

namespace scree::test {
namespace {

constexpr int kDvsError = 524;  // the kernel's ENOTSUPP

class WithoutFlock : public testing::TestWithParam<int> {
 protected:
  static Outcome succeed(const Trial& trial, const Arguments& command) {
    // A sanitizer wants its own library to be the first.
    Arguments all{"env", std::string("LD_PRELOAD=") + SCREE_NO_FLOCK,
                  "FLOCK_ERRNO=" + std::to_string(GetParam()),
                  "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0",
                  "PYTHONPATH=" + (source_folder() / "postproc/python").string()};
    all.insert(all.end(), command.begin(), command.end());
    Outcome outcome = run_command(all, trial.folder().path());
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome;
  }
};
INSTANTIATE_TEST_SUITE_P(, WithoutFlock, testing::Values(kDvsError, ENOSYS, ENOLCK));

TEST_P(WithoutFlock, ARunRestartsAndItsFramesOpen) {
  const Trial trial(std::string(kSmallCase) +
                    "[output]\nframes = 0.02\n[checkpoint]\nevery = 0.02");
  const auto unbroken = lasting_results(trial.complete());
  const Arguments run{program_path(), "run", "case.toml", "-o", "out", "-n1"};
  Arguments first = run, second = run;
  first.insert(first.end(), {"--overwrite", "--set=run.duration=0.02"});
  second.emplace_back("--restart");
  succeed(trial, first);
  succeed(trial, second);
  EXPECT_EQ(trial.results().summary("restarted_at"), 0.02);
  expect_same_results(unbroken, trial.results());

  EXPECT_EQ(succeed(trial, {program_path(), "report", "out"}).err, "");
  EXPECT_EQ(succeed(trial, {python_path(), "-Bc",
                            "import scree; print(len(scree.Results('out').points(1)['id']))"})
                .out,
            std::to_string(kSmallCasePoints) + "\n");
}

TEST_P(WithoutFlock, AnEnsembleWritesItsPaths) {
  const Trial trial(R"(
    run.duration = 1
    ensemble.runs = 3
    terrain = [{ profile = [[-5, 0], [5, 0]], width = 10 }]
    block = [{ shape = "sphere", radius = 0.2, position = [0, 0, 1], scatter = 0.1 }]
    output.trajectories = 0.1)");
  succeed(trial, {program_path(), "run", "case.toml", "-o", "out", "-n1"});
  EXPECT_EQ(trial.results().dataset("paths.hdf", "VTKHDF/Types").size(), 3);
}

}  // namespace
}  // namespace scree::test
