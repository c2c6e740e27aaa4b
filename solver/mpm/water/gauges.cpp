#include "scree/solver/mpm/water/gauges.hpp"

#include <algorithm>

#include "scree/solver/mpm/boundary.hpp"

namespace scree::water {
namespace {

using namespace mpm;

constexpr const char* kForces = "probes/forces";
// A batch's points reach this many places on a plumb line, a cell apart.
constexpr int kRungs = 10;

// What is around a place. Volumes are in m3.
struct Sample {
  double water = 0, grains = 0, water_times_pressure = 0;

  double fill(double room) const { return water / max(room - grains, 0.1 * room); }
};

struct Ladder {
  int batch, first_rung;
  Sample rungs[kRungs];
};

SCREE_INLINE double spline(double cells) {
  const double far = fabs(cells);
  return far < 0.5 ? 0.75 - far * far : 0.5 * square(max(1.5 - far, 0.0));
}

void sample_ladders(const Space& space, const Points& points, const Array<Bulk>& bulks, Vec3 place,
                    Spacing spacing, Vec3 gravity, const Array<Ladder>& ladders) {
  const Array<Batch> batches = points.batches.device();
  const Array<Bin> bins = points.bins;
  for_each(
      space, "scree::water::sample_ladders", static_cast<int>(ladders.size()),
      KOKKOS_LAMBDA(int l) {
        Ladder& ladder = ladders(l);
        const Batch batch = batches(ladder.batch);
        const Bulk bulk = bulks(batch.material);
        for (int p = 0; p < batch.count; ++p) {
          const Bin& bin = bins(batch.bin_of(p));
          const int lane = p % kLanes;
          Vec3 way = place - bin.vector(kPosition, lane);
          const double volume = bin.rows[kMass][lane] / bulk.density *
                                spline(way.x / spacing.cell) *
                                (spacing.planar ? 1 : spline(way.y / spacing.cell));
          way.z += ladder.first_rung * spacing.cell;
          for (int r = 0; volume > 0 && r < kRungs; ++r, way.z += spacing.cell) {
            const double share = volume * spline(way.z / spacing.cell);
            if (!bulk.is_water) {
              ladder.rungs[r].grains += share * bulk.packing;
              continue;
            }
            ladder.rungs[r].water += share;
            ladder.rungs[r].water_times_pressure +=
                share * (bulk.pressure_of(bin, lane) + bulk.density * dot(gravity, way));
          }
        }
      });
}

// The samples on the plumb line through a place. Rung 0 is at the place.
struct Plumb {
  int first_rung = 0;
  std::vector<Sample> rungs;

  Sample at(int rung) const {
    const int index = rung - first_rung;
    return index >= 0 && index < std::ssize(rungs) ? rungs[index] : Sample{};
  }
};

Mirrored<Ladder> ladders_at(const Points& points, Vec3 place, Spacing spacing) {
  Mirrored<Ladder> ladders;
  for (int b = 0; b < points.batches.size(); ++b) {
    const Box reach = spacing.points_of(points.batches.host[b].tile)
                          .grown((kDrift + kSplineReach) * spacing.cell);
    if (reach.contains({place.x, place.y, reach.low.z}))
      ladders.host.push_back({b, static_cast<int>(ceil((reach.low.z - place.z) / spacing.cell))});
  }
  return ladders;
}

Plumb join(std::span<const Ladder> ladders, const Ranks& ranks) {
  double low = kInfinity, high = -kInfinity;
  for (const Ladder& ladder : ladders) {
    low = min<double>(low, ladder.first_rung);
    high = max<double>(high, ladder.first_rung + kRungs);
  }
  low = ranks.min(low);
  high = ranks.max(high);
  if (low > high) return {};
  Plumb plumb{static_cast<int>(low), std::vector<Sample>(static_cast<int>(high - low))};
  for (const Ladder& ladder : ladders) {
    for (int r = 0; r < kRungs; ++r) {
      Sample& sum = plumb.rungs[ladder.first_rung + r - plumb.first_rung];
      sum.water += ladder.rungs[r].water;
      sum.grains += ladder.rungs[r].grains;
      sum.water_times_pressure += ladder.rungs[r].water_times_pressure;
    }
  }
  ranks.reduce({&plumb.rungs.front().water, 3 * plumb.rungs.size()}, Reduction::kSum);
  return plumb;
}

// In rungs. The highest place at which the pores are half full, or NaN.
double surface_of(const Plumb& plumb, double room) {
  for (int rung = plumb.first_rung + static_cast<int>(plumb.rungs.size()); rung >= plumb.first_rung;
       --rung) {
    const double here = min(plumb.at(rung).fill(room), 1.0), above = plumb.at(rung + 1).fill(room);
    if (here > 0.5) return rung + (here - 0.5) / (here - above);
  }
  return NAN;
}

}  // namespace

Gauges::Gauges(const Scene& scene, const World& world, double cell_volume)
    : forces_(scene.probes.size()),
      spacing_{scene.grid.cell, world.on_host().planar},
      origin_(world.origin()),
      gravity_(scene.run.gravity),
      cell_volume_(cell_volume) {
  const Surroundings around = world.on_host();
  for (const Probe& probe : scene.probes) {
    Vec3 place = probe.position - origin_;
    if (around.planar) place.y = 0;
    const Vec3 heights = each_min(place - around.closed.low, around.closed.high - place);
    const auto share = [&](double height) { return share_above(height / spacing_.cell); };
    const double up = min(heights.z, around.terrain.sound(place).distance);
    gauges_.push_back({probe.quantity, place,
                       share(heights.x) * share(heights.y) *
                           (probe.quantity == ProbeQuantity::kSurface ? 1 : share(up))});
  }
}

std::vector<double> Gauges::read(const Space& space, const Points& points, const Array<Bulk>& bulks,
                                 const Ranks& ranks) const {
  std::vector<double> values;
  for (std::size_t g = 0; g < gauges_.size(); ++g) {
    const auto& [quantity, place, share] = gauges_[g];
    if (quantity == ProbeQuantity::kForce) {
      values.insert(values.end(), {forces_[g].x, forces_[g].y, forces_[g].z});
      continue;
    }
    Mirrored<Ladder> ladders = ladders_at(points, place, spacing_);
    sample_ladders(space, points, bulks, place, spacing_, gravity_, ladders.to_device());
    const Plumb plumb = join(ladders.to_host(space), ranks);
    const double room = share * cell_volume_;
    if (quantity == ProbeQuantity::kSurface) {
      values.push_back(origin_.z + place.z + spacing_.cell * surface_of(plumb, room));
    } else {
      const Sample here = plumb.at(0);
      values.push_back(here.fill(room) > 0.5 ? here.water_times_pressure / here.water : 0);
    }
  }
  return values;
}

void Gauges::save(Snapshot& snapshot) const {
  std::vector<double> values;
  for (const Vec3& force : forces_) values.insert(values.end(), {force.x, force.y, force.z});
  if (!values.empty()) snapshot.add(kForces, 3, std::move(values));
}

void Gauges::restore(const Saved& saved) {
  if (forces_.empty()) return;
  const std::vector<double> values = saved.read_all(kForces, 3);
  for (std::size_t g = 0; g < forces_.size(); ++g)
    forces_[g] = {values.at(3 * g), values.at(3 * g + 1), values.at(3 * g + 2)};
}

}  // namespace scree::water
