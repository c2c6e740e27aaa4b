// The union of the terrain's pieces, against distances that can be worked out by hand.
#include "scree/solver/terrain/solid.hpp"
#include "scree/tests/solver/runs.hpp"

namespace scree::test {
namespace {

using Profile = std::vector<std::array<double, 2>>;

constexpr double kCell = 0.5;

TerrainPiece piece_of(const Profile& profile, double width) {
  return {extrude_profile(profile, width, false)};
}

Scene level_ground_with(const std::vector<TerrainPiece>& pieces) {
  Scene scene;
  scene.terrain = {piece_of({{-10, 0}, {25, 0}}, 30)};
  scene.terrain.insert(scene.terrain.end(), pieces.begin(), pieces.end());
  return scene;
}

double distance_in(const World& world, Vec3 place) {
  const WorldView view = world.on_host();
  return SolidGround(view, kCell).signed_distance(place - world.origin()).distance;
}

// For level ground with a wall from x = 4 to 6 that is 4 m high.
double exact_distance(double x, double z) {
  const double beside = std::abs(x - 5) - 1;
  if (z > 0 && (beside > 0 || z > 4)) return min(z, std::hypot(max(beside, 0.0), max(z - 4, 0.0)));
  return -min(std::hypot(min(beside, 0.0), min(z, 0.0)), 4 - z);
}

void expect_wall(const Scene& scene) {
  const World world(scene);
  for (int i = 0; i <= 20; ++i) {
    for (int k = 0; k <= 24; ++k) {
      const double x = 2.5 + 0.25 * i, z = -1 + 0.25 * k;
      ASSERT_NEAR(distance_in(world, {x, 0, z}), exact_distance(x, z), 0.01 * kCell)
          << "at " << x << ", " << z;
    }
  }
}

TEST(SolidGround, WallIsTheSameWhetherItStandsOrIsSunkAndIsOpenOrClosed) {
  for (const double foot : {0.0, -0.3, -2.0, 1e-4}) {
    SCOPED_TRACE(foot);
    const Profile open{{4, foot}, {4, 4}, {6, 4}, {6, foot}};
    Profile closed = open;
    closed.push_back(open.front());
    for (const double width : {10, 30, 40}) {
      expect_wall(level_ground_with({piece_of(open, width)}));
      expect_wall(level_ground_with({piece_of(closed, width)}));
    }
  }
}

TEST(SolidGround, WallsThatOverlapAreOne) {
  expect_wall(level_ground_with({piece_of({{4, -1}, {4, 4}, {5.5, 4}, {5.5, -1}}, 10),
                                 piece_of({{4.5, 0}, {4.5, 4}, {6, 4}, {6, 0}}, 12)}));
}

TEST(SolidGround, SheetHasAirOnBothSidesAndStopsAPointFromEither) {
  for (const double lean : {0, 1, 4}) {
    const World world(level_ground_with({piece_of({{4, 0}, {4 + lean, 4}}, 10)}));
    const WorldView view = world.on_host();
    const Vec3 middle{4 + lean / 2, 0, 2}, normal = unit(Vec3{-4, 0, lean});
    for (const double side : {-0.3, 0.3}) {
      EXPECT_NEAR(distance_in(world, middle + side * normal), 0.3, 1e-9);
      const Vec3 at = middle - world.origin();
      Vec3 velocity = Vec3{0, 1, 0} - side * normal;
      const Vec3 end =
          SolidGround(view, kCell).slide({at + side * normal, at + velocity}, velocity);
      EXPECT_GT(side * dot(end - at, normal), 0);
      EXPECT_NEAR(norm(end - at - Vec3{0, 1, 0}), 0, 0.01);
      EXPECT_NEAR(norm(velocity - Vec3{0, 1, 0}), 0, 1e-9);
    }
  }
}

}  // namespace
}  // namespace scree::test
