// Any solid can be the skeleton of a wet mixture.
#include "scree/tests/solver/scenes.hpp"

namespace scree::test {
namespace {

constexpr double kDepth = 0.4, kGauge = 0.1, kPorosity = 0.5, kDry = 1325;

struct Consolidation {
  double pore_pressure;  // Pa, at the gauge
  double settlement;     // of the skeleton's centre of mass, as a share of its height
};

// A saturated column that starts without any stress, and then takes its own weight.
Consolidation consolidate(const MaterialModel& skeleton, double duration) {
  Scene scene = sand_scene(duration, 0.04, {{}, {0.08, 1, kDepth}});
  scene.domain = {{{}, {0.08, 1, 1}}, Wall::kSlip, Wall::kSlip, true};
  scene.materials = {
      {"skeleton", kDry, skeleton},
      {"water", 1000, Water{.pressure = PressureMethod::kExplicit, .sound_speed = 60}}};
  scene.fills[0].saturation = 1;
  scene.fills[0].velocity.z = -1e-9;  // what is falling starts without stress
  scene.probes = {{"p", ProbeQuantity::kPressure, {0.04, 0.5, kGauge}}};
  Running run(scene);
  double sum = 0, count = 0;
  run.finish([&] {
    if (run->time() > duration / 2 && run->steps() % 10 == 0) sum += run->probes()[0], ++count;
  });
  const std::vector<double> materials = run.scalars(PointQuantity::kMaterial);
  const std::vector<Vec3> positions = run.vectors(PointQuantity::kPosition);
  double heights = 0;
  for (std::size_t p = 0; p < positions.size(); ++p)
    heights += materials[p] == 0 ? positions[p].z : 0;
  const auto points = static_cast<double>(std::ranges::count(materials, 0));
  return {sum / count, 1 - heights / points / (kDepth / 2)};
}

constexpr double kHydrostatic = 1000 * kGravity * (kDepth - kGauge);

TEST(Saturated, FineClayPutsItsWholeWeightOnTheWater) {
  const Consolidation clay = consolidate(CamClay{{{.grain_size = 1e-6}}}, 0.4);
  EXPECT_NEAR(clay.pore_pressure / kHydrostatic, kPorosity + kDry / 1000, 0.09);
  EXPECT_NEAR(clay.settlement, 0, 0.005);
}

TEST(Saturated, ClayThatCanDrainSettlesUntilTheWaterIsHydrostatic) {
  const Consolidation clay = consolidate(CamClay{{{.grain_size = 3e-3}}}, 2);
  EXPECT_NEAR(clay.pore_pressure / kHydrostatic, 1, 0.05);
  EXPECT_GT(clay.settlement, 0.005);
}

// Under its buoyant weight w, the centre of a column sinks by w H^2 / 3E if Poisson's ratio is 0.
TEST(Saturated, AnElasticSkeletonSettlesUnderItsBuoyantWeight) {
  const Consolidation foam = consolidate(Elastic{{1e5, 0, kPorosity, 3e-3}}, 1);
  const double weight = (kDry - (1 - kPorosity) * 1000) * kGravity;
  EXPECT_NEAR(foam.pore_pressure / kHydrostatic, 1, 0.05);
  EXPECT_NEAR(foam.settlement / (2 * weight * kDepth / 3e5), 1, 0.1);
}

}  // namespace
}  // namespace scree::test
