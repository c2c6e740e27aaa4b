#include <gmock/gmock.h>

#include "scree/tests/support/program.hpp"

namespace scree::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

TEST(Kit, RunsTheCaseOfTheSameNameAndFailsAgainstAnotherResult) {
  const Trial trial(read_text(source_folder() / "cases/benchmarks/m1/case.toml"));
  const double kinetic = trial.complete().history().column("kinetic").back();
  std::ostringstream reference;
  reference.precision(17);
  reference << "M1 100 1 \"kinetic energy (J)\" " << kinetic << " 0\n"
            << "M1 100 1 \"mean height (m)\" 0.2 0\n";
  trial.folder().write("reference", reference.str());

  const Outcome outcome =
      run_command({SCREE_KIT, "M1", "--against", "reference"}, trial.folder().path());
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, ContainsRegex("kinetic energy[^\n]*allowed\n"));
  EXPECT_THAT(outcome.out, ContainsRegex("mean height[^\n]*FAILED\n"));
}

TEST(Kit, AgreesWithWhatItSavedAndListsItsKernels) {
  const TempFolder folder;
  ASSERT_EQ(run_command({SCREE_KIT, "M1", "--save", "reference"}, folder.path()).status, 0);
  const Outcome outcome =
      run_command({SCREE_KIT, "M1", "--against", "reference", "--profile"}, folder.path());
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_THAT(outcome.out, HasSubstr("scree::mpm::g2p2g"));
}

TEST(Kit, RefusesAReferenceThatIsCutOff) {
  const TempFolder folder;
  folder.write("reference", "M1 100 1 \"mean height (m)\"");
  const Outcome outcome = run_command({SCREE_KIT, "--against", "reference"}, folder.path());
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("cut off"));
}

}  // namespace
}  // namespace scree::test
