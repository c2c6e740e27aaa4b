#include "scree/solver/dem/fracture/cut.hpp"

#include <algorithm>
#include <numeric>

#include "scree/physics/rotation.hpp"
#include "scree/solver/core/task.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/dem/fracture/voronoi.hpp"

namespace scree {
namespace {

using Pieces = std::vector<SolidCell>;

// The least thickness, as a share of a typical fragment's width. See SolidCell::thickness().
constexpr double kSliver = 0.04;
// A piece that is more concave than this is cut again.
constexpr double kMostConcavity = 0.35;

// The plane through the corners' mean, normal to their principal axis, found by power iteration.
Plane cross_section(const SolidCell& piece) {
  const std::vector<Vec3> corners = piece.corners();
  const Vec3 centre =
      std::accumulate(corners.begin(), corners.end(), Vec3{}) / static_cast<double>(corners.size());
  Mat3 spread;
  for (const Vec3& corner : corners) spread = spread + outer(corner - centre, corner - centre);
  Vec3 axis{0.6, 0.5, 0.62};
  for (int n = 0; n < 12; ++n) axis = unit(spread * axis);
  return {centre, axis};
}

// Finds the plane with this normal that has a share of the volume below it, by false position.
Plane plane_at_share(const SolidCell& piece, Vec3 normal, double share) {
  struct Trial {
    double level, excess;
  };
  const std::vector<Vec3> corners = piece.corners();
  Trial low{-support(corners, -normal), -share}, high{support(corners, normal), 1 - share},
      trial{0, 1};
  for (int n = 0; n < 40 && fabs(trial.excess) > 1e-3 * min(share, 1 - share); ++n) {
    trial.level =
        std::lerp(low.level, high.level, clamp(low.excess / (low.excess - high.excess), 0.1, 0.9));
    trial.excess = piece.below({trial.level * normal, normal}).volume() / piece.volume() - share;
    (trial.excess < 0 ? low : high) = trial;
  }
  return {trial.level * normal, normal};
}

class Cutter {
 public:
  Cutter(const Shape& mass, const Pose& pose, const Cut& cut, std::uint64_t seed,
         std::function<void()> progress)
      : mass_(mass), pose_(pose), cut_(cut), progress_(std::move(progress)), random_(seed) {
    const Vec3 normal = cut.slab_normal * pose.rotation;
    stretch_ = identity() + (cut.slab - 1) * outer(normal, normal);
    const double count = static_cast<double>(cut.fragments) * (cut.exponent ? cut.size_range : 1);
    double width = std::cbrt(mass.volume / count / square(cut.slab));
    for (const JointSet& set : cut.sets) width = min(width, set.spacing);
    thinnest_ = cut.thinnest.value_or(kSliver * width);
  }

  double thinnest() const { return thinnest_; }
  int slivers() const { return slivers_; }

  Pieces jointed() {
    Pieces pieces{SolidCell(mass_)};
    for (const auto& [point, normal] : cut_.planes)
      pieces = cut_by(pieces, std::array{Plane{pose_.to_body(point), normal * pose_.rotation}});
    for (const JointSet& set : cut_.sets) pieces = cut_by(pieces, joints_of(set));
    return pieces;
  }

  // Cutting concave pieces adds to their number, so this may have to start again with fewer.
  Pieces to_count(const Pieces& jointed) {
    Pieces pieces;
    std::int64_t aim = cut_.fragments;
    for (int attempt = 0; attempt < 4; ++attempt) {
      pieces.clear();
      for (SolidCell& piece : divided(jointed, aim, cut_.levels))
        add_nearly_convex(pieces, std::move(piece), 3);
      const std::int64_t excess = std::ssize(pieces) - cut_.fragments;
      if (excess <= 0 || aim <= std::ssize(jointed)) break;
      aim -= excess + (excess + 3) / 4;
    }
    top_up(pieces);
    return pieces;
  }

 private:
  // Returns both sides, unless one would be a sliver.
  std::optional<std::array<SolidCell, 2>> split(const SolidCell& piece, const Plane& plane) const {
    progress_();
    std::array sides{piece.below(plane), piece.below(plane.flipped())};
    if (min(sides[0].thickness(), sides[1].thickness()) < thinnest_) return std::nullopt;
    return sides;
  }
  std::optional<std::array<SolidCell, 2>> halved(const SolidCell& piece) const {
    return split(piece, plane_at_share(piece, cross_section(piece).normal, 0.5));
  }

  std::vector<Plane> joints_of(const JointSet& set) {
    const Vec3 normal = set.normal * pose_.rotation;
    std::vector<Plane> joints;
    for (double level = random_.next() * set.spacing - mass_.outer_radius;
         level < mass_.outer_radius;) {
      const Vec3 tilt = tan(radians(set.scatter)) * across(random_.in_unit_ball(), normal);
      joints.push_back({level * normal, unit(normal + tilt)});
      level += set.spacing * (1 + cut_.spacing_scatter * (2 * random_.next() - 1));
    }
    return joints;
  }

  // The middle plane goes first, so that the others meet smaller pieces.
  Pieces cut_by(const Pieces& pieces, std::span<const Plane> planes) {
    if (planes.empty()) return pieces;
    const Plane& plane = planes[planes.size() / 2];
    Pieces after;
    for (const SolidCell& piece : pieces) {
      const auto [low, high] =
          std::ranges::minmax(piece.cell().vertices, {}, [&](Vec3 at) { return plane.height(at); });
      if (plane.height(low) >= 0 || plane.height(high) <= 0) {
        after.push_back(piece);
      } else if (auto sides = split(piece, plane)) {
        std::ranges::move(*sides, std::back_inserter(after));
      } else {
        const double share = piece.below(plane).volume() / piece.volume();
        slivers_ += share > 1e-9 && share < 1 - 1e-9 ? 1 : 0;
        after.push_back(piece);
      }
    }
    return cut_by(cut_by(after, planes.first(planes.size() / 2)),
                  planes.subspan(planes.size() / 2 + 1));
  }

  // Divides each whole into its share of the count, which goes by volume.
  Pieces divided(const Pieces& wholes, std::int64_t count, std::int64_t levels) {
    const auto spare = static_cast<double>(count - std::ssize(wholes));
    if (spare <= 0) return wholes;
    double total = 0, before = 0;
    for (const SolidCell& whole : wholes) total += whole.volume();
    Pieces pieces;
    for (const SolidCell& whole : wholes) {
      const std::int64_t had = std::llround(spare * before / total);
      before += whole.volume();
      const std::int64_t own = 1 + std::llround(spare * before / total) - had;
      if (cut_.exponent) {
        add_sized(pieces, whole, volumes_drawn(own));
      } else {
        const auto cells =
            std::llround(pow(static_cast<double>(own), 1.0 / static_cast<double>(levels)));
        Pieces parts = cells_of(whole, cells);
        if (levels > 1) parts = divided(parts, own, levels - 1);
        std::ranges::move(parts, std::back_inserter(pieces));
      }
    }
    return pieces;
  }

  Pieces cells_of(const SolidCell& whole, std::int64_t count) {
    std::vector<Vec3> seeds;
    while (count > 1 && std::ssize(seeds) < count) {
      const std::optional<Vec3> seed = whole.random_point(random_);
      if (!seed) break;
      seeds.push_back(*seed);
    }
    return voronoi_fracture(whole, seeds, stretch_, thinnest_, progress_).pieces;
  }

  // Stratified samples of the truncated power law, largest first, in an arbitrary unit.
  std::vector<double> volumes_drawn(std::int64_t count) {
    const double exponent = cut_.exponent.value(), beyond = pow(cut_.size_range, -exponent);
    std::vector<double> volumes;
    for (double n = 0; std::ssize(volumes) < count; ++n) {
      const double share = (n + random_.next()) / static_cast<double>(count);
      volumes.push_back(pow(std::lerp(beyond, 1.0, share), -1 / exponent));
    }
    return volumes;
  }

  // Deals the volumes into two halves, splits the piece in their ratio, and repeats on each side.
  void add_sized(Pieces& pieces, const SolidCell& piece, const std::vector<double>& volumes) {
    std::vector<double> halves[2];
    double sums[2] = {};
    for (const double volume : volumes) {
      const int lighter = sums[1] < sums[0] ? 1 : 0;
      halves[lighter].push_back(volume);
      sums[lighter] += volume;
    }
    const double share = sums[0] / (sums[0] + sums[1]);
    for (int attempt = 0; attempt < 8 && volumes.size() > 1; ++attempt) {
      // A small share comes off a corner, since off a face it would be a sliver.
      const double stray = share > 0.85 || attempt > 0 ? 10 : 0.5;
      const Vec3 normal = unit(cross_section(piece).normal + stray * random_.in_unit_ball());
      const auto sides = split(piece, plane_at_share(piece, normal, share));
      if (!sides) continue;
      for (int side = 0; side < 2; ++side) add_sized(pieces, (*sides)[side], halves[side]);
      return;
    }
    pieces.push_back(piece);
  }

  void add_nearly_convex(Pieces& pieces, SolidCell piece, int cuts_left) const {
    progress_();
    auto sides = cuts_left > 0 && piece.concavity() > kMostConcavity ? halved(piece) : std::nullopt;
    if (sides)
      for (SolidCell& side : *sides) add_nearly_convex(pieces, std::move(side), cuts_left - 1);
    else
      pieces.push_back(std::move(piece));
  }

  // Halves the largest pieces until there are enough.
  void top_up(Pieces& pieces) const {
    for (std::size_t count = 0; count < pieces.size() && std::ssize(pieces) < cut_.fragments;) {
      count = pieces.size();
      std::ranges::sort(pieces, std::greater(), &SolidCell::volume);
      for (std::size_t p = 0; p < count && std::ssize(pieces) < cut_.fragments; ++p) {
        auto sides = halved(pieces[p]);
        if (!sides) continue;
        pieces[p] = std::move((*sides)[0]);
        pieces.push_back(std::move((*sides)[1]));
      }
    }
  }

  const Shape& mass_;
  const Pose& pose_;
  const Cut& cut_;
  std::function<void()> progress_;
  RandomStream random_;
  Mat3 stretch_;
  double thinnest_;
  int slivers_ = 0;
};

void require_few(const Shape& mass, const Cut& cut, const std::string& key) {
  double count = 1;
  for (const JointSet& set : cut.sets) count *= max(std::cbrt(mass.volume) / set.spacing, 1.0);
  if (count <= Cut::kMostFragments) return;
  throw bad_input(
      text(key, ".cut.sets would give about ", count,
           " fragments, and at most a million fit. Widen the spacings, which are in m"));
}

// Plates that are thinner than kFlattest of their radius would slip through the contact margin.
void reject_slivers(std::span<const Shape> shapes, const std::string& key) {
  constexpr double kFlattest = 0.004;
  const auto flat = std::ranges::count_if(
      shapes, [](const Shape& shape) { return shape.thickness < kFlattest * shape.outer_radius; });
  if (flat == 0) return;
  throw bad_input(text(key, ".cut leaves ", flat,
                       " slivers that are over 500 times as wide as they are thick. Widen the "
                       "spacing, add a joint set across them, or raise cut.thinnest"));
}

}  // namespace

Vec3 dip_normal(double dip, double dip_direction) {
  const double lean = std::sin(radians(dip)), bearing = radians(dip_direction);
  return {lean * std::sin(bearing), lean * std::cos(bearing), std::cos(radians(dip))};
}

std::vector<Shape> cut_up(const Shape& mass, const Pose& pose, const Cut& cut, std::uint64_t seed,
                          const std::string& key, const Warn& warn,
                          const std::function<void()>& poll) {
  require_few(mass, cut, key);
  const Task task("Cutting " + key);
  std::int64_t calls = 0;
  std::vector<Shape> shapes;
  const auto progress = [&] {
    if (++calls % 256 != 0) return;
    Task::note(shapes.empty() ? text(calls, " cuts") : text(shapes.size(), " fragments"));
    poll();
  };
  Cutter cutter(mass, pose, cut, seed, progress);
  const Pieces jointed = cutter.jointed();
  for (const SolidCell& piece : cutter.to_count(jointed)) {
    progress();
    shapes.push_back(piece.shape());
  }
  reject_slivers(shapes, key);
  if (cutter.slivers() > 0) {
    warn(text(key, ".cut: joints would leave slivers under ", cutter.thinnest(),
              " m thick, which stay on their neighbours"));
  } else if (jointed.size() == 1 && !(cut.planes.empty() && cut.sets.empty())) {
    warn(key + ".cut: no joint passes through the mass. Check their places and spacings");
  }
  if (std::ssize(shapes) < cut.fragments) {
    warn(text(key, ".fragments: only ", shapes.size(), " can be made without slivers under ",
              cutter.thinnest(), " m thick. Lower cut.thinnest for more"));
  }
  return shapes;
}

}  // namespace scree
