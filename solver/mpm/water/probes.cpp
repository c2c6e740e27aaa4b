#include "scree/solver/mpm/water/probes.hpp"

#include <algorithm>

#include "scree/solver/mpm/transfer/contact_sums.hpp"
#include "scree/solver/mpm/water/fields.hpp"
#include "scree/solver/terrain/solid.hpp"

namespace scree::water {
namespace {

using namespace mpm;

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
      space, "scree::water::sample_columns", static_cast<int>(batch_columns.size()),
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

Probes::Probes(const Scene& scene, const World& world, GridGeometry spacing)
    : spacing_(spacing),
      origin_(world.origin()),
      gravity_(scene.run.gravity),
      interval_(scene.watch.probe_interval) {
  const WorldView view = world.on_host();
  for (const Probe& probe : scene.probes) {
    Vec3 place = probe.position - origin_;
    if (view.planar) place.y = 0;
    const Vec3 heights = each_min(place - view.closed.low, view.closed.high - place);
    const auto share = [&](double height) { return share_above(height / spacing_.cell); };
    const double up =
        min(heights.z, SolidGround(view, spacing_.cell).signed_distance(place).distance);
    probes_.push_back({probe.quantity, place,
                       share(heights.x) * share(heights.y) *
                           (probe.quantity == ProbeQuantity::kSurface ? 1 : share(up))});
    const Box reach = probe.box.shifted(-origin_).grown(kSplineReach * spacing_.cell);
    reaches_.host.push_back(probe.quantity == ProbeQuantity::kForce ? reach : Box{});
  }
  reaches_.to_device();
}

void Probes::find_forces(const Space& space, const Grid& grid, const Communicator& ranks,
                         double dt) {
  if (std::ranges::all_of(reaches_.host, &Box::empty)) return;
  const Array<Box> boxes = reaches_.device();
  const Array<Vec4> momenta = grid.momenta().with_forces;
  const Boundary boundary = grid.boundary();
  const auto add_force = KOKKOS_LAMBDA(int probe, int node, dem::Wrench& sum) {
    const int tile = node / kTileNodes, n = node % kTileNodes;
    const double mass = momenta(node).scalar();
    const Vec3 place = boundary.spacing.node_position(boundary.tiles(tile), n);
    if (mass <= 0 || !boxes(probe).contains(place)) return;
    const Vec3 free = momenta(node).vector() / mass + dt * boundary.world.gravity;
    sum.force += mass / dt * (free - boundary.constrain(tile, n, free));
  };
  step_forces_ = sums_.sum(space, grid, ranks, boxes, "scree::water::find_forces", add_force);
}

// A row falls on the first step that ends within half a step of its time, as in Schedule.
void Probes::end_step(const Space& space, const Points& points, const Communicator& ranks,
                      double time, double dt) {
  // A contact counts if it is this close to the probe's own box, in cells.
  constexpr double kSlack = 0.25;
  if (std::ranges::all_of(reaches_.host, &Box::empty)) return;
  std::vector<Vec3> contacts;
  contacts.reserve(reaches_.host.size());
  for (const Box& reach : reaches_.host)
    contacts.push_back(contact_force(space, points, spacing_,
                                     reach.grown((kSlack - kSplineReach) * spacing_.cell)));
  ranks.allreduce({&contacts.front().x, 3 * contacts.size()}, Reduction::kSum);
  for (std::size_t n = 0; n < probes_.size(); ++n) {
    Sensor& probe = probes_[n];
    probe.force =
        (probe.span * probe.force + dt * (step_forces_[n] + contacts[n])) / (probe.span + dt);
    const double row = interval_ > 0 ? floor((time + dt / 2) / interval_) : probe.row + 1;
    probe.span = std::exchange(probe.row, row) == row ? probe.span + dt : 0;
  }
}

std::vector<double> Probes::read(const Space& space, const Points& points,
                                 const Communicator& ranks) const {
  std::vector<double> values;
  for (const auto& [quantity, place, share, force, span, row] : probes_) {
    if (quantity == ProbeQuantity::kForce) {
      values.insert(values.end(), {force.x, force.y, force.z});
      continue;
    }
    DualArray<BatchColumn> batch_columns = batch_columns_at(points, place, spacing_);
    sample_columns(space, points, place, spacing_, gravity_, batch_columns.to_device());
    const ProbeColumn column = join(batch_columns.to_host(space), ranks);
    const double room = share * spacing_.cell_volume;
    if (quantity == ProbeQuantity::kSurface) {
      values.push_back(origin_.z + place.z + spacing_.cell * surface_of(column, room));
    } else {
      const VolumeSample here = column.at(0);
      values.push_back(here.fill(room) > 0.5 ? here.water_times_pressure / here.water : 0);
    }
  }
  return values;
}

}  // namespace scree::water
