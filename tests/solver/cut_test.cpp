// Cutting a mass into fragments.
#include "scree/solver/dem/fracture/cut.hpp"

#include <gmock/gmock.h>

#include "scree/solver/geometry/repair.hpp"
#include "scree/tests/solver/crowds.hpp"
#include "scree/tests/solver/geometry/mesh_checks.hpp"
#include "scree/tests/solver/geometry/part_checks.hpp"

namespace scree::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Shape kMass = box_shape({4, 3, 2});

std::vector<Shape> pieces_of(const Cut& cut, const Shape& mass = kMass,
                             const Warn& warn = no_warning) {
  std::vector<Shape> pieces = cut_up(mass, {{10, 0, 0}, identity()}, cut, 1, "block.0", warn);
  double volume = 0;
  std::vector<Placed> hulls;
  for (const Shape& piece : pieces) {
    volume += piece.volume;
    hulls.emplace_back(piece, Pose{piece.given_centre, identity()});
    EXPECT_NEAR(volume_of(piece.hull), piece.volume, 1e-9 * mass.volume);
  }
  EXPECT_NEAR(volume, mass.volume, 1e-6 * mass.volume);
  EXPECT_LT(deepest_overlap(hulls), 1e-6);
  return pieces;
}

TEST(Cut, VoronoiCellsKeepTheVolumeAndDoNotOverlap) {
  for (const std::int64_t levels : {1, 3})
    EXPECT_EQ(pieces_of({.fragments = 300, .levels = levels}).size(), 300);
}

TEST(Cut, HollowMassesToo) {
  for (const Shape& mass :
       {cubes({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {0, 1, 0}, {0, 2, 0}}), dented_ball()}) {
    for (const std::int64_t count : {2, 150})
      EXPECT_GE(pieces_of({.fragments = count}, mass).size(), count);
  }
}

TEST(Cut, PlaneDipsTheWayItIsGiven) {
  // It dips 45 degrees to the east, and takes off the upper east edge.
  const std::vector<Shape> pieces = pieces_of({.planes = {{{11, 0, 1}, dip_normal(45, 90)}}});
  ASSERT_EQ(pieces.size(), 2);
  const Shape wedge = std::ranges::min(pieces, {}, &Shape::volume);
  EXPECT_NEAR(wedge.volume, 1.5, 1e-9);
  EXPECT_LT(norm(wedge.given_centre - Vec3{5.0 / 3, 0, 2.0 / 3}), 1e-9);
}

TEST(Cut, JointSetsLeaveBlocksOfTheirSpacing) {
  Cut cut{.sets = {{dip_normal(0, 0), 0.4}, {dip_normal(90, 0), 0.5}, {dip_normal(90, 90), 0.6}}};
  const auto quiet = [](const std::string&) {};
  const std::vector<Shape> pieces = pieces_of(cut, kMass, quiet);
  const auto whole =
      std::ranges::count_if(pieces, [](auto& piece) { return fabs(piece.volume - 0.12) < 1e-9; });
  EXPECT_GE(whole, 3 * 4 * 4);
  for (JointSet& set : cut.sets) set.scatter = 10;
  cut.spacing_scatter = 0.3;
  EXPECT_NEAR(pieces_of(cut, kMass, quiet).size(), pieces.size(), 0.3 * pieces.size());
}

TEST(Cut, SlabsAreThinAcrossTheirPlane) {
  Vec3 sum;
  for (const Shape& piece : pieces_of({.fragments = 400, .slab = 4}))
    sum += piece.surface.bounds().size();
  EXPECT_NEAR(sum.x / sum.z, 4, 0.6);
}

TEST(Cut, SizesFollowThePowerLaw) {
  std::vector<double> volumes;
  for (const Shape& piece : pieces_of({.fragments = 500, .exponent = 0.8}))
    volumes.push_back(piece.volume);
  std::ranges::sort(volumes, std::greater());
  const auto size_at = [](double share) {
    return pow(std::lerp(pow(1000, -0.8), 1.0, share), -1 / 0.8);
  };
  EXPECT_NEAR(volumes[25] / volumes[250], size_at(0.051) / size_at(0.501), 1);
}

TEST(Cut, SliversAreLeftOnTheirNeighboursOrRefused) {
  std::vector<std::string> warnings;
  const Warn warn = [&](const std::string& text) { warnings.push_back(text); };
  EXPECT_EQ(
      pieces_of({.planes = {{{0, 0, 0.9999}, {0, 0, 1}}, {{}, {0, 0, 1}}}}, kMass, warn).size(), 2);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("block.0.cut: joints would leave slivers")));
  EXPECT_THAT(refusal([&] { pieces_of({.sets = {{{0, 0, 1}, 0.004}}}, kMass, warn); }),
              HasSubstr("block.0.cut leaves"));
}

TEST(Cut, SurfaceThatCrossesItselfIsFound) {
  TriangleMesh mesh = dented_ball().surface;
  EXPECT_TRUE(find_self_intersections(mesh).empty());
  mesh.vertices[0] = -3 * mesh.vertices[0];
  EXPECT_FALSE(find_self_intersections(mesh).empty());
}

TEST(Cut, FragmentsStartAtRestAndFallAsOne) {
  Scene scene = empty_scene(1);
  for (const Shape& piece : pieces_of({.fragments = 200}))
    add_block(scene, piece, piece.given_centre);
  Running run(scene);
  EXPECT_TRUE(run.warnings().empty());
  for (const BlockRecord& block : run.finish()->blocks()) {
    ASSERT_LT(norm(block.velocity - Vec3{0, 0, -kGravity}), 1e-6);
    ASSERT_LT(block.run_out(), 1e-6);
  }
}

}  // namespace
}  // namespace scree::test
