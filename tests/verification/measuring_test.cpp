// Loads, stresses, tracers, discharges and maps of points, against statics and kinematics.
#include <gmock/gmock.h>

#include <numbers>
#include <numeric>

#include "scree/tests/support/maps.hpp"
#include "scree/tests/system/small_case.hpp"
#include "scree/tests/verification/water_case.hpp"

namespace scree::test {
namespace {

constexpr double kDegree = std::numbers::pi / 180;

TEST(Measuring, ADryBedsFloorForceAndStressAreItsWeight) {
  const Trial trial(R"(
    run = { duration = 0.1, stop_at_rest = false }
    terrain = [{ profile = [[-1, 0], [2, 0]], width = 3, name = "bed" }]
    domain.box = [[0, 0, -0.2], [0.4, 0.4, 1]]
    grid.cell = 0.1
    material.sand = { density = 1600, young = 1e7 }
    fill = [{ material = "sand", box = [[0, 0, 0], [0.4, 0.4, 0.8]] }]
    probe = [{ name = "floor", quantity = "force", on = "bed" },
             { name = "about", quantity = "moment", on = "bed", position = [0, 0, 0] },
             { name = "deep", quantity = "stress", box = [[0, 0, 0.2], [0.4, 0.4, 0.4]] }])");
  const double weight = 1600 * kG * 0.4 * 0.4 * 0.8;
  for (const double cell : {0.2, 0.1, 0.05}) {
    SCOPED_TRACE(cell);
    const Results results = trial.complete({fmt::format("grid.cell={}", cell)});
    const CsvTable probes = probes_of(results);
    const double force = -probes.column("floor_z").back() / weight;
    const double stress = probes.column("deep_zz").back() / (1600 * kG * 0.5);
    EXPECT_NEAR(force, 1, 0.02);
    EXPECT_NEAR(probes.column("about_y").back(), 0.2 * weight, 0.02 * 0.2 * weight);
    EXPECT_NEAR(stress, 1, 0.02);
    const std::vector<double> places = results.points("position"), all = results.points("stress");
    double worst = 0;
    for (std::size_t p = 0; p < places.size() / 3; ++p)
      if (places[3 * p + 2] > cell)
        worst = std::max(
            worst, std::abs(all[6 * p + 2] / (1600 * kG * 0.8) + 1 - places[3 * p + 2] / 0.8));
    fmt::print(
        "Cell {}: force {:.4f}, stress {:.4f}, the worst point above the lowest cell is off by "
        "{:.4f}\n",
        cell, force, stress, worst);
    EXPECT_LT(largest(results.points("plastic_strain")), 1e-4);
    EXPECT_LT(largest(results.points("displacement")), 1e-4);
  }
}

// The plate and the floor are smooth, as Rankine's state needs. A push of 2 cm is a twentieth of
// the depth, which takes the sand well past its peak.
TEST(Measuring, ADrivenPlateMeetsRankinesPassiveForce) {
  const Trial trial(R"(
    run = { duration = 1, stop_at_rest = false }
    domain = { box = [[-0.4, 0, 0], [1.2, 0.1, 1]], floor = "slip", plane_strain = true }
    grid.cell = 0.025
    material.sand = { density = 1600, young = 1e7, friction_angle = 30 }
    fill = [{ material = "sand", box = [[0, 0, 0], [1.2, 0.1, 0.4]] }]
    output.trajectories = 0.1
    [[block]]
    shape = "box"
    size = [0.2, 0.6, 1.2]
    friction = 0
    fixed = true
    path = [[0, -0.1, 0.05, 0.3], [1, -0.08, 0.05, 0.3]])");
  for (const double cell : {0.05, 0.025, 0.0125}) {
    const std::vector<double> forces =
        trial.complete({fmt::format("grid.cell={}", cell)}).trajectories().column("fx");
    // The bed rises as it is shortened.
    const double depth = 0.4 * 1.2 / (1.2 - 0.017);
    const double passive =
        0.5 * 1600 * kG * depth * depth * 0.1 * std::pow(std::tan(60 * kDegree), 2);
    const double ratio = -std::reduce(forces.end() - 3, forces.end()) / 3 / passive;
    fmt::print("Cell {}: {:.3f} of Rankine's force\n", cell, ratio);
    EXPECT_NEAR(ratio, 1, 0.1) << cell;
  }
}

TEST(Measuring, ANamedWallTakesTheWatersThrustAndItsMoment) {
  const Trial trial(tank(1.2, 0.05, 0.1, level(0.5)) + R"(
    polygon = [[-1, -1], [0.93, -1], [0.93, 1], [-1, 1]]
    [[terrain]]
    profile = [[-1, 0.1], [2, 0.1]]
    width = 2
    [[terrain]]
    name = "dam"
    profile = [[0.92, 0], [0.92, 0.8], [1.1, 0.8], [1.1, 0]]
    width = 2
    [[probe]]
    name = "thrust"
    quantity = "force"
    on = "dam"
    [[probe]]
    name = "toppling"
    quantity = "moment"
    on = "dam"
    position = [0.92, 0.05, 0.1])");
  const CsvTable probes = probes_of(trial.complete());
  const double thrust = 0.5 * 1000 * kG * 0.4 * 0.4 * 0.1;
  EXPECT_NEAR(probes.column("thrust_x").back(), thrust, 0.03 * thrust);
  EXPECT_NEAR(probes.column("thrust_z").back(), 0, 0.03 * thrust);
  EXPECT_NEAR(probes.column("toppling_y").back(), thrust * 0.4 / 3, 0.05 * thrust * 0.4 / 3);
}

// A sheet of mud creeps down a slope without end. Its shear is simple, so a point's equivalent
// plastic strain is the slope of the displacement over the square root of three.
TEST(Measuring, PlasticStrainAndTracersFollowASheetThroughItsPeriodicSides) {
  const Trial trial(R"(
    run = { duration = 4, gravity = [4, 0, -9], stop_at_rest = false }
    domain = { box = [[0, 0, 0], [0.4, 0.1, 1]], plane_strain = true, periodic = "x" }
    grid.cell = 0.025
    material.mud = { model = "bingham", density = 1500, young = 1e6, yield_stress = 600, plastic_viscosity = 1000 }
    fill = [{ material = "mud", box = [[0, 0, 0], [0.4, 0.1, 0.4]] }]
    probe = [{ name = "top", quantity = "tracer", position = [0.3, 0.05, 0.39] },
             { name = "low", quantity = "tracer", position = [0.1, 0.05, 0.106] },
             { name = "past", quantity = "discharge", box = [[0.199, 0, 0], [0.201, 0.1, 1]] }]
    output.probes = 2)");
  // The plug is 0.1 m thick, and the rate of shear rises linearly below it.
  const double rise = 1500 * 4.0 / 1000, plug = 0.5 * rise * 0.3 * 0.3;
  for (const int ranks : {1, 2}) {
    const Results results = trial.complete({}, ranks);
    const CsvTable probes = probes_of(results);
    const auto gain = [&](const char* name) {
      return probes.column(name)[2] - probes.column(name)[1];
    };
    // A floor that sticks acts a third of a cell too low, so speeds count from the lower tracer.
    const double ahead = 0.5 * rise * std::pow(0.3 - 0.10625, 2), top = gain("top_ux") / 2;
    EXPECT_NEAR(probes.column("top_vx").back() - probes.column("low_vx").back(), ahead,
                0.03 * ahead);
    EXPECT_NEAR(top - gain("low_ux") / 2, ahead, 0.03 * ahead);
    const double strain = 2 * rise * (0.3 - 0.10625) / std::numbers::sqrt3;
    EXPECT_NEAR(gain("low_plastic_strain"), strain, 0.03 * strain);
    EXPECT_NEAR(probes.column("low_xz").back(), 1500 * 4 * (0.4 - 0.10625), 0.03 * 1500 * 4 * 0.3);
    EXPECT_LT(gain("top_plastic_strain"), 0.01);
    const double discharge = 0.1 * (0.4 * top - 0.3 * plug / 3);
    EXPECT_NEAR(probes.column("past").back(), discharge, 0.03 * discharge);
    EXPECT_EQ(results.summary("points.final"), results.summary("points.initial"));
  }
}

// A stiff slab of 4 x 4 x 1 m slides down 30 degrees, past a line and into a zone.
constexpr const char* kSlab = R"(
  run.duration = 2.5
  terrain = [{ profile = [[-1, 0.57735027], [20, -11.5470054]], width = 8 }]
  ground.default.friction = 0.2
  grid.cell = 0.5
  material.slab = { model = "elastic", density = 2000, young = 5e6 }
  fill = [{ material = "slab", depth = 1, polygon = [[0, -2], [4, -2], [4, 2], [0, 2]] }]
  maps.cell = 0.5
  line = [{ name = "gate", line = [[6, -4], [6, 4]] }]
  zone = [{ name = "below", polygon = [[6, -4], [20, -4], [20, 4], [6, 4]] }]
  probe = [{ name = "q", quantity = "discharge", on = "gate" }]
  checkpoint.every = 1.3
  output.probes = 0.5)";

TEST(FlowMaps, ShowASlabsDepthSpeedArrivalAndDeposit) {
  const Trial trial(kSlab);
  const Results results = trial.complete();
  const auto map = [&](const char* name) {
    return Map(results.folder() / "maps" / (std::string(name) + ".tif"));
  };
  const double cosine = std::cos(30 * kDegree), along = kG * (0.5 - 0.2 * cosine);
  const auto time_to = [&](double way) { return std::sqrt(2 * way / cosine / along); };
  EXPECT_NEAR(map("flow_depth_max").at(5.25, 0.25), 1, 0.03);
  // The slab's tail is the last of it, and so the fastest.
  const double speed = along * time_to(5.5);
  EXPECT_NEAR(map("flow_speed_max").at(5.25, 0.25), speed, 0.05 * speed);
  EXPECT_NEAR(map("flow_pressure_max").at(5.25, 0.25), 2000 * speed * speed,
              0.1 * 2000 * speed * speed);
  EXPECT_NEAR(map("arrival_time").at(10.25, 0.25), time_to(6), 0.05 * time_to(6));
  EXPECT_EQ(map("arrival_time").at(2, 0), 0);
  EXPECT_TRUE(std::isnan(map("flow_depth_max").at(18, 0)));
  EXPECT_NEAR(map("deposit_depth").sum() * 0.25, 16, 0.01 * 16);

  const CsvTable flows(results.folder() / "flows.csv");
  const double mass = results.history().column("mass").back();
  EXPECT_THAT(flows.texts("kind"), testing::ElementsAre("line", "zone"));
  EXPECT_THAT(flows.column("solid_mass"), testing::Each(testing::DoubleNear(mass, 1e-6 * mass)));
  EXPECT_NEAR(flows.column("arrival_time")[0], time_to(2.125), 0.02);
  EXPECT_NEAR(probes_of(results).column("q_passed").back(), mass / 2000, 1e-6 * 16);
  EXPECT_FALSE(exists(results.folder() / "zones.csv"));
  EXPECT_EQ(trial.scree({"report", "out"}).status, 0);
  EXPECT_THAT(read_text(results.folder() / "report.html"), testing::HasSubstr("Maps of the flow"));
}

TEST(FlowMaps, AreTheSameAfterARestartAndOnOtherRanks) {
  const Trial trial(kSlab);
  const std::filesystem::path out = trial.complete().folder();
  const auto whole = contents(out);
  const double speeds = Map(out / "maps/flow_speed_max.tif").sum();
  for (const int ranks : {1, 2}) {
    trial.complete({"run.duration=1.3"});
    ASSERT_EQ(trial.run({"--restart"}, ranks).status, 0);
    EXPECT_NEAR(Map(out / "maps/flow_speed_max.tif").sum(), speeds, 1e-6 * speeds);
    for (const char* name :
         {"flows.csv", "probes.csv", "maps/flow_depth_max.tif", "maps/arrival_time.tif"})
      EXPECT_TRUE(ranks > 1 || read_text(out / name) == whole.at(name)) << name;
  }
}

TEST(FlowMaps, OfAnEnsembleNeedNoBlock) {
  const Trial trial(kSlab);
  expect_one_message(trial.run({"--set=ensemble.runs=4"}), 2, "ensemble.draw_grounds");
  const Arguments drawn{"ensemble.runs=4", "ensemble.draw_grounds=true",
                        "ground.default.spread.friction=2"};
  const std::filesystem::path out = trial.complete(drawn).folder();
  const auto alone = contents(out);
  std::vector<double> arrivals = CsvTable(out / "flows.csv").column("arrival_time");
  ASSERT_EQ(arrivals.size(), 8);
  EXPECT_NE(arrivals[0], arrivals[2]);
  const Map reach(out / "maps/flow_reach_probability.tif");
  EXPECT_EQ(reach.at(2, 0), 1);
  EXPECT_GT(std::ranges::count(reach.values, 0.25), 0);
  trial.complete(drawn, 2);
  for (const char* name : {"flows.csv", "maps/deposit_depth.tif", "maps/flow_speed_max.tif"})
    EXPECT_EQ(read_text(out / name), alone.at(name)) << name;
}

}  // namespace
}  // namespace scree::test
