// A land or grains in situ, and in ParaView afterwards.
#include "scree/tests/catalyst/in_situ.hpp"
#include "scree/tests/catalyst/picture.hpp"

namespace scree::test {
namespace {

using ShippedLand = InSitu;

constexpr const char* kSandPit = R"(run.duration = 0.2
terrain = [{ profile = [[-4, 0], [4, 0]], width = 8 }]
land.cell = 0.25
block = [{ shape = "sphere", radius = 0.2, position = [3, 3, 2] }]
stage = [{ do = "pour", position = [0, 0, 5], volume = 8 }, { do = "fall" }, { do = "fall" }]
catalyst = { scripts = [], every = 0.1 }
)";

TEST_F(ShippedLand, GoesToOneCatalystThroughAllItsStages) {
  trial.folder().write("case.toml", kSandPit);
  const Outcome outcome = run({script("log.py", R"(
terrain = simple.TrivialProducer(registrationName='terrain')
blocks = simple.TrivialProducer(registrationName='blocks')
def catalyst_execute(info):
    land, rocks = (each.GetClientSideObject().GetOutputDataObject(0) for each in (terrain, blocks))
    if ranks.rank == 0:
        with open('log.csv', 'a') as log:
            log.write('call,sand,blocks\n' * (info.timestep == 0))
            sand = land.GetPointData().GetArray('sand').GetRange()[1]
            log.write(f'{info.timestep},{sand},{int(rocks.GetNumberOfPoints() > 0)}\n')
)")},
                              up_to(2));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, testing::Not(testing::HasSubstr("log.py")));
  const CsvTable log(output("log.csv"));
  EXPECT_THAT(log.column("call"), testing::ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9));
  EXPECT_THAT(log.column("sand"), testing::ElementsAre(0, 1, 1, 1, 1, 1, 1, 1, 1, 1));
  EXPECT_THAT(log.column("blocks"), testing::ElementsAre(0, 0, 1, 1, 1, 0, 1, 1, 1, 0));
}

TEST_F(ShippedLand, ShowsItsSoilOnceThatHasSettled) {
  trial.folder().write("case.toml", R"(run.duration = 1.5
terrain = [{ profile = [[-6, 0], [6, 0]], width = 12 }]
land.cell = 0.5
layer = [{ material = "sand", thickness = 1, buried = true, wakes = "loam" }]
grid.cell = 0.25
material.loam = { model = "soil", density = 1500, young = 1e7, cohesion = 4e3 }
block = [{ shape = "sphere", radius = 0.5, fixed = true, path = [[0, 0, 0, 0.6], [0.2, 0, 0, -0.1], [0.6, 0, 0, 3], [9, 0, 0, 4]] }]
catalyst = { scripts = [], every = 1.5 }
)");
  const Outcome outcome = run({script("log.py", R"(
soil = simple.TrivialProducer(registrationName='soil')
def catalyst_execute(info):
    grid = soil.GetClientSideObject().GetOutputDataObject(0)
    if ranks.rank == 0:
        with open('log.csv', 'a') as log:
            log.write('change\n' * (info.timestep == 0))
            least = grid.GetPointData().GetArray('change').GetRange()[0]
            log.write(f'{least if grid.GetNumberOfCells() else 0}\n')
)")},
                              up_to(2));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(CsvTable(output("log.csv")).column("change"),
              testing::ElementsAre(0, testing::Lt(-0.1)));
}

TEST_F(ShippedLand, IsDrawnInTheColoursOfItsMaterials) {
  trial.folder().write("case.toml", kSandPit);
  const auto warm_after_pouring = [&](const std::string& material) {
    const Results results = trial.complete({"stage.0.material=" + material});
    const Outcome drawn = run_command(
        {source_folder() / "scripts/render", "out", "--size", "400", "300"}, trial.folder().path());
    EXPECT_EQ(drawn.status, 0) << drawn.err;
    return warm_pixels(results.folder() / "pictures/land.png");
  };
  EXPECT_GT(warm_after_pouring("sand"), 1000);
  EXPECT_EQ(warm_after_pouring("rocks"), 0);

  const auto own = trial.folder().write("out/pictures/land.png", "mine");
  run_command({source_folder() / "scripts/render", "out", "--size", "40", "30"},
              trial.folder().path());
  EXPECT_EQ(read_text(own), "mine");
  EXPECT_TRUE(exists(own.parent_path() / "land-2.png"));
}

using ShippedGrains = InSitu;

TEST_F(ShippedGrains, AreShownWithTheirContactsAndAverages) {
  trial.folder().write("case.toml", R"(run.duration = 0.2
domain.box = [[0, 0, 0], [0.12, 0.08, 1]]
grains = [{ diameter = 0.01, young = 1e6, box = [[0, 0, 0], [0.12, 0.08, 0.1]], count = 500 }]
catalyst = { scripts = [], every = 1 }
)");
  const Outcome outcome = run({script("log.py", R"(
sources = [simple.TrivialProducer(registrationName=name) for name in ('grains', 'contacts', 'grid')]
def catalyst_execute(info):
    grains, contacts, grid = (each.GetClientSideObject().GetOutputDataObject(0) for each in sources)
    packing = grid.GetCellData().GetArray('packing')
    solid = sum(packing.GetValue(n) for n in range(packing.GetNumberOfTuples())) * 0.04**3
    lines = sum(contacts.GetCellType(n) == 3 for n in range(contacts.GetNumberOfCells()))
    sums = [ranks.allreduce(each) for each in (grains.GetNumberOfPoints(), lines, solid)]
    if ranks.rank == 0:
        open('log.csv', 'w').write('grains,lines,solid\n' + ','.join(map(str, sums)) + '\n')
)")},
                              up_to(2));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const CsvTable log(output("log.csv"));
  EXPECT_EQ(log.column("grains")[0], 500);
  EXPECT_EQ(log.column("lines")[0], trial.results().summary("grains.contacts"));
  EXPECT_NEAR(2650 * log.column("solid")[0] / trial.results().history().column("mass")[0], 1, 0.05);
}

}  // namespace
}  // namespace scree::test
