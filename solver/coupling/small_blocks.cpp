// Hands the blocks that are too small for the grid to the unresolved coupling.
#include "scree/solver/coupling/coupling.hpp"

namespace scree::coupling {
namespace {

SCREE_FUNCTION double surface_area(const Hull& hull) {
  double area = 4 * kPi * square(hull.rounding);
  for (int f = 0; f < hull.face_count; ++f) {
    const HullFace& face = hull.faces[f];
    for (int k = 0; k < face.count; ++k)
      area += 0.5 * dot(face.normal, cross(hull.corner(face, k), hull.corner(face, k + 1)));
  }
  return area;
}

}  // namespace

// Blocks are dilute and sink fast, so they carry no reaction from step to step.
void Coupling::find_small_blocks(mpm::Continuum& points, double dt) {
  if (!is_coupled_ || !may_be_small_) return;
  const Array<CoupledBlock> coupled = coupled_;
  const int count = static_cast<int>(coupled.size());
  const double cell = points.grid().spacing().cell;
  const auto bodies = reserve_view(small_, "scree::coupling::small_blocks", count);
  parallel_for(
      space_, "scree::coupling::describe_small_blocks", count, KOKKOS_LAMBDA(int b) {
        const CoupledBlock& block = coupled(b);
        bodies(b) = {};
        if (block.is_gone || is_resolved(block.hull->thickness, cell)) return;
        const double of_sphere = cbrt(36 * kPi * square(block.volume));
        bodies(b) = {block.pose.position,
                     block.volume,
                     min(of_sphere / surface_area(*block.hull), 1.0),
                     block.is_fixed ? 0 : 1 / block.mass,
                     block.is_fixed ? 0 : dem::max_row_sum(block.inverse_inertia),
                     block.velocity,
                     block.motion,
                     block.is_felt};
      });
  subgrid_.predict(space_, points, bodies, dt);
}

void Coupling::drag_small_blocks(mpm::Continuum& points, double dt) {
  if (!is_coupled_ || !may_be_small_) return;
  const int count = static_cast<int>(coupled_.size());
  const Array<SubgridBody> bodies(small_.data(), count);
  subgrid_.exchange_momentum(space_, points, bodies, held_.halo(), dt);
  const Array<water::ImmersedBody> immersed = immersed_;
  dem::Wrench* const loads = loads_.data();
  parallel_for(
      space_, "scree::coupling::add_drag", count, KOKKOS_LAMBDA(int b) {
        loads[b] += bodies(b).from_solids;
        if (immersed.size() > 0) immersed(b).load += bodies(b).from_water;
      });
}

}  // namespace scree::coupling
