// ParaView reads frames on several ranks.
#include <map>

#include "scree/tests/catalyst/in_situ.hpp"

namespace scree::test {
namespace {

class ParallelRead : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(WrittenOn, ParallelRead, testing::Values(1, 3),
                         testing::PrintToStringParamName());

TEST_P(ParallelRead, GivesEachOfTwoRanksHalfOfEveryFrame) {
  if (!kParaViewHasMpi) GTEST_SKIP() << "Needs a ParaView with MPI";
  const Trial trial(kGlidingBar);
  const Results results = trial.complete({"output.frames=0.08"}, GetParam());
  // It looks for its Python beside the first python3 on the path.
  Arguments command = launcher_command();
  command.insert(
      command.begin(),
      {"sh", "-c", R"sh(PATH=$(dirname "$(command -v pvbatch)"):$PATH exec "$@")sh", "sh"});
  command.insert(command.end(), {"-n", "2", "pvbatch", "--symmetric", "--disable-registry", "--",
                                 tool("read_shares.py"), "out/frames/points.hdf.series"});
  const Outcome outcome = run_command(command, trial.folder().path());
  ASSERT_EQ(outcome.status, 0) << outcome.err;

  const CsvTable shares(trial.folder().path() / "shares.csv");
  const std::vector<double> frame = shares.column("frame"), rank = shares.column("rank"),
                            id = shares.column("id"), x = shares.column("x"),
                            y = shares.column("y"), z = shares.column("z");
  const auto frames = results.frames("points");
  ASSERT_EQ(frames.size(), 3);
  for (std::size_t f = 0; f < frames.size(); ++f) {
    std::map<double, int> counts;
    std::multimap<double, std::size_t> rows;
    for (std::size_t row = 0; row < shares.size(); ++row) {
      if (frame[row] != static_cast<double>(f)) continue;
      ++counts[rank[row]];
      rows.emplace(id[row], row);
    }
    EXPECT_THAT(counts, testing::ElementsAre(testing::Pair(0, kBarPoints / 2),
                                             testing::Pair(1, kBarPoints / 2)));
    std::vector<double> positions;
    for (const auto& [point, row] : rows)
      positions.insert(positions.end(), {x[row], y[row], z[row]});
    EXPECT_EQ(positions, results.points("position", frames[f].file));
  }
}

}  // namespace
}  // namespace scree::test
