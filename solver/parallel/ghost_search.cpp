// A rank's matter may fill little of its bounding box, as on a slope. Each rank therefore describes
// its region by many small boxes, which it sends to the ranks that they may concern.
#include "scree/solver/parallel/ghost_search.hpp"

namespace scree {
namespace {

// Boxes that are grouped by the cell of a coarse grid in which their centres lie.
class Cover {
 public:
  explicit Cover(std::span<const Box> boxes) {
    constexpr double kBoxesInCell = 8, kFewestAlong = 3, kMostAlong = 8;
    along_ = floor(clamp(std::cbrt(static_cast<double>(boxes.size()) / kBoxesInCell), kFewestAlong,
                         kMostAlong));
    for (const Box& box : boxes) bounds.include(box);
    for (int axis = 0; axis < 3; ++axis)
      inverse_edge_[axis] = bounds.size()[axis] > 0 ? along_ / bounds.size()[axis] : 0;
    cells.resize(static_cast<std::size_t>(along_ * along_ * along_));
    for (const Box& box : boxes) {
      if (!box.empty()) cells[cell_of(box)].include(box);
    }
  }

  int cell_of(const Box& box) const {
    const Vec3 place = each_product(box.centre() - bounds.low, inverse_edge_);
    const auto index = [&](double x) { return x > 0 ? min(floor(x), along_ - 1) : 0; };
    return static_cast<int>((index(place.x) * along_ + index(place.y)) * along_ + index(place.z));
  }

  Box bounds;
  std::vector<Box> cells;  // each bounds its boxes tightly

 private:
  double along_;
  Vec3 inverse_edge_;
};

// A part of a rank's region, within which it needs ghosts.
struct Need {
  Box box;
  int rank;
};

// Sends each rank the parts of this rank's region, and of its periodic images, that meet its items.
std::vector<Need> exchange_needs(const Communicator& ranks, const Cover& region,
                                 std::span<const Box> items, Vec3 period) {
  std::vector<Vec3> shifts;
  for (const double i : {-1, 0, 1}) {
    for (const double j : {-1, 0, 1}) {
      if ((i == 0 || period.x > 0) && (j == 0 || period.y > 0))
        shifts.push_back({i * period.x, j * period.y, 0});
    }
  }
  std::vector<std::vector<Need>> needs(ranks.size());
  for (int rank = 0; rank < ranks.size(); ++rank) {
    for (const Vec3 shift : shifts) {
      if (rank == ranks.rank() || !region.bounds.shifted(shift).meets(items[rank])) continue;
      for (const Box& cell : region.cells) {
        const Box image = cell.shifted(shift);
        if (image.meets(items[rank])) needs[rank].push_back({image, ranks.rank()});
      }
    }
  }
  return joined(ranks.alltoall(needs));
}

}  // namespace

void GhostSearch::update_bounds(const Box& own) {
  constexpr double kMargin = 0.1;  // of the diagonal
  const auto holds = [&](const Box& known) {
    return own.empty() || (known.contains(own.low) && known.contains(own.high));
  };
  if (!ranks_.any(bounds_.empty() || !holds(bounds_[ranks_.rank()]))) return;
  bounds_ =
      ranks_.allgather(std::vector{own.empty() ? own : own.grown(kMargin * norm(own.size()))});
}

std::vector<std::vector<int>> GhostSearch::find(std::span<const Box> extents,
                                                std::span<const Box> reaches, Vec3 period) {
  std::vector<std::vector<int>> sends(ranks_.size());
  if (ranks_.size() == 1) return sends;
  const Cover own(extents);
  const Cover region = reaches.data() == extents.data() ? own : Cover(reaches);
  update_bounds(own.bounds);
  // Most cells meet no other rank's region, so most items need no test.
  std::vector<std::vector<Need>> near(own.cells.size());
  for (const Need& need : exchange_needs(ranks_, region, bounds_, period)) {
    for (std::size_t cell = 0; cell < near.size(); ++cell) {
      if (own.cells[cell].meets(need.box)) near[cell].push_back(need);
    }
  }
  for (int item = 0; item < std::ssize(extents); ++item) {
    if (extents[item].empty()) continue;
    for (const auto& [box, rank] : near[own.cell_of(extents[item])]) {
      const bool is_listed = !sends[rank].empty() && sends[rank].back() == item;
      if (!is_listed && box.meets(extents[item])) sends[rank].push_back(item);
    }
  }
  return sends;
}

}  // namespace scree
