// Water in awkward places, on several ranks, and across restarts and failures.
#include <gmock/gmock.h>

#include <cstdlib>

#include "scree/tests/verification/water_case.hpp"

namespace scree::test {
namespace {

using testing::HasSubstr;

std::string box_of_water(const char* box, const char* more = "") {
  return fmt::format("[[fill]]\nmaterial = 'water'\nbox = {}\n{}\n", box, more);
}

// Dense sand slumps in water that is topped up, while a block slides in.
std::string everything() {
  return tank(0.45, 0.025, 0.01, level(0.15) + probe("p", "pressure", 0.1, 0.05) + R"(
[material.sand]
density = 1600
young = 1e5
dilatancy = 4
damp_cohesion = 20
[[fill]]
material = "sand"
box = [[0, 0, 0], [0.2, 0.1, 0.25]]
[[inflow]]
material = "water"
box = [[0.35, 0, 0.25], [0.4, 0.1, 0.3]]
velocity = [0, 0, -2]
[[block]]
shape = "box"
size = [0.08, 0.06, 0.08]
position = [0.26, 0.05, 0.04]
velocity = [-1.5, 0, 0]
[[probe]]
name = "wall"
quantity = "force"
box = [[0, 0, 0], [0.01, 0.1, 1]]
[output]
probes = 0.001
[checkpoint]
every = 0.005
)");
}

const Arguments kInSpace{"domain.plane_strain=false", "grid.step=0.0005"};

Arguments joined(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Arguments as_flags(const Arguments& settings) {
  Arguments flags;
  for (const std::string& setting : settings) flags = joined(flags, {"--set", setting});
  return flags;
}

void expect_equal_bits(const Results& a, const Results& b) {
  for (const char* field : {"position", "velocity", "pressure", "saturation", "porosity"})
    EXPECT_TRUE(a.points(field) == b.points(field)) << field;
  for (const char* table : {"blocks.csv", "probes.csv"})
    EXPECT_EQ(read_text(a.folder() / table), read_text(b.folder() / table));
}

TEST(WaterRestart, GivesEqualBits) {
  const Arguments softened = joined({"domain.plane_strain=false", "grid.step=0.00025"}, kExplicit);
  for (const auto& [settings, ranks] : {std::pair(kInSpace, 1), {kInSpace, 2}, {softened, 2}}) {
    const Trial whole(everything()), halves(everything());
    halves.complete(joined(settings, {"run.duration=0.005"}), ranks);
    const Outcome outcome = halves.run(joined(as_flags(settings), {"--restart"}), ranks);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    expect_equal_bits(whole.complete(settings, ranks), halves.results());
  }
}

// The environment is the test's own, and its children's.
class PetscOptions {
 public:
  explicit PetscOptions(const char* options) { setenv("PETSC_OPTIONS", options, 1); }
  ~PetscOptions() { unsetenv("PETSC_OPTIONS"); }
  PetscOptions(const PetscOptions&) = delete;
  PetscOptions& operator=(const PetscOptions&) = delete;
};

// On the floor, round-off would decide which nodes are inside the block.
const Arguments kOffTheFloor = joined(kInSpace, {"block.0.position=[0.26, 0.051, 0.044]"});

void expect_same_flow(const Results& alone, const Results& divided) {
  EXPECT_EQ(alone.points("id"), divided.points("id"));
  EXPECT_THAT(divided.points("velocity"),
              testing::Pointwise(testing::DoubleNear(1e-6), alone.points("velocity")));
  EXPECT_NEAR(divided.blocks().column("vx")[0], alone.blocks().column("vx")[0], 1e-6);
  EXPECT_THAT(probes_of(divided).column("wall_x"),
              testing::Pointwise(testing::DoubleNear(1e-3), probes_of(alone).column("wall_x")));
}

TEST(WaterOnRanks, AgreesWithOneRank) {
  const PetscOptions tight("-ksp_rtol 1e-11");
  const Trial one(everything()), several(everything());
  expect_same_flow(one.complete(kOffTheFloor), several.complete(kOffTheFloor, 3));
}

TEST(WaterOnRanks, RestartOnOtherRanksAgreesWithOneRank) {
  const PetscOptions tight("-ksp_rtol 1e-11");
  const Trial one(everything()), halves(everything());
  halves.complete(joined(kOffTheFloor, {"run.duration=0.005"}), 2);
  const Outcome outcome = halves.run(joined(as_flags(kOffTheFloor), {"--restart"}), 3);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  expect_same_flow(one.complete(kOffTheFloor), halves.results());
}

TEST(WaterOnRanks, EightPointsOnSevenRanks) {
  const Trial trial(tank(0.1, 0.05, 0.1, box_of_water("[[0, 0, 0], [0.05, 0.05, 0.05]]")));
  const Results results = trial.complete({"domain.plane_strain=false", "checkpoint.every=0.05"}, 7);
  EXPECT_EQ(results.summary("points.final"), 8);
  EXPECT_GT(results.summary("pressure.iterations"), 0);
}

TEST(WaterSolve, FailureGivesPetscsReasonAndACheckpoint) {
  const Trial trial(everything()), unbroken(everything());
  trial.complete(joined(kInSpace, {"run.duration=0.004"}), 2);
  const Arguments restart = joined(as_flags(kInSpace), {"--restart"});
  {
    const PetscOptions hopeless("-pc_type none -ksp_max_it 2");
    const Outcome failed = trial.run(restart, 2);
    EXPECT_EQ(failed.status, 3);
    EXPECT_THAT(failed.err, testing::AllOf(HasSubstr("DIVERGED_ITS"), HasSubstr("--restart")));
  }
  ASSERT_EQ(trial.run(restart, 2).status, 0);
  expect_equal_bits(unbroken.complete(kInSpace, 2), trial.results());
}

TEST(WaterSolve, UnknownOptionIsOneMessage) {
  const PetscOptions mistyped("-pc_type gmag");
  const Outcome outcome = Trial(everything()).run({}, 2);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("gmag"), HasSubstr("PETSC_OPTIONS")));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
}

TEST(WaterPitfall, DropletJoinsThePool) {
  const Trial trial(
      tank(0.2, 0.02, 1.5, level(0.1) + box_of_water("[[0.1, 0, 0.3], [0.11, 0.1, 0.31]]")));
  const Results results = trial.complete();
  EXPECT_LT(std::ranges::max(dots_of(results, 0), {}, &Dot::z).z, 0.115);
  EXPECT_LT(largest(results.points("velocity")), 0.1);
}

TEST(WaterPitfall, SealedTankThatIsFullStaysStill) {
  // The lid is the underside of a slab.
  const Trial trial(tank(0.2, 0.02, 0.5, box_of_water("[[0, 0, 0], [0.2, 0.1, 0.2]]") + R"(
[[terrain]]
profile = [[-1, 0.2], [1, 0.2]]
width = 1
flip = true)"));
  EXPECT_LT(largest(trial.complete().points("velocity")), 1e-3);
}

TEST(WaterPitfall, JetIntoACornerGainsNoEnergy) {
  const Trial trial(
      tank(0.3, 0.025, 0.1,
           box_of_water("[[0.1, 0.03, 0.1], [0.2, 0.1, 0.2]]", "velocity = [-8, -8, -8.3]")));
  for (const Arguments& mode :
       {Arguments{}, {"material.water.pressure=explicit", "material.water.sound_speed=140"}}) {
    const Results results = trial.complete(joined(mode, {"domain.plane_strain=false"}));
    const std::vector<double> kinetic = results.history().column("kinetic");
    EXPECT_LT(largest(kinetic), 1.01 * kinetic[0]);
    EXPECT_EQ(results.summary("points.final"), results.summary("points.initial"));
  }
}

// Sand in the case would make the steps this short.
TEST(WaterPitfall, SloshingBetweenSlopingBanksGainsNoEnergy) {
  for (const auto& [slope, floor, half_width] :
       {std::tuple(1.3, 0.094, 0.828), {2, 0.044, 0.863}, {0.5, 0.037, 1.196}}) {
    const Trial trial(fmt::format(R"(
      run = {{ duration = 4, stop_at_rest = false }}
      terrain = [{{ profile = [[-5, {0}], [-{1}, {2}], [{1}, {2}], [5, {0}]], width = 4 }}]
      domain = {{ box = [[-5, -0.1, -1], [5, 0.1, 12]], plane_strain = true }}
      grid = {{ cell = 0.2, step = 2e-3 }}
      material.water = {{ model = "water", density = 1000 }}
      fill = [{{ material = "water", level = 1.1, velocity = [3, 0, 0] }}])",
                                  floor + (5 - half_width) * slope, half_width, floor));
    EXPECT_LT(energy_gained(trial.complete().history()), 0.01) << "at a slope of " << slope;
  }
}

TEST(WaterPitfall, InflowThroughAnOpenSideClosesTheLedger) {
  const Trial trial(tank(0.3, 0.02, 0.5, R"([[inflow]]
material = "water"
box = [[0, 0, 0.1], [0.05, 0.1, 0.2]]
velocity = [2, 0, 0]
until = 0.1)"));
  const Results results = trial.complete({"domain.walls=open", "domain.floor=open"}, 2);
  EXPECT_EQ(results.summary("points.final"), 0);
  EXPECT_EQ(results.summary("points.exited"), results.summary("points.added"));
  EXPECT_NEAR(results.history().column("exited_mass").back(), 1000 * 0.01 * 2 * 0.1, 1e-9);
  // The jet keeps the speed that it was given.
  const CsvTable history = results.history();
  EXPECT_NEAR(history.column("px")[10] / history.column("mass")[10], 2, 0.04);
}

TEST(FillShape, MeshAndLayerHaveTheirVolumes) {
  const Trial trial(R"(
[run]
duration = 1e-4
[[terrain]]
profile = [[-1, 1], [3, -1]]
width = 4
[grid]
cell = 0.05
[material.sand]
density = 1000
[[fill]]
material = "sand"
depth = 0.2
polygon = [[0, 0], [1, 0], [0.4, 1]]
[[fill]]
material = "sand"
file = "wedge.obj"
)");
  trial.folder().write("wedge.obj",
                       "v 2 0 2\nv 3 0 2\nv 2 1 2\nv 2 0 3\n"
                       "f 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n");
  double layer = 0, wedge = 0;
  for (const Dot& dot : dots_of(trial.complete(), 0)) (dot.z < 2 ? layer : wedge) += dot.mass;
  EXPECT_NEAR(layer, 100, 3);
  EXPECT_NEAR(wedge, 1000.0 / 6, 1);
}

TEST(WaterInput, FaultsAreNamed) {
  const Trial trial(everything());
  for (const auto& [setting, cause] : {std::pair("material.sand.density=2600", "porosity"),
                                       {"fill.0.saturation=0.5", "only to a solid with pores"},
                                       {"fill.0.level=-1", "Raise it"},
                                       {"fill.1.depth=0.1", "fill.1.box"},
                                       {"inflow.0.velocity=[0, 0, 0]", "inflow.0.velocity"},
                                       {"probe.0.position=[9, 0, 0]", "outside domain.box"},
                                       {"probe.1.name=p", "is taken"},
                                       {"material.water.young=1", "applies only"}}) {
    const Outcome outcome = trial.scree({"check", "case.toml", "--set", setting});
    EXPECT_EQ(outcome.status, 2) << setting;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace scree::test
