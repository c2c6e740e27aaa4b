#include "scree/solver/scene/probe.hpp"

namespace scree {

std::vector<ProbeColumn> columns_of(const Probe& probe) {
  std::vector<ProbeColumn> all;
  const auto add_vector = [&](const std::string& prefix, const char* label, const char* unit) {
    for (const char* axis : {"x", "y", "z"}) all.push_back({prefix + axis, label, unit});
  };
  const auto add_stress = [&] {
    for (const char* axes : {"_xx", "_yy", "_zz", "_xy", "_xz", "_yz"})
      all.push_back({axes, "Stress", "Pa"});
  };
  switch (probe.quantity) {
    case ProbeQuantity::kPressure:
      return {{"", "Pressure", "Pa"}};
    case ProbeQuantity::kSurface:
      return {{"", "Water level", "m"}};
    case ProbeQuantity::kFlow:
      return {{"", "Flow", "kg/s"}, {"_passed", "Mass passed", "kg"}};
    case ProbeQuantity::kDischarge:
      return {{"", "Discharge", "m³/s"}, {"_passed", "Volume passed", "m³"}};
    case ProbeQuantity::kForce:
      add_vector("_", "Force", "N");
      break;
    case ProbeQuantity::kMoment:
      add_vector("_", "Moment", "N m");
      break;
    case ProbeQuantity::kStress:
      add_stress();
      all.push_back({"_packing", "Packing", ""});
      all.push_back({"_shear_rate", "Shear rate", "1/s"});
      break;
    case ProbeQuantity::kTracer:
      add_vector("_u", "Displacement", "m");
      add_vector("_v", "Velocity", "m/s");
      add_stress();
      all.push_back({"_plastic_strain", "Plastic strain", ""});
  }
  return all;
}

std::vector<int> first_columns(std::span<const Probe> probes) {
  std::vector<int> firsts{0};
  for (const Probe& probe : probes)
    firsts.push_back(firsts.back() + static_cast<int>(columns_of(probe).size()));
  return firsts;
}

}  // namespace scree
