// The mapping that a GPU uses, run on the host beside the host's own.
#include <algorithm>
#include <map>
#include <set>

#include "scree/tests/solver/scenes.hpp"

namespace scree::test {
namespace {

// Sand and rubber that slide into a wall under two blocks, so that the sand yields and opens.
Scene crash(bool planar) {
  Scene scene = sand_scene(0.06, 0.04, {{0.05, 0, 0}, {0.5, 0.3, 0.25}});
  scene.domain = {{{0, 0, 0}, {0.6, 0.3, 1}}, Wall::kSlip, Wall::kStick, planar};
  scene.fills[0].velocity = {4, 0, 0};
  scene.materials.push_back({.density = 1100, .model = Elastic()});
  scene.fills.push_back({1, {{0.1, 0.1, 0.1}, {0.2, 0.2, 0.2}}});
  add_block(scene, sphere_shape(0.08), {0.35, 0.15, 0.35}).velocity = {0, 0, -4};
  // Only a block with faces needs the centres of the nodes' material.
  BlockRelease& box = add_block(scene, box_shape(uniform(0.13)), {0.15, 0.15, 0.345});
  box.orientation = turn_about({0, 1, 0}, 20);
  box.velocity = {0, 0, -4};
  return scene;
}

std::map<double, std::array<Vec3, 3>> points_by_id(const Scene& scene) {
  Running run(scene);
  run.finish();
  const auto ids = run.scalars(PointQuantity::kId),
             pressures = run.scalars(PointQuantity::kPressure);
  const auto positions = run.vectors(PointQuantity::kPosition),
             velocities = run.vectors(PointQuantity::kVelocity);
  std::map<double, std::array<Vec3, 3>> points;
  for (std::size_t p = 0; p < ids.size(); ++p)
    points[ids[p]] = {positions[p], velocities[p], {1e-4 * pressures[p]}};
  return points;
}

// The root of the summed squares by which the points differ between the two mappings.
double difference_in_teams(Scene scene) {
  const auto by_lanes = points_by_id(scene);
  scene.run.as_on_gpu = true;
  const auto by_teams = points_by_id(scene);
  EXPECT_EQ(by_teams.size(), by_lanes.size());
  double apart = 0;
  for (const auto& [id, values] : by_lanes) {
    for (int v = 0; v < 3; ++v) apart += norm_squared(values[v] - by_teams.at(id)[v]);
  }
  return sqrt(apart);
}

TEST(Teams, AgreeWithVectorLanesToRoundOff) {
  for (const bool planar : {false, true}) {
    // The short step brings in the second patch.
    for (const std::optional<double> step : {std::optional<double>(), {2e-4}}) {
      Scene scene = crash(planar);
      scene.grid.step = step;
      EXPECT_LT(difference_in_teams(scene), 1e-9);
    }
  }
}

TEST(Teams, AgreeWhereWaterSoaksIntoDampSand) {
  Scene scene = sand_scene(0.03, 0.04, {{}, {0.2, 0.2, 0.2}});
  scene.domain = {{{}, {0.44, 0.2, 1}}};
  std::get<Sand>(scene.materials[0].model).damp_cohesion = 500;
  scene.materials.push_back(
      {.density = 1000, .model = Water{.pressure = PressureMethod::kExplicit, .sound_speed = 30}});
  scene.fills.push_back({1, {{0.2, 0, 0}, {0.4, 0.2, 0.2}}, {-1, 0, 0}});
  const auto is_partly_soaked = [](double saturation) { return saturation > 0 && saturation < 1; };
  EXPECT_TRUE(std::ranges::any_of(Running(scene).finish().scalars(PointQuantity::kSaturation),
                                  is_partly_soaked));
  EXPECT_LT(difference_in_teams(scene), 1e-9);
}

TEST(Teams, AgreeOnBatchesThatEndInPartOfAChunk) {
  Scene scene = crash(false);
  scene.blocks.clear();
  scene.run.duration = 0.02;
  scene.grid.points_per_edge = 3;
  EXPECT_LT(difference_in_teams(scene), 1e-9);
}

TEST(Teams, FindTheirPointsSortedByCell) {
  Scene scene = crash(false);
  scene.blocks.clear();
  scene.fills.pop_back();
  scene.run.as_on_gpu = true;
  std::vector<std::array<double, 3>> cells;
  Running run(scene);
  const std::vector<Vec3> positions = run.finish().vectors(PointQuantity::kPosition),
                          velocities = run.vectors(PointQuantity::kVelocity);
  for (std::size_t p = 0; p < positions.size(); ++p) {
    // They are sorted by where they will be half a step later.
    const Vec3 place = (positions[p] + run->last_dt() / 2 * velocities[p]) / scene.grid.cell;
    const std::array cell{std::round(place.x), std::round(place.y), std::round(place.z)};
    if (cells.empty() || cells.back() != cell) cells.push_back(cell);
  }
  ASSERT_GT(cells.size(), 100);
  EXPECT_EQ(std::set(cells.begin(), cells.end()).size(), cells.size());
}

TEST(Nodes, HoldThePointsMassAndMomentumAndLeaveTheStepsAlone) {
  for (const bool in_teams : {false, true}) {
    Scene scene = crash(false);
    scene.blocks.clear();
    scene.run.as_on_gpu = in_teams;
    Running watched(scene);
    watched.finish([&] {
      Totals on_grid;
      for (const NodeRecord& node : watched->local_nodes()) {
        const double mass = node.density * std::pow(scene.grid.cell, 3);
        on_grid += {.mass = mass, .momentum = mass * node.velocity};
      }
      const Totals totals = watched->totals();
      ASSERT_NEAR(on_grid.mass, totals.mass, 1e-10);
      ASSERT_NEAR(norm(on_grid.momentum - totals.momentum), 0, 1e-10);
    });
    EXPECT_NEAR(watched.energy(), Running(scene).finish().energy(), 1e-9);
  }
}

TEST(Nodes, ShowTheWeightOfABed) {
  Scene scene = sand_scene(1e-3, 0.05, {{0, 0, 0}, {0.4, 0.4, 0.5}});
  scene.domain = {{{0, 0, 0}, {0.4, 0.4, 1}}};
  Running run(scene);
  const std::vector<NodeRecord> nodes = run->local_nodes();
  const auto middle = std::ranges::find_if(
      nodes, [](const NodeRecord& node) { return norm(node.position - uniform(0.2)) < 1e-9; });
  ASSERT_NE(middle, nodes.end());
  EXPECT_NEAR(middle->density, 1500, 1e-9);
  // The mean of the vertical stress and two lateral ones of 1 - sin 30° times that.
  EXPECT_NEAR(middle->pressure / (1500 * kGravity * 0.3 * 2 / 3), 1, 0.05);
}

}  // namespace
}  // namespace scree::test
