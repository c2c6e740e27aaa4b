// Named arrays, through which results, Catalyst and the public interface see a module's state.
// Values are in SI units and in the user's coordinates.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scree/physics/tensor.hpp"

namespace scree {

// One quantity, with `components` numbers in each row. It is copied out only when it is asked for,
// so a writer holds one array at a time.
struct FieldArray {
  std::string name;
  int components = 1;
  bool is_integer = false;
  std::function<std::vector<double>()> fetch;
  // Empty if the field is read-only. Otherwise it is collective, takes this rank's rows, and
  // returns whether any rank has changed a value. It throws bad input before it changes anything.
  std::function<bool(std::span<const double>)> store;
};

enum class CellKind { kVertex, kLine, kTriangle };

// One rank's share of an unstructured mesh with fields. All ranks give the same kind and the same
// arrays, even with no points. It is valid until the next step.
struct FieldSet {
  // There is a vertex for each point, a line for each two, or else the triangles below.
  CellKind kind = CellKind::kVertex;
  std::int64_t point_count = 0;
  std::function<std::vector<double>()> positions;
  std::vector<std::array<int, 3>> triangles;
  std::vector<FieldArray> point_data;
  std::vector<std::pair<const char*, std::string>> attributes;  // of the file's root
  std::optional<double> spacing;  // m between points that sample a continuum
  std::optional<Vec3> cell_size;  // m, if the points are nodes of a regular grid
};

enum class Written { kNever, kInFrames, kInFramesAndAtEnd };

// A field set under the name that it has in frames/, in final/ and in Catalyst.
struct Channel {
  std::string name;
  Written written = Written::kNever;
  std::function<FieldSet()> read;  // collective
  // Collective. Given if the state has other rows than the mesh has points, as for a body that is
  // drawn as a surface.
  std::function<std::vector<FieldArray>()> state;
};

inline void append(std::vector<double>& values, double value) { values.push_back(value); }
inline void append(std::vector<double>& values, Vec3 v) {
  values.insert(values.end(), {v.x, v.y, v.z});
}
// The components are in VTK's order.
inline void append(std::vector<double>& values, const Sym3& s) {
  values.insert(values.end(), {s.xx, s.yy, s.zz, s.xy, s.yz, s.xz});
}

// A `fetch` that takes a member or a function of every record.
template <class Record, class Projection>
auto each_of(const std::shared_ptr<std::vector<Record>>& records, Projection projection) {
  return [records, projection] {
    std::vector<double> values;
    for (const Record& record : *records) append(values, std::invoke(projection, record));
    return values;
  };
}

}  // namespace scree
