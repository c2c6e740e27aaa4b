#include "scree/solver/geometry/orientation.hpp"

#include <cstdint>

#include "scree/solver/geometry/half_edges.hpp"

namespace scree {
namespace {

// As fractions of a piece's area: a net area that is round-off, and a net upward area that is no
// more than the lean of a wall given in single precision.
constexpr double kNoNetArea = 1e-9;
constexpr double kVertical = 1e-6;

// +1 keeps a triangle, -1 turns it over, and 0 is not yet reached.
using Signs = std::vector<std::int8_t>;

struct ConnectedPatch {
  std::vector<int> triangles;
  bool has_open_side = false;
};

// Gives each triangle that can be reached from the seed the sign that makes it agree with the seed.
ConnectedPatch flood(const TriangleMesh& mesh, const std::vector<int>& twins, int seed,
                     Signs& signs) {
  ConnectedPatch component{{seed}};
  signs[seed] = 1;
  for (std::size_t done = 0; done < component.triangles.size(); ++done) {
    const int triangle = component.triangles[done];
    for (int side = 3 * triangle; side < 3 * triangle + 3; ++side) {
      const int twin = twins[side];
      if (twin == kBoundaryEdge) component.has_open_side = true;
      if (twin < 0 || signs[twin / 3] != 0) continue;
      const bool agrees = edge_start(mesh, side) == edge_end(mesh, twin);
      signs[twin / 3] = agrees ? signs[triangle] : -signs[triangle];
      component.triangles.push_back(twin / 3);
    }
  }
  return component;
}

struct Facing {
  bool closed;
  double air;  // positive if the signs put the air where it belongs
};

Facing facing(const TriangleMesh& mesh, const ConnectedPatch& component, const Signs& signs) {
  const auto corner = [&](int triangle) { return mesh.vertices[mesh.triangles[triangle][0]]; };
  const Vec3 origin = corner(component.triangles[0]);
  Vec3 net_area;
  double area = 0, kept_area = 0, volume = 0;
  for (const int triangle : component.triangles) {
    const Vec3 part = signs[triangle] * mesh.area_vector(triangle);
    net_area += part;
    area += norm(part);
    kept_area += signs[triangle] * norm(part);
    volume += dot(part, corner(triangle) - origin) / 3;
  }
  if (!component.has_open_side && norm(net_area) <= kNoNetArea * area) return {true, volume};
  return {false, fabs(net_area.z) > kVertical * area ? net_area.z : kept_area};
}

void reverse(std::array<int, 3>& triangle) { std::swap(triangle[1], triangle[2]); }

}  // namespace

ComponentCount orient_consistently(TriangleMesh& mesh) {
  const std::vector<int> twins = twin_half_edges(mesh);
  Signs signs(mesh.triangles.size());
  ComponentCount count;
  for (int seed = 0; seed < mesh.triangle_count(); ++seed) {
    if (signs[seed] != 0) continue;
    const ConnectedPatch component = flood(mesh, twins, seed, signs);
    const auto [closed, air] = facing(mesh, component, signs);
    ++(closed ? count.closed : count.open);
    for (const int triangle : component.triangles) {
      if ((signs[triangle] < 0) != (air < 0)) reverse(mesh.triangles[triangle]);
    }
  }
  return count;
}

void flip_normals(TriangleMesh& mesh) {
  for (auto& triangle : mesh.triangles) reverse(triangle);
}

}  // namespace scree
