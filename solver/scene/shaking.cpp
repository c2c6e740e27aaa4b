#include "scree/solver/scene/shaking.hpp"

namespace scree {

Vec3 Shaking::mean_acceleration(double from, double to) const {
  return mean_of_record(record.data(), static_cast<int>(record.size()), from, to);
}

double Shaking::peak_acceleration() const {
  double peak = 0;
  for (const GroundSample& sample : record) peak = max(peak, norm(sample.acceleration));
  return peak;
}

}  // namespace scree
