#include "scree/solver/mpm/observers/water_gauges.hpp"

#include "scree/solver/mpm/water/fields.hpp"
#include "scree/solver/terrain/solid.hpp"

namespace scree::mpm {
namespace {

using water::spline;

// A batch's points reach this many samples on a vertical line, which are a cell apart.
constexpr int kSamples = 10;

// The volumes around a place in m3, weighted as at a node.
struct VolumeSample {
  double water = 0, grains = 0, water_times_pressure = 0;

  double fill(double room) const { return water / max(room - grains, 0.1 * room); }
};

struct BatchColumn {
  int batch, first_sample;
  VolumeSample samples[kSamples];
};

void sample_columns(const Space& space, const Points& points, Vec3 place, GridGeometry spacing,
                    Vec3 gravity, const Array<BatchColumn>& batch_columns) {
  const Array<Batch> batches = points.batches.device();
  const Array<PointMaterial> materials = points.materials.device();
  parallel_for(
      space, "scree::mpm::sample_columns", static_cast<int>(batch_columns.size()),
      KOKKOS_LAMBDA(int l) {
        BatchColumn& batch_column = batch_columns(l);
        const Batch batch = batches(batch_column.batch);
        const PointMaterial& material = materials(batch.material);
        for (int p = 0; p < batch.count; ++p) {
          Vec3 offset = place - batch[p].vector(kPosition);
          const double volume = batch[p][kMass] / material.density *
                                spline(offset.x / spacing.cell) *
                                (spacing.planar ? 1 : spline(offset.y / spacing.cell));
          offset.z += batch_column.first_sample * spacing.cell;
          for (int r = 0; volume > 0 && r < kSamples; ++r, offset.z += spacing.cell) {
            const double share = volume * spline(offset.z / spacing.cell);
            if (!material.is_water) {
              batch_column.samples[r].grains += share * material.packing;
              continue;
            }
            batch_column.samples[r].water += share;
            batch_column.samples[r].water_times_pressure +=
                share * (material.pressure_of(batch[p]) + material.density * dot(gravity, offset));
          }
        }
      });
}

// The samples on the vertical line through a place. Level 0 is at the place.
struct ProbeColumn {
  int first_sample = 0;
  std::vector<VolumeSample> samples;

  VolumeSample at(int level) const {
    const int index = level - first_sample;
    return index >= 0 && index < std::ssize(samples) ? samples[index] : VolumeSample{};
  }
};

DualArray<BatchColumn> batch_columns_at(const Points& points, Vec3 place, GridGeometry spacing) {
  DualArray<BatchColumn> batch_columns;
  for (int b = 0; b < points.batches.size(); ++b) {
    const Box reach = spacing.points_of(points.batches.host()[b].tile)
                          .grown((kDrift + kSplineReach) * spacing.cell);
    if (reach.contains({place.x, place.y, reach.low.z}))
      batch_columns.host.push_back(
          {b, static_cast<int>(ceil((reach.low.z - place.z) / spacing.cell))});
  }
  return batch_columns;
}

ProbeColumn join(std::span<const BatchColumn> batch_columns, const Communicator& ranks) {
  double low = kInfinity, high = -kInfinity;
  for (const BatchColumn& batch_column : batch_columns) {
    low = min<double>(low, batch_column.first_sample);
    high = max<double>(high, batch_column.first_sample + kSamples);
  }
  low = ranks.min(low);
  high = ranks.max(high);
  if (low > high) return {};
  ProbeColumn column{static_cast<int>(low),
                     std::vector<VolumeSample>(static_cast<int>(high - low))};
  for (const BatchColumn& batch_column : batch_columns) {
    for (int r = 0; r < kSamples; ++r) {
      VolumeSample& sum = column.samples[batch_column.first_sample + r - column.first_sample];
      sum.water += batch_column.samples[r].water;
      sum.grains += batch_column.samples[r].grains;
      sum.water_times_pressure += batch_column.samples[r].water_times_pressure;
    }
  }
  ranks.allreduce({&column.samples.front().water, 3 * column.samples.size()}, Reduction::kSum);
  return column;
}

// The highest level at which the pores are half full, or NaN.
double surface_of(const ProbeColumn& column, double room) {
  for (int level = column.first_sample + static_cast<int>(column.samples.size());
       level >= column.first_sample; --level) {
    const double here = min(column.at(level).fill(room), 1.0),
                 above = column.at(level + 1).fill(room);
    if (here > 0.5) return level + (here - 0.5) / (here - above);
  }
  return NAN;
}

}  // namespace

WaterGauge::WaterGauge(const Probe& probe, const World& world, GridGeometry spacing)
    : is_of_surface_(probe.quantity == ProbeQuantity::kSurface),
      place_(probe.position - world.origin()),
      height_(probe.position.z),
      spacing_(spacing) {
  const WorldView view = world.on_host();
  if (view.planar) place_.y = 0;
  const Vec3 heights = each_min(place_ - view.closed.low, view.closed.high - place_);
  const auto share = [&](double height) { return share_above(height / spacing.cell); };
  const double up =
      min(heights.z, SolidGround(view, spacing.cell).signed_distance(place_).distance);
  room_ =
      spacing.cell_volume * share(heights.x) * share(heights.y) * (is_of_surface_ ? 1 : share(up));
}

double WaterGauge::read(const Space& space, const Points& points, Vec3 gravity,
                        const Communicator& ranks) const {
  DualArray<BatchColumn> batch_columns = batch_columns_at(points, place_, spacing_);
  sample_columns(space, points, place_, spacing_, gravity, batch_columns.to_device());
  const ProbeColumn column = join(batch_columns.to_host(space), ranks);
  if (is_of_surface_) return height_ + spacing_.cell * surface_of(column, room_);
  const VolumeSample here = column.at(0);
  return here.fill(room_) > 0.5 ? here.water_times_pressure / here.water : 0;
}

}  // namespace scree::mpm
