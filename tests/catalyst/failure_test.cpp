#include "scree/tests/catalyst/in_situ.hpp"
#include "scree/tests/system/small_case.hpp"

namespace scree::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class BadScript : public InSitu {
 protected:
  void expect_refusal(const std::string& file, const std::string& message, int ranks = 1) const {
    expect_one_message(run({file}, ranks), 2, message);
    EXPECT_FALSE(exists(trial.results().folder()));
  }
};

TEST_F(BadScript, ThatIsMissingIsRefused) {
  expect_refusal("absent.py", "absent.py: cannot read this script (No such file");
}

TEST_F(BadScript, WithASyntaxErrorIsRefusedOnceForAllRanks) {
  expect_refusal(script("typo.py", "x = 1\nif x\n"), "typo.py:3: not valid Python: expected ':'",
                 2);
}

TEST_F(BadScript, OfAnOldParaViewIsRefused) {
  expect_refusal(script("old.py", "def DoCoProcessing(description): pass\n"), "Export it again");
}

TEST_F(BadScript, ThatRendersIsRefusedWithoutAnyDisplay) {
  break_program("Xvfb");
  expect_refusal(shipped("speed_view.py"), "speed_view.py: this script renders, but");
}

TEST_F(BadScript, IsNotToBlameForAMissingOrBrokenPlugin) {
  environment = {"SCREE_CATALYST_PLUGIN=absent.so"};
  expect_refusal(shipped("analysis.py"), "absent.so: there is no Catalyst plug-in here");
  environment = {"SCREE_CATALYST_PLUGIN=case.toml"};
  expect_refusal(shipped("analysis.py"), "case.toml: cannot load the Catalyst plug-in");
}

#if !SCREE_PARAVIEW_HAS_MPI
TEST_F(BadScript, IsNotToBlameForAParaViewThatTakesOneRank) {
  expect_refusal(shipped("analysis.py"), "built without MPI, so its Catalyst scripts run on one",
                 2);
}
#endif

TEST_F(BadScript, ThatFailsLaterIsReportedOnceAndTheRestGoesOn) {
  struct Example {
    std::string name, code, warning;
  };
  const std::string execute = "def catalyst_execute(info):\n";
  std::vector<Example> examples = {
      {"import.py", "import no_such_module\n", "failed at 0 s: line 2: ModuleNotFoundError"},
      {"time.py", execute + "  1 / (info.timestep < 2)\n",
       "failed at 0.0[78][0-9]* s: line 3: ZeroDivisionError"},
      {"exit.py", execute + "  raise SystemExit(9)\n", "failed at 0 s: line 3: SystemExit: 9"},
      {"before_sum.py", execute + "  1 / (1 - ranks.rank)\n  ranks.allreduce(1)\n",
       "failed at 0 s on rank 1: line 3: ZeroDivisionError"},
      {"before_barrier.py",
       "from vtkmodules.vtkParallelCore import vtkMultiProcessController\n"
       "1 / ranks.rank\nvtkMultiProcessController.GetGlobalController().Barrier()\n",
       "failed at 0 s on rank 0: line 3: ZeroDivisionError"},
      {"before_extract.py",
       "simple.CreateExtractor('CSV', points)\n" + execute + "  1 / (1 - ranks.rank)\n",
       "failed at 0 s on rank 1: line 4: ZeroDivisionError"},
      {"alone.py", execute + "  if ranks.rank == 1: simple.SaveData('alone.csv', points)\n",
       "failed at 0 s on rank 1: line 3: RuntimeError: all ranks must call SaveData"},
      {"unwritable.py",
       "simple.CreateExtractor('CSV', points).Writer.FileName = 'analysis.csv/{timestep}.csv'\n"
       "open('analysis.csv', 'a').close()\n",
       "went wrong at 0 s.*The run and the script go on"},
      {"finalize.py", "def catalyst_finalize(): {}['key']\n",
       "failed at the end: line 2: KeyError"},
  };
  if (!kParaViewHasMpi) {
    std::erase_if(examples, [](const Example& each) {
      return each.warning.find("on rank") != std::string::npos;
    });
  }
  Arguments scripts;
  for (const Example& example : examples) scripts.push_back(script(example.name, example.code));
  scripts.push_back(shipped("analysis.py"));

  const Outcome outcome = run(scripts, up_to(2));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  for (const Example& example : examples) {
    EXPECT_THAT(outcome.err, ContainsRegex("/" + example.name + ": " + example.warning));
  }
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), std::ssize(examples)) << outcome.err;
  EXPECT_EQ(trial.results().summary_text("status"), "completed");
  EXPECT_EQ(CsvTable(output("analysis.csv")).size(), kBarCalls);
}

TEST_F(BadScript, ThatLeavesARankWaitingForAMessageEndsTheJob) {
  if (!kParaViewHasMpi) GTEST_SKIP() << "Needs a ParaView with MPI";
  environment = {"SCREE_CATALYST_PATIENCE=0.2"};
  const Outcome outcome =
      run({script("deaf.py", "1 / (1 - ranks.rank)\nranks.recv(source=1, tag=99)\n")}, 2);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("deaf.py: line 2: ZeroDivisionError"));
}

}  // namespace
}  // namespace scree::test
