// The loads that blocks and grains put on the terrain and on structures, and those that they take.
#include "scree/solver/geometry/primitives.hpp"
#include "scree/tests/solver/crowds.hpp"
#include "scree/tests/solver/grains/beds.hpp"

namespace scree::test {
namespace {

constexpr Box kEverywhere{{-1e3, -1e3, -1e3}, {1e3, 1e3, 1e3}};
constexpr double kCubeWeight = 2700 * kGravity;

Probe force_in(const Box& box) { return {.quantity = ProbeQuantity::kForce, .box = box}; }
Probe force_on(int structure) {
  return {.quantity = ProbeQuantity::kForce, .box = kEverywhere, .structure = structure};
}
Probe moment_of(Probe probe, Vec3 centre) {
  probe.quantity = ProbeQuantity::kMoment, probe.position = centre;
  return probe;
}

Vec3 probe_at(const std::vector<double>& row, std::size_t n) {
  return {row[3 * n], row[3 * n + 1], row[3 * n + 2]};
}

// The integral over the whole run of each column. The scene's probes must take each step's mean.
std::vector<double> probe_integrals(Running& run) {
  std::vector<double> sums = run->probes();
  run.finish([&] {
    for (std::size_t n = 0; const double value : run->probes()) sums[n++] += run->last_dt() * value;
  });
  return sums;
}

class BlockLoads : public testing::TestWithParam<ContactMethod> {
 protected:
  static Scene with_method(Scene scene) {
    scene.run.contacts = GetParam();
    return scene;
  }
};
INSTANTIATE_TEST_SUITE_P(, BlockLoads,
                         testing::Values(ContactMethod::kExact, ContactMethod::kCrowd));

// In a crowd, both have long been asleep, and the heavy one on the light one was an island.
TEST_P(BlockLoads, RestingBlocksWeighOnThePieceAndInTheBoxUnderThem) {
  Scene scene = with_method(level_scene(2, {}));
  scene.terrain.push_back(
      {height_field({{10, -5, 0}, {20, 5, 0}}, 1, 1, [](auto...) { return 1; })});
  add_block(scene, box_shape(uniform(1)), {3, 1, 0.5});
  add_block(scene, box_shape(uniform(1)), {15, 0, 1.5}).density = 100;
  add_block(scene, box_shape(uniform(1)), {15, 0, 2.5});
  scene.probes = {force_in({{0, -5, -1}, {5, 5, 0}}), force_on(1),
                  moment_of(force_on(0), {1, 0, 0})};
  scene.watch.probe_interval = 0.1;
  const std::vector<double> row = Running(scene).finish()->probes();
  EXPECT_LT(norm(probe_at(row, 0) - Vec3{0, 0, -kCubeWeight}), 2e-3 * kCubeWeight);
  EXPECT_LT(norm(probe_at(row, 1) - Vec3{0, 0, -2800 * kGravity}), 2e-3 * kCubeWeight);
  EXPECT_LT(norm(probe_at(row, 2) - kCubeWeight * Vec3{-1, 2, 0}), 5e-3 * kCubeWeight);
}

TEST_P(BlockLoads, TheGroundTakesAllTheMomentumThatABlockLoses) {
  for (const Ground& ground : {Ground{.restitution = 0.5, .rolling = 0.05}, Ground{.drag = 0.5},
                               Ground{.strength = 5e5}, Ground{.scar_strength = 3e6}}) {
    Scene scene = with_method(level_scene(2, ground));
    BlockRelease& block = add_block(scene, box_shape({1, 0.8, 0.6}), {0, 0, 2});
    block.velocity = {6, 1, -3}, block.orientation = turn_about({1, 2, 3}, 40);
    scene.probes = {force_on(0)};
    Running run(scene);
    const Vec3 impulse = probe_at(probe_integrals(run), 0);
    const Vec3 lost = run.block().mass * (Vec3{6, 1, -3 - 2 * kGravity} - run.block().velocity);
    EXPECT_LT(norm(impulse - lost), 1e-4 * norm(lost)) << ground.drag << ground.strength;
  }
}

TEST_P(BlockLoads, AFenceTakesTheImpulseOfWhatItSlowsOrHolds) {
  Scene scene = with_method(level_flight());
  scene.lines = {line_at(3, {4, 0.75 * 135e3}), line_at(6), line_at(7, {4})};
  scene.probes = {force_on(scene.structure_of_line(0)), force_on(scene.structure_of_line(2)),
                  moment_of(force_on(scene.structure_of_line(2)), {7, 0, 0}), force_on(0)};
  Running run(scene);
  const std::vector<double> sums = probe_integrals(run);
  EXPECT_NEAR(probe_at(sums, 0).x, 2700 * 5, 1e-6);
  EXPECT_NEAR(probe_at(sums, 1).x, 2700 * 5, 1e-6);
  EXPECT_NEAR(probe_at(sums, 2).y, 2700 * 5 * 2, 1e-6);
  EXPECT_EQ(probe_at(sums, 3), Vec3{});
}

TEST_P(BlockLoads, AStemTakesTheImpulseByWhichItSlowsABlock) {
  Scene scene = with_method(level_flight());
  scene.stems = {{.place = {5, 0}, .radius = 0.2, .height = 10, .capacity = 0.75 * 135e3}};
  scene.probes = {force_on(scene.structure_of_stems())};
  Running run(scene);
  EXPECT_NEAR(probe_at(probe_integrals(run), 0).x, 2700 * 5, 27);
}

TEST(BlockSupports, AnchorsAndFixedBlocksTakeTheWeightThatTheyBear) {
  Scene scene = level_scene(1.5, {});
  add_block(scene, box_shape(uniform(1)), {0, 0, 2}).supports.edit().anchor.force = 1e5;
  add_block(scene, box_shape({3, 3, 1}), {10, 0, 4}).is_fixed = true;
  add_block(scene, box_shape(uniform(1)), {10, 0, 5});
  scene.probes = {force_on(0), force_in({{8, -2, 3}, {12, 2, 4.5}})};
  const std::vector<double> row = Running(scene).finish()->probes();
  for (const int n : {0, 1}) EXPECT_NEAR(probe_at(row, n).z, -kCubeWeight, 2e-3 * kCubeWeight);
}

TEST(GrainLoads, SleepersWeighOnTheFloorAndOnAFixedBlock) {
  Scene scene = bin_scene(0.6, 20, 4);
  add_block(scene, box_shape(kSize * Vec3{4, 4, 2}), kSize * Vec3{15, 2, 1}).is_fixed = true;
  add_grain(scene, {3, 2, 0.5});
  add_grain(scene, {16, 2, 2.5});
  const Probe floor = force_in({{}, kSize * Vec3{10, 4, 0}});
  scene.probes = {floor, moment_of(floor, {})};
  scene.watch.probe_interval = 0.05;
  Running run(scene);
  run_until(run, 0.5);
  ASSERT_EQ(run->grains()->stats().awake, 0);
  const double start = run->time(), weight = kMass * kGravity;
  const BlockRecord before = run.block();
  const std::vector<double> row = run.finish()->probes();
  EXPECT_NEAR(probe_at(row, 0).z, -weight, 0.01 * weight);
  EXPECT_LT(norm(probe_at(row, 1) - weight * kSize * Vec3{-2, 3, 0}), 0.03 * weight * kSize);
  const double span = 0.6 - start;
  EXPECT_NEAR((run.block().impulse - before.impulse).z / span, -weight, 0.01 * weight);
  EXPECT_NEAR((run.block().angular_impulse - before.angular_impulse).y / span, weight * kSize,
              0.01 * weight * kSize);
}

TEST(GrainLoads, FencesAndStemsHoldGrainsFromBothSidesAndTakeTheirImpulse) {
  for (const bool is_fence : {true, false}) {
    for (const double side : {-1.0, 1.0}) {
      Scene scene = weightless(0.1);
      scene.terrain = {{height_field(square_of(1), 1, 1)}};
      if (is_fence)
        scene.lines = {line_at(0, {0.1})};
      else
        scene.stems = {{.place = {}, .radius = 0.02, .height = 1, .capacity = 1}};
      add_grain(scene, {4 * side, 0, 3}, {-side, 0, 0});
      scene.probes = {force_on(is_fence ? scene.structure_of_line(0) : scene.structure_of_stems()),
                      force_on(0)};
      Running run(scene);
      const std::vector<double> sums = probe_integrals(run);
      const SphereRecord grain = spheres_of(run)[0];
      EXPECT_GT(side * grain.position.x, 0.02);
      EXPECT_NEAR(probe_at(sums, 0).x, kMass * (-side - grain.velocity.x), 1e-6 * kMass);
      EXPECT_EQ(probe_at(sums, 1), Vec3{});
    }
  }
}

TEST(GrainLoads, NoGrainStartsInAFenceOrAStem) {
  Scene scene = weightless(0.01);
  scene.terrain = {{height_field(square_of(1), 1, 1)}};
  scene.lines = {line_at(0, {0.1})};
  scene.stems = {{.place = {0.04, 0}, .radius = 0.02, .height = 1, .capacity = 1}};
  add_grains(scene, {-3, -3, 0}, {7, 3, 2});
  Running run(scene);
  for (const SphereRecord& grain : spheres_of(run)) {
    EXPECT_GT(fabs(grain.position.x), 0.99 * grain.radius);
    EXPECT_GT(norm(plan(grain.position) - Vec2{0.04, 0}), 0.019 + grain.radius);
  }
  EXPECT_GT(run->grains()->stats().present, 20);
}

TEST(GrainFlow, LinesAndZonesCountTheGrainsMassAndVolume) {
  Scene scene = weightless(0.1);
  add_grain(scene, {-2, 0, 0}, {1, 0, 0});
  add_grain(scene, {-4, 3, 0}, {1, 0, 0});
  add_grain(scene, {5, 6, 0}, {-1, 0, 0});
  scene.lines = {line_at(1), line_at(0)};
  scene.zones = {{"", area_of({rectangle({0.07, -1}, {1, 1})})}};
  scene.probes = {{.quantity = ProbeQuantity::kTracer},
                  {.quantity = ProbeQuantity::kDischarge, .line = 1},
                  {.quantity = ProbeQuantity::kFlow, .box = {{0.02, -1, -1}, {0.03, 0.04, 1}}}};
  scene.watch.probe_interval = 0.1;
  Running run(scene);
  const std::vector<double> row = run.finish()->probes();
  const double volume = kMass / 2650;
  std::vector<double> expected(first_columns(scene.probes)[1]);
  expected.insert(expected.end(), {volume / 0.1, volume, 2 * kMass / 0.1, 2 * kMass});
  EXPECT_THAT(row, testing::Pointwise(testing::DoubleNear(1e-12), expected));
  const FlowRecord flow = run->flow();
  EXPECT_EQ(flow.lines.at(0).arrival, kInfinity);
  EXPECT_NEAR(flow.lines.at(1).solid_mass, kMass, 1e-12);
  EXPECT_NEAR(flow.lines[1].arrival, 0.02, 1e-3);
  EXPECT_NEAR(flow.zones.at(0).solid_mass, kMass, 1e-12);
  EXPECT_NEAR(flow.zones[0].peak, volume, 1e-12);
}

// Steps one weightless sphere of 1 m across, which starts down at 10 m/s, under a given force.
class Loaded {
 public:
  explicit Loaded(double breaks = 0) {
    scene_.watch.slowest_impact = 1;
    BlockRelease& block = add_block(scene_, sphere_shape(0.5), {});
    block.velocity = {0, 0, -10};
    block.damage.edit().rock = {.dent = breaks, .crack = breaks, .fracture = breaks};
    world_ = make_world(scene_, warn_);
    blocks_.emplace(scene_, scene_.blocks, *world_, *alone_, warn_, true);
  }

  // The function gives the acceleration at a time. Returns the impacts.
  std::vector<Event> run(double duration, double dt, Medium medium, const auto& acceleration) {
    for (int step = 0; step * dt < duration; ++step) {
      const Vec3 force = blocks_->all()[0].mass * acceleration((step + 0.5) * dt);
      blocks_->add_load(0, {force, {}}, medium);
      blocks_->step(Space(), step * dt, dt);
    }
    return of_kind(blocks_->take_events(), EventKind::kImpact);
  }
  std::vector<BlockRecord> records() const { return blocks_->records(0); }

 private:
  Scene scene_ = weightless(1);
  Warn warn_ = [](const std::string&) {};
  std::unique_ptr<Communicator> alone_ = single_rank();
  std::shared_ptr<const World> world_;
  std::optional<dem::Blocks> blocks_;
};

// A half sine that stops the sphere.
auto stopping_in(double length) {
  return [length](double time) {
    const double phase = kPi * (time - 0.1) / length;
    return Vec3{0, 0, phase > 0 && phase < kPi ? 5 * kPi / length * sin(phase) : 0};
  };
}

TEST(Strikes, APulseIsOneImpactWithItsEnergyAndPeak) {
  Loaded sphere;
  const std::vector<Event> strikes = sphere.run(0.5, 2e-4, Medium::kSoil, stopping_in(0.05));
  ASSERT_EQ(strikes.size(), 1);
  const double mass = sphere.records()[0].mass;
  EXPECT_EQ(strikes[0].medium, Medium::kSoil);
  EXPECT_NEAR(strikes[0].moment.time, 0.1, 1e-3);
  EXPECT_NEAR(strikes[0].approach, 10, 0.01);
  EXPECT_NEAR(strikes[0].absorbed, 50 * mass, 0.005 * 50 * mass);
  EXPECT_NEAR(strikes[0].peak_force, 100 * kPi * mass, 0.02 * 100 * kPi * mass);
  EXPECT_LT(norm(strikes[0].point - Vec3{0, 0, -1.5}), 0.01);
}

// Hertz's energy grows with the force to the power of 5/3.
TEST(Strikes, DamageFollowsThePeakForceAtAnyStep) {
  const auto damage_by = [](double length, double dt) {
    Loaded sphere(1e4);
    sphere.run(0.5, dt, Medium::kSoil, stopping_in(length));
    return sphere.records()[0].damage;
  };
  const double soft = damage_by(0.08, 2e-4);
  ASSERT_GT(soft, 0);
  EXPECT_NEAR(damage_by(0.08, 1e-3), soft, 0.01 * soft);
  EXPECT_NEAR(damage_by(0.04, 2e-4) / soft, pow(2, 5.0 / 3), 0.1);

  Scene on_rock = level_scene(0.1, {});
  BlockRelease& block = add_block(on_rock, sphere_shape(0.5), {0, 0, 0.6});
  block.velocity = {0, 0, -10};
  block.damage.edit().rock = {.dent = 1e7, .crack = 1e7, .fracture = 1e7};
  EXPECT_LT(1e4 * soft, 0.01 * 1e7 * Running(on_rock).finish().block().damage);
}

TEST(Strikes, AHardOneBreaksAWeakBlock) {
  Loaded sphere(100);
  sphere.run(0.3, 5e-4, Medium::kWater, stopping_in(0.02));
  EXPECT_EQ(sphere.records()[0].fate, Fate::kBroken);
}

TEST(Strikes, ABlockThatAFlowJoltsReportsOnlyItsEntry) {
  const auto jolts = [](double time) { return Vec3{8 * sin(70 * time), 0, 60 * sin(20 * time)}; };
  EXPECT_LE(Loaded().run(5, 1e-3, Medium::kSoil, jolts).size(), 1);
}

TEST(Strikes, ABlockThatFallsIntoSandReportsItsSpeedAndComesToLie) {
  Scene scene = sand_scene(0.5, 0.1, {{}, {0.6, 0.6, 0.4}});
  scene.domain = {.box = {{}, {0.6, 0.6, 2}}};
  scene.watch.slowest_impact = 1;
  add_block(scene, sphere_shape(0.15), {0.3, 0.3, 0.8}).velocity = {0, 0, -5};
  Running run(scene);
  const std::vector<Event> strikes = of_kind(run.finish()->take_events(), EventKind::kImpact);
  ASSERT_EQ(strikes.size(), 1);
  const double speed = sqrt(25 + 2 * kGravity * 0.25),
               energy = 0.5 * run.block().mass * square(speed);
  EXPECT_NEAR(strikes[0].approach, speed, 0.03 * speed);
  EXPECT_NEAR(strikes[0].absorbed, energy, 0.15 * energy);
}

}  // namespace
}  // namespace scree::test
