// Boulders that are smaller than a cell, and the fences, dams and stems that a flow meets.
#include <gmock/gmock.h>

#include <numbers>

#include "scree/tests/system/small_case.hpp"
#include "scree/tests/verification/water_case.hpp"

namespace scree::test {
namespace {

using std::numbers::pi;

// By the standard drag curve of a sphere, in the form of Clift and Gauvin. The solver has another.
double terminal_speed(double diameter, double density, double viscosity) {
  double speed = 1;
  for (int n = 0; n < 200; ++n) {
    const double reynolds = 1000 * speed * diameter / viscosity;
    const double drag = 24 / reynolds * (1 + 0.15 * std::pow(reynolds, 0.687)) +
                        0.42 / (1 + 42500 * std::pow(reynolds, -1.16));
    speed = std::sqrt(4 * kG * diameter * (density / 1000 - 1) / (3 * drag));
  }
  return speed;
}

struct Settling {
  double diameter, density, viscosity;
  double width, depth, duration;
  double longest_step = 0.003;  // A block that touches nothing needs no short one.

  // Over the terminal speed.
  double speed_on(double cell) const {
    const Trial trial(fmt::format(R"(
      run = {{ duration = {0}, step = {9} }}
      domain.box = [[0, 0, 0], [{1}, {1}, {2}]]
      grid.cell = {3}
      material.water = {{ model = "water", density = 1000, viscosity = {4} }}
      fill = [{{ material = "water", level = {2} }}]
      output.trajectories = {0}
      block = [{{ shape = "sphere", radius = {5}, density = {6}, position = [{7}, {7}, {8}] }}])",
                                  duration, width, depth, cell, viscosity, diameter / 2, density,
                                  width / 2, depth - std::max(1.5 * diameter, 2 * cell),
                                  longest_step));
    const double ratio = -trial.complete().blocks().column("vz").back() /
                         terminal_speed(diameter, density, viscosity);
    fmt::print("{:.3g} cells across: {:.3f} of the terminal speed\n", diameter / cell, ratio);
    return ratio;
  }
};

TEST(Settling, AnUnresolvedSphereReachesItsTerminalSpeed) {
  // The Reynolds numbers are 7,000, 33 and 0.3.
  for (const double cell : {0.16, 0.08, 0.04})
    EXPECT_NEAR((Settling{0.01, 2650, 1e-3, 0.32, 0.8, 0.5}.speed_on(cell)), 1, 0.05);
  for (const double cell : {0.06, 0.03, 0.015})
    EXPECT_NEAR((Settling{0.015, 1170, 0.06, 0.24, 0.3, 0.9}.speed_on(cell)), 1, 0.05);
  EXPECT_NEAR((Settling{0.002, 2650, 0.15, 0.16, 0.16, 0.2}.speed_on(0.02)), 1, 0.05);
}

// The slip length on blocks was chosen on this case.
TEST(Settling, AResolvedSphereReachesItToo) {
  for (const double across : {4, 6, 8})
    EXPECT_NEAR((Settling{0.015, 1170, 0.06, 0.075, 0.12, 0.7}.speed_on(0.015 / across)), 1, 0.05);
}

// In weightless space, forty boulders fly into a cube of sand.
TEST(SmallBoulders, KeepTheirMomentumWithTheSolids) {
  const Trial trial(R"(
    run = { duration = 0.5, gravity = [0, 0, 0], stop_at_rest = false }
    grid.cell = 0.5
    material.sand = { density = 1600, young = 1e6, cohesion = 1e3 }
    fill = [{ material = "sand", box = [[0, 0, 0], [6, 3, 3]] }]
    block = [{ shape = "eota", volume = 0.02, position = [-2, 0.6, 0.9], copies = [2, 5, 4], spacing = [0.5, 0.45, 0.45], velocity = [10, 1, 0] }])");
  for (const int ranks : {1, 2}) {
    const Results results = trial.complete({}, ranks);
    const CsvTable history = results.history();
    const double momentum = history.column("px").front();
    for (const char* axis : {"px", "py", "pz"})
      EXPECT_NEAR(history.column(axis).back(), history.column(axis).front(), 1e-9 * momentum);
    EXPECT_LT(largest(results.blocks().column("vx")), 5);
    EXPECT_LT(energy_gained(history), 1e-3);
  }
}

// Beris and others found that a sphere sinks once its buoyant weight is 14 times the yield stress
// over its cross section.
TEST(SmallBoulders, AreBorneByMudUpToItsYieldNumber) {
  const Trial trial(R"(
    run = { duration = 2, stop_at_rest = false }
    domain = { box = [[0, 0, 0], [4, 4, 6]], periodic = "xy" }
    grid.cell = 1
    material.mud = { model = "bingham", density = 1600, young = 1e6, yield_stress = 100 }
    fill = [{ material = "mud", box = [[0, 0, 0], [4, 4, 6]] }]
    block = [{ shape = "sphere", radius = 0.15, density = 2600, position = [2.2, 2.1, 3.5] }])");
  const double critical = 1000 * kG * 4 / 3 * 0.15 / 14;
  const auto sinking = [&](double share) {
    const std::string strength = fmt::format("material.mud.yield_stress={}", share * critical);
    return 3.5 - trial.complete({strength}).blocks().column("z").back();
  };
  EXPECT_LT(std::abs(sinking(1.1)), 0.02);
  EXPECT_GT(sinking(0.9), 0.2);
}

TEST(SmallBoulders, LeaveAPoolStillAndWeighLessInIt) {
  const Trial trial(R"(
    run.duration = 2
    domain.box = [[0, 0, 0], [8, 8, 8]]
    grid.cell = 1
    material.water = { model = "water", density = 1000 }
    fill = [{ material = "water", level = 4 }]
    block = [{ shape = "box", size = [0.5, 0.5, 0.5], position = [4.2, 4.1, 0.25] }]
    output.trajectories = 1)");
  const Results results = trial.complete();
  EXPECT_LT(largest(results.points("velocity")), 0.01);
  EXPECT_NEAR(results.trajectories().column("fz").back(), 125 * kG, 0.02 * 125 * kG);
}

// Saturated gravel slides down a chute into a barrier.
constexpr const char* kChute = R"(
  run = { duration = 20, stop_at_rest = false }
  domain = { box = [[-10, 0, -3], [6, 0.2, 10]], plane_strain = true, walls = "open", floor = "open" }
  ground.default.friction = 0.3
  grid.cell = 0.2
  material.gravel = { density = 1600, young = 2e6, grain_size = 0.05 }
  material.water = { model = "water", density = 1000 }
  fill = [{ material = "gravel", depth = 1, polygon = [[-8, -1], [-4, -1], [-4, 1], [-8, 1]] }]
  line = [{ name = "behind", line = [[2, -2], [2, 2]] }]
  output.probes = 0.25
  [[terrain]]
  profile = [[-11, 6.6], [7, -4.2]]
  width = 4
)";
constexpr const char* kFence = R"(
  [[fence]]
  name = "net"
  line = [[0, -2], [0, 2]]
  height = 4
  capacity = 1e6
)";
constexpr const char* kSlitDam = R"(
  [[terrain]]
  name = "slits"
  permeable = true
  profile = [[0, -2], [0, 4], [1, 4], [1, -2]]
  width = 4
  [[probe]]
  name = "net"
  quantity = "force"
  on = "slits"
)";

TEST(Barriers, HoldSolidsPassWaterAndTakeTheLoad) {
  const Arguments wet{"fill.0.saturation=1"};
  for (const char* barrier : {kFence, kSlitDam}) {
    const Trial trial(std::string(kChute) + barrier + R"(
      [[probe]]
      name = "all"
      quantity = "force"
      box = [[-10, -1, -3], [6, 1, 10]])");
    for (const bool is_wet : {false, true}) {
      SCOPED_TRACE(fmt::format("{} {}", barrier, is_wet));
      const Results results = trial.complete(is_wet ? wet : Arguments{});
      const CsvTable flows(results.folder() / "flows.csv"), probes = probes_of(results);
      const double weight = 1600 * 4 * 0.2 * kG, water = (1 - 1600 / 2650.0) * 1000 * 4 * 0.2;
      const double load = mean_since(probes, "net_x", 19);
      fmt::print("The load is {:.3f} of the weight, and {:.3f} of the water has passed\n",
                 load / weight, flows.column("water_mass").back() / water);
      EXPECT_EQ(flows.column("solid_mass").back(), 0);
      EXPECT_NEAR(flows.column("water_mass").back() / water, is_wet ? 1 : 0, 0.15);
      EXPECT_NEAR(mean_since(probes, "all_z", 19), -kG * results.history().column("mass").back(),
                  0.03 * weight);
      // The slope cannot hold the deposit by itself. A net's own friction takes some of the weight.
      const double least = std::tan(std::atan(0.6) - std::atan(0.3));
      EXPECT_GT(load, weight * least / (1 + 0.7 * least));
      EXPECT_LT(load, weight * std::tan(std::atan(0.6) + std::atan(0.3)));
    }
  }
}

// Without friction on its bed, a sheet of water runs through stems at the speed at which their drag
// is the pull of gravity.
TEST(Stems, ThatAreThinnerThanACellDragOnWaterAndTakeItsPull) {
  const Trial trial(R"(
    run = { duration = 30, gravity = [0.1, 0, -9.81] }
    terrain = [{ profile = [[-4, 0], [12, 0]], width = 24 }]
    ground.default.manning = 0
    domain = { box = [[0, 0, -1], [4, 4, 4]], periodic = "xy" }
    grid.cell = 0.5
    material.water = { model = "water", density = 1000 }
    fill = [{ material = "water", box = [[0, 0, 0], [4, 4, 1]] }]
    forest = [{ file = "stems.csv", diameter = 0.1, capacity = 1e5 }]
    probe = [{ name = "wood", quantity = "force", on = "stems" }]
    output = { probes = 5, history = 5 })");
  std::string stems = "x,y\n";
  for (int n = 0; n < 100; ++n)
    stems += fmt::format("{},{}\n", 0.5 * std::floor(n / 10.0) - 0.75, 0.5 * (n % 10) - 0.75);
  trial.folder().write("stems.csv", stems);
  const Results results = trial.complete();
  const double mass = 16e3, speed = std::sqrt(2 * 0.1 / (1.1 * 4 * 0.1));
  EXPECT_NEAR(results.history().column("px").back() / mass, speed, 0.03 * speed);
  EXPECT_NEAR(probes_of(results).column("wood_x").back(), 0.1 * mass, 0.03 * 0.1 * mass);
}

// Sand slides on ice into a stem, which takes all the momentum that the sand loses.
TEST(Stems, TakeTheMomentumOfSandOnAnyGrid) {
  const Trial trial(R"(
    run = { duration = 1, stop_at_rest = false }
    terrain = [{ profile = [[-6, 0], [12, 0]], width = 16 }]
    ground.default.friction = 0
    grid.cell = 0.5
    material.sand = { density = 1600, young = 1e6 }
    fill = [{ material = "sand", box = [[-3.5, -1.5, 0], [-0.5, 1.5, 1]], velocity = [6, 0, 0] }]
    forest = [{ file = "stems.csv", diameter = 0.4, capacity = 1e5 }]
    probe = [{ name = "wood", quantity = "force", on = "stems" }]
    output.probes = 1)");
  trial.folder().write("stems.csv", "x,y\n0.03,0.02\n");
  for (const double cell : {1.0, 0.5, 0.25, 0.125}) {
    const Results results = trial.complete({fmt::format("grid.cell={}", cell)});
    const std::vector<double> momenta = results.history().column("px");
    const double lost = momenta.front() - momenta.back();
    fmt::print("Cell {}: it takes {:.3f} of the momentum\n", cell, lost / momenta.front());
    EXPECT_NEAR(probes_of(results).column("wood_x").back(), lost, 0.05 * lost);
    EXPECT_GT(lost, 0.05 * momenta.front());
  }
}

}  // namespace
}  // namespace scree::test
