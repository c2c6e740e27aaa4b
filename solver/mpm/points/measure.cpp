#include "scree/solver/mpm/points/measure.hpp"

#include <set>
#include <stdexcept>

namespace scree::mpm {
namespace {

SCREE_INLINE Vec3 value_of(PointQuantity quantity, Point point, int index,
                           const PointMaterial& material, const Leapfrog& leapfrog, Vec3 origin) {
  switch (quantity) {
    case PointQuantity::kPosition:
      return origin + leapfrog.position_of(point);
    case PointQuantity::kId:
      return {point[kId]};
    case PointQuantity::kMaterial:
      return {1.0 * index};
    case PointQuantity::kMass:
      return {point[kMass]};
    case PointQuantity::kVelocity:
      return point.vector(kVelocity);
    case PointQuantity::kPressure:
      return {material.pressure_of(point)};
    case PointQuantity::kSaturation:
      return {material.is_water ? 1 : point.or_zero(material.saturation_row)};
    case PointQuantity::kPorosity:
      return {1 - packing_after(material.packing, point.or_zero(material.plastic_volume_row))};
    case PointQuantity::kPlasticStrain:
      return {point.or_zero(material.plastic_strain_row)};
    case PointQuantity::kDisplacement:
      return leapfrog.displacement_of(point, material.start_row);
    case PointQuantity::kStress:
    case PointQuantity::kVelocityGradient:
      break;
  }
  return {};
}

}  // namespace

std::vector<SettlingPoint> read_settling_points(const Space& space, const Points& points,
                                                const std::vector<int>& chosen) {
  std::vector<Batch> batches;
  batches.reserve(chosen.size());
  for (const int b : chosen) batches.push_back(points.batches.host()[b]);
  const Array<PointMaterial> materials = points.materials.device();
  return read_points<SettlingPoint>(
      space, "scree::mpm::read_settling_points", batches, 1,
      KOKKOS_LAMBDA(Point point, int material, SettlingPoint* out) {
        *out = {point.vector(kPosition), point[kMass],
                point.or_zero(materials(material).plastic_volume_row), point[kId], material};
      });
}

Totals sum_points(const Space& space, const Points& points, Vec3 gravity, double cell) {
  DualArray<Totals> parts;
  const Array<Totals> sums = parts.resize(points.batches.size());
  const Array<Batch> batches = points.batches.device();
  const Array<PointMaterial> materials = points.materials.device();
  const Leapfrog leapfrog = points.leapfrog;
  parallel_for(
      space, "scree::mpm::sum_points", points.batches.size(), KOKKOS_LAMBDA(int b) {
        const Batch batch = batches(b);
        Totals sum;
        for (int p = 0; p < batch.count; ++p) {
          const Point point = batch[p];
          const double mass = point[kMass];
          const Vec3 position = leapfrog.position_of(point), velocity = point.vector(kVelocity);
          // An APIC point also spins, with an inertia of a quarter of a cell squared.
          const Vec3 spin = 0.25 * cell * cell * curl(point.matrix(kAffine));
          sum += {mass,
                  0.5 * mass * norm_squared(velocity),
                  -mass * dot(gravity, position),
                  materials(batch.material).energy_of(point),
                  mass * velocity,
                  mass * (cross(position, velocity) + spin)};
        }
        sums(b) = sum;
      });
  Totals total;
  for (const Totals& part : parts.to_host(space)) total += part;
  return total;
}

std::vector<PointColumn> point_columns(const Scene& scene) {
  std::vector<PointColumn> columns{
      {PointQuantity::kId, "id", 1, true},
      {PointQuantity::kMaterial, "material", 1, true},
      {PointQuantity::kMass, "mass", 1, false},
      {PointQuantity::kVelocity, "velocity", 3, false},
      {PointQuantity::kPressure, "pressure", 1, false},
      {PointQuantity::kSaturation, "saturation", 1, false},
      {PointQuantity::kPorosity, "porosity", 1, false},
  };
  const PointOutputs& wanted = scene.watch.points;
  if (wanted.stress) columns.push_back({PointQuantity::kStress, "stress", 6, false});
  if (wanted.plastic_strain)
    columns.push_back({PointQuantity::kPlasticStrain, "plastic_strain", 1, false});
  if (wanted.displacement)
    columns.push_back({PointQuantity::kDisplacement, "displacement", 3, false});
  // A flow that goes on from these points needs it.
  if (wanted.state)
    columns.push_back({PointQuantity::kVelocityGradient, "velocity_gradient", 9, false});
  return columns;
}

std::vector<PointField> own_variables(const Scene& scene) {
  if (!scene.watch.points.state) return {};
  std::set<std::string> taken{"b_bar",          "contact",  "start",
                              "plastic_strain", "pressure", "saturation"};
  if (!scene.watch.points.strain) taken.emplace("strain");
  std::vector<PointField> variables;
  for (int m = 0; m < std::ssize(scene.materials); ++m) {
    for (const PointField& field : state_fields(scene, m)) {
      if (taken.insert(field.name).second) variables.push_back({field.name, kNoRow, field.rows});
    }
  }
  return variables;
}

std::vector<double> read_variable(const Space& space, const Points& points,
                                  const PointField& variable) {
  const int width = variable.rows;
  DualArray<int> first_rows;
  for (const BinPool& pool : points.pools) {
    const auto found = std::ranges::find(pool.state_fields, variable.name, &PointField::name);
    if (found != pool.state_fields.end() && found->rows != width)
      throw std::logic_error("Two laws give the variable " + variable.name + " different types");
    first_rows.host.push_back(found == pool.state_fields.end() ? kNoRow : found->first_row);
  }
  const Array<int> first_row = first_rows.to_device();
  return read_points<double>(
      space, "scree::mpm::read_variable", points.batches.host(), width,
      KOKKOS_LAMBDA(Point point, int material, double* out) {
        const int first = first_row(material);
        // VTK has yz before xz.
        for (int c = 0; c < width; ++c)
          out[c] = first == kNoRow ? 0 : point[first + (c < 4 ? c : 9 - c)];
      });
}

std::vector<double> read_column(const Space& space, const Points& points, const PointColumn& column,
                                Vec3 origin) {
  const int width = column.components;
  const PointQuantity quantity = column.quantity;
  const Leapfrog leapfrog = points.leapfrog;
  const Array<PointMaterial> materials = points.materials.device();
  return read_points<double>(
      space, "scree::mpm::read_column", points.batches.host(), width,
      KOKKOS_LAMBDA(Point point, int material, double* out) {
        if (quantity == PointQuantity::kVelocityGradient) {
          for (int c = 0; c < width; ++c) out[c] = point[kAffine + c];
          return;
        }
        if (quantity == PointQuantity::kStress) {
          const Sym3 s = materials(material).stress_of(point);
          out[0] = s.xx, out[1] = s.yy, out[2] = s.zz, out[3] = s.xy, out[4] = s.yz, out[5] = s.xz;
          return;
        }
        const Vec3 value =
            value_of(quantity, point, material, materials(material), leapfrog, origin);
        for (int c = 0; c < width; ++c) out[c] = value[c];
      });
}

}  // namespace scree::mpm
