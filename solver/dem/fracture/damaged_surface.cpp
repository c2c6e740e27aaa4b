#include "scree/solver/dem/fracture/damaged_surface.hpp"

#include <algorithm>
#include <map>

namespace scree {
namespace {

// These are shares of a blow's radius.
constexpr double kFinest = 1.0 / 12, kCrackWidth = 0.06, kDeepestDent = 0.08;

// Longest-edge bisection. Whether an edge is halved depends on it alone, so the mesh stays closed.
class Refiner {
 public:
  Refiner(const TriangleMesh& coarse, const FractureMap& map)
      : mesh_{coarse.vertices, {}}, map_(map) {
    for (const auto& triangle : coarse.triangles) add(triangle);
  }
  TriangleMesh take() { return std::move(mesh_); }

 private:
  // Returns the edge's length if it must be halved, and otherwise 0. Faint blows get less detail.
  double length_to_split(int from, int to) const {
    const Vec3 a = mesh_.vertices[from], b = mesh_.vertices[to], middle = 0.5 * (a + b);
    const double length = norm(b - a);
    const auto needs_it = [&](const ImpactDamage& blow) {
      const double finest = (blow.amount < 0.02 * map_.rock.fracture ? 6 : 1) * kFinest;
      return length > finest * blow.radius &&
             norm(middle - blow.point) < map_.rock.reach_of(blow) + length;
    };
    return std::ranges::any_of(map_.blows, needs_it) ? length : 0;
  }

  void add(std::array<int, 3> corners) {
    const std::array lengths{length_to_split(corners[0], corners[1]),
                             length_to_split(corners[1], corners[2]),
                             length_to_split(corners[2], corners[0])};
    const auto* most = std::ranges::max_element(lengths);
    if (*most == 0) {
      mesh_.triangles.push_back(corners);
      return;
    }
    std::ranges::rotate(corners, corners.begin() + (most - lengths.begin()));
    const auto [a, b, c] = corners;
    const auto [entry, is_new] = middles_.try_emplace(std::minmax(a, b), mesh_.vertex_count());
    if (is_new) mesh_.vertices.push_back(0.5 * (mesh_.vertices[a] + mesh_.vertices[b]));
    const int middle = entry->second;
    add({a, middle, c});
    add({middle, b, c});
  }

  TriangleMesh mesh_;
  const FractureMap& map_;
  std::map<std::pair<int, int>, int> middles_;
};

// The distance to the nearest face between the Voronoi cells that the block would break into.
double distance_to_crack(std::span<const Vec3> seeds, Vec3 place) {
  if (seeds.empty()) return kInfinity;
  const Vec3 own =
      std::ranges::min(seeds, {}, [&](Vec3 seed) { return norm_squared(seed - place); });
  double nearest = kInfinity;
  for (const Vec3& other : seeds) {
    if (other != own) nearest = min(nearest, dot(0.5 * (own + other) - place, unit(other - own)));
  }
  return nearest;
}

}  // namespace

DamagedSurface damaged_surface(const Shape& shape, const FractureMap& map, double time) {
  const FractureLaw& rock = map.rock;
  DamagedSurface surface{Refiner(shape.surface, map).take(), {}, {}};
  TriangleMesh& mesh = surface.mesh;
  std::vector<Vec3> normals(mesh.vertices.size()), seeds;
  for (int t = 0; t < mesh.triangle_count(); ++t) {
    for (const int corner : mesh.triangles[t]) normals[corner] += mesh.area_vector(t);
  }
  const double radius = min(rock.radius, std::cbrt(shape.volume));
  for (int v = 0; v < mesh.vertex_count(); ++v) {
    Vec3& place = mesh.vertices[v];
    const double worst = map.worst_at(place);
    if (worst > rock.crack && seeds.empty()) seeds = map.seeds(shape);
    const bool is_cracked =
        worst > rock.crack && distance_to_crack(seeds, place) < kCrackWidth * radius;
    surface.damage.push_back(map.at(place, time) / rock.fracture);
    surface.marks.push_back(is_cracked ? 2 : worst > rock.dent ? 1 : 0);
    const double dent = clamp((worst - rock.dent) / rock.fracture, 0.0, 1.0);
    place -= dent * min(kDeepestDent * radius, 0.2 * shape.thickness) * unit(normals[v]);
  }
  return surface;
}

}  // namespace scree
