// The results of fragmental cases against closed forms, and what carries from one run to the next.
#include <gmock/gmock.h>

#include <cmath>

#include "scree/tests/support/maps.hpp"
#include "scree/tests/support/program.hpp"

namespace scree::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

// A tile of 2 m3 slides 10 m as four fragments, and one of 1 m3 slides 20 m whole.
constexpr const char* kTiles = R"(
[run]
duration = 8
step = 0.001
gravity = [0, 0, -10]
[ensemble]
runs = 2
[[terrain]]
profile = [[-5, 0], [1, 0], [10.5, 0], [30, 0]]
width = 10
[ground.default]
friction = 0.2
[[block]]
shape = "box"
size = [2, 2, 0.5]
position = [1, 0, 0.25]
velocity = [6.324555, 0, 0]
cut.planes = [[1, 0, 0, 90, 0], [1, 0, 0, 90, 90]]
[[block]]
shape = "box"
size = [2, 1, 0.5]
position = [1, 2.5, 0.25]
velocity = [8.944272, 0, 0]
[[zone]]
name = "near"
polygon = [[5, -5], [15, -5], [15, 5], [5, 5]]
[[section]]
name = "along"
line = [[-5, 0], [25, 0]]
bin = 10
[maps]
cell = 0.5
)";

TEST(Deposits, OfSlidingTilesAreAsTheClosedFormSays) {
  const Trial trial(kTiles);
  const std::filesystem::path folder = trial.complete().folder();
  const Map loss(folder / "maps/loss.tif"), gain(folder / "maps/gain.tif"),
      change(folder / "maps/change.tif");
  EXPECT_NEAR(loss.sum() * 0.25, 3, 1e-5);
  EXPECT_NEAR(gain.sum() * 0.25, 3, 1e-5);
  EXPECT_NEAR(change.at(0.7, 0.3), -0.5, 0.01);
  EXPECT_NEAR(change.at(11.3, -0.3), 0.5, 0.01);
  EXPECT_EQ(change.at(5, 0), 0);

  const CsvTable zone(folder / "zone_volumes.csv");
  EXPECT_THAT(zone.column("share"), ElementsAre(DoubleNear(2.0 / 3, 1e-6)));
  EXPECT_THAT(zone.column("blocks"), ElementsAre(4));
  EXPECT_THAT(zone.column("size_p50"), ElementsAre(DoubleNear(0.5, 1e-3)));
  const CsvTable section(folder / "sections.csv");
  EXPECT_THAT(section.column("gain"), Pointwise(DoubleNear(1e-5), {0.0, 2.0, 1.0}));
  EXPECT_THAT(section.column("net_so_far"), Pointwise(DoubleNear(1e-5), {-3.0, -1.0, 0.0}));
  // From the source's centre to that of the farthest cell.
  EXPECT_NEAR(CsvTable(folder / "envelopes.csv").column("run_out")[2], std::hypot(20.75, 1.92),
              0.1);
  // Two rectangles of cells, the band between them, and perhaps a cell more at their rims.
  EXPECT_NEAR(CsvTable(folder / "envelopes.csv").column("area")[2], 21, 5);
  EXPECT_TRUE(exists(folder / "envelopes.gpkg"));
}

TEST(Deposits, EnvelopesLeaveOutTheFarthestVolume) {
  const Trial trial(kTiles);
  const Results results =
      trial.complete({"block.1.size=[0.5, 0.5, 0.25]", "block.1.position=[1, 2.5, 0.125]"});
  // The far tile is now 3 % of the volume.
  EXPECT_THAT(CsvTable(results.folder() / "envelopes.csv").column("run_out"),
              Pointwise(DoubleNear(0.6), {10.8, 20.2, 20.4}));
}

constexpr const char* kHeap = R"(
[run]
duration = 3
[[terrain]]
profile = [[-10, 0], [10, 0]]
width = 20
[[debris]]
polygon = [[-1, -1], [1, -1], [1, 1], [-1, 1]]
count = 80
shape = "angular"
volume_law = "power"
volume_range = [0.005, 0.05]
volume_exponent = 1
)";

constexpr const char* kBoulder =
    "block=[{shape='sphere', radius=0.4, position=[-3, 0, 0.6], velocity=[8, 0, 0]}]";

TEST(Debris, LiesStillUntilItIsStruckUnlessItIsFixed) {
  const Trial trial(kHeap);
  const Results still =
      trial.complete({"ground.default.preset=none", "run.sleep=false", "run.stop_at_rest=false"});
  EXPECT_EQ(still.blocks().size(), 80);
  EXPECT_THAT(still.blocks().column("run_out"), Each(testing::Lt(2e-3)));
  EXPECT_THAT(still.blocks().column("x"), Each(DoubleNear(0, 2)));
  EXPECT_EQ(still.summary("blocks.released"), 0);
  EXPECT_GT(trial.complete({kBoulder}).summary("blocks.released"), 5);
  EXPECT_EQ(trial.complete({kBoulder, "debris.0.fixed=true"}).summary("blocks.released"), 1);
}

TEST(Debris, SettlesThoughNothingResistsItsRollingButNotOnASlopeAboveItsFriction) {
  const Trial trial(kHeap);
  const auto warnings_with = [&](const std::string& profile, const std::string& shape) {
    const Outcome checked =
        trial.scree({"check", "case.toml", "--set", "debris.0.shape=" + shape, "--set",
                     "terrain=[{width=1000, profile=" + profile + "}]"});
    EXPECT_EQ(checked.status, 0);
    return checked.err;
  };
  EXPECT_EQ(warnings_with("[[-500, 0], [500, 0]]", "sphere"), "");
  EXPECT_THAT(warnings_with("[[-500, 500], [500, -500]]", "angular"),
              HasSubstr("debris.0 has not come to rest"));
}

TEST(Debris, ComesFromAnEarlierRun) {
  const Trial trial(kHeap);
  const CsvTable first =
      trial.complete({"run.duration=20", kBoulder, "ground.default.rolling=0.2"}).blocks();
  trial.folder().write("earlier.json", read_text(trial.results().folder() / "final/deposit.json"));
  const CsvTable next =
      trial.complete({"debris=[{from='earlier.json'}]", "ground.default.rolling=0.2"}).blocks();
  EXPECT_EQ(next.column("mass"), first.column("mass"));
  // In about one heap of four, a block or two were only just at rest, and slip by up to 3 cm.
  const std::vector<double> before = first.column("x"), after = next.column("x");
  ASSERT_THAT(after, Pointwise(DoubleNear(0.05), before));
  int slipped = 0;
  for (std::size_t n = 0; n < after.size(); ++n) slipped += std::abs(after[n] - before[n]) > 2e-3;
  EXPECT_LE(slipped, 3);
}

constexpr const char* kSlab = R"(
[run]
duration = 1
[[block]]
shape = "box"
size = [3, 3, 0.4]
fixed = true
[block.fracture]
breaks = 5e3
recovery = 1000
[[block]]
shape = "sphere"
radius = 0.2
position = [0, 0, 2.4]
)";

TEST(FractureMap, CarriesToTheNextRunAndRecoversMeanwhile) {
  const Trial trial(kSlab);
  const double once = trial.complete().blocks().column("damage")[0];
  EXPECT_NEAR(once, 0.68, 0.02);
  EXPECT_NEAR(
      std::ranges::max(trial.results().dataset("final/blocks.hdf", "VTKHDF/PointData/damage")),
      once, 0.02);
  trial.folder().write("earlier.json", read_text(trial.results().folder() / "final/deposit.json"));
  const char* from = "block.0.fracture.from=earlier.json";
  EXPECT_NEAR(trial.complete({from, "block.0.fracture.since=1000"}).blocks().column("damage")[0],
              once * (1 + std::exp(-1)), 0.01);
  EXPECT_EQ(CsvTable(trial.complete({from}).folder() / "fractures.csv").size(), 1);

  trial.folder().write("earlier.json", read_text(trial.results().folder() / "final/deposit.json"));
  EXPECT_THAT(trial.run({"--overwrite", "--set", from}).err,
              HasSubstr("block.0 is not whole in it"));
}

constexpr const char* kBreaking = R"(
[run]
duration = 12
[[terrain]]
profile = [[-20, 0], [40, 0]]
width = 40
[[block]]
shape = "box"
size = [2, 2, 2]
position = [-3, 0, 5.9]
velocity = [3, 0, 0]
orientation = "random"
fracture = {breaks = 1e3, pieces = 12, smallest = 4}
[[line]]
name = "early"
line = [[-2.5, -20], [-2.5, 20]]
[[zone]]
name = "all"
polygon = [[-2.5, -20], [40, -20], [40, 20], [-2.5, 20]]
[[fence]]
name = "net"
line = [[0.2, -20], [0.2, 20]]
height = 10
capacity = 1e9
)";

TEST(Pieces, HaveCrossedWhatTheirParentDidAndDoNotSlipPastAFence) {
  const Trial trial(kBreaking);
  const Results results = trial.complete();
  ASSERT_EQ(results.summary("blocks.released"), 12);
  const CsvTable lines(results.folder() / "lines.csv");
  EXPECT_EQ(lines.column("reached")[1], 12);
  EXPECT_GT(lines.column("held")[0], 1);
  EXPECT_THAT(CsvTable(results.folder() / "zones.csv").column("arrived"), ElementsAre(12));
  EXPECT_THAT(results.blocks().column("x"), Each(testing::Le(0.2)));
}

TEST(Pieces, InPlaneStrainRestartWithEqualBits) {
  const Trial trial(kBreaking);
  const Arguments planar{"domain={box=[[-20, -2, -1], [40, 2, 20]], plane_strain=true}", "fence=[]",
                         "checkpoint.every=9"};
  Arguments settings = planar, restart{"--restart", "--set", "run.duration=2"};
  for (const std::string& setting : planar) restart.insert(restart.end(), {"--set", setting});
  settings.emplace_back("run.duration=2");
  const std::string unbroken = read_text(trial.complete(settings).folder() / "blocks.csv");
  settings.back() = "run.duration=1.2";
  EXPECT_GT(trial.complete(settings).blocks().size(), 1);
  ASSERT_EQ(trial.run(restart).status, 0);
  EXPECT_EQ(read_text(trial.results().folder() / "blocks.csv"), unbroken);
}

TEST(FragmentInput, FaultsAreNamed) {
  const Trial trial(kSlab);
  constexpr const char* kCorners =
      "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\n";
  constexpr const char* kWalls = "f 1 4 3 2\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";
  trial.folder().write("open.obj", std::string(kCorners) + "v 0 1 1\n" + kWalls);
  trial.folder().write("crossed.obj", std::string(kCorners) + "v 0 1 1\nv 0.5 0.5 -0.5\n" + kWalls +
                                          "f 5 6 9\nf 6 7 9\nf 7 8 9\nf 8 5 9\n");
  trial.folder().write("cut.json", R"({"format": 1, "time": 1, "blocks": [)");
  const std::pair<const char*, const char*> mistakes[] = {
      {"block.0={file='crossed.obj', fragments=9}",
       "crossed.obj: the surface passes through itself"},
      {"block.0.cut.sets=[[0, 0, 0.002, 0]]", "block.0.cut leaves"},
      {"block.0.cut.sets=[[120, 0, 1, 0]]", "block.0.cut.sets has a dip of 120"},
      {"block.0.cut.sets=[[10, 0, 1]]", "[dip, dip direction, spacing, scatter]"},
      {"block.0.cut.slabs=2", "cut.slab"},
      {"block.0.cut.levels=2", "applies only with `fragments`"},
      {"block.1.fragments=4", "a sphere, which cannot be cut"},
      {"block.0.fracture.cracks=6e3", "must be under `breaks`"},
      {"block.0.fracture.from=cut.json", "cut.json: it is cut off"},
      {"block.0.anchor.force=1", "applies only without `fixed`"},
      {"block.0.velocity=[1, 0, 0]", "give a `path`"},
      {"block.0.path=[[1, 0, 0, 0], [1, 1, 0, 0]]", "each later than the one before"},
      {"debris=[{count=5, shape='angular', volume=1}]", "debris.0 needs ground"},
  };
  for (const auto& [setting, part] : mistakes) {
    const Outcome outcome = trial.run({"--set", setting});
    EXPECT_EQ(outcome.status, 2) << setting;
    EXPECT_THAT(outcome.err, HasSubstr(part));
  }
  const Outcome open = trial.run({"--set", "block.0={file='open.obj', fragments=9}"});
  EXPECT_EQ(open.status, 0);
  EXPECT_THAT(open.err, HasSubstr("warning: " + (trial.folder().path() / "open.obj").string()));
}

}  // namespace
}  // namespace scree::test
