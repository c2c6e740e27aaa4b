// What a step would copy between the host and a GPU, and the algorithms that keep it there.
#include <set>

#include "scree/solver/dem/crowd/colouring.hpp"
#include "scree/tests/solver/crowds.hpp"

namespace scree::test {
namespace {

using dem::crowd::Colouring;
using dem::crowd::ManifoldConstraint;

// The mean over the steps after the first, which has to copy the scene.
double bytes_in_a_step(Scene scene) {
  scene.run.as_on_gpu = true;
  Running run(std::move(scene));
  run->step();
  const DeviceTraffic before = device_traffic;
  while (!run->finished()) run->step();
  return static_cast<double>((device_traffic - before).bytes) /
         static_cast<double>(run->steps() - 1);
}

// The blocks alone take 50 kB, and the list of the batches 10 kB.
TEST(Device, KeepsBlocksAndPointsThroughStepsAndSorts) {
  Scene scene = sand_scene(0.04, 0.04, {{0, 0, 0}, {0.8, 0.8, 0.4}});
  scene.domain = {{{-1, -1, 0}, {3, 2, 1}}, Wall::kOpen, Wall::kSlip};
  scene.fills[0].velocity = {6, 0, 0};
  scene.shapes = {box_shape(uniform(0.1))};
  for (int n = 0; n < 50; ++n) {
    const int row = n / 5, layer = row / 5;
    scene.blocks.push_back({.position = 0.16 * Vec3{n % 5 + 0.5, row % 5 + 0.5, layer + 0.7}});
  }
  const double bytes = bytes_in_a_step(scene);
  EXPECT_GT(bytes, 0);
  EXPECT_LT(bytes, 2000);
}

// The blocks alone take 300 kB.
TEST(Device, KeepsACrowdThatFallsIntoAHeap) {
  Scene scene = crowd_scene(0.6);
  add_lattice(scene, 8, 5);
  EXPECT_LT(bytes_in_a_step(scene), 2000);
}

TEST(Device, AHeapComesToLieAsOnTheHost) {
  Scene scene = crowd_scene(1.5);
  add_lattice(scene, 6, 3);
  const double on_host = Running(scene).finish()->totals().potential;
  scene.run.as_on_gpu = true;
  Running run(scene);
  EXPECT_NEAR(run.finish()->totals().potential / on_host, 1, 0.1);
  EXPECT_LT(run->crowd().overlap, 0.03);
}

// Random pairs, with a block that has more contacts than there are rounds, one that does not move,
// and one that touches only the ground.
std::vector<ManifoldConstraint> tangle(int bodies) {
  constexpr int kHub = 0, kFixed = 1;
  RandomStream random(3);
  std::vector<ManifoldConstraint> all;
  const auto add = [&](int a, int b) {
    all.push_back(
        {a, b, static_cast<int>(all.size()), 0, -1, 1, true, b != kFixed && b != dem::kGround});
  };
  for (int a = 2; a < bodies - 1; ++a) {
    for (int n = 0; n < 3; ++n) {
      const int b = 2 + static_cast<int>(random.in({{}, uniform(bodies - 3)}).x);
      if (b != a) add(a, b);
    }
    if (a < 200) add(a, kHub), add(a, kFixed), add(a, dem::kGround);
  }
  add(bodies - 1, dem::kGround);
  return all;
}

TEST(Colouring, HasNoMovingBlockTwiceInAColour) {
  constexpr int kBodies = 3000;
  const std::vector<ManifoldConstraint> given = tangle(kBodies);
  for (const bool in_parallel : {false, true}) {
    const auto on_device = uninitialised_array<ManifoldConstraint>("sorted", given.size());
    Colouring colouring;
    colouring.sort(Space(), copy_to_device("given", given), kBodies, in_parallel, on_device);
    const std::vector<ManifoldConstraint> sorted = copy_to_host(on_device);
    std::set<int> seen;
    for (int colour = 0; colour < Colouring::kColours; ++colour) {
      std::set<int> blocks;
      for (int m = colouring.start(colour); m < colouring.start(colour + 1); ++m) {
        const ManifoldConstraint& c = sorted[m];
        seen.insert(c.manifold);
        EXPECT_EQ(c.is_isolated, c.a == kBodies - 1);
        EXPECT_EQ(c.b == dem::kGround, colour == Colouring::kGroundColour);
        if (colour == Colouring::kOverflow) continue;
        EXPECT_TRUE(blocks.insert(c.a).second && (!c.moves_b || blocks.insert(c.b).second));
      }
    }
    EXPECT_EQ(seen.size(), given.size());
    // The hub's contacts beyond its colours are left over, and a few that found those taken.
    EXPECT_NEAR(colouring.start(Colouring::kGroundColour) - colouring.start(Colouring::kOverflow),
                198 - Colouring::kOverflow, 5);
  }
}

}  // namespace
}  // namespace scree::test
