// What must hold of any scene. SCREE_SCENES and SCREE_SCENE_SEED ask for more of them, or others.
#include "scree/tests/system/random_scenes.hpp"
#include "scree/tests/system/restart_case.hpp"

namespace scree::test {
namespace {

namespace fs = std::filesystem;

struct Family {
  const char* name;
  std::string (RandomScenes::*draw)();
  unsigned count;
  double noise;  // by which the energy may rise, over the greatest kinetic: see docs/validation.md
};

std::ostream& operator<<(std::ostream& out, const Family& family) { return out << family.name; }

unsigned number_from(const char* variable, unsigned otherwise) {
  const char* text = std::getenv(variable);
  return text ? std::stoul(text) : otherwise;
}

void expect_ledgers_close(const Results& results) {
  // The grains that leave are weighed in whole quanta.
  EXPECT_LT(mass_error(results.history()), 1e-10);

  const std::vector<std::string> fates = results.blocks().texts("fate");
  EXPECT_EQ(fates.size(), results.summary("blocks.released"));
  for (const std::string fate : {"stopped", "exited", "moving"})
    EXPECT_EQ(std::ranges::count(fates, fate), results.summary("blocks." + fate));
  EXPECT_EQ(results.summary("points.initial"),
            results.summary("points.final") + results.summary("points.exited"));
  if (results.summary("points.final") > 0) {
    EXPECT_EQ(results.points("id").size(), results.summary("points.final"));
  }
}

// As if it had been killed between its last two checkpoints.
void expect_restart_changes_nothing(const Trial& trial) {
  const Results results = trial.results();
  const auto unbroken = lasting_results(results);
  const double end = results.summary("time");
  fs::remove(files_in_checkpoints(trial).back());
  for (const char* name : {"summary.json", "blocks.csv", "final"})
    fs::remove_all(results.folder() / name);
  const Outcome outcome = trial.run({"--restart"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_LT(results.summary("restarted_at"), end);
  expect_same_results(unbroken, results);
}

using RandomScene = testing::TestWithParam<Family>;
INSTANTIATE_TEST_SUITE_P(, RandomScene,
                         testing::Values(Family{"Falls", &RandomScenes::falls, 12, 1e-3},
                                         Family{"Fragments", &RandomScenes::fragments, 6, 1e-3},
                                         Family{"Solids", &RandomScenes::solids, 6, 1e-3},
                                         Family{"Water", &RandomScenes::water, 2, 2e-3},
                                         Family{"Ditches", &RandomScenes::ditches, 2, 2e-3},
                                         Family{"Grains", &RandomScenes::grains, 3, 1e-3}));

TEST_P(RandomScene, KeepsItsLedgersLosesEnergyAndRestartsToTheBit) {
  const Family& family = GetParam();
  const unsigned first = number_from("SCREE_SCENE_SEED", 0);
  double worst = 0;
  for (unsigned seed = first; seed < first + number_from("SCREE_SCENES", family.count); ++seed) {
    RandomScenes scenes(seed);
    const std::string text = (scenes.*family.draw)();
    SCOPED_TRACE("seed " + std::to_string(seed) + ":" + text);
    const Trial trial(text);
    const Outcome outcome = trial.run();
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    expect_ledgers_close(trial.results());
    const double gained = energy_gained(trial.results().history());
    EXPECT_LE(gained, family.noise);
    worst = std::max(worst, gained);
    expect_restart_changes_nothing(trial);
  }
  std::cout << "The energy rose by at most " << worst << " of the greatest kinetic energy\n";
}

}  // namespace
}  // namespace scree::test
