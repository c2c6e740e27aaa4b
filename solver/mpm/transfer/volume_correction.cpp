// Corrects the volume by which each point has opened, against the packing that the grid sees.
//
// A point's own record goes wrong in two ways. All the points in a cell are squeezed alike, so the
// one that has opened least props the others open. And across a gap wider than its stencil, a point
// cannot tell how far its neighbours have gone. Without the correction, a pile swells at every
// impact.
//
// Here a node's x is the volume opened, and its y is the volume of the closed material, both as
// shares of a cell. Its z is the share of the cell that the boundary leaves free, and its scalar
// says how full that room is.
#include "scree/solver/mpm/transfer/auxiliary.hpp"
#include "scree/solver/mpm/transfer/dispatch.hpp"

namespace scree::mpm {
namespace {

// Sand that has opened by more than this has come apart, and has not just sheared or vibrated.
constexpr double kParted = 0.02;
// Nodes with less room than this lie too deep in the boundary to say how full it is there.
constexpr double kLeastRoom = 0.4;

// Volumes are averaged, not their logarithms. These are exp(x) - 1 to second order, and its
// inverse.
SCREE_INLINE double volume_gained(double opened) { return opened + 0.5 * opened * opened; }
SCREE_INLINE double opened_by(double volume) { return sqrt(1 + 2 * volume) - 1; }

struct VolumeP2g : PatchWork {
  double cells_per_mass;
  int separation_row, plastic_volume_row;

  template <int Lanes>
  SCREE_INLINE void p2g(Bin<Lanes> bin, const Stencils<Lanes>& stencils, auto* volumes) const {
    const RowValues<Lanes> opened(bin, separation_row), dilated(bin, plastic_volume_row);
    AffineField<Lanes> carried;
    for (int lane = 0; lane < Lanes; ++lane) {
      const double volume =
          cells_per_mass * bin[lane][kMass] * (1 + volume_gained(dilated.of[lane]));
      carried.set(lane, {volume * volume_gained(opened.of[lane]), volume}, 0, Mat3{});
    }
    volumes->p2g(stencils, carried);
  }
};

struct VolumeG2p : PatchWork {
  int separation_row;

  template <int Lanes>
  SCREE_INLINE void g2p(Bin<Lanes> bin, const Stencils<Lanes>& stencils, const auto* volumes,
                        BatchSummary<Lanes>& /*notes*/) const {
    AffineField<Lanes> seen;
    volumes->g2p(stencils, seen);
    for (int lane = 0; lane < stencils.count; ++lane) {
      bin[lane][separation_row] =
          corrected_opening(seen.value(lane), [&] { return volumes->peak(stencils, lane); });
    }
  }

  // Returns the neighbours' mean, but no more than the space that is free around the point. Sand
  // that has come apart is at least as open as the fullest node that it reaches. At a surface, that
  // node is still full.
  template <class Fullest>
  SCREE_INLINE static double corrected_opening(Vec3 seen, const Fullest& fullest) {
    if (seen.x <= 0) return 0;
    const double mean = opened_by(seen.x / seen.y), most = log(seen.z / seen.y);
    const double least = mean > kParted ? -log(fullest()) : 0;
    return clamp(min(max(mean, least), most), 0.0, double{kMostExpansion});
  }
};

void find_room(const Space& space, const Array<Vec4>& nodes, const Boundary& boundary) {
  parallel_for_lanes<kTileNodes>(
      space, "scree::mpm::find_room", static_cast<int>(boundary.tiles.size()),
      KOKKOS_LAMBDA(int tile, Lane lane) {
        for (const int n : lane.of(kTileNodes)) {
          Vec4& node = nodes(tile * kTileNodes + n);
          const Vec3 sums = node.vector();
          if (sums.y <= 0) continue;
          const double room = boundary.room(tile, n);
          node = vec4({sums.x, sums.y, room}, room > kLeastRoom ? sums.y / room : 0);
        }
      });
}

}  // namespace

void correct_volumes(const Space& space, const Points& points, Grid& grid, const int* wanted) {
  const Array<Vec4> nodes = grid.borrow_nodes(space);
  for (const Pass& pass : points.solid_passes()) {
    const PointMaterial& material = points.material_of(pass);
    for_batches(space, "scree::mpm::p2g_volumes", points, grid, pass,
                VolumeP2g{{.targets = {nodes.data()}, .wanted = wanted},
                          1 / (material.density * grid.spacing().cell_volume),
                          material.separation_row,
                          material.plastic_volume_row});
  }
  grid.halo().add_copies(space, {nodes});
  find_room(space, nodes, grid.boundary());
  for (const Pass& pass : points.passes) {
    const int separation_row = points.material_of(pass).separation_row;
    if (separation_row == kNoRow) continue;
    for_batches(
        space, "scree::mpm::g2p_volumes", points, grid, pass,
        VolumeG2p{{.sources = {nodes.data()}, .filter = BatchFilter::kAwake}, separation_row});
  }
}

}  // namespace scree::mpm
