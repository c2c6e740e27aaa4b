#include "scree/survey/point_cloud.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"

namespace scree::survey {
namespace {

// Moves the low 21 bits to every third place.
std::uint64_t spaced_bits(std::uint64_t bits) {
  bits = (bits | bits << 32) & 0x001f00000000ffff;
  bits = (bits | bits << 16) & 0x001f0000ff0000ff;
  bits = (bits | bits << 8) & 0x100f00f00f00f00f;
  bits = (bits | bits << 4) & 0x10c30c30c30c30c3;
  return (bits | bits << 2) & 0x1249249249249249;
}

constexpr double kMostCells = 0x1p21 - 2;  // along an axis

double longest_side(const Box& box) { return box.size()[longest_axis(box.size())]; }

struct MortonEntry {
  std::uint64_t cell;
  int index;

  auto operator<=>(const MortonEntry&) const = default;
};

// Sorts the points by the Morton codes of their cubes.
std::vector<MortonEntry> morton_sorted(std::span<const Vec3> points, Vec3 corner, double cell) {
  std::vector<MortonEntry> sorted(points.size());
  for (int i = 0; i < std::ssize(points); ++i) {
    const Vec3 at = (points[i] - corner) / cell;
    const auto bits = [&](int axis) { return spaced_bits(static_cast<std::uint64_t>(at[axis])); };
    sorted[i] = {bits(0) | bits(1) << 1 | bits(2) << 2, i};
  }
  std::ranges::sort(sorted);
  return sorted;
}

}  // namespace

PointCloud::PointCloud(Points points) : bounds_(bounds_of(points)) {
  if (points.empty()) return;
  const double cell = max(longest_side(bounds_) / kMostCells, 1e-300);
  std::vector<std::uint64_t> cells;
  points_.reserve(points.size()), cells.reserve(points.size());
  for (const MortonEntry& entry : morton_sorted(points, bounds_.low, cell))
    points_.push_back(points[entry.index]), cells.push_back(entry.cell);
  points = Points();

  // A range is split where its Morton codes first differ (Lauterbach et al. 2009).
  constexpr int kLeafSize = 32;
  bvh_ = Bvh(size(), kLeafSize, [&](int first, int end) {
    const std::uint64_t bit = std::bit_floor(cells[first] ^ cells[end - 1]);
    const auto upper = std::partition_point(cells.begin() + first, cells.begin() + end,
                                            [&](std::uint64_t code) { return (code & bit) == 0; });
    return bit == 0 ? std::midpoint(first, end) : static_cast<int>(upper - cells.begin());
  });
  bvh_.fit([&](int i) { return Box{points_[i], points_[i]}; });
}

// `found` is kept sorted, so its last entry bounds the search. This is most of a survey's time, and
// recursion is about a fifth faster here than BvhView::cheapest_first().
void PointCloud::seek_nearest(int n, Vec3 place, std::span<Neighbour> found) const {
  const BvhNode& node = bvh_.nodes[n];
  if (node.count > 0) {
    for (int i = node.first, end = i + node.count; i < end; ++i) {
      const double distance_squared = norm_squared(points_[i] - place);
      if (distance_squared >= found.back().distance_squared) continue;
      std::size_t k = found.size() - 1;
      for (; k > 0 && found[k - 1].distance_squared > distance_squared; --k)
        found[k] = found[k - 1];
      found[k] = {i, distance_squared};
    }
    return;
  }
  const auto child = [&](int c) { return Neighbour{c, bvh_.nodes[c].box.distance_squared(place)}; };
  Neighbour near = child(node.first), far = child(node.first + 1);
  if (far.distance_squared < near.distance_squared) std::swap(near, far);
  for (const Neighbour each : {near, far}) {
    if (each.distance_squared < found.back().distance_squared)
      seek_nearest(each.index, place, found);
  }
}

void PointCloud::nearest(Vec3 place, int count, Neighbours& found) const {
  found.assign(min(count, size()), {0, kInfinity});
  if (!found.empty()) seek_nearest(0, place, found);
}

Neighbour PointCloud::nearest(Vec3 place) const {
  Neighbour found{0, kInfinity};
  if (size() > 0) seek_nearest(0, place, {&found, 1});
  return found;
}

bool PointCloud::any_within(Vec3 place, double radius) const {
  Neighbour found{-1, square(radius)};
  if (size() > 0) seek_nearest(0, place, {&found, 1});
  return found.index >= 0;
}

void PointCloud::within(Vec3 place, double radius, Neighbours& found) const {
  found.clear();
  search([&](const Box& box) { return box.distance_squared(place) < square(radius); },
         [&](int first, int end) {
           for (int i = first; i < end; ++i) {
             const double distance_squared = norm_squared(points_[i] - place);
             if (distance_squared < square(radius)) found.push_back({i, distance_squared});
           }
         });
}

double PointCloud::spacing() const {
  constexpr int kNeighbours = 16;
  std::vector<double> sides;
  Neighbours found;
  for (const int i : spread_indices(size(), 2000)) {
    nearest(points_[i], kNeighbours + 1, found);
    sides.push_back(sqrt(kPi * found.back().distance_squared / kNeighbours));
  }
  return median(std::move(sides));
}

std::vector<int> spread_indices(int size, int most) {
  std::vector<int> indices(min(size, most));
  for (std::size_t k = 0; k < indices.size(); ++k)
    indices[k] = static_cast<int>(k * size / indices.size());
  return indices;
}

double median(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return NAN;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

Points voxel_downsampled(std::span<const Vec3> points, double cell, Thinning how) {
  if (points.empty()) return {};
  const Box box = bounds_of(points);
  if (longest_side(box) > kMostCells * cell) {
    throw bad_input(text("the cloud spans ", longest_side(box),
                         " m, which is too much for cubes of ", cell,
                         " m. Crop it, in case it has stray points"));
  }
  // The cubes are fixed in space, so that a crop changes nothing within it.
  Vec3 corner;
  for (int axis = 0; axis < 3; ++axis)
    corner[axis] = min(cell * floor(box.low[axis] / cell), box.low[axis]);
  const std::vector<MortonEntry> sorted = morton_sorted(points, corner, cell);
  Points kept;
  for (auto first = sorted.begin(), end = first; first != sorted.end(); first = end) {
    Vec3 sum;
    for (; end != sorted.end() && end->cell == first->cell; ++end)
      sum += points[end->index] - corner;
    const Vec3 mean = corner + sum / static_cast<double>(end - first);
    const auto off_mean = [&](const MortonEntry& each) {
      return norm_squared(points[each.index] - mean);
    };
    kept.push_back(how == Thinning::kMean
                       ? mean
                       : points[std::ranges::min_element(first, end, {}, off_mean)->index]);
  }
  return kept;
}

}  // namespace scree::survey
