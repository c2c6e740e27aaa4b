// Amounts of matter in fixed point, so that their sums do not depend on the order of the points.
#pragma once

#include "scree/solver/core/flow_record.hpp"
#include "scree/solver/mpm/points/points.hpp"

namespace scree::mpm {

// The units of those sums.
struct Quanta {
  double volume, mass;  // m3 and kg

  explicit Quanta(GridGeometry spacing)
      : volume(spacing.cell_volume / (1 << 30)), mass(1024 * volume) {}
};

SCREE_INLINE void add_quanta(std::int64_t& sum, double count) {
  Kokkos::atomic_add(&sum, static_cast<std::int64_t>(count + copysign(0.5, count)));
}

struct Amount {
  std::int64_t solid_mass = 0, water_mass = 0, volume = 0;

  SCREE_INLINE void add(Point point, const PointMaterial& material, const Quanta& quanta,
                        double sign) {
    add_quanta(material.is_water ? water_mass : solid_mass, sign * point[kMass] / quanta.mass);
    add_quanta(volume, sign * material.volume_of(point) / quanta.volume);
  }
};

// Collective. Returns the three numbers of each amount, summed over the ranks, and in quanta.
inline std::vector<Vec3> summed(std::span<const Amount> own, const Communicator& ranks) {
  std::vector<Vec3> sums;
  for (const Amount& amount : own) {
    sums.push_back({static_cast<double>(amount.solid_mass), static_cast<double>(amount.water_mass),
                    static_cast<double>(amount.volume)});
  }
  if (!sums.empty()) ranks.allreduce({&sums.front().x, 3 * sums.size()}, Reduction::kSum);
  return sums;
}

// Ground that has woken is part of a flow only once it has moved, and fixed sand never is.
SCREE_INLINE bool is_flowing(Point point, const PointMaterial& material, double cell) {
  if (material.is_fixed) return false;
  if (point[kId] >= 0) return true;
  return material.start_row != kNoRow &&
         norm_squared(point.vector(kPosition) - point.vector(material.start_row)) >
             square(cell / 2);
}

}  // namespace scree::mpm
