// What each run draws, and where it starts.
#include <gmock/gmock.h>

#include "scree/tests/solver/runs.hpp"

namespace scree::test {
namespace {

using testing::HasSubstr;
using Profile = std::vector<std::array<double, 2>>;

Scene one_cube(std::int64_t seed = 0) {
  Scene scene = empty_scene(1);
  scene.run.seed = seed;
  add_block(scene, box_shape(uniform(1)), {0, 0, 5});
  return scene;
}

double share_of(const std::vector<BlockRelease>& blocks,
                const std::function<bool(const BlockRelease&)>& is_so) {
  return mean_of(blocks, is_so).mean;
}
double volume_of(const BlockRelease& block) { return std::pow(block.scale, 3); }

TEST(Draws, DependOnSeedAndRunAlone) {
  const BlockRecipe recipe{.random_orientation = true, .scatter = 0.5};
  const BlockRelease block = Repeats(one_cube(7), recipe).sample(3);
  EXPECT_EQ(block.position, Repeats(one_cube(7), recipe).deal_many(9)[3].position);
  for (const BlockRelease& other :
       {Repeats(one_cube(8), recipe).sample(3), Repeats(one_cube(7), recipe).sample(4)}) {
    EXPECT_NE(block.position, other.position);
    EXPECT_NE(block.orientation, other.orientation);
  }
}

TEST(Draws, OfPlaceAndOrientationAreUniform) {
  constexpr int kCount = 20'000;
  Box reach;
  Vec3 mean_axis, mean_square;
  for (const BlockRelease& block :
       Repeats(one_cube(), {.random_orientation = true, .scatter = 0.5}).deal_many(kCount)) {
    reach.include(block.position);
    const Vec3 axis = rotation_matrix(block.orientation) * Vec3{0, 0, 1};
    mean_axis += axis / kCount;
    mean_square += each_product(axis, axis) / kCount;
  }
  EXPECT_LT(norm(reach.low - Vec3{-0.5, -0.5, 5}), 1e-3);
  EXPECT_LT(norm(reach.high - Vec3{0.5, 0.5, 5}), 1e-3);
  // The moments of a point that is uniform on the sphere.
  EXPECT_LT(norm(mean_axis), 0.02);
  EXPECT_LT(norm(mean_square - uniform(1.0 / 3)), 0.01);
}

TEST(Draws, ScatterAFixedOrientationByAFewDegrees) {
  Scene scene = one_cube();
  const Quaternion given = scene.blocks[0].orientation = turn_about({1, 2, 3}, 70);
  double most = 0;
  for (const BlockRelease& block : Repeats(scene, {.orientation_scatter = 5}).deal_many(2000))
    most = max(most, 2 * acos(given.w * block.orientation.w + dot(given.v, block.orientation.v)));
  EXPECT_NEAR(most, radians(4.99), radians(0.01));
}

TEST(Draws, OfVolumeFollowTheirLaw) {
  const auto draws = [](const VolumeDistribution& volumes) {
    return Repeats(one_cube(), {.volumes = volumes}).deal_many(10'000);
  };
  const auto above = [](const std::vector<BlockRelease>& blocks, double volume) {
    return share_of(blocks, [&](const BlockRelease& block) { return volume_of(block) > volume; });
  };
  EXPECT_NEAR(above(draws({.values = {1, 2, 2, 8}}), 1.5), 0.75, 0.015);

  const auto power = draws({VolumeLaw::kPower, {}, 0.1, 10, 0.5});
  EXPECT_EQ(above(power, 0.1) - above(power, 10), above(power, 0));
  EXPECT_NEAR(above(power, 1), (std::pow(10, -0.5) - 0.1) / 0.9, 0.015);

  const auto log_normal = draws({.law = VolumeLaw::kLogNormal, .values = {2}, .sigma = 0.7});
  EXPECT_NEAR(above(log_normal, 2), 0.5, 0.015);
  EXPECT_NEAR(above(log_normal, 2 * std::exp(0.7)), 0.1587, 0.012);
  const auto cut = draws({VolumeLaw::kLogNormal, {2}, 2, 2 * std::exp(1.4), 1, 0.7});
  EXPECT_NEAR(above(cut, 2 * std::exp(0.7)), (0.1587 - 0.0228) / (0.5 - 0.0228), 0.015);
}

TEST(Draws, ScaleMassInertiaAndHull) {
  Scene scene = level_scene(0.5, {});
  add_block(scene, box_shape(uniform(1)), {0, 0, 1.1});
  const BlockRecipe recipe{.volumes = {.values = {8}}};
  EXPECT_NEAR(Repeats(scene, recipe).run(1)[0].blocks[0].position.z, 1, 1e-3);
  scene.run.gravity = {};
  scene.blocks[0].spin = {0, 0, 3};
  EXPECT_NEAR(Repeats(scene, recipe).run(1)[0].blocks[0].kinetic, 0.5 * 8 * 2700 * 4 / 6 * 9, 1e-6);
}

// A top 10 m deep, an 85 degree face 30 m high, and level ground.
constexpr double kFaceRun = 2.62466;
Scene cliff(bool as_raster = false) {
  Scene scene = empty_scene(1);
  const Height height = [](double x, double) { return 30 * clamp(1 - x / kFaceRun, 0.0, 1.0); };
  const double cell = kFaceRun / 8;
  if (as_raster) {
    scene.terrain = {
        {.heights = raster_of({{-40.5 * cell, 20}, {cell, 0}, {0, -0.5}, 120, 80}, height)}};
  } else {
    scene.terrain = {
        {extrude_profile(Profile{{-13, 30}, {0, 30}, {kFaceRun, 0}, {25, 0}}, 40, false)}};
  }
  add_block(scene, sphere_shape(0.01), {});
  return scene;
}

Repeats from(const Source& source, const Scene& scene = cliff(), BlockRecipe recipe = {}) {
  recipe.source = 0;
  return {scene, recipe, {source}};
}

bool is_on_the_face(const BlockRelease& block) {
  return block.position.z > 0.02 && block.position.z < 30;
}

TEST(Source, IsSampledByTrueAreaOrLength) {
  const double face = std::hypot(30, kFaceRun);
  const Area area = area_of({rectangle({-10, -5}, {kFaceRun, 5})});
  const Area mask{.mask = {{{-10, 5}, {10 + kFaceRun, 0}, {0, -10}, 2, 1}, {true, false}}};
  for (const bool as_raster : {false, true}) {
    for (const Source& source : {Source{.area = area}, Source{.area = mask},
                                 Source{.lines = {{{-10, 0}, {kFaceRun, 0}}}}}) {
      const std::vector<BlockRelease> blocks = from(source, cliff(as_raster)).deal_many(3000);
      EXPECT_NEAR(share_of(blocks, is_on_the_face), face / (face + 10), 0.025);
      EXPECT_NEAR(share_of(blocks, [](const BlockRelease& block) { return block.position.z < 15; }),
                  face / 2 / (face + 10), 0.025);
    }
  }
}

TEST(Source, HonoursHolesPartsAndTheSlope) {
  Area area = area_of({rectangle({5, -10}, {15, 0}), rectangle({7, -8}, {13, -2})});
  area.polygons.push_back({{rectangle({20, 10}, {24, 14})}});
  const auto blocks = from({.area = area}).deal_many(3000);
  EXPECT_NEAR(share_of(blocks, [](const BlockRelease& block) { return block.position.x > 20; }),
              0.2, 0.025);
  EXPECT_EQ(share_of(blocks,
                     [](const BlockRelease& block) {
                       return fabs(block.position.x - 10) < 3 && fabs(block.position.y + 5) < 3;
                     }),
            0);
  EXPECT_GT(share_of(from({.least_slope = 84}).deal_many(500), is_on_the_face), 0.995);
}

TEST(Source, ReachesTheRoofOfAnOverhang) {
  Scene scene = cliff();
  scene.terrain = {
      {extrude_profile(Profile{{-20, 3}, {2, 3}, {2, 2}, {-4, 2}, {-4, 0}, {20, 0}}, 10, false)}};
  for (const BlockRelease& block : from({.least_slope = 120}, scene).deal_many(50))
    EXPECT_NEAR(block.position.z, 1.99, 1e-4);
}

TEST(Source, RestsDropsOrThrowsItsBlock) {
  Scene scene = cliff();
  scene.shapes = {box_shape(uniform(1))};
  scene.blocks[0].orientation = turn_about({0, 1, 0}, 45);
  const Source points{.points = {{-5, 1}, {10, 2}}};
  EXPECT_LT(norm(from(points, scene).sample(0).position - Vec3{-5, 1, 30 + sqrt(0.5)}), 2e-3);
  EXPECT_LT(norm(from(points, scene, {.drop = 2}).sample(3).position - Vec3{10, 2, 2 + sqrt(0.5)}),
            2e-3);

  double widest = 0;
  for (const BlockRelease& block :
       from({.least_slope = 60}, scene, {.thrown = {2, 30, 20}}).deal_many(300)) {
    EXPECT_NEAR(norm(block.velocity), 2, 1e-12);
    EXPECT_NEAR(block.velocity.z, 1, 1e-12);
    widest = max(widest, fabs(std::atan2(block.velocity.y, block.velocity.x)));
  }
  EXPECT_NEAR(widest, radians(19.8), radians(0.2));
}

TEST(Source, ThatMissesTheTerrainIsNamed) {
  const auto refusal = [](Source source) -> std::string {
    source.name = "wall";
    try {
      from(source);
    } catch (const Error& error) {
      return error.what();
    }
    return "not refused";
  };
  EXPECT_THAT(refusal({.points = {{0, 0}, {99, 0}}}), HasSubstr("source.wall: its point 2"));
  EXPECT_THAT(refusal({.lines = {{{90, 0}, {99, 0}}}}), HasSubstr("source.wall is empty"));
  EXPECT_THAT(refusal({.area = area_of({rectangle({90, 0}, {99, 9})})}),
              HasSubstr("off the terrain"));
  EXPECT_THAT(refusal({.area = area_of({{{5, 0}, {7, 1}, {9, 2}}})}), HasSubstr("no extent"));
  EXPECT_THAT(refusal({.least_slope = 86}), HasSubstr("as steep as 86"));
  EXPECT_THAT(from({.area = area_of({rectangle({20, 0}, {30, 9})})}).warnings(),
              testing::ElementsAre(HasSubstr("% of it is off the terrain")));
}

}  // namespace
}  // namespace scree::test
