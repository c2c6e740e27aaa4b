// Solids on terrain that does not follow the grid, against closed forms.
#include <iostream>

#include "scree/tests/solver/scenes.hpp"

namespace scree::test {
namespace {

using Profile = std::vector<std::array<double, 2>>;

constexpr auto kPosition = PointQuantity::kPosition;

// A slope through the origin, in plane strain.
Scene incline(double duration, double cell, double degrees, double friction) {
  Scene scene = sand_scene(duration, cell, {});
  scene.domain = {{{-3.01, -0.5, -8.02}, {7, 0.5, 4}}, Wall::kSlip, Wall::kStick, true};
  const double rise = std::tan(radians(degrees));
  scene.terrain = {
      {extrude_profile(Profile{{-4, 4 * rise}, {8, -8 * rise}}, 4, false), {friction, 0}}};
  scene.materials = {{.density = 2000, .model = Elastic{{.young = 1e7}}}};
  return scene;
}

// The outline is given along such a slope and above it.
Fill prism_on(double degrees, Profile outline) {
  const double cosine = std::cos(radians(degrees)), sine = std::sin(radians(degrees));
  for (auto& point : outline)
    point = {point[0] * cosine + point[1] * sine, point[1] * cosine - point[0] * sine};
  outline.push_back(outline.front());
  const TriangleMesh mesh = extrude_profile(outline, 2, false);
  return {.box = mesh.bounds(), .shape = FillShape::kMesh, .mesh = mesh};
}

double mean_travel(const Scene& scene) {
  Running run(scene);
  const auto centre = [&] {
    const std::vector<Vec3> places = run.vectors(kPosition);
    Vec3 sum;
    for (const Vec3& place : places) sum += place;
    return sum / static_cast<double>(places.size());
  };
  const Vec3 start = centre();
  run.finish();
  return norm(centre() - start);
}

TEST(GroundContact, DiscRolls) {
  Profile circle;
  for (int n = 0; n < 120; ++n)
    circle.push_back({0.5 * std::sin(radians(3 * n)), 0.5 + 0.5 * std::cos(radians(3 * n))});
  for (const double slope : {8, 25}) {
    Scene scene = incline(1, 0.05, slope, 1);
    scene.fills = {prism_on(slope, circle)};
    const double share = mean_travel(scene) / (kGravity / 3 * std::sin(radians(slope)));
    std::cout << "On " << slope << " degrees it rolls " << share << " of its distance\n";
    EXPECT_NEAR(share, 1, 0.05);
  }
}

TEST(GroundContact, SlabHoldsUpToItsFrictionAndThenSlides) {
  for (const double slope : {17, 33, 45}) {
    for (const double share : {1.05, 0.9, 0.5}) {
      const double angle = radians(slope);
      Scene scene = incline(1, 0.1, slope, share * std::tan(angle));
      scene.fills = {prism_on(slope, {{-1, 0}, {-1, 0.5}, {1, 0.5}, {1, 0}})};
      const double expected = kGravity / 2 * std::sin(angle) * max(1 - share, 0.0);
      const double found = mean_travel(scene);
      std::cout << "It slides " << found << " m for " << expected << '\n';
      EXPECT_NEAR(found, expected, 0.002 + 0.02 * expected) << slope;
    }
  }
}

TEST(GroundContact, LonePointOfSandDoesNotRoll) {
  Scene scene = incline(2, 0.1, 15, 0.6);
  scene.materials = {{.density = 1500}};
  scene.fills = {{0, {{0, -1, 0.05}, {0.05, 1, 0.1}}}};
  Running run(scene);
  EXPECT_LT(run.finish().top_point_speed(), 1e-3);
  EXPECT_LT(run.vectors(kPosition).at(0).x, 0.1);
}

// An error of a tenth of a cell in the plane of no slip would change the speed by 4 %.
TEST(GroundContact, ViscousSheetSticksAtTheTrueSurface) {
  constexpr double kDepth = 0.4, kViscosity = 5000;
  for (const double slope : {10, 20}) {
    Scene scene = incline(0.2, 0.05, slope, 1);
    Bingham mud{{.young = 1e7}};
    mud.yield_stress = 1e-3;
    mud.plastic_viscosity = kViscosity;
    scene.materials[0].model = mud;
    const double angle = radians(slope);
    scene.fills = {{.box = {{-2.5, -1, -2}, {2.5, 1, 2}},
                    .shape = FillShape::kLayer,
                    .depth = kDepth / std::cos(angle)}};
    Running run(scene);
    const std::vector<Vec3> places = run.finish().vectors(kPosition),
                            velocities = run.vectors(PointQuantity::kVelocity);
    const std::vector<double> masses = run.scalars(PointQuantity::kMass);
    double momentum = 0, mass = 0;
    for (std::size_t p = 0; p < places.size(); ++p) {
      if (fabs(places[p].x) > 0.5) continue;
      momentum += masses[p] * norm(velocities[p]);
      mass += masses[p];
    }
    const double nusselt = 2000 * kGravity * std::sin(angle) * square(kDepth) / (3 * kViscosity);
    std::cout << "It runs at " << momentum / mass / nusselt << " of Nusselt's speed\n";
    EXPECT_NEAR(momentum / mass / nusselt, 1, 0.04);
  }
}

// A point touches only one surface, so the two cells at the inner corner are left out.
TEST(GroundContact, PressureOfMudIsHydrostaticNextToTheGround) {
  Scene scene = incline(0.5, 0.1, 0, 0.5);
  const Profile trough{{-4, 3}, {0.013, 3}, {0.013, 0.02}, {1, 0.11}, {2, 0.8}, {4, 4.2}};
  scene.terrain = {{extrude_profile(trough, 4, false)}};
  scene.materials[0].model = Bingham{{.young = 1e7}};
  scene.fills = {{0, {{-1, -1, -1}, {3, 1, 1.5}}}};
  Running run(scene);
  const std::vector<Vec3> places = run.finish().vectors(kPosition);
  const std::vector<double> pressures = run.scalars(PointQuantity::kPressure);
  const World world(scene);
  double errors = 0, squares = 0;
  for (std::size_t p = 0; p < places.size(); ++p) {
    if (world.on_host().terrain.signed_distance(places[p] - world.origin()).distance > 0.1 ||
        norm(places[p]) < 0.2)
      continue;
    const double expected = 2000 * kGravity * (1.5 - places[p].z);
    errors += square(pressures[p] - expected);
    squares += square(expected);
  }
  std::cout << "Within a cell of the ground it is off by " << sqrt(errors / squares) << '\n';
  EXPECT_LT(sqrt(errors / squares), 0.15);
}

// The wall is sunk into a slope, and stands askew to the grid.
TEST(GroundContact, NoPointPassesASheetOrAThinPlateOrEndsUnderground) {
  for (const auto& [thickness, side] : {std::pair(0.0, 1.0), {0, -1}, {0.02, 1}, {0.07, -1}}) {
    Scene scene = sand_scene(
        0.4, 0.1, Box{{-0.25, -0.2, -0.3}, {0.25, 0.2, 0.6}}.shifted({-0.5 * side, 0, 0}));
    scene.fills[0].velocity = {15 * side, 0, -3};
    scene.domain = {{{-1.03, -0.2, -1}, {1, 0.2, 3}}};
    const double half = thickness / 2;
    const Profile wall =
        half > 0 ? Profile{{-half, -0.5}, {-half, 20}, {half, 20}, {half, -0.5}, {-half, -0.5}}
                 : Profile{{0, -0.5}, {0, 20}};
    scene.terrain = {{extrude_profile(Profile{{-2, 0.3}, {2, -0.3}}, 4, false)},
                     {extrude_profile(wall, 2, false)}};
    for (Vec3& vertex : scene.terrain[1].mesh.vertices) vertex.x += 0.3 * vertex.y;
    Running run(scene);
    const double energy = run.energy();
    run.finish([&] {
      if (run->steps() % 10 != 0) return;
      ASSERT_LT(run.energy(), 1.001 * energy);
      for (const Vec3& place : run.vectors(kPosition)) {
        ASSERT_LT(side * (place.x - 0.3 * place.y), -thickness / 2);
        ASSERT_GT(place.z, -0.15 * place.x);
      }
    });
  }
}

TEST(GroundContact, SandStaysAboveRoughGround) {
  Scene scene = sand_scene(0.6, 0.1, {{-0.4, -0.3, 0.3}, {0.2, 0.3, 0.7}});
  scene.fills[0].velocity = {3, 1, -6};
  scene.domain = {{{-2, -2, -1}, {2, 2, 3}}};
  scene.terrain = {{height_field(square_of(2.5), 40, 40, [](double x, double y) {
    return 0.06 * x * std::sin(7 * x + 4 * y) + 0.02 * std::sin(9 * y);
  })}};
  const World world(scene);
  Running run(scene);
  run.finish([&] {
    if (run->steps() % 20 != 0) return;
    for (const Vec3& place : run.vectors(kPosition))
      ASSERT_GT(world.on_host().terrain.ground_below(place - world.origin()), -kInfinity);
  });
}

}  // namespace
}  // namespace scree::test
