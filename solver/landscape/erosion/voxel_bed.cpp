// Density voxels, binary voxels and distance fields.
#include "scree/solver/landscape/erosion/transport.hpp"
#include "scree/solver/landscape/erosion/voxels.hpp"

namespace scree::erosion {
namespace {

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
  std::int64_t* changes;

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

  SCREE_INLINE void add_change(const Site& site, std::int64_t ticks) const {
    Kokkos::atomic_add(changes + site.slot, ticks);
  }

 private:
  SCREE_INLINE const landscape::ColumnGrid& grid() const { return voxels.land.grid; }
  SCREE_INLINE double in_levels(double z) const {
    return ((z - grid().base) / grid().tick - voxels.middle(0)) / voxels.full;
  }
  // Towards the open side of a ball. Without it, particles would stop on each terrace.
  SCREE_FUNCTION Vec3 open_moment(int i, int j, int k) const {
    constexpr int kRadius = 4;
    i = max(min(i, grid().columns - 1 - kRadius), min(kRadius, grid().columns / 2));
    j = max(min(j, grid().rows - 1 - kRadius), min(kRadius, grid().rows / 2));
    Vec3 moment;
    for (int n = 0; n < (2 * kRadius + 1) * (2 * kRadius + 1); ++n) {
      const int a = n % (2 * kRadius + 1) - kRadius, b = n / (2 * kRadius + 1) - kRadius;
      const int rest = kRadius * (kRadius + 1) - a * a - b * b,
                column = grid().column(i + a, j + b);
      // In opposite pairs, or nodata would tilt it.
      if (rest < 0 || !voxels.land.has_ground(column) ||
          !voxels.land.has_ground(grid().column(i - a, j - b)))
        continue;
      const int half = static_cast<int>(sqrt(1.0 * rest));
      int open = 0, lever = 0;
      for (int c = -half; c <= half; ++c) {
        const int own =
            2 * voxels.values[column * voxels.levels + clamp(k + c, 0, voxels.levels - 1)] <
                    voxels.full
                ? 1
                : 0;
        open += own, lever += c * own;
      }
      moment += Vec3{1.0 * a * open, 1.0 * b * open, 1.0 * lever};
    }
    return moment;
  }

  // Just inside the solid that the voxel stands for.
  SCREE_INLINE int solid_level(int voxel, int k) const {
    const int value = voxels.values[voxel];
    if (!voxels.is_distance()) return voxels.middle(k) + (value - voxels.full) / 2;
    return voxels.middle(k) - (value > 0 ? 2 * value + voxels.full / 16 : 0);
  }

  SCREE_INLINE bool is_in_band(int voxel) const {
    return voxels.values[voxel] > -voxels.full && voxels.values[voxel] <= voxels.full;
  }
  // Only those at the surface, which keeps it sharp.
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

class VoxelBed final : public Bed {
 public:
  VoxelBed(const landscape::LayerStacks& stacks, Form form, double top)
      : Bed(stacks), voxels_(voxels_over(stacks, form, top)) {
    set_values(first_values());
    voxels_.values = values().data();
  }

  VolumeChanges erode(const ParticleBatch& batch) override {
    VolumeChanges changes = zeroed_changes(values().size());
    transport(batch, VoxelView{batch, voxels_, changes.data()});
    return changes;
  }
  std::int64_t greatest_move(const VolumeChanges& changes) const override {
    return greatest_in(changes) * (voxels_.is_distance() ? 2 : 1);
  }
  void change(const VolumeChanges& changes, landscape::LayerMaterial /*deposit*/) override {
    apply_changes(voxels_, changes);
  }
  landscape::LayerStacks as_stacks(landscape::LayerMaterial deposit) const override {
    return stacks_from(voxels_, first_values(), stacks(), deposit);
  }

 private:
  Array<int> first_values() const {
    Voxels first = voxels_;
    Array<int> found = uninitialised_array<int>("scree::erosion::voxels", first.count());
    first.values = found.data();
    fill_from_stacks(first);
    return found;
  }

  Voxels voxels_;
};

}  // namespace

std::unique_ptr<Bed> voxel_bed(const landscape::LayerStacks& stacks, Form form, double top) {
  return std::make_unique<VoxelBed>(stacks, form, top);
}

}  // namespace scree::erosion
