// A report says at its top what its ground was fitted to.
#include "scree/tests/postproc/report_cases.hpp"

namespace scree::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string read_first(const Trial& trial) {
  const Outcome outcome = report_on(trial);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  const std::string text = Visit(trial.results().folder() / "report.html").text;
  return text.substr(0, text.find("Summary"));
}

TEST(CalibrationReport, OfARunOnTheDefaultGroundSaysThatItIsNotCalibrated) {
  const Trial trial(kThrowCase);
  trial.complete();
  const std::string top = read_first(trial);
  EXPECT_THAT(top, HasSubstr("The ground is not calibrated for this site. "));
  EXPECT_THAT(top, HasSubstr(R"("default" has the preset "firm-soil", which is our choice)"));
}

TEST(CalibrationReport, OfAnEnsembleTellsPresetsFromTheUsersOwnValues) {
  const Trial trial(R"(
    run.duration = 0.5
    ensemble.runs = 3
    terrain = [{ profile = [[-5, 0], [30, 0]], width = 20, ground = "slope" }]
    block = [{ shape = "sphere", radius = 0.5, position = [0, 0, 2], scatter = 0.1 }]
    zone = [{ name = "a", polygon = [[4, -5], [8, -5], [8, 5]], ground = "bench" },
            { name = "b", polygon = [[14, -5], [18, -5], [18, 5]], ground = "grass" }]
    ground.slope = { preset = "talus" }
    ground.bench = { preset = "quarry-floor", friction = 0.6, drag = 0.1 }
    ground.grass = { preset = "meadow" }
    ground.spare = { preset = "road" })");
  trial.complete();
  const std::string top = read_first(trial);
  for (const char* part :
       {"not calibrated for this site, unless the user's own values were fitted to it",
        R"("slope" has the preset "talus", which is our choice)",
        R"("bench" has the user's own friction, drag, which)",
        R"("quarry-floor", which was fitted in its strength and stiffness to 41 stops)",
        R"("meadow", which was fitted to the run-outs)"})
    EXPECT_THAT(top, HasSubstr(part));
  EXPECT_THAT(top, Not(HasSubstr("spare")));
}

}  // namespace
}  // namespace scree::test
