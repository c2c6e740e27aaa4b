// A node here holds: x, the volume gained, and y, the volume packed, both as shares of a cell; z,
// the share of its surroundings that the boundary leaves free; and how full those surroundings are.
#include "scree/solver/mpm/packing.hpp"

#include "scree/solver/mpm/patch.hpp"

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

template <int Layers>
struct Repack {
  bool gathers;
  int first;
  double per_cell, cells_per_mass;
  Array<Bin> bins;
  Array<Batch> batches;
  Array<PatchTiles> patches;
  Array<Quad> nodes;

  SCREE_FUNCTION void operator()(int index) const {
    const Batch batch = batches(first + index);
    Patch<Layers> patch;
    gathers ? patch.load(nodes.data(), patches(first + index)) : patch.clear();
    Stencils stencils;
    Affine carried{};
    for (int done = 0; done < batch.count; done += kLanes) {
      Bin& bin = bins(batch.bin_of(done));
      const int count = min(batch.count - done, int{kLanes});
      stencils.find<Layers>(bin, batch.tile.corner(), per_cell);
      if (gathers) {
        patch.gather(stencils, count, carried);
        for (int lane = 0; lane < count; ++lane) {
          bin.rows[kOpened][lane] =
              reconciled(carried.value(lane), [&] { return patch.peak(stencils, lane); });
        }
      } else {
        for (int lane = 0; lane < kLanes; ++lane) {
          const double volume = cells_per_mass * bin.rows[kMass][lane];
          carried.set(0, lane, {volume * volume_gained(bin.rows[kOpened][lane]), volume}, 0);
        }
        patch.scatter(stencils, count, carried);
      }
    }
    if (!gathers) patch.add_to(nodes.data(), patches(first + index));
  }

  // The neighbours' mean, but no more than the space that is really free around the point. Parted
  // sand is at least as open as the fullest node it reaches, which at a surface is still full.
  template <class Fullest>
  SCREE_INLINE static double reconciled(Vec3 seen, const Fullest& fullest) {
    if (seen.x <= 0) return 0;
    const double mean = opened_by(seen.x / seen.y), most = log(seen.z / seen.y);
    const double least = mean > kParted ? -log(fullest()) : 0;
    return clamp(min(max(mean, least), most), 0.0, double{Sand::kMostOpened});
  }
};

void find_room(const Space& space, const Array<Quad>& nodes, const Boundary& boundary) {
  for_each(
      space, "scree::mpm::find_room", static_cast<int>(boundary.tiles.size()),
      KOKKOS_LAMBDA(int tile) {
        for (int n = 0; n < kTileNodes; ++n) {
          Quad& node = nodes(tile * kTileNodes + n);
          const Vec3 sums = node.vector();
          if (sums.y <= 0) continue;
          const double room = boundary.room(tile, n);
          node = quad({sums.x, sums.y, room}, room > kLeastRoom ? sums.y / room : 0);
        }
      });
}

template <int Layers>
void repack_in(const Space& space, const Points& points, Grid& grid, std::span<const Law> laws,
               std::span<const Bulk> bulks, double cell_volume) {
  const Array<Quad> nodes = grid.borrow_nodes(space);
  const auto launch = [&](const Pass& pass, bool gathers) {
    for_each(space, "scree::mpm::repack", pass.count,
             Repack<Layers>{gathers, pass.first, 1 / grid.spacing().cell,
                            1 / (bulks[pass.material].density * cell_volume), points.bins,
                            points.batches.device(), grid.patches(), nodes});
  };
  for (const Pass& pass : points.passes) launch(pass, false);
  grid.add_copies(space, nodes);
  find_room(space, nodes, grid.boundary());
  for (const Pass& pass : points.passes) {
    if (opens(laws[pass.material])) launch(pass, true);
  }
}

}  // namespace

void repack(const Space& space, const Points& points, Grid& grid, std::span<const Law> laws,
            std::span<const Bulk> bulks, double cell_volume) {
  (grid.spacing().planar ? repack_in<1> : repack_in<3>)(space, points, grid, laws, bulks,
                                                        cell_volume);
}

}  // namespace scree::mpm
