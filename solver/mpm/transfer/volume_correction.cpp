// A node here holds: x, the volume gained, and y, the volume packed, both as shares of a cell; z,
// the share of its surroundings that the boundary leaves free; and how full those surroundings are.
#include "scree/solver/mpm/transfer/volume_correction.hpp"

#include "scree/solver/mpm/transfer/mapping.hpp"

namespace scree::mpm {
namespace {

// Sand that has opened by more than this has come apart, rather than just sheared or rung.
constexpr double kParted = 0.02;
// Nodes with less room than this lie too deep in the boundary to say how full it is there.
constexpr double kLeastRoom = 0.4;

// Volumes are averaged, not their logarithms. These are exp(x) - 1 to second order, and its
// inverse.
SCREE_INLINE double volume_gained(double opened) { return opened + 0.5 * opened * opened; }
SCREE_INLINE double opened_by(double volume) { return sqrt(1 + 2 * volume) - 1; }

struct VolumeP2g : PatchWork {
  double per_cell, cells_per_mass;

  template <int Lanes, int Layers>
  SCREE_INLINE void p2g(const BinOf<Lanes>& bin, int count, Tile tile,
                        Patch<Lanes, Layers>* volumes) const {
    Stencils<Lanes> stencils;
    stencils.template find<Layers>(bin, tile.corner(), per_cell);
    AffineField<Lanes> carried;
    for (int lane = 0; lane < Lanes; ++lane) {
      const double volume =
          cells_per_mass * bin.rows[kMass][lane] * (1 + volume_gained(bin.rows[kDilated][lane]));
      carried.set(lane, {volume * volume_gained(bin.rows[kOpened][lane]), volume}, 0, Mat3{});
    }
    volumes->p2g(stencils, count, carried);
  }
};

struct VolumeG2p : PatchWork {
  double per_cell;

  template <int Lanes, int Layers>
  SCREE_INLINE void g2p(BinOf<Lanes>& bin, int count, Tile tile,
                        const Patch<Lanes, Layers>* volumes, Notes<Lanes>& /*notes*/) const {
    Stencils<Lanes> stencils;
    stencils.template find<Layers>(bin, tile.corner(), per_cell);
    AffineField<Lanes> seen;
    volumes->g2p(stencils, count, seen);
    for (int lane = 0; lane < count; ++lane) {
      bin.rows[kOpened][lane] =
          corrected_opening(seen.value(lane), [&] { return volumes->peak(stencils, lane); });
    }
  }

  // The neighbours' mean, but no more than the space that is really free around the point. Parted
  // sand is at least as open as the fullest node it reaches, which at a surface is still full.
  template <class Fullest>
  SCREE_INLINE static double corrected_opening(Vec3 seen, const Fullest& fullest) {
    if (seen.x <= 0) return 0;
    const double mean = opened_by(seen.x / seen.y), most = log(seen.z / seen.y);
    const double least = mean > kParted ? -log(fullest()) : 0;
    return clamp(min(max(mean, least), most), 0.0, double{DruckerPrager::kMostOpened});
  }
};

void find_room(const Space& space, const Array<Quad>& nodes, const Boundary& boundary) {
  parallel_for_lanes<kTileNodes>(
      space, "scree::mpm::find_room", static_cast<int>(boundary.tiles.size()),
      KOKKOS_LAMBDA(int tile, Lane lane) {
        for (const int n : lane.of(kTileNodes)) {
          Quad& node = nodes(tile * kTileNodes + n);
          const Vec3 sums = node.vector();
          if (sums.y <= 0) continue;
          const double room = boundary.room(tile, n);
          node = quad({sums.x, sums.y, room}, room > kLeastRoom ? sums.y / room : 0);
        }
      });
}

}  // namespace

void correct_volumes(const Space& space, const Points& points, Grid& grid,
                     std::span<const Law> laws, std::span<const BulkProperties> bulks,
                     double cell_volume, const int* wanted) {
  const Array<Quad> nodes = grid.borrow_nodes(space);
  const double per_cell = 1 / grid.spacing().cell;
  for (const Pass& pass : points.solid_passes()) {
    for_batches(space, "scree::mpm::p2g_volumes", points, grid, pass,
                VolumeP2g{{.targets = {nodes.data()}, .wanted = wanted},
                          per_cell,
                          1 / (bulks[pass.material].density * cell_volume)});
  }
  grid.halo().add_copies(space, {nodes});
  find_room(space, nodes, grid.boundary());
  for (const Pass& pass : points.passes) {
    if (!opens(laws[pass.material])) continue;
    for_batches(space, "scree::mpm::g2p_volumes", points, grid, pass,
                VolumeG2p{{.sources = {nodes.data()}, .filter = BatchFilter::kAwake}, per_cell});
  }
}

}  // namespace scree::mpm
