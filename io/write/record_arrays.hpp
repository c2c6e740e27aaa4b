// From lists of records to the flat arrays of a grid.
#pragma once

#include <memory>
#include <vector>

#include "scree/physics/tensor.hpp"

namespace scree::io {

inline void append(std::vector<double>& values, double value) { values.push_back(value); }
inline void append(std::vector<double>& values, Vec3 v) {
  values.insert(values.end(), {v.x, v.y, v.z});
}

// In VTK's order.
inline void append(std::vector<double>& values, const Sym3& s) {
  values.insert(values.end(), {s.xx, s.yy, s.zz, s.xy, s.yz, s.xz});
}

// Fetches one member of every record.
template <class Record, class Value>
auto each_of(const std::shared_ptr<std::vector<Record>>& records, Value Record::* member) {
  return [records, member] {
    std::vector<double> values;
    for (const Record& record : *records) append(values, record.*member);
    return values;
  };
}

}  // namespace scree::io
