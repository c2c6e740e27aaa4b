#include "scree/solver/mpm/transfer/auxiliary.hpp"
#include "scree/solver/mpm/transfer/dispatch.hpp"

namespace scree::mpm {
namespace {

struct StrengthP2g : PatchWork {
  PointMaterial material;

  template <int Lanes>
  SCREE_INLINE void p2g(Bin<Lanes> bin, const Stencils<Lanes>& stencils, auto& nodes) const {
    // Nothing moves through a fixed skeleton.
    constexpr double kRigid = 1e9;  // Pa
    double strengths[Lanes];
    for (int lane = 0; lane < Lanes; ++lane) strengths[lane] = kRigid;
    material.visit_solid([&]<class Law>(const Law& law) {
      SCREE_INDEPENDENT
      for (int lane = 0; lane < Lanes; ++lane) {
        const double pressure = -trace(law.stress(bin[lane].template state<Law>())) / 3;
        strengths[lane] = material.cohesion + material.friction * max(pressure, 0.0);
      }
    });
    AffineField<Lanes> carried;
    for (int lane = 0; lane < Lanes; ++lane) {
      const double mass = bin[lane][kMass], volume = mass / material.density;
      carried.set(lane, {volume, volume * strengths[lane], 0}, mass, Mat3{});
    }
    nodes.p2g(stencils, carried);
  }
};

}  // namespace

Array<Vec4> find_strengths(const Space& space, const Points& points, Grid& grid,
                           const int* wanted) {
  const Array<Vec4> nodes = grid.momenta().before_forces;
  grid.clear(space, nodes);
  const PatchWork fields{.targets = {nodes.data()}, .wanted = wanted};
  for (const Pass& pass : points.solid_passes()) {
    for_batches(space, "scree::mpm::p2g_strengths", points, grid, pass,
                StrengthP2g{fields, points.material_of(pass)});
  }
  grid.halo().add_copies(space, {nodes});
  return nodes;
}

}  // namespace scree::mpm
