#include "scree/solver/mpm/points/measure.hpp"

namespace scree::mpm {
namespace {

SCREE_INLINE Vec3 value_of(PointQuantity quantity, const Bin& bin, int lane, int material,
                           const BulkProperties& bulk, Vec3 origin) {
  switch (quantity) {
    case PointQuantity::kPosition:
      return origin + bin.vector(kPosition, lane);
    case PointQuantity::kId:
      return {bin.rows[kId][lane]};
    case PointQuantity::kMaterial:
      return {1.0 * material};
    case PointQuantity::kMass:
      return {bin.rows[kMass][lane]};
    case PointQuantity::kVelocity:
      return bin.vector(kVelocity, lane);
    case PointQuantity::kPressure:
      return {bulk.pressure_of(bin, lane)};
    case PointQuantity::kSaturation:
      return {bulk.is_water ? 1 : bin.rows[kSaturation][lane]};
    case PointQuantity::kPorosity:
      return {bulk.is_water ? 1 : 1 - bulk.packing_of(bin, lane)};
  }
  return {};
}

}  // namespace

std::vector<SettlingPoint> read_settling_points(const Space& space, const Points& points,
                                                const std::vector<int>& chosen) {
  DualArray<Batch> listed;
  DualArray<int> starts;
  int before = 0;
  for (const int b : chosen) {
    listed.host.push_back(points.batches.host[b]);
    starts.host.push_back(std::exchange(before, before + listed.host.back().count));
  }
  DualArray<SettlingPoint> grains;
  const Array<SettlingPoint> out = grains.resize(before);
  const Array<Batch> batches = listed.to_device();
  const Array<int> start = starts.to_device();
  const Array<Bin> bins = points.bins;
  parallel_for(
      space, "scree::mpm::read_settling_points", listed.size(), KOKKOS_LAMBDA(int b) {
        const Batch batch = batches(b);
        for (int p = 0; p < batch.count; ++p) {
          const Bin& bin = bins(batch.bin_of(p));
          const int lane = p % kLanes;
          out(start(b) + p) = {bin.vector(kPosition, lane), bin.rows[kMass][lane],
                               bin.rows[kDilated][lane], bin.rows[kId][lane], batch.material};
        }
      });
  return std::move(grains.to_host(space));
}

Totals sum_points(const Space& space, const Points& points, const Array<BulkProperties>& bulks,
                  Vec3 gravity, double cell) {
  DualArray<Totals> parts;
  const Array<Totals> sums = parts.resize(points.batches.size());
  const Array<Batch> batches = points.batches.device();
  const Array<Bin> bins = points.bins;
  parallel_for(
      space, "scree::mpm::sum_points", points.batches.size(), KOKKOS_LAMBDA(int b) {
        const Batch batch = batches(b);
        const BulkProperties bulk = bulks(batch.material);
        Totals sum;
        for (int p = 0; p < batch.count; ++p) {
          const Bin& bin = bins(batch.bin_of(p));
          const int lane = p % kLanes;
          const double mass = bin.rows[kMass][lane];
          const Vec3 position = bin.vector(kPosition, lane), velocity = bin.vector(kVelocity, lane);
          // An APIC point also spins, with an inertia of a quarter of a cell squared.
          const Vec3 spin = 0.25 * cell * cell * curl(bin.matrix(kAffine, lane));
          sum += {mass,
                  0.5 * mass * norm_squared(velocity),
                  -mass * dot(gravity, position),
                  mass / bulk.density * bulk.elasticity.energy(bin.state(lane).strain),
                  mass * velocity,
                  mass * (cross(position, velocity) + spin)};
        }
        sums(b) = sum;
      });
  Totals total;
  for (const Totals& part : parts.to_host(space)) total += part;
  return total;
}

std::vector<double> read_column(const Space& space, const Points& points,
                                const Array<BulkProperties>& bulks, const PointColumn& column,
                                Vec3 origin) {
  DualArray<std::int64_t> starts;
  std::int64_t before = 0;
  for (const Batch& batch : points.batches.host)
    starts.host.push_back(std::exchange(before, before + batch.count));

  const int width = column.components;
  const PointQuantity quantity = column.quantity;
  DualArray<double> values;
  const Array<double> out = values.resize(points.count * width);
  const Array<std::int64_t> start = starts.to_device();
  const Array<Batch> batches = points.batches.device();
  const Array<Bin> bins = points.bins;
  parallel_for(
      space, "scree::mpm::read_column", points.batches.size(), KOKKOS_LAMBDA(int b) {
        const Batch batch = batches(b);
        for (int p = 0; p < batch.count; ++p) {
          const Vec3 value = value_of(quantity, bins(batch.bin_of(p)), p % kLanes, batch.material,
                                      bulks(batch.material), origin);
          for (int c = 0; c < width; ++c) out((start(b) + p) * width + c) = value[c];
        }
      });
  return std::move(values.to_host(space));
}

}  // namespace scree::mpm
