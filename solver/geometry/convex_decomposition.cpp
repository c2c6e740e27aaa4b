#include "scree/solver/geometry/convex_decomposition.hpp"

#include <algorithm>
#include <optional>

#include "scree/solver/core/errors.hpp"
#include "scree/solver/geometry/cut_solid.hpp"

namespace scree {
namespace {

constexpr std::size_t kMostSamples = 500;  // per kind of point that judges a plane
constexpr std::size_t kEdgesTried = 4;     // reflex edges tried for each cut
constexpr int kTurns = 4;                  // planes tried through each of those, square to the hull
constexpr double kTiedVolume = 1e-4;       // as a share of the hull's volume

Vec3 middle(const ReflexEdge& reflex_edge) {
  return 0.5 * (reflex_edge.edge.from + reflex_edge.edge.to);
}

// Two unit vectors at right angles to each other and to a third.
std::array<Vec3, 2> axes_across(Vec3 normal) {
  const Vec3 first = unit(across(fabs(normal.x) < 0.7 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}, normal));
  return {first, cross(normal, first)};
}

void add_samples(std::vector<Vec3>& samples, const std::vector<Vec3>& points) {
  const std::size_t stride = points.size() / kMostSamples + 1;
  for (std::size_t k = 0; k < points.size(); k += stride) samples.push_back(points[k]);
}

// The reflex edges that lie deepest in the hull, no two of them within `spacing` of each other.
std::vector<ReflexEdge> deepest_reflex_edges(const CutSolid& solid, const ConvexPolyhedron& hull,
                                             double spacing) {
  std::vector<std::pair<double, const ReflexEdge*>> by_depth;
  by_depth.reserve(solid.reflex_edges.size());
  for (const ReflexEdge& reflex_edge : solid.reflex_edges) {
    by_depth.emplace_back(-depth_in(hull, middle(reflex_edge)), &reflex_edge);
  }
  std::ranges::sort(by_depth);
  std::vector<ReflexEdge> chosen;
  for (const auto& entry : by_depth) {
    const ReflexEdge& reflex_edge = *entry.second;
    const auto is_near = [&](const ReflexEdge& other) {
      return norm(middle(other) - middle(reflex_edge)) < spacing;
    };
    if (std::ranges::none_of(chosen, is_near)) chosen.push_back(reflex_edge);
    if (chosen.size() == kEdgesTried) break;
  }
  return chosen;
}

// Keeps the plane that leaves the least volume in the hulls of its sides. The earlier wins a tie.
struct PlaneSearch {
  const CutSolid& solid;
  double least_inner_radius;
  double tie;  // m3
  std::vector<Vec3> samples;
  double least_volume = kInfinity;
  std::optional<Plane> best;

  bool try_plane(const Plane& plane) {
    const double volume = hull_volume_below(plane) + hull_volume_below(plane.flipped());
    if (volume >= least_volume - tie) return false;
    least_volume = volume;
    best = plane;
    return true;
  }

  // Returns infinity for a sliver. The samples lie in the solid, so its true hull is no thinner.
  double hull_volume_below(const Plane& plane) const {
    std::vector<Vec3> points, outline;
    for (const SolidFace& face : solid.faces) {
      for (const auto& [from, to] : face.rim) {
        if (solid.is_below(plane, from) && !solid.is_below(plane, to)) {
          outline.push_back(solid.crossing(plane, from, to));
        }
      }
    }
    add_samples(points, outline);
    std::ranges::copy_if(samples, std::back_inserter(points),
                         [&](Vec3 point) { return solid.is_below(plane, point); });
    try {
      const ConvexPolyhedron hull = convex_hull(points);
      const MassProperties mass = mass_properties(surface_of(hull));
      return depth_in(hull, mass.centre) < least_inner_radius ? kInfinity : mass.volume;
    } catch (const Error&) {
      return kInfinity;  // the points are flat, or there are none
    }
  }
};

// Shifts and tilts the best plane by ever smaller amounts, since a scan's edges are only hints.
void refine(PlaneSearch& search, double radius) {
  for (const double amount : {0.3, 0.15, 0.07}) {
    const std::array<Vec3, 2> axes = axes_across(search.best->normal);
    for (const Vec3& axis : axes) {
      const auto [point, normal] = *search.best;
      if (!search.try_plane({point, unit(normal + amount * axis)})) {
        search.try_plane({point, unit(normal - amount * axis)});
      }
    }
    const auto [point, normal] = *search.best;
    const Vec3 shift = 0.5 * amount * radius * normal;
    if (!search.try_plane({point + shift, normal})) search.try_plane({point - shift, normal});
  }
}

// Returns the best of some tens of planes, if any leaves both sides that inner radius. Planes along
// reflex edges are tried first, and so win ties. `hull` is the solid's convex hull.
std::optional<Plane> best_splitting_plane(const CutSolid& solid, const ConvexPolyhedron& hull,
                                          double least_inner_radius) {
  const ConvexPart whole = as_part(hull);
  const std::vector<ReflexEdge> reflex_edges =
      deepest_reflex_edges(solid, hull, 0.25 * whole.outer_radius);
  PlaneSearch search{solid, least_inner_radius, kTiedVolume * volume_of(hull)};
  add_samples(search.samples, hull.vertices);
  add_samples(search.samples, solid.vertices());
  for (const ReflexEdge& reflex_edge : reflex_edges) {
    for (const Vec3& normal :
         {reflex_edge.left, reflex_edge.right, unit(reflex_edge.left - reflex_edge.right)}) {
      search.try_plane({middle(reflex_edge), normal});
    }
  }
  for (const ReflexEdge& reflex_edge : reflex_edges) {
    const auto [u, v] = axes_across(face_towards(hull, middle(reflex_edge)).normal);
    for (int turn = 0; turn < kTurns; ++turn) {
      const double angle = kPi * turn / kTurns;
      search.try_plane({middle(reflex_edge), std::cos(angle) * u + std::sin(angle) * v});
    }
  }
  for (const Vec3& axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
    search.try_plane({whole.centre, axis});
  }
  if (search.best) refine(search, whole.outer_radius);
  return search.best;
}

// The decomposition is greedy: it always cuts the piece whose hull has the most excess volume.
constexpr double kCloseEnough = 0.02;  // excess, as a fraction of the solid's volume
constexpr double kLeastGain = 0.001;   // likewise; a smaller gain is not worth another part
constexpr double kThinnest = 0.1;      // a part's least inner radius over the whole hull's

struct Candidate {
  explicit Candidate(CutSolid given)
      : solid(std::move(given)),
        hull(convex_hull(solid.vertices())),
        excess(volume_of(hull) - solid.volume()) {}

  CutSolid solid;
  ConvexPolyhedron hull;
  double excess;  // m3, the hull's volume less the solid's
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
  // The first cuts around a pit gain nothing, so cutting goes on, and the last gain is kept.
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
