// Each kind of run gets a sound page, with the figures that fit it.
#include "scree/tests/postproc/report_cases.hpp"

namespace scree::test {
namespace {

using testing::Contains;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

void expect_text(const Visit& page, std::initializer_list<const char*> parts) {
  for (const char* part : parts) EXPECT_THAT(page.text, HasSubstr(part));
}

TEST(Report, OfAThrowHasItsClosedForms) {
  const Trial trial(kThrowCase);
  trial.complete();
  const Outcome outcome = report_on(trial);
  EXPECT_THAT(outcome.out, testing::EndsWith("The report is out/report.html\n"));
  EXPECT_EQ(outcome.err, "");
  const Visit page(trial.results().folder() / "report.html");
  EXPECT_THAT(page.faults({"plan", "zones", "section", "bounces", "motion", "ledgers", "timings"}),
              IsEmpty());
  EXPECT_EQ(page.title, "Throw");
  expect_text(page, {"This is a single run", "Held: 1; over it: 0; through it: 0",
                     "energy 163 kJ, top at 9.2", "energy 100 kJ, top at 15.",
                     "0\t0\tstopped\t1,000\t15.00\t0.00\t8.75\t11.25\t15.00",
                     // It starts with 50 kJ and falls 11.25 m.
                     "Energy: potential (kJ)\t112.50\t112.50\t0.00",
                     "Energy: dissipated or exited (kJ)\t0.00\t162.50\t162.50",
                     "Mass: present (kg)\t1,000.00\t1,000.00\t1,000.00", "density = 1909.859"});
}

TEST(Report, OfAnEnsembleOnARasterHasMapsAndDesignValues) {
  const TempFolder place;
  const auto scree = [&](Arguments arguments) {
    arguments.insert(arguments.begin(), program_path());
    const Outcome outcome = run_command(arguments, place.path());
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  };
  scree({"new", "hazard", "site"});
  scree({"run", "site", "-n1", "-o", "out", "--set=ensemble.runs=120"});
  scree({"report", "out"});
  const Visit page(place.path() / "out/report.html");
  EXPECT_THAT(page.faults({"plan", "reach_probability", "energy_p95", "height_p95", "speed_p95",
                           "intensity", "line-0", "zones", "section", "bounces", "motion",
                           "run-out", "deposits", "ledgers", "timings"}),
              IsEmpty());
  const auto reached = CsvTable(place.path() / "out/lines.csv").texts("reached").at(0);
  EXPECT_THAT(page.text, HasSubstr("the first crossings of " + reached + " blocks"));
  expect_text(page, {"The 95 % ellipses of the stops", "to bound the 99th percentiles there"});
  EXPECT_THAT(page.labels, testing::IsSupersetOf({"Energy (kJ)", "LOWESS", "barrier", "railway"}));
  EXPECT_THAT(page.labels, Contains(testing::MatchesRegex("[125]0+ m")));
}

TEST(Report, OfAHundredThousandRunsStaysSmall) {
  const Trial trial(kThrowCase);
  trial.complete(
      {"ensemble.runs=100000", "block.0.scatter=3", "run.step=0.1", "output.trajectories=0.5"});
  const Visit page = open_report(trial);
  EXPECT_LT(file_size(trial.results().folder() / "report.html"), 10'000'000);
  EXPECT_THAT(page.faults(page.figures), IsEmpty());
  // Wilson's lower bound for n of n is n / (n + 1.96^2).
  expect_text(page, {"Of 100,000 end points, ", "100,000\t100 (99.9 to 100)",
                     "the first crossings of 100,000 blocks"});
}

TEST(Report, OfFragmentsHasVolumes) {
  const Trial trial(R"(run.duration = 4
terrain = [{ profile = [[-9, 0], [9, 0]], width = 18 }]
block = [{ shape = "box", size = [2, 1, 1], position = [0, 0, 3], fragments = 12 }]
zone = [{ name = "all", polygon = [[-9, -9], [9, -9], [9, 9], [-9, 9]] }]
section = [{ name = "across", line = [[-9, 0], [9, 0]] }]
maps.cell = 0.25
)");
  trial.complete();
  const Visit page = open_report(trial);
  EXPECT_THAT(page.faults({"plan", "zones", "section", "run-out", "gain", "change", "balance-0",
                           "ledgers", "timings"}),
              IsEmpty());
  expect_text(page, {"all\trock\t2.00\t100\t", "Set output.trajectories"});
}

// It breaks on a wall beyond the line, and the pieces come back across it.
TEST(Report, CountsThePiecesOfABlockOnceAtALine) {
  const Trial trial(R"(run = { duration = 2, gravity = [0, 0, 0] }
terrain = [{ profile = [[-9, -5], [2, -5], [2.001, 5]], width = 40 }]
ground.default = { restitution = 0.8, friction = 0 }
line = [{ name = "gate", line = [[0, -19], [0, 19]] }]
[[block]]
shape = "box"
size = [1, 1, 1]
position = [-1, 0, 0]
velocity = [10, 0, 0]
fracture.breaks = 1e3
)");
  const Results results = trial.complete({"ensemble.runs=10"});
  ASSERT_GT(CsvTable(results.folder() / "crossings.csv").size(), 20);
  expect_text(open_report(trial), {"the first crossings of 10 blocks"});
}

TEST(Report, OfSandHasProfilesAndItsMass) {
  const Trial trial(kSmallCase);
  trial.complete({"output.frames=0.01"});
  const Visit page = open_report(trial);
  EXPECT_THAT(page.faults({"plan", "section", "thickness", "thickness-change", "profiles",
                           "surfaces", "ledgers", "timings"}),
              IsEmpty());
  // 48 kg of sand, and a block of 21.6 kg.
  expect_text(page, {"Mass: present (kg)\t69.60\t69.60\t69.60", "256 at the start",
                     "the blocks that it cuts", "still moving at the end"});
}

TEST(Report, OfWaterHasProfilesAndProbes) {
  const Trial trial(R"(run.duration = 0.1
domain = { box = [[0, 0, 0], [1, 0.1, 1]], floor = "slip", plane_strain = true }
grid.cell = 0.05
material.water = { model = "water", density = 1000 }
fill = [{ material = "water", box = [[0, 0, 0], [0.4, 0.1, 0.4]] }]
probe = [
  { name = "level", quantity = "surface", position = [0.1, 0.05, 0] },
  { name = "=bed", quantity = "pressure", position = [0.1, 0.05, 0.05] },
]
output.frames = 0.05
)");
  trial.complete();
  const Visit page = open_report(trial);
  EXPECT_THAT(page.faults({"profiles", "surfaces", "probes-0", "probes-1", "ledgers", "timings"}),
              IsEmpty());
  expect_text(page, {"Mass: present (kg)\t16.00\t16.00\t16.00"});
  EXPECT_THAT(page.labels, Contains("=bed"));
  EXPECT_THAT(CsvTable(trial.results().folder() / "probes.csv").header(), Contains("'=bed"));
}

TEST(Report, OfAnInterruptedRunSaysSoAndGoesWithTheRestart) {
  const Trial trial(kThrowCase);
  ASSERT_EQ(trial.run({"--wall-limit", "0.001s"}).status, 75);
  const Visit page = open_report(trial);
  EXPECT_THAT(page.faults(page.figures), IsEmpty());
  EXPECT_THAT(page.text, ContainsRegex("The run was interrupted at .* of 3 s"));
  EXPECT_THAT(page.text, Not(HasSubstr("Flew over")));
  ASSERT_EQ(trial.run({"--restart"}).status, 0);
  EXPECT_FALSE(exists(trial.results().folder() / "report.html"));
}

TEST(Report, KeepsNamesAsText) {
  const std::string title = "</title><script>alert(1)</script>";
  const Trial trial(kThrowCase);
  const Results results =
      trial.complete({"title=" + title, "zone.0.name==1+1", "fence.0.name=<script>",
                      R"(line.0.name='$x$, "$\bad{$" & é')"});
  const Visit page = open_report(trial);
  EXPECT_THAT(page.faults(page.figures), IsEmpty());
  EXPECT_EQ(page.scripts, 0);
  EXPECT_EQ(page.title, title);
  expect_text(page, {"Fence “<script>”\t1\t", "\n=1+1\t1\t", R"(& é”: on first crossing)"});
  EXPECT_THAT(page.labels, testing::IsSupersetOf({"=1+1", "<script>", R"($x$, "$\bad{$" & é)"}));
  EXPECT_THAT(read_text(results.folder() / "zones.csv"), HasSubstr("\n'=1+1,"));
}

TEST(Report, OfAStudyNeedsOnlyItsFile) {
  const Trial trial("");
  trial.folder().write("out/study.json", R"({"title": "Cut)");
  expect_one_message(report_on(trial), 2, "out/study.json is cut off or damaged");
}

}  // namespace
}  // namespace scree::test
