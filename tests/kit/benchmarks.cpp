// M1, M2, R1, R3 and G1 are the cases of those names in cases/benchmarks.
#include "scree/tests/kit/benchmarks.hpp"

#include "scree/tests/solver/grains/beds.hpp"
#include "scree/tests/solver/runs.hpp"

namespace scree::kit {
namespace {

using namespace test;

// Relative tolerances. Backends round differently, and collisions amplify that.
constexpr double kSmooth = 1e-6, kWithContacts = 1e-2, kChaotic = 5e-2;

Figure figure(const char* name, double value, double relative_tolerance) {
  return {name, value, relative_tolerance * fabs(value)};
}

// Replaces the scene's blocks by those that the recipe draws.
void draw_blocks(Scene& scene, BlockRecipe recipe) {
  recipe.release = scene.blocks.at(0);
  recipe.shapes = {recipe.release.shape};
  const Warn warn = [](const std::string&) {};
  scene.blocks = ReleaseSampler({{}, {recipe}}, scene, *make_world(scene, warn), warn).sample(0);
}

double time_to_end(Running& run, Stopwatch& stopwatch, const std::function<void()>& look = [] {}) {
  stopwatch.start();
  while (!run->finished()) {
    run->step();
    look();
  }
  return stopwatch.stop();
}

Measurement time_points(const Scene& scene, Stopwatch& stopwatch, double tolerance,
                        double from = 0) {
  Running run(scene);
  run_until(run, from);
  const std::int64_t before = run->points().steps;
  const double seconds = time_to_end(run, stopwatch);
  const Totals totals = run->totals();
  return {1e-6 * static_cast<double>(run->points().steps - before),
          seconds,
          {figure("mean height (m)", totals.potential / (totals.mass * kGravity), tolerance),
           figure("kinetic energy (J)", totals.kinetic, tolerance)}};
}

Scene collapsing_sand(double duration, Vec3 size) {
  Scene scene = sand_scene(duration, 0.0125, {{}, size});
  scene.domain = {{{-1, -1, 0}, {2, 2, 1}}, Wall::kOpen};
  scene.grid.step = 1.5e-4;
  std::get<Sand>(scene.materials[0].model).match = MohrCoulombMatch::kPlaneStrain;
  return scene;
}

Measurement m1(Stopwatch& stopwatch) {
  return time_points(collapsing_sand(0.06, uniform(0.4)), stopwatch, kSmooth);
}

Measurement m1_flow(Stopwatch& stopwatch) {
  return time_points(collapsing_sand(0.36, uniform(0.4)), stopwatch, kWithContacts, 0.3);
}

Measurement m2(Stopwatch& stopwatch) {
  return time_points(collapsing_sand(0.06, {1.6, 1, 0.4}), stopwatch, kSmooth);
}

Measurement m1_blocks(Stopwatch& stopwatch) {
  Scene scene = collapsing_sand(0.06, uniform(0.4));
  add_block(scene, eota_shape(uniform(0.05)), {0.04, 0.04, 0.05});
  draw_blocks(scene,
              {.random_orientation = true, .copies = {5, 5, 4}, .spacing = {0.08, 0.08, 0.1}});
  return time_points(scene, stopwatch, kWithContacts);
}

// A sphere of one tonne strikes a metre of sand after a fall of 10 m.
Measurement cushion(Stopwatch& stopwatch) {
  Scene scene = sand_scene(0.1, 0.05, {{-1.5, -1.5, 0}, {1.5, 1.5, 1}});
  scene.domain = {{{-1.5, -1.5, 0}, {1.5, 1.5, 3}}};
  Sand sand;
  sand.young = 5e7;
  sand.friction_angle = 35;
  scene.materials = {{.density = 1600, .model = sand}};
  BlockRelease& sphere = add_block(scene, sphere_shape(0.45), {0, 0, 1.46});
  sphere.density = 2620;
  sphere.velocity = {0, 0, -14};

  constexpr double kAveragedOver = 5e-4;  // s
  Running run(scene);
  double since = 0, velocity = sphere.velocity.z, peak = 0, lowest = kInfinity;
  const double seconds = time_to_end(run, stopwatch, [&] {
    const double interval = run->time() - since;
    if (interval < kAveragedOver) return;
    const BlockRecord block = run.block();
    peak = max(peak, block.mass * ((block.velocity.z - velocity) / interval + kGravity));
    lowest = min(lowest, block.position.z);
    since = run->time();
    velocity = block.velocity.z;
  });
  return {1e-6 * static_cast<double>(run->points().steps),
          seconds,
          {figure("peak force (kN)", 1e-3 * peak, kWithContacts),
           figure("depth (m)", 1.45 - lowest, kWithContacts)}};
}

// The projection needs PETSc, so this water is weakly compressible.
Measurement dam_break(Stopwatch& stopwatch) {
  Scene scene = sand_scene(0.05, 0.01, {{}, {0.6, 0.15, 0.3}});
  scene.domain = {{{}, {1.61, 0.15, 0.6}}, Wall::kSlip, Wall::kSlip};
  scene.materials = {
      {.density = 1000, .model = Water{.pressure = PressureMethod::kExplicit, .sound_speed = 35}}};
  return time_points(scene, stopwatch, kWithContacts);
}

Scene bumpy_slope(double duration, double step, double friction) {
  Scene scene = empty_scene(duration);
  scene.run.step = step;
  const auto height = [](double x, double y) {
    return max(0.0, -x * tan(radians(40))) +
           0.05 * std::sin(2.1 * x + 1.3 * y) * std::sin(1.7 * y - 0.9 * x);
  };
  scene.terrain = {{height_field({{-20, -30, 0}, {80, 30, 0}}, 100, 60, height),
                    {.friction = friction, .restitution = 0.1}}};
  return scene;
}

Measurement r1(Stopwatch& stopwatch) {
  constexpr double kStandardErrors = 4;
  Scene scene = bumpy_slope(60, 0.002, 0.9);
  scene.run.stop_at_rest = true;
  add_block(scene, eota_shape(uniform(1.1218)), {-16.5, 0, 15.05});
  const Repeats repeats(scene, {.random_orientation = true, .scatter = 0.05});
  const int population = static_cast<int>(repeats.context().runs_per_range());
  std::vector<double> run_outs;
  stopwatch.start();
  for (int first = 0; first < 1000; first += population) {
    for (const RunRecord& run : repeats.run(population, first))
      run_outs.push_back(run.blocks[0].position.x);
  }
  const double seconds = stopwatch.stop();
  const Estimate run_out = mean_of(run_outs, std::identity());
  return {static_cast<double>(run_outs.size()),
          seconds,
          {{"mean run-out (m)", run_out.mean, kStandardErrors * run_out.error}}};
}

Measurement r3(Stopwatch& stopwatch) {
  Scene scene = bumpy_slope(10, 0.005, 0.7);
  add_block(scene, eota_shape(uniform(0.3)), {-17, -2.8, 15}).restitution = 0.1;
  draw_blocks(scene, {.copies = {15, 15, 15}, .spacing = uniform(0.38)});
  Running run(scene);
  const double seconds = time_to_end(run, stopwatch);
  const Estimate travel = mean_of(run->blocks(), std::mem_fn(&BlockRecord::run_out));
  return {1e-6 * static_cast<double>(run->steps() * std::ssize(scene.blocks)),
          seconds,
          {figure("mean travel (m)", travel.mean, kChaotic)}};
}

// The first third of the case.
Measurement g1(Stopwatch& stopwatch) {
  constexpr std::int64_t kCount = 100'000;
  Scene scene = bin_scene(0.2, 82, 82, Periodic::kBoth);
  scene.run.may_sleep = false;
  Population& population = add_grains(scene, {}, {82, 82, 25});
  population.grading = {{kSize, 0}, {kSize, 1}};
  population.rolling_friction = 0;
  population.placing = Placing::kLoose;
  population.count = kCount;
  Running run(scene);
  const double seconds = time_to_end(run, stopwatch);
  return {1e-6 * static_cast<double>(run->steps() * kCount),
          seconds,
          {figure("mean height (m)", kSize * mean_height(spheres_of(run)), kWithContacts)}};
}

constexpr const char* kPointSteps = "million point-steps";
constexpr Benchmark kBenchmarks[] = {
    {"M1", kPointSteps, m1},
    {"M1-flow", kPointSteps, m1_flow},
    {"M2", kPointSteps, m2},
    {"M1-blocks", kPointSteps, m1_blocks},
    {"cushion", kPointSteps, cushion},
    {"dam-break", kPointSteps, dam_break},
    {"R1", "runs", r1},
    {"R3", "million block-steps", r3},
    {"G1", "million grain-steps", g1},
};

}  // namespace

std::span<const Benchmark> benchmarks() { return kBenchmarks; }

}  // namespace scree::kit
