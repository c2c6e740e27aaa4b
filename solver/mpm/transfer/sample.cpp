#include "scree/solver/mpm/transfer/sample.hpp"

#include "scree/solver/mpm/transfer/mapping.hpp"

namespace scree::mpm {
namespace {

// Its first field is momentum and mass. The scalar of its second is mass times pressure.
struct SampleP2g : PatchWork {
  double cell;
  BulkProperties bulk;

  template <int Lanes, int Layers>
  SCREE_INLINE void p2g(const BinOf<Lanes>& bin, int count, Tile tile,
                        Patch<Lanes, Layers>* sums) const {
    Stencils<Lanes> stencils;
    stencils.template find<Layers>(bin, tile.corner(), 1 / cell);
    AffineField<Lanes> motion, load;
    for (int lane = 0; lane < Lanes; ++lane) {
      const double mass = bin.rows[kMass][lane];
      motion.set(lane, mass * bin.vector(kVelocity, lane), mass,
                 mass * cell * bin.matrix(kAffine, lane));
      load.set(lane, {}, mass * bulk.pressure_of(bin, lane), Mat3{});
    }
    sums[0].p2g(stencils, count, motion);
    sums[1].p2g(stencils, count, load);
  }
};

}  // namespace

std::vector<NodeRecord> sample_nodes(const Space& space, const Points& points, Grid& grid,
                                     std::span<const BulkProperties> bulks, double cell_volume) {
  const std::span<const Tile> tiles = grid.tiles();
  DualArray<Quad> motion, load;
  motion.host.resize(tiles.size() * kTileNodes);
  load.host.resize(tiles.size() * kTileNodes);
  const PatchWork fields{.targets = {motion.to_device().data(), load.to_device().data()}};
  for (const Pass& pass : points.passes) {
    for_batches(space, "scree::mpm::sample", points, grid, pass,
                SampleP2g{fields, grid.spacing().cell, bulks[pass.material]});
  }
  grid.halo().add_copies(space, {motion.device(), load.device(), 2});
  motion.to_host(space);
  load.to_host(space);

  std::vector<NodeRecord> records;
  for (int n = 0; n < motion.size(); ++n) {
    const double mass = motion.host[n].scalar();
    if (mass <= 0 || !grid.owns(n / kTileNodes)) continue;
    records.push_back({grid.spacing().node_position(tiles[n / kTileNodes], n % kTileNodes),
                       mass / cell_volume, motion.host[n].vector() / mass,
                       load.host[n].scalar() / mass});
  }
  return records;
}

}  // namespace scree::mpm
