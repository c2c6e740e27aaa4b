// Nothing that a user had is lost.
#include "scree/tests/system/small_case.hpp"

namespace scree::test {
namespace {

using testing::ElementsAre;
using testing::Key;

TEST(Overwrite, IsNeededToReplaceResults) {
  const Trial trial(kSmallCase);
  const auto before = contents(trial.complete().folder());
  expect_one_message(trial.run(), 2, "--overwrite");
  EXPECT_TRUE(contents(trial.results().folder()) == before);
}

TEST(Overwrite, RemovesStaleResultsAndNothingElse) {
  const Trial trial(kSmallCase);
  trial.complete({"output.frames=0.02", "output.trajectories=0.02"});
  trial.folder().write("out/notes.txt", "mine");
  trial.folder().write("out/frames/points_best.hdf", "mine");
  EXPECT_THAT(contents(trial.complete().folder()),
              ElementsAre(Key("blocks.csv"), Key("case.toml"), Key("final/points.hdf"),
                          Key("frames/points_best.hdf"), Key("history.csv"), Key("notes.txt"),
                          Key("summary.json")));
  EXPECT_FALSE(exists(trial.results().folder() / "scree-earlier-1"));
}

TEST(Overwrite, KeepsEarlierResultsThroughTwoFailures) {
  const Trial trial(kSmallCase);
  const auto before = contents(trial.complete().folder());
  const std::filesystem::path aside = trial.results().folder() / "scree-earlier-1";
  trial.folder().write("out/frames", "a file in the way");
  for (const int ranks : {1, 3}) {
    expect_one_message(trial.run({"--overwrite", "--set", "output.frames=0.02"}, ranks), 4,
                       "kept in out/scree-earlier-1");
    EXPECT_TRUE(contents(aside) == before);
  }
  trial.complete();
  EXPECT_FALSE(exists(aside));
}

TEST(Overwrite, SparesACaseFileThatTheUserWroteOrEdited) {
  const Trial trial(kSmallCase);
  expect_one_message(trial.scree({"run", "case.toml", "-o", ".", "--overwrite"}), 2, "by hand");
  EXPECT_EQ(read_text(trial.folder().path() / "case.toml"), kSmallCase);

  const std::string edited = read_text(trial.complete().folder() / "case.toml") + "# My note\n";
  const std::filesystem::path file = trial.folder().write("out/case.toml", edited);
  expect_one_message(trial.run({"--overwrite"}), 2, "by hand");
  EXPECT_EQ(read_text(file), edited);
}

}  // namespace
}  // namespace scree::test
