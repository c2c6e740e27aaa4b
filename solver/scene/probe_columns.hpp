// The numbers that each probe gives, in their order.
#pragma once

#include "scree/solver/scene/scene.hpp"

namespace scree {

struct ProbeColumn {
  std::string suffix;  // to the probe's name
  const char *label, *unit;
};

inline std::vector<ProbeColumn> columns_of(const Probe& probe) {
  std::vector<ProbeColumn> all;
  switch (probe.quantity) {
    case ProbeQuantity::kPressure:
      return {{"", "Pressure", "Pa"}};
    case ProbeQuantity::kSurface:
      return {{"", "Water level", "m"}};
    case ProbeQuantity::kFlow:
      return {{"", "Flow", "kg/s"}, {"_passed", "Mass passed", "kg"}};
    case ProbeQuantity::kForce:
      for (const char* axis : {"_x", "_y", "_z"}) all.push_back({axis, "Force", "N"});
      break;
    case ProbeQuantity::kStress:
      for (const char* axes : {"_xx", "_yy", "_zz", "_xy", "_xz", "_yz"})
        all.push_back({axes, "Stress", "Pa"});
      all.push_back({"_packing", "Packing", ""});
      all.push_back({"_shear_rate", "Shear rate", "1/s"});
  }
  return all;
}

}  // namespace scree
