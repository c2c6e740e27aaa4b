// What studies and validation read of a flow, on a slab whose every number is known.
#include <gmock/gmock.h>

#include "scree/tests/support/study.hpp"
#include "scree/tests/support/validation.hpp"

namespace scree::test {
namespace {

// A slab of 1 x 1 x 0.4 m and 400 kg glides from x = 0 to 2 m without friction, at 2 m/s. It passes
// the line, ends in the zone, and stops short of the fence.
constexpr const char* kGlidingSlab = R"(
  run = { duration = 1, gravity = [0, 0, -1] }
  terrain = [{ profile = [[-1, 0], [5, 0]], width = 4 }]
  ground.default.friction = 0
  grid.cell = 0.2
  maps.cell = 0.2
  material.slab = { model = "elastic", density = 1000, young = 1e5 }
  fill = [{ material = "slab", box = [[0, -0.4, 0], [1, 0.6, 0.4]], velocity = [2, 0, 0] }]
  line = [{ name = "gate", line = [[1.5, -2], [1.5, 2]] }]
  fence = [{ name = "net", line = [[4.5, -2], [4.5, 2]], height = 1, capacity = 1e6 }]
  zone = [{ name = "end", polygon = [[1.8, -2], [4, -2], [4, 2], [1.8, 2]] }]
)";

// A bar strikes a free block of 64 kg off its centre, without gravity.
constexpr const char* kStruckBlock = R"(
  run = { duration = 0.3, gravity = [0, 0, 0] }
  grid.cell = 0.1
  material.bar = { model = "elastic", density = 1000, young = 1e5 }
  fill = [{ material = "bar", box = [[0, -0.1, -0.1], [0.4, 0.1, 0.1]], velocity = [2, 0, 0] }]
  block = [{ shape = "box", size = [0.4, 0.4, 0.4], density = 1000, position = [0.7, 0.1, 0] }]
  output.trajectories = 0.02
)";

TEST(FlowResults, StudyReadsLinesZonesFencesAndTheMap) {
  const StudyTrial trial(kGlidingSlab, R"(
    results = ["flow.line.gate.solid_mass.mean", "flow.line.gate.arrival_time.mean",
               "flow.line.net.reached.mean", "flow.line.net.peak_load.max", "probe.net_x.max",
               "flow.zone.end.volume.mean", "flow.speed_max.mean", "flow.depth_max.mean",
               "flow.deposited_volume.mean", "flow.area.mean"]
    vary = [{ key = "material.slab.density", values = [1000, 2000] }])");
  const CsvTable samples = trial.finish_study({"--set", "ranks_per_sample=2"}, 2);
  const auto first = [&](const std::string& name) { return samples.column(name).front(); };
  EXPECT_THAT(samples.column("flow.line.gate.solid_mass.mean"),
              testing::Pointwise(testing::DoubleNear(1e-6), {400, 800}));
  // The first points are 0.05 m behind the front.
  EXPECT_NEAR(first("flow.line.gate.arrival_time.mean"), 0.275, 0.03);
  EXPECT_EQ(first("flow.line.net.reached.mean"), 0);
  EXPECT_EQ(first("flow.line.net.peak_load.max"), 0);
  EXPECT_EQ(first("probe.net_x.max"), 0);
  EXPECT_NEAR(first("flow.zone.end.volume.mean"), 0.4, 0.004);
  EXPECT_NEAR(first("flow.speed_max.mean"), 2, 0.04);
  EXPECT_NEAR(first("flow.depth_max.mean"), 0.4, 0.04);
  EXPECT_NEAR(first("flow.deposited_volume.mean"), 0.4, 0.02);
  // The track is 3 by 1 m, and the map may add a cell around it.
  EXPECT_THAT(first("flow.area.mean"), testing::AllOf(testing::Ge(2.99), testing::Le(3.4 * 1.41)));
}

TEST(FlowResults, ValidationReadsThemFromTheFiles) {
  const ValidationTrial trial(kGlidingSlab, R"(
    axis = [[0, 0], [1, 0]]
    [check]
    mass = { title = "a", of = "flow.line.gate.solid_mass", value = 400, within = 1e-6 }
    arrival = { title = "b", of = "flow.line.gate.arrival_time", value = 0.275, within = 0.03 }
    reached = { title = "c", of = "flow.zone.end.reached", value = 100, within = 1e-6 }
    load = { title = "d", of = "flow.line.net.peak_load", value = 0, within = 1e-6 }
    force = { title = "e", of = "probe.net_x", by = "max", value = 0, within = 1e-6 }
    speed = { title = "f", of = "flow.speed_max", value = 2, within = 0.04 }
    deposit = { title = "g", of = "flow.deposited_volume", value = 0.4, within = 0.02 }
    front = { title = "h", of = "flow.run_out", value = 3, within = 0.21 })");
  const Outcome outcome = trial.validate();
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_EQ(trial.checks().size(), 8U);
}

TEST(FlowResults, ForceOnABlockAddsUpToItsMomentum) {
  const StudyTrial study(kStruckBlock, R"(
    results = ["block.0.fx.mean", "block.0.fx.max", "vx.mean", "block.0.mz.mean", "spin.mean"]
    vary = [{ key = "fill.0.velocity.0", values = [2] }])");
  const CsvTable samples = study.finish_study();
  const double momentum = 64 * samples.column("vx.mean")[0];
  ASSERT_GT(momentum, 16);
  EXPECT_NEAR(0.3 * samples.column("block.0.fx.mean")[0] / momentum, 1, 0.05);
  // The bar strikes to the right of the centre, and a cube has the same inertia about any axis.
  const double turning = 64 * 0.4 * 0.4 / 6 * samples.column("spin.mean")[0];
  EXPECT_NEAR(0.3 * samples.column("block.0.mz.mean")[0] / turning, 1, 0.05);

  const ValidationTrial validation(kStruckBlock, R"([check]
    impulse = { title = "a", of = "block.0.fx", by = "integral", most = 64 }
    peak = { title = "b", of = "block.0.fx", by = "max", most = 1e9 })");
  ASSERT_EQ(validation.validate().status, 0);
  EXPECT_NEAR(validation.number("impulse") / momentum, 1, 0.05);
  EXPECT_NEAR(validation.number("peak") / samples.column("block.0.fx.max")[0], 1, 1e-9);
}

}  // namespace
}  // namespace scree::test
