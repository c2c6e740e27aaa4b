// Fracture maps, and what breaking keeps.
#include "scree/solver/dem/fracture/breakage.hpp"
#include "scree/solver/dem/fracture/damaged_surface.hpp"
#include "scree/tests/solver/crowds.hpp"
#include "scree/tests/solver/geometry/mesh_checks.hpp"
#include "scree/tests/solver/geometry/part_checks.hpp"

namespace scree::test {
namespace {

constexpr double kBall = 2700 * 4.0 / 3 * kPi * 0.2 * 0.2 * 0.2;  // kg
// J/m2 of a ball at 5 m/s with a restitution of 0.5: half its loss, over a third of the disc.
constexpr double kBlow = 0.5 * (0.75 * 0.5 * kBall * 25) / (kPi * 0.25 / 3);

// Without gravity, balls strike a fixed slab at a slant, so that they leave each other's way.
BlockRecord struck_slab(int count, double spread, double recovery) {
  Scene scene = space_scene(count + 0.5);
  BlockRelease& slab = add_block(scene, box_shape({12, 4, 0.4}), {0, 0, -0.2});
  slab.is_fixed = true;
  slab.damage.edit().rock = {0.5 * kBlow, 4 * kBlow, 9.5 * kBlow, 0.5, 0, 0, recovery};
  for (int n = 0; n < count; ++n) {
    const Vec3 velocity{0, 1, -5}, target{spread * (n - 4.5), 0, 0.2};
    add_block(scene, sphere_shape(0.2), target - (n + 0.5) * velocity).velocity = velocity;
  }
  for (BlockRelease& block : scene.blocks) block.friction = 0, block.restitution = 0.5;
  return Running(scene).finish().block();
}

TEST(Fracture, TenImpactsInOnePlaceBreakASlab) {
  const BlockRecord slab = struck_slab(10, 0, kInfinity);
  EXPECT_EQ(slab.fate, Fate::kBroken);
  EXPECT_NEAR(slab.release->damage->broke_at.value_or(0), 9.5, 0.01);
}

TEST(Fracture, OneDoesNotNorTenSpreadOutNorTenWithTimeToRecover) {
  const auto expect_whole = [](const BlockRecord& slab, double blows) {
    EXPECT_EQ(slab.fate, Fate::kStopped);
    EXPECT_NEAR(slab.damage, blows / 9.5, 0.01 * blows / 9.5);
  };
  expect_whole(struck_slab(1, 0, kInfinity), 1);
  expect_whole(struck_slab(10, 1.1, kInfinity), 1);
  // A geometric series, a second after its last term.
  expect_whole(struck_slab(10, 0, 2), exp(-0.5) * (1 - exp(-5.0)) / (1 - exp(-0.5)));
}

TEST(Fracture, SurfaceDentsAndThenCracks) {
  const Shape slab = box_shape({4, 4, 0.4});
  const auto worst_mark = [&](double amount) {
    const FractureMap map{{.dent = 1, .crack = 4, .fracture = 10, .pieces = 30},
                          {{.point = {0, 0, 0.2}, .radius = 0.5, .amount = amount}}};
    const DamagedSurface surface = damaged_surface(slab, map, 0);
    EXPECT_NEAR(std::ranges::max(surface.damage), amount / 10, 0.02 * amount);
    EXPECT_EQ(open_length(surface.mesh), 0);
    return std::ranges::max(surface.marks);
  };
  EXPECT_EQ(worst_mark(0.9), 0);
  EXPECT_EQ(worst_mark(3.9), 1);
  EXPECT_EQ(worst_mark(9), 2);
}

TEST(Fracture, PiecesAreSmallestAtTheDamageAndInheritIt) {
  const Vec3 point{1, 1, 0.2};
  const FractureMap map{{.dent = 1, .crack = 4, .fracture = 10, .pieces = 30},
                        {{.point = point, .radius = 0.5, .amount = 10}}};
  double near = 0, far = 0, near_count = 0, inherited = 0;
  const std::vector<Fragment> fragments = break_up(box_shape({4, 4, 0.4}), map, {}, 0).fragments;
  for (const Fragment& fragment : fragments) {
    const bool is_near = norm(fragment.shape.given_centre - point) < 0.6;
    (is_near ? near : far) += fragment.shape.volume, near_count += is_near;
    inherited = max(inherited, fragment.damage.at(point - fragment.shape.given_centre, 0));
  }
  EXPECT_LT(near / near_count, 0.25 * far / (fragments.size() - near_count));
  EXPECT_NEAR(inherited, 4, 1e-9);
}

TEST(Fracture, BreakingKeepsMassAndBothMomentaAndAddsNoEnergy) {
  for (const Shape& shape : {eota_shape({2, 1.5, 1}), cubes({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}})}) {
    // The same step with the block whole, and with it breaking at the end.
    const auto after_impact = [&](double threshold) {
      Scene scene = space_scene(1);
      BlockRelease& block = add_block(scene, shape, {});
      block.spin = {1, 2, 3}, block.velocity = {0, 1, 0};
      block.damage.edit().rock = {.crack = threshold / 2, .fracture = threshold, .pieces = 12};
      add_block(scene, sphere_shape(0.4), {-4, 0.3, 0}).velocity = {15, 0, 0};
      Running run(scene);
      while (run.block(1).velocity.x == 15 && !run->finished()) run->step();
      return std::pair(run->totals(), run->blocks().size());
    };
    const auto [whole, two] = after_impact(1e12);
    const auto [broken, many] = after_impact(100);
    EXPECT_EQ(two, 2);
    EXPECT_GT(many, 10);
    EXPECT_NEAR(broken.mass, whole.mass, 1e-7 * whole.mass);
    EXPECT_LT(norm(broken.momentum - whole.momentum), 1e-7 * norm(whole.momentum));
    EXPECT_LT(norm(broken.angular_momentum - whole.angular_momentum),
              1e-7 * norm(whole.angular_momentum));
    EXPECT_LT(broken.kinetic, (1 + 1e-7) * whole.kinetic);
    EXPECT_GT(broken.kinetic, 0.9 * whole.kinetic);
  }
}

TEST(Fracture, FallingBlockBreaksAgainAndAgainAndItsPiecesComeToRest) {
  Scene scene = crowd_scene(20, {.rolling = 0.05});
  scene.run.stop_at_rest = true;
  BlockRelease& block = add_block(scene, eota_shape({2, 2, 2}), {0, 0, 20});
  block.orientation = turn_about({1, 2, 0}, 30);
  block.damage.edit().rock = {.crack = 1e3, .fracture = 4e3, .smallest = 0.05};
  double volume = 0, energy = kInfinity, highest = 0;
  int grandchildren = 0;
  Running run(scene);
  const double start = run.energy();
  run.finish([&] { highest = max(highest, run.energy() - std::exchange(energy, run.energy())); });
  for (const BlockRecord& piece : run->blocks()) {
    if (piece.fate == Fate::kStopped) volume += piece.volume;
    grandchildren += piece.release->parent > 0;
  }
  EXPECT_NEAR(volume, scene.shapes[0].volume, 1e-6);
  EXPECT_GT(grandchildren, 0);
  EXPECT_LT(highest, 1e-3 * start);
}

}  // namespace
}  // namespace scree::test
