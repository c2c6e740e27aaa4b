#include "scree/solver/dem/fracture/packed_shape.hpp"

#include <algorithm>

#include "scree/solver/core/errors.hpp"

namespace scree {
namespace {

// Calls visit(number) for each number, and visit(list) before a list's items.
template <class Item, class Visit>
void walk(Item& item, const Visit& visit) {
  using Plain = std::remove_const_t<Item>;
  const auto all = [&](auto&... fields) { (walk(fields, visit), ...); };
  if constexpr (std::is_arithmetic_v<Plain>) {
    visit(item);
  } else if constexpr (std::is_same_v<Plain, Vec3> || std::is_same_v<Plain, Mat3>) {
    all(item.x, item.y, item.z);
  } else if constexpr (std::is_same_v<Plain, HullFace>) {
    all(item.normal, item.offset, item.first, item.count);
  } else if constexpr (std::is_same_v<Plain, HullEdge>) {
    all(item.from, item.to, item.left, item.right);
  } else if constexpr (std::is_same_v<Plain, ConvexPolyhedron>) {
    all(item.vertices, item.faces, item.edges, item.corners);
  } else if constexpr (std::is_same_v<Plain, ConvexPart>) {
    all(item.centre, item.hull, item.inner_radius, item.outer_radius);
  } else if constexpr (std::is_same_v<Plain, Shape>) {
    all(item.hull, item.rounding, item.inner_radius, item.outer_radius, item.thickness, item.volume,
        item.inertia, item.given_centre, item.surface.vertices, item.surface.triangles, item.parts);
  } else {
    if constexpr (requires { item.capacity(); }) visit(item);
    for (auto& each : item) walk(each, visit);
  }
}

bool is_index(int index, const auto& list) { return index >= 0 && index < std::ssize(list); }

bool is_sound(const ConvexPolyhedron& hull) {
  const auto is_vertex = [&](int v) { return is_index(v, hull.vertices); };
  const auto is_face = [&](const HullFace& face) {
    return face.count >= 3 && is_index(face.first, hull.corners) &&
           is_index(face.first + face.count - 1, hull.corners);
  };
  const auto is_edge = [&](const HullEdge& edge) {
    return is_vertex(edge.from) && is_vertex(edge.to) && is_index(edge.left, hull.faces) &&
           is_index(edge.right, hull.faces);
  };
  return !hull.vertices.empty() && hull.corners.size() == 2 * hull.edges.size() &&
         std::ranges::all_of(hull.corners, is_vertex) && std::ranges::all_of(hull.faces, is_face) &&
         std::ranges::all_of(hull.edges, is_edge);
}

bool is_sound(const Shape& shape) {
  const auto is_triangle = [&](const std::array<int, 3>& corners) {
    return std::ranges::all_of(corners, [&](int v) { return is_index(v, shape.surface.vertices); });
  };
  return shape.volume > 0 && shape.inner_radius > 0 && shape.outer_radius >= shape.inner_radius &&
         determinant(shape.inertia) > 0 && is_sound(shape.hull) &&
         std::ranges::all_of(shape.parts, [](auto& part) { return is_sound(part.hull); }) &&
         std::ranges::all_of(shape.surface.triangles, is_triangle);
}

}  // namespace

void pack(const Shape& shape, std::vector<double>& values) {
  walk(shape, [&]<class Field>(const Field& field) {
    if constexpr (std::is_arithmetic_v<Field>)
      values.push_back(field);
    else
      values.push_back(static_cast<double>(field.size()));
  });
}

Shape unpack_shape(std::span<const double>& values) {
  const auto require = [](bool holds) {
    if (!holds) throw bad_input("a stored shape is damaged");
  };
  Shape shape;
  walk(shape, [&]<class Field>(Field& field) {
    require(!values.empty() &&
            fabs(values.front()) < (std::is_same_v<Field, double> ? 1e100 : 1e9));
    const double value = values.front();
    values = values.subspan(1);
    if constexpr (std::is_arithmetic_v<Field>) {
      field = static_cast<Field>(value);
    } else {
      require(value >= 0 && value <= static_cast<double>(values.size()));
      field.resize(static_cast<std::size_t>(value));
    }
  });
  require(is_sound(shape));
  return shape;
}

}  // namespace scree
