#include "scree/solver/parallel/bisection.hpp"

#include <algorithm>
#include <numeric>

namespace scree {
namespace {

struct Bisector {
  std::span<const WeightedPoint> points;
  std::vector<int>& owners;

  struct Split {
    std::size_t count = 0;  // on the lower side
    double cost = 0;
  };

  // Sorts the ids along the axis.
  Split split(std::span<int> ids, int axis, double share) const {
    std::ranges::sort(ids, {}, [&](int id) { return std::pair(points[id].position[axis], id); });
    double bodies = 0, contacts = 0;
    for (const int id : ids) bodies += points[id].body_work, contacts += points[id].contact_work;
    Split at;
    double low_bodies = 0, low_contacts = 0;
    for (; at.count + 1 < ids.size() && low_bodies + low_contacts < share * (bodies + contacts);
         ++at.count) {
      low_bodies += points[ids[at.count]].body_work;
      low_contacts += points[ids[at.count]].contact_work;
    }
    const auto slower = [&](double low, double all) {
      return max(low / share, (all - low) / (1 - share));
    };
    at.cost = slower(low_bodies, bodies) + slower(low_contacts, contacts);
    const double level = points[ids[at.count]].position[axis];
    for (const int id : ids) {
      const WeightedPoint& point = points[id];
      if (fabs(point.position[axis] - level) < 2 * point.radius)
        at.cost += 0.5 * (point.body_work + point.contact_work);
    }
    return at;
  }

  void divide(std::span<int> ids, int first_rank, int ranks) const {
    if (ranks == 1 || ids.size() < 2) {
      for (const int id : ids) owners[id] = first_rank;
      return;
    }
    const int lower = ranks / 2;
    Split best{0, kInfinity};
    std::vector<int> order;
    for (int axis = 0; axis < 3; ++axis) {
      const Split next = split(ids, axis, static_cast<double>(lower) / ranks);
      if (axis > 0 && next.cost >= best.cost) continue;
      best = next;
      order.assign(ids.begin(), ids.end());
    }
    divide(std::span(order).first(best.count), first_rank, lower);
    divide(std::span(order).subspan(best.count), first_rank + lower, ranks - lower);
  }
};

}  // namespace

std::vector<int> recursive_bisection(std::span<const WeightedPoint> points, int ranks) {
  std::vector<int> owners(points.size()), ids(points.size());
  std::iota(ids.begin(), ids.end(), 0);
  Bisector{points, owners}.divide(ids, 0, ranks);
  return owners;
}

}  // namespace scree
