#include "scree/solver/terrain/back_faces.hpp"

#include <algorithm>
#include <set>

namespace scree {
namespace {

struct Component {
  std::vector<int> facets;
  std::vector<Segment> rim;
  bool is_upright = true;
};

// The connected components of the mesh. A seam joins two boundaries. A wall is not joined to the
// ground that it stands on, and nothing is joined across a non-manifold edge.
class Components {
 public:
  explicit Components(const TerrainView& terrain)
      : terrain_(terrain), label_(terrain.mesh.facet_count, -1) {
    for (int f = 0; f < terrain.mesh.facet_count; ++f) {
      for (int k = 0; k < 3; ++k) {
        if (is_welded(f, k) && std::ranges::count(facet(facet(f).neighbour[k]).neighbour, f) == 0)
          non_manifold_.insert(ends_of(f, k));
      }
    }
    for (int f = 0; f < terrain.mesh.facet_count; ++f) {
      if (label_[f] < 0) flood(f);
    }
  }

  const std::vector<Component>& all() const { return all_; }
  // The raster's facets belong to no component, and get -1.
  int label(int f) const { return terrain_.in_mesh(f) ? label_[f] : -1; }

  bool is_joined(int f, int k) const {
    if (is_welded(f, k)) return !non_manifold_.contains(ends_of(f, k));
    const int next = facet(f).neighbour[k];
    if (next == kNoFacet) return false;
    const Segment edge = terrain_.triangle(f).edge(k);
    const Vec3 middle = edge.at(0.5);
    for (int side = 0; side < 3; ++side) {
      const Segment other = terrain_.triangle(next).edge(side);
      if (dot(other.span(), edge.span()) < 0 && is_open(next, side) &&
          norm(other.nearest(middle) - middle) <= TerrainView::kSeamWidth * norm(edge.span()))
        return true;
    }
    return false;
  }

 private:
  const Facet& facet(int f) const { return terrain_.mesh.facets[f]; }
  std::pair<int, int> ends_of(int f, int k) const {
    return std::minmax(facet(f).corner[k], facet(f).corner[(k + 1) % 3]);
  }
  bool is_welded(int f, int k) const {
    const int next = facet(f).neighbour[k];
    if (next == kNoFacet || !terrain_.in_mesh(next)) return false;
    const auto [a, b] = ends_of(f, k);
    return std::ranges::count(facet(next).corner, a) + std::ranges::count(facet(next).corner, b) ==
           2;
  }
  bool is_open(int f, int k) const {
    return terrain_.in_mesh(f)
               ? !is_welded(f, k)
               : terrain_.raster.neighbour(f - terrain_.mesh.facet_count, k) == kNoFacet;
  }

  void flood(int seed) {
    constexpr double kPlumb = 1e-3;  // rad
    label_[seed] = static_cast<int>(all_.size());
    Component& part = all_.emplace_back(Component{{seed}});
    for (std::size_t done = 0; done < part.facets.size(); ++done) {
      const int f = part.facets[done];
      part.is_upright = part.is_upright && fabs(facet(f).normal.z) < kPlumb;
      for (int k = 0; k < 3; ++k) {
        const int next = facet(f).neighbour[k];
        if (!is_joined(f, k)) {
          part.rim.push_back(terrain_.triangle(f).edge(k));
        } else if (!terrain_.in_mesh(next)) {
          part.is_upright = false;
        } else if (label_[next] < 0) {
          label_[next] = label_[seed];
          part.facets.push_back(next);
        }
      }
    }
  }

  const TerrainView& terrain_;
  std::vector<int> label_;
  std::set<std::pair<int, int>> non_manifold_;
  std::vector<Component> all_;
};

// A point is aloft if it is over the top of another component or over the floor. It is beside them
// if neither lies above or below it.
enum class Position { kAloft, kBeside, kGrounded };

Position position_of(Vec3 point, int label, const Components& parts, const TerrainView& terrain,
                     const Box& floor) {
  constexpr double kSlack = 1e-6;  // m
  const bool over_floor = floor.grown(-kSlack).contains({point.x, point.y, floor.centre().z});
  double drop = over_floor ? point.z - floor.low.z : kInfinity;
  bool is_ground = over_floor, is_beside = !over_floor;
  const Box column{at_height(plan(point), -kInfinity), at_height(plan(point), kInfinity)};
  terrain.each_over(column.grown(kSlack), [&](int f, const Triangle& facet) {
    if (fabs(facet.normal.z) < kSlack || parts.label(f) == label) return;
    const double fall = facet.height(point) / facet.normal.z;
    if (facet.misses(point - Vec3{0, 0, fall}, kSlack)) return;
    is_beside = false;
    if (fall < -kSlack || fall >= drop) return;
    drop = fall;
    is_ground = facet.normal.z > 0;
  });
  if (is_beside) return Position::kBeside;
  return is_ground && drop > kSlack ? Position::kAloft : Position::kGrounded;
}

bool is_two_sided(int label, const Components& parts, const TerrainView& terrain,
                  const Box& floor) {
  // A smaller share of the boundary is taken for the noise of a scan.
  constexpr double kLeastShare = 0.02;
  constexpr int kSamples = 200;
  const Component& part = parts.all()[label];
  if (part.rim.empty()) return false;
  if (part.is_upright) return true;
  double length = 0;
  for (const Segment& edge : part.rim) length += norm(edge.span());
  const auto position_at = [&](Vec3 point) {
    return position_of(point, label, parts, terrain, floor);
  };
  int aloft = 0, beside = 0;
  double along = 0.5 * length / kSamples;
  for (const Segment& edge : part.rim) {
    const double span = norm(edge.span());
    while (along < span) {
      const Position position = position_at(edge.at(along / span));
      aloft += position == Position::kAloft ? 1 : 0;
      beside += position == Position::kBeside ? 1 : 0;
      along += length / kSamples;
    }
    along -= span;
  }
  if (aloft >= kLeastShare * kSamples) return true;
  if (beside < kLeastShare * kSamples) return false;

  // A gallery that is wider than the ground has its open ends beside it, so its facets are tested.
  int spanning = 0;
  for (std::size_t n = 0; n < kSamples; ++n) {
    const Triangle facet = terrain.triangle(part.facets[n * part.facets.size() / kSamples]);
    spanning += position_at(facet.centre()) == Position::kAloft ? 1 : 0;
  }
  return 4 * spanning >= kSamples;
}

}  // namespace

std::vector<Facet> add_back_faces(const TerrainView& terrain, std::span<Facet> fronts,
                                  const Box& floor) {
  const Components parts(terrain);
  std::vector<Facet> backs;
  for (int label = 0; label < std::ssize(parts.all()); ++label) {
    if (!is_two_sided(label, parts, terrain, floor)) continue;
    const std::vector<int>& facets = parts.all()[label].facets;
    for (int back = kNoFacet - static_cast<int>(backs.size()); const int f : facets) {
      fronts[f].sheet = label + 1;
      fronts[f].back = --back;
    }
    for (const int f : facets) {
      Facet& back = backs.emplace_back(fronts[f]);
      back.normal = -back.normal;
      back.back = kNoFacet;
      // After the swap, edge k of the back is edge 2 - k of the front.
      std::swap(back.corner[1], back.corner[2]);
      for (int k = 0; k < 3; ++k) {
        const int next = fronts[f].neighbour[2 - k];
        back.neighbour[k] =
            parts.is_joined(f, 2 - k) && parts.label(next) == label ? fronts[next].back : kNoFacet;
      }
    }
  }
  return backs;
}

}  // namespace scree
