#include "scree/solver/geometry/winding.hpp"

#include <cstdint>

#include "scree/solver/geometry/topology.hpp"

namespace scree {
namespace {

// As fractions of a piece's area: a net area that is round-off, and a net upward area that is no
// more than the lean of a wall given in single precision.
constexpr double kNoNetArea = 1e-9;
constexpr double kVertical = 1e-6;

// +1 keeps a triangle, -1 turns it over, and 0 is not yet reached.
using Signs = std::vector<std::int8_t>;

struct Piece {
  std::vector<int> triangles;
  bool has_open_side = false;
};

// Gives each triangle that can be reached from the seed the sign that makes it agree with the seed.
Piece flood(const TriangleMesh& mesh, const std::vector<int>& twins, int seed, Signs& signs) {
  Piece piece{{seed}};
  signs[seed] = 1;
  for (std::size_t done = 0; done < piece.triangles.size(); ++done) {
    const int triangle = piece.triangles[done];
    for (int side = 3 * triangle; side < 3 * triangle + 3; ++side) {
      const int twin = twins[side];
      if (twin == kOpenSide) piece.has_open_side = true;
      if (twin < 0 || signs[twin / 3] != 0) continue;
      const bool agrees = side_start(mesh, side) == side_end(mesh, twin);
      signs[twin / 3] = agrees ? signs[triangle] : -signs[triangle];
      piece.triangles.push_back(twin / 3);
    }
  }
  return piece;
}

struct Facing {
  bool closed;
  double air;  // positive if the signs put the air where it belongs
};

Facing facing(const TriangleMesh& mesh, const Piece& piece, const Signs& signs) {
  const auto corner = [&](int triangle) { return mesh.vertices[mesh.triangles[triangle][0]]; };
  const Vec3 origin = corner(piece.triangles[0]);
  Vec3 net_area;
  double area = 0, kept_area = 0, volume = 0;
  for (const int triangle : piece.triangles) {
    const Vec3 part = signs[triangle] * mesh.area_vector(triangle);
    net_area += part;
    area += norm(part);
    kept_area += signs[triangle] * norm(part);
    volume += dot(part, corner(triangle) - origin) / 3;
  }
  if (!piece.has_open_side && norm(net_area) <= kNoNetArea * area) return {true, volume};
  return {false, fabs(net_area.z) > kVertical * area ? net_area.z : kept_area};
}

void reverse(std::array<int, 3>& triangle) { std::swap(triangle[1], triangle[2]); }

}  // namespace

PieceCount wind(TriangleMesh& mesh) {
  const std::vector<int> twins = twin_sides(mesh);
  Signs signs(mesh.triangles.size());
  PieceCount count;
  for (int seed = 0; seed < mesh.triangle_count(); ++seed) {
    if (signs[seed] != 0) continue;
    const Piece piece = flood(mesh, twins, seed, signs);
    const auto [closed, air] = facing(mesh, piece, signs);
    ++(closed ? count.closed : count.open);
    for (const int triangle : piece.triangles) {
      if ((signs[triangle] < 0) != (air < 0)) reverse(mesh.triangles[triangle]);
    }
  }
  return count;
}

void turn_over(TriangleMesh& mesh) {
  for (auto& triangle : mesh.triangles) reverse(triangle);
}

}  // namespace scree
