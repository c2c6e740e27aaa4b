// The benchmarks R1 and R2 in Jolt, on one thread: an EOTA block a run, from release to rest.
//
//   jolt_runs SPACING STEP RUNS
//
// The mesh's spacing is in metres and the step in seconds. Prints one line of JSON.

#include <chrono>

#include "jolt_world.hpp"

namespace {

using namespace peer;

constexpr float kBlockSize = 1.1218F;  // m, for 1 m3
constexpr float kFriction = 0.9F;
constexpr double kLongestRun = 60;  // s

struct Stop {
  double x;  // m
  long steps;
};

Stop run(World& world, const JPH::BodyCreationSettings& release, double step) {
  const JPH::Body* block = world.add(release);
  const float rim = kBlockSize * std::sqrt(6.0F) / 4;  // m, to a corner
  const long last_dt = std::lround(kLongestRun / step), enough = std::lround(kRestTime / step);
  long steps = 0;
  for (long slow_steps = 0; slow_steps < enough && steps < last_dt; ++steps) {
    world.step(step);
    const float speed =
        block->GetLinearVelocity().Length() + rim * block->GetAngularVelocity().Length();
    slow_steps = speed < kRestSpeed ? slow_steps + 1 : 0;
  }
  const Stop stop{block->GetCenterOfMassPosition().GetX(), steps};
  world.remove(block->GetID());
  return stop;
}

}  // namespace

int main(int argc, char** argv) {
  const auto argument = [&](int k) { return argc == 4 ? std::strtod(argv[k], nullptr) : 0; };
  const double spacing = argument(1), step = argument(2);
  const long runs = std::lround(argument(3));
  if (!(spacing >= 0.05 && spacing <= 10 && step > 0 && step <= kRestTime && runs >= 2)) {
    std::fputs("usage: jolt_runs SPACING (0.05 to 10 m) STEP (s) RUNS (at least 2)\n", stderr);
    return 2;
  }
  const Library library;
  World world(spacing, kFriction, 1);
  JPH::BodyCreationSettings block = body_of(eota_block(kBlockSize), kBlock, kFriction);
  block.mAllowSleeping = false;  // rest is judged as Scree judges it
  std::uniform_real_distribution<float> scatter(-0.05F, 0.05F);
  std::mt19937 random(1);
  long steps = 0;
  double sum = 0, sum_of_squares = 0;
  const auto start = std::chrono::steady_clock::now();
  for (long n = 0; n < runs; ++n) {
    block.mPosition = JPH::RVec3{-16.5F + scatter(random), scatter(random), 15.05F};
    block.mRotation = any_orientation(random);
    const Stop stop = run(world, block, step);
    steps += stop.steps;
    sum += stop.x;
    sum_of_squares += stop.x * stop.x;
  }
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

  const double mean = sum / runs;
  std::printf(R"({"runs": %ld, "steps": %ld, "seconds": %.6f, "mean_x": %.4f, "deviation_x": %.4f})"
              "\n",
              runs, steps, seconds.count(), mean,
              std::sqrt((sum_of_squares - sum * mean) / (runs - 1)));
}
