// Finds the centroids of the material at the nodes, by a P2G of the first moments of mass.
#include "scree/solver/mpm/transfer/auxiliary.hpp"
#include "scree/solver/mpm/transfer/dispatch.hpp"

namespace scree::mpm {
namespace {

// A bit for each node of a patch, in its order.
struct PatchMarks {
  std::uint64_t planes[kPatchEdge] = {};

  SCREE_INLINE PatchMarks(const NodeMarks* marks, const PatchTiles& tiles) {
    for (int n = 0; n < kPatchTiles; ++n) {
      if (tiles.of[n] == Grid::kAbsent || marks[tiles.of[n]] == 0) continue;
      const Tile offset = patch_offset(n);
      for (int line = 0; line < kTileEdge * kTileEdge; ++line) {
        const std::uint64_t bits = marks[tiles.of[n]] >> (kTileEdge * line) & 15;
        const int i = kTileEdge * offset.x + line / kTileEdge,
                  j = kTileEdge * offset.y + line % kTileEdge;
        planes[i] |= bits << (kPatchEdge * j + kTileEdge * offset.z);
      }
    }
  }

  // Marks each marked node's neighbours too. Bits that wrap round only let a few more points
  // through.
  SCREE_INLINE void widen() {
    for (std::uint64_t& plane : planes) {
      plane |= plane << 1 | plane >> 1;
      plane |= plane << kPatchEdge | plane >> kPatchEdge;
    }
    std::uint64_t before = 0;
    for (int i = 0; i + 1 < kPatchEdge; ++i) {
      const std::uint64_t own = planes[i];
      planes[i] |= before | planes[i + 1];
      before = own;
    }
  }
  SCREE_INLINE bool has(int node) const { return (planes[node / 64] >> node % 64 & 1) != 0; }
};

struct MarkedMomentP2g {
  PatchMarks middles;  // of the stencils that reach a marked node

  template <int Lanes>
  SCREE_INLINE void p2g(Bin<Lanes> bin, const Stencils<Lanes>& stencils, auto& moments) const {
    // Prefetches the rows of position and mass, two bins ahead.
    constexpr int kRowBytes = kLanes * sizeof(double);
    for (int byte = kPosition * kRowBytes; Lanes > 1 && byte < kState * kRowBytes; byte += 64)
      prefetch(stencils.next_bin + stencils.bin_bytes + byte);

    // The points are chosen without a branch, which would often be mispredicted.
    int chosen[Lanes], size = 0;
    for (int lane = 0; lane < stencils.count; ++lane) {
      chosen[size] = lane;
      size += static_cast<int>(middles.has(stencils.middle[lane]));
    }
    for (int n = 0; n < size; ++n) {
      // A node takes the point's mass, and that times the offset from the node to the point.
      const int lane = Lanes == 1 ? 0 : chosen[n];
      const double mass = bin[lane][kMass];
      moments.p2g_point(
          stencils, lane,
          {vec4({}, mass), vec4({-mass, 0, 0}, 0), vec4({0, -mass, 0}, 0), vec4({0, 0, -mass}, 0)});
    }
  }
};

struct MomentP2g : PatchWork {
  const NodeMarks* marks;

  SCREE_INLINE bool skips(const Batch& /*batch*/, const PatchTiles& tiles) const {
    NodeMarks any = 0;
    for (const int tile : tiles.of) any |= tile == Grid::kAbsent ? 0 : marks[tile];
    return any == 0;
  }
  SCREE_INLINE MarkedMomentP2g within(const PatchTiles& tiles) const {
    MarkedMomentP2g marked{{marks, tiles}};
    marked.middles.widen();
    return marked;
  }
};

struct BodyMomentP2g : PatchWork {
  double cells_per_mass;

  template <int Lanes>
  SCREE_INLINE void p2g(Bin<Lanes> bin, const Stencils<Lanes>& stencils, auto& patch) const {
    AffineField<Lanes> moments;
    for (int lane = 0; lane < Lanes; ++lane) {
      const double volume = cells_per_mass * bin[lane][kMass];
      moments.set(lane, {}, volume, -volume * identity());
    }
    patch.p2g(stencils, moments);
  }
};

}  // namespace

Array<Vec4> find_centroids(const Space& space, const Points& points, Grid& grid,
                           const Array<NodeMarks>& wanted) {
  const Array<Vec4> nodes = grid.momenta().with_forces;
  grid.clear(space, nodes);
  const MomentP2g work{{.targets = {nodes.data()}}, wanted.data()};
  for (const Pass& pass : points.solid_passes())
    for_batches(space, "scree::mpm::p2g_moments", points, grid, pass, work);
  grid.halo().add_copies(space, {nodes});
  return nodes;
}

Array<Vec4> find_body_moments(const Space& space, const Points& points, Grid& grid) {
  const Array<Vec4> nodes = grid.momenta().with_forces;
  grid.clear(space, nodes);
  const PatchWork fields{
      .targets = {nodes.data()}, .wanted = grid.bodies().marks(), .by_body = true};
  for (const Pass& pass : points.solid_passes()) {
    const double density = points.material_of(pass).density;
    for_batches(space, "scree::mpm::p2g_body_moments", points, grid, pass,
                BodyMomentP2g{fields, 1 / (density * grid.spacing().cell_volume)});
  }
  grid.bodies().add_copies(space, {nodes});
  return nodes;
}

}  // namespace scree::mpm
