#include "scree/solver/geometry/bvh.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace scree {

Bvh::Bvh(int count, int leaf_size, const std::function<int(int, int)>& split) : level_starts{0} {
  if (count > 0) nodes.push_back({{}, 0, count});
  for (int depth = 0; level_starts.back() < std::ssize(nodes); ++depth) {
    level_starts.push_back(static_cast<int>(nodes.size()));
    for (int n = level_starts[depth]; n < level_starts[depth + 1]; ++n) {
      const int first = nodes[n].first, size = nodes[n].count, end = first + size;
      if (size <= leaf_size) continue;
      // Uneven splits must leave enough levels to finish by halving, or a query's stack overflows.
      const int halvings =
          static_cast<int>(std::bit_width(static_cast<unsigned>(size / leaf_size)));
      const int middle =
          depth + halvings < BvhView::kMaxDepth ? split(first, end) : std::midpoint(first, end);
      nodes[n] = {{}, static_cast<int>(nodes.size()), 0};
      nodes.push_back({{}, first, middle - first});
      nodes.push_back({{}, middle, end - middle});
    }
  }
}

Bvh::Bvh(std::span<const Vec3> centres, int leaf_size) {
  struct Item {
    Vec3 centre;
    int index;
  };
  std::vector<Item> items(centres.size());
  for (int i = 0; i < std::ssize(items); ++i) items[i] = {centres[i], i};
  *this = Bvh(static_cast<int>(items.size()), leaf_size, [&](int first, int end) {
    const std::span range(items.begin() + first, items.begin() + end);
    Box box;
    for (const Item& item : range) box.include(item.centre);
    const int axis = longest_axis(box.size()), middle = std::midpoint(first, end);
    std::ranges::nth_element(range, range.begin() + (middle - first), {},
                             [axis](const Item& item) { return item.centre[axis]; });
    return middle;
  });
  order.reserve(items.size());
  for (const Item& item : items) order.push_back(item.index);
}

Bvh bvh_of(const TriangleMesh& mesh, int leaf_size) {
  std::vector<Vec3> centres(mesh.triangles.size());
  for (int t = 0; t < mesh.triangle_count(); ++t) centres[t] = bounds_of(mesh.corners(t)).centre();
  Bvh tree(centres, leaf_size);
  tree.fit([&](int item) { return bounds_of(mesh.corners(tree.order[item])); });
  return tree;
}

}  // namespace scree
