#include "scree/solver/dem/crowd/box_tree.hpp"

#include <algorithm>
#include <bit>

namespace scree::crowd {
namespace {

struct Placed {
  float place[3];
  int id;
};

// Cuts at powers of two, so that no node has blocks from both sides of a cut above it.
void group(std::span<Placed> items) {
  if (items.size() <= kSimdWidth) return;
  Box box;
  for (const Placed& item : items) box.include(Vec3{item.place[0], item.place[1], item.place[2]});
  const int axis = longest_axis(box.size());
  const std::size_t half = std::bit_floor(items.size() - 1);
  std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(half), {},
                           [axis](const Placed& item) { return item.place[axis]; });
  group(items.first(half));
  group(items.subspan(half));
}

SCREE_INLINE Box box_of(const FourBoxes& node) {
  return {{least(node.low.x), least(node.low.y), least(node.low.z)},
          {-least(node.minus_high.x), -least(node.minus_high.y), -least(node.minus_high.z)}};
}

}  // namespace

void BoxTree::build(std::span<const int> ids, std::span<const BoundingSphere> balls) {
  std::vector<Placed> items;
  items.reserve(ids.size());
  for (const int id : ids) {
    const auto [x, y, z] = balls[id].centre;
    items.push_back({{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)}, id});
  }
  group(items);
  ids_.host.clear();
  for (const Placed& item : items) ids_.host.push_back(item.id);

  nodes_ = {.ids = ids_.to_device().data(), .count = ids_.size()};
  for (int width = nodes_.count; width > 1 || nodes_.levels == 0; ++nodes_.levels) {
    width = (width + kSimdWidth - 1) / kSimdWidth;
    nodes_.starts[nodes_.levels + 1] = nodes_.starts[nodes_.levels] + width;
  }
  ensure_capacity(boxes_, "scree::crowd::boxes", nodes_.starts[nodes_.levels]);
  nodes_.boxes = boxes_.data();
}

const BoxTree::Nodes& BoxTree::fit(const Space& space, const BoundingSphere* balls) {
  const Nodes tree = nodes_;
  for (int level = 0; level < tree.levels; ++level) {
    const int start = tree.starts[level], lower = level == 0 ? 0 : tree.starts[level - 1];
    const int below = level == 0 ? tree.count : start - lower;
    parallel_for(
        space, "scree::crowd::fit_boxes", tree.starts[level + 1] - start, KOKKOS_LAMBDA(int n) {
          auto& [low, minus_high] = tree.boxes[start + n];
          for (int lane = 0, child = kSimdWidth * n; lane < kSimdWidth; ++lane, ++child) {
            const Box box = child >= below ? Box{}
                            : level == 0   ? balls[tree.ids[child]].box()
                                           : box_of(tree.boxes[lower + child]);
            low.x[lane] = box.low.x, minus_high.x[lane] = -box.high.x;
            low.y[lane] = box.low.y, minus_high.y[lane] = -box.high.y;
            low.z[lane] = box.low.z, minus_high.z[lane] = -box.high.z;
          }
        });
  }
  return nodes_;
}

}  // namespace scree::crowd
