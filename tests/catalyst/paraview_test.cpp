// ParaView's own side of Catalyst: the scripts that it exports, and its Live connection.
#include "scree/tests/catalyst/in_situ.hpp"
#include "scree/tests/catalyst/picture.hpp"

namespace scree::test {
namespace {

using testing::HasSubstr;

class ParaView : public InSitu {
 protected:
  Outcome pvpython(const std::string& file, const Arguments& arguments = {},
                   const Arguments& wrapper = {}) const {
    // It looks for its Python beside the first python3 on the path.
    Arguments words{"sh", "-c", R"sh(PATH=$(dirname "$(command -v pvpython)"):$PATH exec "$@")sh",
                    "sh"};
    words.insert(words.end(), wrapper.begin(), wrapper.end());
    words.insert(words.end(), {"pvpython", "--disable-registry", "--no-mpi", "--", file});
    words.insert(words.end(), arguments.begin(), arguments.end());
    return run_command(words, trial.folder().path());
  }
};

TEST_F(ParaView, ExportsAScriptThatRunsUnchanged) {
  // The script is made from one frame of a bar at rest, which is then gone.
  trial.complete({"output.frames=1", "fill.0.velocity=[0, 0, 0]", "run.duration=0.01"});
  // ParaView connects several times, and a server that resets in between refuses it.
  const Outcome exported =
      pvpython(tool("export.py"), {}, {"xvfb-run", "--auto-servernum", "--server-args=-noreset"});
  ASSERT_EQ(exported.status, 0) << exported.err;
  remove_all(trial.results().folder());

  const Outcome outcome = run({"exported.py", "misnamed.py"}, up_to(2));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("misnamed.py: went wrong at 0 s: it uses no channel"));
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("exported.py")));

  // Its trigger is every second call, and its colours are blue at rest and red when fast.
  EXPECT_GT(warm_pixels(output("datasets/view_000004.png")), 100);
  EXPECT_FALSE(exists(output("datasets/view_000003.png")));
  const std::vector<double> energies =
      CsvTable(output("datasets/energy_000002.csv")).column("energy");
  EXPECT_EQ(energies.size(), kBarPoints);
  const double each = kBarMass / kBarPoints * kBarSpeed * kBarSpeed / 2;
  EXPECT_THAT(energies, testing::Each(testing::DoubleNear(each, 1e-4)));
}

TEST_F(ParaView, AttachesToARunningJobWithCatalystLive) {
  settings = {"catalyst.every=0.02"};
  const Arguments job = command({tool("await_viewer.py"), shipped("slice.py")}, up_to(2));
  std::string lines;
  for (const std::string& word : job) lines += word + "\n";
  trial.folder().write("job", lines);

  const Outcome outcome = pvpython(tool("live_viewer.py"));
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("received 128 points at 2 m/s"));
  EXPECT_EQ(trial.results().summary_text("status"), "completed");
}

}  // namespace
}  // namespace scree::test
