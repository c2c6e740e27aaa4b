// The bed as cubes over the land's columns. Each holds a whole number of ticks: how much of it is
// solid or, in a signed distance field, how far its centre is from the surface. A binary voxel
// keeps count like a density voxel, but shows only whether it is half full.
#include "scree/solver/landscape/erosion/transport.hpp"

namespace scree::erosion {
namespace {

// The voxels of a column are consecutive, from the bottom up.
struct Voxels {
  // Distances are clamped to a narrow band of this many voxels.
  static constexpr int kBand = 3;

  LayerStacksView land;
  Form form;
  int bottom, full;  // ticks: the level under the first voxel, and a voxel's height
  int levels;
  int* values = nullptr;

  SCREE_INLINE int count() const { return land.grid.size() * levels; }
  SCREE_INLINE int middle(int k) const { return bottom + k * full + full / 2; }
  SCREE_INLINE bool is_distance() const { return form == Form::kDistance; }

  // A level set function, negative in the solid. For a density it runs from -1/2 to 1/2.
  SCREE_INLINE double openness(int voxel) const {
    const double share = static_cast<double>(values[voxel]) / full;
    if (form == Form::kBinary) return share >= 0.5 ? -0.5 : 0.5;
    return is_distance() ? share : 0.5 - share;
  }

  // The neighbour below, west, east, south, north or above. Where there is none, the voxel itself.
  SCREE_INLINE int beside(int voxel, int side) const {
    const int k = voxel % levels, column = voxel / levels;
    if (side == 0) return k > 0 ? voxel - 1 : voxel;
    if (side == 5) return k + 1 < levels ? voxel + 1 : voxel;
    const int other = land.grid.beside(column, side - 1);
    return land.has_ground(other) ? other * levels + k : voxel;
  }

  // The level of the surface between voxel k of a column and the next, of which one is solid. For a
  // density, that level keeps the volume of the two.
  SCREE_INLINE int crossing(int column, int k) const {
    const double below = openness(column * levels + k), above = openness(column * levels + k + 1);
    const double share =
        is_distance() ? below / (below - above) : 0.5 + (below <= 0 ? -1 : 1) * (below + above);
    return middle(k) + static_cast<int>(share * full);
  }
};

// Voxels under the floor, so that there is solid under any ground.
constexpr int kFooting = 3;

// The vertical distance to the nearest face, shortened by that face's slope.
SCREE_INLINE double distance_at(const LayerStacksView& land, int column, int level) {
  const ColumnGrid& grid = land.grid;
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

// Solves |grad d| = 1 by Godunov's upwind scheme (Rouy and Tourin 1992). a, b and c are the
// distances of the nearer neighbour along each axis.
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
  // Voxels beside the surface hold it in place, so they are only clamped to a plausible distance.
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
        // Voxels outside the band are skipped until the band reaches one of their neighbours.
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

// A voxel below zero takes from its fullest neighbour, and one that overflows gives to one that has
// room. Returns how many voxels did either.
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
          // Excess goes upward unless that is blocked, so sand does not run off the side of a step.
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

// The values that the land had at the start. Those of `voxels` are left alone.
Array<int> voxelised(Voxels voxels) {
  Array<int> values = uninitialised_array<int>("scree::erosion::voxels", voxels.count());
  voxels.values = values.data();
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
  if (!voxels.is_distance()) return values;
  // Redistancing runs to its fixed point now, so that all later change is the particles' work.
  const auto scratch = uninitialised_array<std::int64_t>("scree::erosion::scratch", voxels.count());
  for (int round = 0; round < 3 * Voxels::kBand; ++round) redistance(voxels, scratch);
  return values;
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

// Columns in which `before` has the same values stay as they are.
LayerStacks stacks_from(const Voxels& voxels, const Array<int>& before, const LayerStacks& stacks,
                        LayerMaterial deposit) {
  return rewritten(
      stacks, "scree::erosion::from_voxels", KOKKOS_LAMBDA(int number, Column& column) {
        const int first = number * voxels.levels;
        // Binary voxels round every column, or only the losses that flip one would count.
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

// A quadratic B-spline's three weights about the nearest node, and their slopes.
struct Spline {
  int middle;
  double weight[3], slope[3];

  SCREE_INLINE explicit Spline(double place) : middle(static_cast<int>(floor(place + 0.5))) {
    const double t = place - middle;
    weight[0] = 0.5 * square(0.5 - t), weight[1] = 0.75 - t * t, weight[2] = 0.5 * square(0.5 + t);
    slope[0] = t - 0.5, slope[1] = -2 * t, slope[2] = t + 0.5;
  }
};

struct VoxelView {
  ParticleBatch batch;
  Voxels voxels;

  SCREE_INLINE double top(int column) const {
    int k = voxels.levels - 2;
    while (k > 0 && voxels.openness(column * voxels.levels + k) > 0) --k;
    return grid().height(voxels.crossing(column, k));
  }

  SCREE_INLINE GroundDistance signed_distance(Vec3 point) const {
    const Vec2 at = grid().in_cells(plan(point));
    const Spline x(at.x), y(at.y), z(in_levels(point.z));
    double value = 0;
    Vec3 gradient;
    for (int n = 0; n < 9; ++n) {
      const int a = n % 3, b = n / 3;
      int column = grid().column(clamp(x.middle + a - 1, 0, grid().columns - 1),
                                 clamp(y.middle + b - 1, 0, grid().rows - 1));
      if (!voxels.land.has_ground(column)) column = grid().column_at(plan(point));
      double own = 0, rise = 0;
      for (int c = 0; c < 3; ++c) {
        const double open =
            voxels.openness(column * voxels.levels + clamp(z.middle + c - 1, 0, voxels.levels - 1));
        own += z.weight[c] * open, rise += z.slope[c] * open;
      }
      value += x.weight[a] * y.weight[b] * own;
      gradient += Vec3{x.slope[a] * y.weight[b] * own, x.weight[a] * y.slope[b] * own,
                       x.weight[a] * y.weight[b] * rise};
    }
    GroundDistance contact = distance_from(value, gradient / grid().cell);
    if (voxels.form == Form::kBinary && contact.distance < grid().cell) {
      const Vec3 moment = open_moment(x.middle, y.middle, z.middle);
      if (dot(moment, contact.normal) > 0) contact.normal = unit(moment);
    }
    return contact;
  }

  template <class Visit>
  SCREE_INLINE void each_site(const Hit& hit, const Visit& visit) const {
    const double at = in_levels(hit.point.z), cell = grid().cell;
    each_column_near(grid(), plan(hit.point), hit.radius, [&](int column, double squared) {
      if (!voxels.land.has_ground(column)) return;
      const double reach = sqrt(max(square(hit.radius) - squared, 0.0)) / cell;
      for (int k = static_cast<int>(max(ceil(at - reach), 1.0));
           k <= min(at + reach, voxels.levels - 3.0); ++k) {
        const int voxel = column * voxels.levels + k;
        if (!(hit.detaches ? can_give(voxel) : can_take(voxel))) continue;
        const double weight = max(1 - sqrt(squared + square((k - at) * cell)) / hit.radius, 0.0);
        visit(Site{voxel, weight,
                   hit.detaches ? hardness_at(batch, column, solid_level(voxel, k)) : 1});
      }
    });
  }

 private:
  SCREE_INLINE const ColumnGrid& grid() const { return voxels.land.grid; }
  SCREE_INLINE double in_levels(double z) const {
    return ((z - grid().base) / grid().tick - voxels.middle(0)) / voxels.full;
  }
  // The first moment of the open voxels in a ball. It smooths the normal across terraces.
  SCREE_FUNCTION Vec3 open_moment(int i, int j, int k) const {
    constexpr int kRadius = 4;
    i = max(min(i, grid().columns - 1 - kRadius), min(kRadius, grid().columns / 2));
    j = max(min(j, grid().rows - 1 - kRadius), min(kRadius, grid().rows / 2));
    Vec3 moment;
    for (int n = 0; n < (2 * kRadius + 1) * (2 * kRadius + 1); ++n) {
      const int a = n % (2 * kRadius + 1) - kRadius, b = n / (2 * kRadius + 1) - kRadius;
      const int rest = kRadius * (kRadius + 1) - a * a - b * b,
                column = grid().column(i + a, j + b);
      // Columns count in opposite pairs, or nodata would tilt the normal.
      if (rest < 0 || !voxels.land.has_ground(column) ||
          !voxels.land.has_ground(grid().column(i - a, j - b)))
        continue;
      const int half = static_cast<int>(sqrt(1.0 * rest));
      int open = 0, lever = 0;
      for (int c = -half; c <= half; ++c) {
        const int voxel = column * voxels.levels + clamp(k + c, 0, voxels.levels - 1);
        const int own = 2 * voxels.values[voxel] < voxels.full ? 1 : 0;
        open += own, lever += c * own;
      }
      moment += Vec3{1.0 * a * open, 1.0 * b * open, 1.0 * lever};
    }
    return moment;
  }

  // A level just inside the solid that the voxel stands for, at which to look up its hardness.
  SCREE_INLINE int solid_level(int voxel, int k) const {
    const int value = voxels.values[voxel];
    if (!voxels.is_distance()) return voxels.middle(k) + (value - voxels.full) / 2;
    return voxels.middle(k) - (value > 0 ? 2 * value + voxels.full / 16 : 0);
  }

  SCREE_INLINE bool is_in_band(int voxel) const {
    return voxels.values[voxel] > -voxels.full && voxels.values[voxel] <= voxels.full;
  }
  // Only voxels at the surface give or take, which keeps it sharp.
  SCREE_INLINE bool can_give(int voxel) const {
    if (voxels.is_distance()) return is_in_band(voxel);
    if (voxels.values[voxel] <= 0) return false;
    for (int side = 5; side >= 0; --side) {
      if (voxels.values[voxels.beside(voxel, side)] <= 0) return true;
    }
    return false;
  }
  SCREE_INLINE bool can_take(int voxel) const {
    if (voxels.is_distance())
      return is_in_band(voxel) && voxels.values[voxel + 1] > voxels.values[voxel - 1];
    return voxels.values[voxel] < voxels.full && voxels.values[voxel - 1] >= voxels.full;
  }
};

struct VoxelBed final : Bed {
  Voxels voxels;

  VoxelBed(const LayerStacks& start, LayerMaterial deposited, const Voxels& layout)
      : Bed(start, deposited), voxels(layout) {
    values = voxelised(layout);
    voxels.values = values.data();
  }

  void erode(const ParticleBatch& batch) const override { transport(VoxelView{batch, voxels}); }
  std::int64_t greatest_move(const VolumeChanges& changes) const override {
    return greatest_in(changes) * (voxels.is_distance() ? 2 : 1);
  }
  void apply(const VolumeChanges& changes) override { apply_changes(voxels, changes); }
  LayerStacks as_stacks() const override {
    return stacks_from(voxels, voxelised(voxels), stacks, deposit);
  }
};

}  // namespace

double voxel_count(const ColumnGrid& grid, double top) {
  return grid.size() * (ceil((top - grid.height(grid.floor)) / grid.cell) + kFooting);
}

std::unique_ptr<Bed> voxel_bed(const LayerStacks& stacks, LayerMaterial deposit, Form form,
                               double top) {
  const ColumnGrid& grid = stacks.grid();
  const int full = grid.ticks_in(grid.cell),
            levels = static_cast<int>(voxel_count(grid, top) / grid.size());
  return std::make_unique<VoxelBed>(
      stacks, deposit, Voxels{stacks.view(), form, grid.floor - kFooting * full, full, levels});
}

}  // namespace scree::erosion
