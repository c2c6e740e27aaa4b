#include "scree/survey/ray_caster.hpp"

#include <algorithm>

#include "scree/survey/ray.hpp"

namespace scree::survey {

RayCaster::RayCaster(const TriangleMesh& mesh) : mesh_(mesh) {
  std::vector<Item> items(mesh.triangles.size());
  for (int t = 0; t < mesh.triangle_count(); ++t) {
    items[t].triangle = t;
    for (const int corner : mesh.triangles[t]) items[t].box.include(mesh.vertices[corner]);
  }
  nodes_.reserve(2 * items.size());
  if (!items.empty()) add_subtree(items);
}

void RayCaster::add_subtree(std::span<Item> items) {
  const std::size_t own = nodes_.size();
  Box box, centres;
  for (const Item& item : items) box.include(item.box), centres.include(item.box.centre());
  nodes_.push_back({box, 0, items.size() == 1 ? items[0].triangle : -1});
  if (items.size() > 1) {
    const int axis = longest_axis(centres.size());
    std::ranges::nth_element(items, items.begin() + std::ssize(items) / 2, {},
                             [&](const Item& item) { return item.box.centre()[axis]; });
    add_subtree(items.first(items.size() / 2));
    add_subtree(items.subspan(items.size() / 2));
  }
  nodes_[own].next = static_cast<int>(nodes_.size());
}

// By the sides on which the line passes the three edges, so that it cannot slip between triangles.
bool RayCaster::pierces(int triangle, Vec3 start, Vec3 way) const {
  const auto corner = [&](int k) { return mesh_.vertices[mesh_.triangles[triangle][k]] - start; };
  const Vec3 a = corner(0), b = corner(1), c = corner(2);
  const double u = dot(way, cross(b, c)), v = dot(way, cross(c, a)), w = dot(way, cross(a, b));
  if (std::min({u, v, w}) < 0 && std::max({u, v, w}) > 0) return false;
  const double share = dot(a, cross(b, c)) / (u + v + w);
  return share > 0 && share < 1;
}

bool RayCaster::is_occluded(Vec3 start, Vec3 way) const {
  const Ray ray(start, way);
  for (std::size_t n = 0; n < nodes_.size();) {
    const Node& node = nodes_[n];
    const bool meets = ray.meets(node.box);
    if (meets && node.triangle >= 0 && pierces(node.triangle, start, way)) return true;
    n = meets ? n + 1 : node.next;
  }
  return false;
}

}  // namespace scree::survey
