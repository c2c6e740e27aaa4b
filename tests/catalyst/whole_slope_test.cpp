// The example that has fragments, a forest, soil, a fence, water and Catalyst at once.
#include <algorithm>
#include <csignal>

#include "scree/tests/catalyst/in_situ.hpp"

namespace scree::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

class ShippedWholeSlope : public InSitu {
 protected:
  ShippedWholeSlope() {
    trial.folder().write("case.toml",
                         read_text(source_folder() / "cases/examples/whole-slope/case.toml"));
    settings = {"run.duration=3", "output.frames=0.5"};
  }

  Process start(int ranks, const char* flag) const {
    Arguments words = command({shipped("analysis.py")}, up_to(ranks));
    words.emplace_back(flag);
    return {words, trial.folder().path()};
  }

  // Once Catalyst has been shown so many states.
  void kill_after(std::ptrdiff_t calls, int ranks, const char* flag) const {
    Process process = start(ranks, flag);
    const auto is_due = [&] {
      return exists(output("analysis.csv")) &&
             std::ranges::count(read_text(output("analysis.csv")), '\n') > calls;
    };
    ASSERT_TRUE(process.wait_until(is_due)) << process.finish().err;
    process.signal(SIGKILL);
    ASSERT_EQ(process.finish().status, 128 + SIGKILL);
  }

 private:
  MpiLitter litter_;
};

// No row is missing or there twice.
void expect_every(double interval, const std::vector<double>& times) {
  std::vector<double> due(std::lround(3 / interval) + 1);
  for (std::size_t n = 0; n < due.size(); ++n) due[n] = interval * static_cast<double>(n);
  EXPECT_THAT(times, Pointwise(DoubleNear(0.004), due));
}

TEST_F(ShippedWholeSlope, IsKilledTwiceAndGoesOnOnOtherRanks) {
  // With the blocks on the soil, and then in the water.
  kill_after(15, 2, "--overwrite");
  kill_after(27, 1, "--restart");
  const Outcome outcome = start(2, "--restart").finish();
  ASSERT_EQ(outcome.status, 0) << outcome.err;

  const Results results = trial.results();
  EXPECT_EQ(results.summary_text("status"), "completed");
  EXPECT_GT(results.summary("restarted_at"), 2.4);
  expect_every(0.01, results.history().column("time"));
  expect_every(0.1, CsvTable(output("analysis.csv")).column("time"));
  EXPECT_EQ(results.frames("points").size(), 7);

  EXPECT_LT(mass_error(results.history()), 1e-12);
  EXPECT_LT(energy_gained(results.history()), 1e-3);
  EXPECT_EQ(results.summary("points.initial") + results.summary("points.woken"),
            results.summary("points.final") + results.summary("points.settled"));
  EXPECT_EQ(results.blocks().size(), 12);

  // Each part has had its turn, and has told of it once.
  EXPECT_GT(results.summary("stems.struck"), 0);
  EXPECT_GT(results.summary("points.woken"), 0);
  std::vector<double> crossers = CsvTable(results.folder() / "crossings.csv").column("id");
  std::ranges::sort(crossers);
  EXPECT_EQ(std::ranges::adjacent_find(crossers), crossers.end());
  EXPECT_EQ(CsvTable(results.folder() / "lines.csv").column("reached")[0], crossers.size());
  EXPECT_GT(std::ranges::max(CsvTable(results.folder() / "probes.csv").column("far bank")), 0.1);
}

}  // namespace
}  // namespace scree::test
