// What the pictures show of a small thing in a wide landscape.
#include "scree/tests/catalyst/in_situ.hpp"
#include "scree/tests/catalyst/picture.hpp"

namespace scree::test {
namespace {

using Pictures = InSitu;

Outcome render(const Trial& trial, const Arguments& options) {
  Arguments command{source_folder() / "scripts/render", "out", "--size", "800", "450"};
  command.insert(command.end(), options.begin(), options.end());
  return run_command(command, trial.folder().path());
}

TEST_F(Pictures, FrameWhatMovesAndNotTheWholeTerrain) {
  settings = {"terrain.0.profile=[[-500, -0.2], [500, -0.2]]", "terrain.0.width=1000",
              "output.frames=0.16"};
  const Outcome outcome = run({shipped("speed_view.py")});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_GT(warm_pixels(output("view/speed_000004.png")), 10'000);

  const std::filesystem::path picture = trial.results().folder() / "pictures/0000.160.png";
  ASSERT_EQ(render(trial, {"--colour", "velocity_x", "--range", "0", "2"}).status, 0);
  EXPECT_GT(warm_pixels(picture), 20'000);
  // On a scale about zero, so small a mass is grey. Only the legend may be warm.
  ASSERT_EQ(render(trial, {"--colour", "mass", "--range", "-1000", "1000"}).status, 0);
  EXPECT_LT(warm_pixels(picture), 2000);
  const Outcome mistyped = render(trial, {"--colour", "velocty"});
  EXPECT_EQ(mistyped.status, 2);
  EXPECT_THAT(mistyped.err, testing::HasSubstr("velocity_x"));
}

TEST_F(Pictures, HaveFencesAndStemsAsAChannel) {
  trial.folder().write("case.toml", R"(run.duration = 0.1
    terrain = [{ profile = [[0, 100], [40, 100]], width = 40 }]
    block = [{ shape = "box", size = [1, 1, 1], position = [5, 0, 102] }]
    line = [{ name = "watch", line = [[10, -5], [10, 5]] }]
    fence = [{ name = "net", line = [[30, -5], [30, 5]], height = 4, capacity = 1e6 }]
    output.frames = 0.05
    catalyst.scripts = []
    [[forest]]
    polygon = [[15, -5], [25, -5], [25, 5], [15, 5]]
    diameter = 0.3
    stems_per_hectare = 1000
    height = 12
    capacity = 1e5)");
  const Outcome outcome = run({script("count.py", R"(
structures = simple.TrivialProducer(registrationName='structures')
def catalyst_execute(info):
    structures.UpdatePipeline()
    count = ranks.allreduce(structures.GetClientSideObject().GetOutputDataObject(0).GetNumberOfPoints())
    if ranks.rank == 0: open('count.csv', 'w').write(f'corners,call\n{count},0\n')
)")},
                              up_to(2));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Results results = trial.results();
  ASSERT_EQ(results.frames("structures").size(), 1U);
  const std::filesystem::path frame = results.frames("structures")[0].file;
  const std::vector<double> places = results.dataset(frame, "VTKHDF/Points"),
                            kinds = results.dataset(frame, "VTKHDF/PointData/kind");
  EXPECT_EQ(CsvTable(output("count.csv")).column("corners")[0], kinds.size());
  std::array<double, 2> tops{};
  for (std::size_t n = 0; n < kinds.size(); ++n) {
    const auto kind = static_cast<std::size_t>(kinds[n]);
    EXPECT_NEAR(places[3 * n], kind == 0 ? 30 : 20, kind == 0 ? 1e-9 : 5.2);
    tops.at(kind) = std::max(tops.at(kind), places[3 * n + 2]);
  }
  EXPECT_NEAR(tops[0], 104, 1e-9);
  EXPECT_NEAR(tops[1], 112, 1e-9);
}

}  // namespace
}  // namespace scree::test
