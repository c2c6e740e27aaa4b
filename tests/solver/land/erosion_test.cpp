#include "scree/solver/landscape/erosion/erosion.hpp"

#include "scree/tests/solver/land/lands.hpp"

namespace scree::test {
namespace {

using erosion::Form;

constexpr Vec3 kGravity{0, 0, -9.81};

struct Eroded {
  LayerStacks stacks;
  erosion::SedimentBudget budget;

  double in_m3(std::int64_t erosion::SedimentBudget::* part) const {
    return static_cast<double>(budget.*part) * stacks.grid().unit();
  }
};

Eroded eroded(const LayerStacks& stacks, const erosion::Settings& settings,
              const landscape::Settings& land = {}) {
  erosion::Erosion erosion(stacks, land, settings, kGravity, 1);
  while (!erosion.is_done()) erosion.iterate(*single_rank());
  return {erosion.result(), erosion.budget()};
}

TEST(ParticleLaw, SettlesAtStokessSpeed) {
  const erosion::ParticleLaw law{.density = 2650, .grain = 1e-4};
  const double response = law.response_time(erosion::water());
  const Vec3 terminal = response * law.buoyant(kGravity, erosion::water());
  const erosion::DragStep flight = erosion::integrate_drag({}, terminal, response, 10);
  const double stokes = 1650 * 9.81 * 1e-8 / (18 * 1e-3);
  EXPECT_NEAR(flight.velocity.z, -stokes, 1e-12);
  EXPECT_NEAR(flight.way.z, -stokes * (10 - response), 1e-12);
  EXPECT_NEAR(law.hindrance(0.2), 0.354, 1e-3);
  // With next to no drag it falls freely.
  EXPECT_NEAR(erosion::integrate_drag({}, 1e6 * kGravity, 1e6, 2).way.z, -19.62, 1e-3);
}

class ErosionOn : public testing::TestWithParam<Form> {};
INSTANTIATE_TEST_SUITE_P(, ErosionOn,
                         testing::Values(Form::kLayers, Form::kHeightfield, Form::kVoxels,
                                         Form::kBinary, Form::kDistance));

// Each is dragged 15 m over level ground at 4 m/s, and hits it every half radius.
erosion::Settings dragged(Form form) {
  return {.form = form,
          .particles = 400,
          .radii = {1},
          .law = {.capacity = 0.5, .erosion = 1e-3, .threshold = 1},
          .start = {.area = {{{{{{-5.5, -5}, {-4.5, -5}, {-4.5, 5}, {-5.5, 5}}}}}}},
          .flow = {.velocity = {4, 0, 0}}};
}

TEST_P(ErosionOn, DetachesWhatTheLawSaysAndLessOfWhatIsHard) {
  erosion::Settings settings = dragged(GetParam());
  settings.law.grain = 1e-4;
  const LayerStacks flat = plane_land(0, {.cell = 0.25, .floor = -2});
  for (const double hardness : {1, 4}) {
    const Eroded after =
        eroded(flat, settings, {.hardness = {{hardness, hardness, hardness, hardness}}});
    const double expected = 400 * 30 * 1e-3 * (2 - 1) * (2 * kPi / 3) / hardness;
    EXPECT_NEAR(after.in_m3(&erosion::SedimentBudget::left), expected, 0.03 * expected);
    // A binary voxel shows no loss under half its size.
    if (GetParam() == Form::kBinary) continue;
    EXPECT_NEAR(-gain(flat, after.stacks), expected, 0.05 * expected);
  }
}

TEST_P(ErosionOn, KeepsItsLedger) {
  const LayerStacks hills = roughened(laid(plane_land(0.4), {.thickness = 0.3}), 1.5, 6, 5);
  const Eroded after = eroded(
      hills, {.form = GetParam(),
              .iterations = 3,
              .particles = 100,
              .radii = {0.4, 1},
              .law = {.capacity = 0.1, .restitution = 0.4, .erosion = 3e-3, .deposition = 2e-4},
              .start = {.load = 0.2}});
  const auto [detached, supplied, deposited, carried, left, hits, batches] = after.budget;
  EXPECT_GT(min(min(detached, supplied), min(deposited, left)), 0);
  EXPECT_EQ(detached + supplied, deposited + carried + left);
  const auto regridded = static_cast<double>(after.stacks.solid_volume() - hills.solid_volume() -
                                             deposited + detached);
  // A distance field rounds off what is only a cell or two wide, as the smallest hits are.
  const double allowed = GetParam() <= Form::kHeightfield ? 0
                         : GetParam() == Form::kDistance  ? 0.2
                                                          : 0.1;
  EXPECT_LE(fabs(regridded), allowed * static_cast<double>(detached));
}

TEST_P(ErosionOn, HeapsNoSpireWhereAllComeToRest) {
  const LayerStacks bowl =
      without(plane_land(0, {.cell = 0.5, .floor = -5}), ball_tool({0, 0, 17}, 20));
  const Eroded after = eroded(bowl, {.form = GetParam(),
                                     .particles = 400,
                                     .radii = {1},
                                     .law = {.capacity = 0.05, .erosion = 0},
                                     .start = {.box = {{-4, -4, 1}, {4, 4, 2}}, .load = 1}});
  EXPECT_NEAR(after.in_m3(&erosion::SedimentBudget::deposited), 400 * 0.05 * 2 * kPi / 3, 0.5);
  // As a pond it would be 0.8 m deep, and on one footprint 20 m high.
  EXPECT_LT(value_at(bowl, after.stacks.heights(), {0, 0}), -1.2);
}

TEST_P(ErosionOn, UndercutsACliffAtTheWaterLineUnlessItHasOnlyHeights) {
  const LayerStacks cliff = with(plane_land(0, {.cell = 0.5, .floor = -2, .sea_level = 3}),
                                 box_tool({2, -10, 0}, {10, 10, 8}));
  const Eroded after =
      eroded(cliff, {.form = GetParam(),
                     .iterations = 10,
                     .particles = 100,
                     .radii = {1},
                     .life = 10,
                     .law = {.density = 500, .grain = 1e-3, .capacity = 0.02, .erosion = 5e-3},
                     .start = {.box = {{-3, -9, 2.5}, {-2, 9, 3.5}}},
                     .flow = {.velocity = {3, 0, 0}, .gusts = 2}});
  const auto hollow = [](const LayerStacks& stacks) {
    return gain(stacks, with(stacks, box_tool({2.5, -10, 1}, {10, 10, 5})));
  };
  if (GetParam() == Form::kHeightfield) {
    EXPECT_EQ(volume(after.stacks, LayerMaterial::kAir), 0);
    return;
  }
  EXPECT_GT(hollow(after.stacks), 0.25 * after.in_m3(&erosion::SedimentBudget::eroded));
  EXPECT_NEAR(value_at(cliff, after.stacks.heights(), {2.7, 0}), 8, 0.01);
}

TEST(Erosion, SparesTheLeeOfAWall) {
  erosion::Settings settings = dragged(Form::kLayers);
  settings.start = {}, settings.life = 0.3, settings.flow.shelter = 15, settings.particles = 4000;
  const LayerStacks walled = with(plane_land(), box_tool({-6, -10, 0}, {-5, 10, 2}));
  const LayerStacks after = eroded(walled, settings).stacks;
  const auto bedrock_lost = [&](double x) {
    return value_at(walled, walled.thicknesses(LayerMaterial::kBedrock), {x, 0}) -
           value_at(after, after.thicknesses(LayerMaterial::kBedrock), {x, 0});
  };
  EXPECT_EQ(bedrock_lost(-1), 0);
  EXPECT_GT(bedrock_lost(6), 0.005);
}

TEST(Erosion, StopsAtTheFloor) {
  erosion::Settings settings = dragged(Form::kLayers);
  settings.iterations = 10, settings.particles = 100, settings.law.erosion = 0.02;
  const LayerStacks after = eroded(plane_land(0, {.cell = 0.25, .floor = -1}), settings).stacks;
  EXPECT_THAT(after.bounds().low.z, testing::AllOf(testing::Lt(-0.99), testing::Gt(-1.41)));
}

}  // namespace
}  // namespace scree::test
