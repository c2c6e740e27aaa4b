#include "scree/solver/geometry/convex_decomposition.hpp"

#include <algorithm>

#include "scree/solver/geometry/convex_hull.hpp"
#include "scree/solver/geometry/polyhedron.hpp"
#include "scree/solver/geometry/splitting_plane.hpp"

namespace scree {
namespace {

constexpr double kCloseEnough = 0.02;  // excess, as a fraction of the solid's volume
constexpr double kLeastGain = 0.001;   // likewise; less is not worth another part
constexpr double kThinnest = 0.1;      // a part's inner radius over the whole hull's

struct Candidate {
  explicit Candidate(CutSolid given)
      : solid(std::move(given)),
        hull(convex_hull(solid.vertices())),
        excess(volume_of(hull) - solid.volume()) {}

  CutSolid solid;
  ConvexPolyhedron hull;
  double excess;  // m3
  bool may_be_cut = true;
};

// Returns whether any piece could be cut.
bool cut_worst(std::vector<Candidate>& pieces, double least_inner_radius, double least_excess) {
  for (;;) {
    Candidate& worst = *std::ranges::max_element(
        pieces, {}, [](const Candidate& piece) { return piece.may_be_cut ? piece.excess : 0; });
    if (!worst.may_be_cut || worst.excess < least_excess) return false;
    if (const std::optional<Plane> plane =
            best_splitting_plane(worst.solid, worst.hull, least_inner_radius)) {
      Candidate above(worst.solid.below(plane->flipped()));
      worst = Candidate(worst.solid.below(*plane));
      pieces.push_back(std::move(above));
      return true;
    }
    worst.may_be_cut = false;
  }
}

}  // namespace

Shape with_convex_decomposition(Shape shape, int most_parts) {
  shape.parts.clear();
  if (most_parts < 2 || shape.hull.faces.empty()) return shape;

  std::vector<Candidate> pieces;
  pieces.emplace_back(solid_of(shape.surface));
  const double least_gain = kLeastGain * shape.volume;
  double kept_excess = pieces.front().excess;
  // The first cuts around a pit gain nothing, so cutting goes on, and what has gained is kept.
  while (std::ssize(pieces) < most_parts && kept_excess >= kCloseEnough * shape.volume &&
         cut_worst(pieces, kThinnest * shape.inner_radius, least_gain)) {
    double excess = 0;
    for (const Candidate& piece : pieces) excess += piece.excess;
    if (excess > kept_excess - least_gain) continue;
    kept_excess = excess;
    shape.parts.clear();
    for (const Candidate& piece : pieces) shape.parts.push_back(as_part(piece.hull));
  }
  return shape;
}

double hull_excess(const Shape& shape) {
  if (shape.hull.faces.empty()) return 0;
  double volume = shape.parts.empty() ? volume_of(shape.hull) : 0;
  for (const ConvexPart& part : shape.parts) volume += volume_of(part.hull);
  return volume / shape.volume - 1;
}

}  // namespace scree
