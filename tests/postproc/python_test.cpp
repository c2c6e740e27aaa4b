// Runs the tests of the Python package.
#include "scree/tests/postproc/report_cases.hpp"

namespace scree::test {
namespace {

// The tests find any results in out/.
void expect_to_pass(const std::string& script, const TempFolder& folder) {
  const Outcome outcome =
      run_command({"env", "PYTHONPATH=" + (source_folder() / "postproc/python").string(),
                   python_path(), "-B", source_folder() / "tests/postproc" / script},
                  folder.path());
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, testing::ContainsRegex("Ran [1-9][0-9]* tests"));
}

TEST(Python, RoundsAndClassesNumbers) { expect_to_pass("drawing_test.py", TempFolder()); }

TEST(Python, OpensResultsAsArrays) {
  const Trial trial(kThrowCase);
  trial.complete({"ensemble.runs=3", "maps.cell=2", "block.0.position=[0, 1, 20]",
                  "zone.0.name==1+1", R"(line.0.name="'-a, \"b\"\n#c")"});
  const Trial sand(kSmallCase);
  std::filesystem::copy(sand.complete({"output.frames=0.02"}).folder(),
                        trial.folder().path() / "sand", std::filesystem::copy_options::recursive);
  expect_to_pass("notebook_test.py", trial.folder());
}

}  // namespace
}  // namespace scree::test
