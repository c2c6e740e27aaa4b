#include "scree/solver/landscape/erosion/voxels.hpp"

namespace scree::erosion {
namespace {

// Under the floor, so that there is solid under any ground.
constexpr int kFooting = 3;

// Plumb, to the nearest face, and then shortened by that face's slope.
SCREE_INLINE double distance_at(const landscape::LayerStacksView& land, int column, int level) {
  const landscape::ColumnGrid& grid = land.grid;
  const double own = clearance(land.nearest_face(column, level), level);
  double slopes[2] = {};
  for (int side = 0; side < 4; ++side) {
    const int other = grid.beside(column, side);
    if (!land.has_ground(other)) continue;
    const double nearer =
        (own - clearance(land.nearest_face(other, level), level)) * (own < 0 ? -1 : 1);
    slopes[side / 2] = max(slopes[side / 2], nearer * grid.tick / grid.cell);
  }
  return own / sqrt(1 + square(slopes[0]) + square(slopes[1]));
}

// Godunov's upwind solution of |grad d| = 1, from the nearer neighbour along each axis.
SCREE_INLINE double eikonal(double a, double b, double c, double spacing) {
  const double low = min(min(a, b), c), high = max(max(a, b), c), mid = a + b + c - low - high;
  if (low + spacing <= mid) return low + spacing;
  const double from_two = 0.5 * (low + mid + sqrt(2 * square(spacing) - square(low - mid)));
  if (from_two <= high) return from_two;
  const double spread = square(a - b) + square(b - c) + square(c - a);
  return (a + b + c + sqrt(max(3 * square(spacing) - spread, 0.0))) / 3;
}

SCREE_INLINE int redistanced(const Voxels& voxels, int voxel) {
  const int own = voxels.values[voxel], limit = Voxels::kBand * voxels.full;
  double nearest[3] = {1.0 * limit, 1.0 * limit, 1.0 * limit};
  int across = -1;
  for (int side = 0; side < 6; ++side) {
    const int neighbour = voxels.beside(voxel, side), other = voxels.values[neighbour];
    if ((other <= 0) != (own <= 0)) across = max(across, max(other, -other));
    const int axis = (side + 1) / 2 % 3;
    if (neighbour != voxel) nearest[axis] = min(nearest[axis], fabs(1.0 * other));
  }
  // These hold the surface in its place. One that it has only just reached is still too far.
  if (across >= 0) {
    const int most = max(voxels.full - across, voxels.full / 2);
    return clamp(own, -most, most);
  }
  const auto distance =
      static_cast<int>(min(eikonal(nearest[0], nearest[1], nearest[2], voxels.full), 1.0 * limit));
  return own <= 0 ? -distance : distance;
}

void redistance(const Voxels& voxels, const VolumeChanges& scratch) {
  parallel_for(
      Space(), "scree::erosion::redistance", voxels.count(), KOKKOS_LAMBDA(int voxel) {
        const int own = voxels.values[voxel];
        // What is far from the surface is reached from its neighbours in time, as the band moves.
        const bool is_far =
            (own == Voxels::kBand * voxels.full || own == -Voxels::kBand * voxels.full);
        bool is_still = is_far;
        for (int side = 0; side < 6 && is_still; ++side)
          is_still = voxels.values[voxels.beside(voxel, side)] == own;
        scratch(voxel) = is_still ? own : redistanced(voxels, voxel);
      });
  parallel_for(
      Space(), "scree::erosion::redistance", voxels.count(),
      KOKKOS_LAMBDA(int voxel) { voxels.values[voxel] = static_cast<int>(scratch(voxel)); });
}

// A voxel that is overdrawn takes from its fullest neighbour, and one that overflows gives to its
// emptiest. Returns how many were so.
std::int64_t spill(const Voxels& voxels, const VolumeChanges& changes) {
  Kokkos::deep_copy(changes, 0);
  return parallel_reduce(
      Space(), "scree::erosion::spill", voxels.count(),
      KOKKOS_LAMBDA(int voxel, std::int64_t& count) {
        const int own = voxels.values[voxel];
        const std::int64_t excess = own - clamp(own, 0, voxels.full);
        if (excess == 0) return;
        int best = voxels.beside(voxel, excess < 0 ? 0 : 5);
        for (int side = 0; side < 6; ++side) {
          const int other = voxels.beside(voxel, side);
          // Upward, unless that is blocked: sand does not run off through the side of a step.
          const bool is_better =
              excess < 0 ? voxels.values[other] > voxels.values[best]
                         : voxels.values[best] >= voxels.full && voxels.values[other] < voxels.full;
          if (is_better) best = other;
        }
        Kokkos::atomic_add(&changes(voxel), -excess);
        Kokkos::atomic_add(&changes(best), excess);
        ++count;
      });
}

void add_scaled(const Voxels& voxels, const VolumeChanges& changes, int factor) {
  parallel_for(
      Space(), "scree::erosion::add_voxels", voxels.count(), KOKKOS_LAMBDA(int voxel) {
        voxels.values[voxel] =
            static_cast<int>(clamp<std::int64_t>(voxels.values[voxel] + factor * changes(voxel),
                                                 -landscape::kMaxLevel, landscape::kMaxLevel));
      });
}

}  // namespace

double voxel_count(const landscape::ColumnGrid& grid, double top) {
  return grid.size() * (ceil((top - grid.height(grid.floor)) / grid.cell) + kFooting);
}

Voxels voxels_over(const landscape::LayerStacks& stacks, Form form, double top) {
  const landscape::ColumnGrid& grid = stacks.grid();
  const int full = grid.ticks_in(grid.cell);
  return {stacks.view(),
          form,
          grid.floor - kFooting * full,
          full,
          static_cast<int>(voxel_count(grid, top) / grid.size()),
          nullptr};
}

void fill_from_stacks(const Voxels& voxels) {
  parallel_for(
      Space(), "scree::erosion::to_voxels", voxels.count(), KOKKOS_LAMBDA(int voxel) {
        const int column = voxel / voxels.levels, k = voxel % voxels.levels,
                  low = voxels.bottom + k * voxels.full;
        const double limit = Voxels::kBand * voxels.full;
        if (!voxels.is_distance()) {
          voxels.values[voxel] =
              static_cast<int>(voxels.land.solids_between(column, low, low + voxels.full).sum());
        } else {
          const double distance = voxels.land.has_ground(column)
                                      ? distance_at(voxels.land, column, voxels.middle(k))
                                      : limit;
          voxels.values[voxel] = static_cast<int>(clamp(distance, -limit, limit));
        }
      });
  if (!voxels.is_distance()) return;
  // Until it stands still, so that what changes later is the particles' work.
  const auto scratch = uninitialised_array<std::int64_t>("scree::erosion::scratch", voxels.count());
  for (int round = 0; round < 3 * Voxels::kBand; ++round) redistance(voxels, scratch);
}

void apply_changes(const Voxels& voxels, const VolumeChanges& changes) {
  constexpr int kMostSpills = 64;
  // The sites of a distance field lie two deep, so each must move by twice its share.
  add_scaled(voxels, changes, voxels.is_distance() ? -2 : 1);
  if (voxels.is_distance()) {
    redistance(voxels, changes);
    return;
  }
  for (int round = 0; round < kMostSpills && spill(voxels, changes) > 0; ++round)
    add_scaled(voxels, changes, 1);
}

landscape::LayerStacks stacks_from(const Voxels& voxels, const Array<int>& before,
                                   const landscape::LayerStacks& stacks,
                                   landscape::LayerMaterial deposit) {
  return rewritten(
      stacks, "scree::erosion::from_voxels", KOKKOS_LAMBDA(int number, landscape::Column& column) {
        const int first = number * voxels.levels;
        // Binary voxels round all the ground, or only the losses that flip one would count.
        bool has_changed = voxels.form == Form::kBinary;
        for (int voxel = first; voxel < first + voxels.levels; ++voxel)
          has_changed = has_changed || before(voxel) != voxels.values[voxel];
        if (column.size() == 0 || !has_changed) return;
        int start = voxels.bottom;
        for (int k = 0; k < voxels.levels; ++k) {
          const bool is_solid = voxels.openness(first + k) <= 0, is_last = k + 1 == voxels.levels;
          if (!is_last && is_solid == (voxels.openness(first + k + 1) <= 0)) continue;
          const int end =
              is_last ? voxels.bottom + voxels.levels * voxels.full : voxels.crossing(number, k);
          is_solid ? column.cast(start, end, deposit) : column.carve(start, end);
          start = end;
        }
      });
}

}  // namespace scree::erosion
