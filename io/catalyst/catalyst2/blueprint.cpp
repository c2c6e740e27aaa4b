#include "scree/io/catalyst/catalyst2/blueprint.hpp"

#include <bit>

namespace scree::io::insitu {
namespace {

constexpr const char *kCoordset = "coords", *kTopology = "mesh";

const char* shape_of(Cell cell) {
  if (cell == Cell::kVertex) return "point";
  if (cell == Cell::kLine) return "line";
  return cell == Cell::kTriangle ? "tri" : "hex";
}

std::string component_name(int component, int components) {
  constexpr const char *kOfVector[] = {"x", "y", "z"},
                       *kOfTensor[] = {"xx", "yy", "zz", "xy", "yz", "xz"};
  if (components == 3) return kOfVector[component];
  return components == 6 ? kOfTensor[component] : std::to_string(component);
}

// Several components make an interleaved mcarray, which VTK can use as it is.
template <class Value>
void lend_rows(const Value* values, std::size_t size, int components, conduit_cpp::Node node) {
  constexpr conduit_index_t kBytes = sizeof(Value);
  const auto rows = static_cast<conduit_index_t>(size) / components;
  if (components == 1) {
    node.set_external(values, rows);
    return;
  }
  for (int c = 0; c < components; ++c)
    node[component_name(c, components)].set_external(values, rows, c * kBytes, components * kBytes);
}

void lend_array(Array& array, conduit_cpp::Node node) {
  auto& [name, components, is_integer, values] = array;
  if (is_integer) {
    for (double& value : values) value = std::bit_cast<double>(static_cast<std::int64_t>(value));
    lend_rows(reinterpret_cast<const conduit_int64*>(values.data()), values.size(), components,
              std::move(node));
  } else {
    lend_rows(values.data(), values.size(), components, std::move(node));
  }
}

void lend_fields(std::vector<Array>& arrays, const char* association, conduit_cpp::Node& node) {
  for (Array& array : arrays) {
    conduit_cpp::Node field = node["fields/" + array.name];
    field["association"].set(association);
    field["topology"].set(kTopology);
    lend_array(array, field["values"]);
  }
}

}  // namespace

void lend_as_blueprint(Mesh& mesh, conduit_cpp::Node& node) {
  conduit_cpp::Node coordset = node["coordsets"][kCoordset];
  coordset["type"].set("explicit");
  lend_rows(mesh.positions.data(), mesh.positions.size(), 3, coordset["values"]);

  conduit_cpp::Node topology = node["topologies"][kTopology];
  topology["type"].set("unstructured");
  topology["coordset"].set(kCoordset);
  topology["elements/shape"].set(shape_of(mesh.cell));
  lend_rows(mesh.corners.data(), mesh.corners.size(), 1, topology["elements/connectivity"]);

  lend_fields(mesh.point_data, "vertex", node);
  lend_fields(mesh.cell_data, "element", node);
  for (Array& array : mesh.field_data) lend_array(array, node["state/fields/" + array.name]);
}

}  // namespace scree::io::insitu
