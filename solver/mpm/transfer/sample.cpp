// Averages the points onto the grid for output.
#include "scree/solver/mpm/transfer/auxiliary.hpp"
#include "scree/solver/mpm/transfer/dispatch.hpp"

namespace scree::mpm {
namespace {

// The first field takes momentum and mass. The scalar of the second takes mass times pressure.
struct SampleP2g : PatchWork {
  static constexpr int kFields = 2;

  double cell;
  PointMaterial material;

  template <int Lanes>
  SCREE_INLINE void p2g(Bin<Lanes> bin, const Stencils<Lanes>& stencils, auto& sums) const {
    AffineField<Lanes> motion, load;
    for (int lane = 0; lane < Lanes; ++lane) {
      const double mass = bin[lane][kMass];
      motion.set(lane, mass * bin[lane].vector(kVelocity), mass,
                 mass * cell * bin[lane].matrix(kAffine));
      load.set(lane, {}, mass * material.pressure_of(bin[lane]), Mat3{});
    }
    sums.p2g(stencils, motion, load);
  }
};

}  // namespace

std::vector<NodeRecord> sample_nodes(const Space& space, const Points& points, Grid& grid,
                                     Vec3 origin) {
  const std::span<const Tile> tiles = grid.tiles().host();
  DualArray<Vec4> motion, load;
  motion.host.resize(tiles.size() * kTileNodes);
  load.host.resize(tiles.size() * kTileNodes);
  const PatchWork fields{.targets = {motion.to_device().data(), load.to_device().data()}};
  for (const Pass& pass : points.passes) {
    for_batches(space, "scree::mpm::sample", points, grid, pass,
                SampleP2g{fields, grid.spacing().cell, points.material_of(pass)});
  }
  grid.halo().add_copies(space, {motion.device(), load.device(), 2});
  motion.to_host(space);
  load.to_host(space);

  std::vector<NodeRecord> records;
  for (int n = 0; n < motion.size(); ++n) {
    const double mass = motion.host[n].scalar();
    if (mass <= 0 || grid.owned().host()[n / kTileNodes] == 0) continue;
    const Vec3 place = grid.spacing().node_position(tiles[n / kTileNodes], n % kTileNodes);
    records.push_back({place + origin, mass / grid.spacing().cell_volume,
                       motion.host[n].vector() / mass, load.host[n].scalar() / mass});
  }
  return records;
}

}  // namespace scree::mpm
