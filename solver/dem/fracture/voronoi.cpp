#include "scree/solver/dem/fracture/voronoi.hpp"

#include <algorithm>
#include <numeric>

namespace scree {
namespace {

class Cells {
 public:
  Cells(std::span<const Vec3> seeds, const Mat3& stretch, double volume)
      : seeds_(seeds),
        stretch_(stretch),
        spacing_(std::cbrt(volume * determinant(stretch) / static_cast<double>(seeds.size()))) {
    for (int s = 0; s < std::ssize(seeds); ++s) by_x_.emplace_back((stretch * seeds[s]).x, s);
    std::ranges::sort(by_x_);
  }

  // Clips by the bisectors of other seeds, in growing shells, until those are too far to cut.
  ConvexPolyhedron of(int seed, ConvexPolyhedron cell) const {
    const Vec3 centre = seeds_[seed];
    const auto reach = [&] {
      double most = 0;
      for (const Vec3& vertex : cell.vertices) most = max(most, norm(stretch_ * (vertex - centre)));
      return 2 * most;
    };
    for (double inner = 0, outer = 2 * spacing_; inner < reach(); inner = outer, outer *= 2) {
      for (const auto& [distance, other] : shell(centre, inner, outer)) {
        if (distance > reach()) break;
        const Vec3 apart = seeds_[other] - centre;
        cell = clipped(cell, {centre + 0.5 * apart, unit(stretch_ * (stretch_ * apart))});
      }
    }
    return cell;
  }

 private:
  using Ranked = std::vector<std::pair<double, int>>;

  Ranked shell(Vec3 centre, double inner, double outer) const {
    Ranked found;
    const double x = (stretch_ * centre).x;
    for (auto at = std::ranges::lower_bound(by_x_, std::pair(x - outer, 0));
         at != by_x_.end() && at->first <= x + outer; ++at) {
      const double squared = norm_squared(stretch_ * (seeds_[at->second] - centre));
      if (squared > square(inner) && squared <= square(outer))
        found.emplace_back(sqrt(squared), at->second);
    }
    std::ranges::sort(found);
    return found;
  }

  std::span<const Vec3> seeds_;
  Mat3 stretch_;
  double spacing_;
  Ranked by_x_;
};

// Halves the mass recursively, so that each cell is cut from little more than its own part.
void share_out(const SolidCell& piece, std::span<const ConvexPolyhedron> cells,
               std::span<const Vec3> seeds, std::span<int> chosen, std::span<SolidCell> parts,
               const std::function<void()>& progress) {
  if (chosen.size() == 1) {
    progress();
    parts[chosen[0]] = piece.within(cells[chosen[0]]);
    return;
  }
  Box box;
  for (const int s : chosen) box.include(seeds[s]);
  const int axis = longest_axis(box.size());
  std::ranges::sort(chosen, {}, [&](int s) { return std::pair(seeds[s][axis], s); });
  for (const double side : {1, -1}) {
    const auto half =
        side > 0 ? chosen.first(chosen.size() / 2) : chosen.subspan(chosen.size() / 2);
    Vec3 normal;
    normal[axis] = side;
    double farthest = -kInfinity;
    for (const int s : half) farthest = max(farthest, support(cells[s].vertices, normal));
    share_out(piece.below({(farthest + 1e-3 * box.size()[axis]) * normal, normal}), cells, seeds,
              half, parts, progress);
  }
}

std::vector<SolidCell> parts_of(const SolidCell& whole, std::span<const Vec3> seeds,
                                const Mat3& stretch, const std::function<void()>& progress) {
  const Cells finder(seeds, stretch, whole.volume());
  std::vector<ConvexPolyhedron> cells;
  cells.reserve(seeds.size());
  for (int s = 0; s < std::ssize(seeds); ++s) {
    progress();
    cells.push_back(finder.of(s, whole.cell()));
  }
  std::vector<int> all(seeds.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<SolidCell> parts(seeds.size());
  share_out(whole, cells, seeds, all, parts, progress);
  return parts;
}

}  // namespace

VoronoiCells voronoi_fracture(const SolidCell& whole, std::vector<Vec3> seeds, const Mat3& stretch,
                              double thinnest, const std::function<void()>& progress) {
  while (seeds.size() > 1) {
    std::vector<SolidCell> parts = parts_of(whole, seeds, stretch, progress);
    std::vector<Vec3> thick;
    for (std::size_t s = 0; s < seeds.size(); ++s) {
      if (parts[s].thickness() >= thinnest) thick.push_back(seeds[s]);
    }
    if (thick.size() == seeds.size()) return {std::move(parts), std::move(seeds)};
    // If most cells are too thin, half as many seeds may still give thick ones.
    if (2 * thick.size() < seeds.size())
      thick.assign(seeds.begin(), seeds.end() - std::ssize(seeds) / 2);
    seeds = std::move(thick);
  }
  seeds.resize(1);
  return {{whole}, std::move(seeds)};
}

}  // namespace scree
