#include "scree/solver/mpm/continuum.hpp"
#include "scree/tests/solver/scenes.hpp"

namespace scree::test {
namespace {

// Gives every node an upward speed, as a block would between the halves of a step.
void toss(const mpm::Grid& grid, double speed) {
  const Array<mpm::Vec4> nodes = grid.velocities().with_forces;
  const auto copy = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), nodes);
  for (std::size_t n = 0; n < copy.size(); ++n) copy(n) += mpm::vec4({0, 0, speed}, 0);
  Kokkos::deep_copy(nodes, copy);
}

TEST(Pile, DroppedTenTimesKeepsItsVolume) {
  Scene scene = sand_scene(0, 0.02, {{0, 0, 0}, {0.4, 1, 0.3}});
  scene.domain = {{{0, 0, 0}, {0.4, 1, 1}}, Wall::kSlip, Wall::kStick, true};
  const auto ranks = single_rank();
  const World world(scene);
  Timings timings;
  mpm::Continuum pile(Space(), scene, world, *ranks, timings, 0);
  pile.start(scene, world, {}, [] {});
  // It is thrown 5 cm up. In a box, volume goes with the height of the centre of mass.
  const double potential = pile.totals().potential, step = pile.limits().cfl_dt(3);

  for (int drop = 0; drop < 10; ++drop) {
    double highest = 0;
    for (int n = 0; n * step < 1; ++n) {
      pile.update_grid(n * step, step, {});
      if (n == 0) toss(pile.grid(), 1);
      pile.advance_points((n + 1) * step, step);
      if (n % 50 == 0) highest = max(highest, pile.totals().potential);
    }
    EXPECT_GT(highest, 1.25 * potential);
    EXPECT_NEAR(pile.totals().potential / potential, 1, 0.02) << "drop " << drop;
  }
}

}  // namespace
}  // namespace scree::test
