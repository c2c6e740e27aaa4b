#include "scree/solver/terrain/barriers.hpp"

namespace scree {
namespace {

class BarrierBuilder {
 public:
  BarrierBuilder(const WorldView& world, Vec3 origin, bool is_drawn = false)
      : world_(world), origin_(origin), is_drawn_(is_drawn) {}

  // The posts are so close that the top follows the ground.
  void add_fence(const Polyline& path, double height, TriangleMesh& mesh) const {
    constexpr double kMostPanels = 4096;  // of a segment
    bool has_last = false;
    const auto add_post = [&](Vec2 place) {
      const double ground = ground_at(place);
      const bool had_last = std::exchange(has_last, ground > -kInfinity);
      if (!has_last) return;
      const int foot = add_edge(place, ground, height, is_drawn_ ? 0.1 * height : height, mesh);
      if (had_last) add_panel(foot - 2, foot, mesh);
    };
    if (!path.empty()) add_post(path.front());
    for (std::size_t k = 1; k < path.size(); ++k) {
      const Vec2 span = path[k] - path[k - 1];
      const int panels = static_cast<int>(min(ceil(2 * norm(span) / height), kMostPanels));
      for (int n = 1; n <= panels; ++n) add_post(path[k - 1] + (1.0 * n / panels) * span);
    }
  }

  // A closed prism with the stem's perimeter, and so with its mean width.
  void add_stem(const Stem& stem, TriangleMesh& mesh) const {
    const int sides = is_drawn_ ? 6 : 12;
    const double ground = ground_at(stem.place);
    if (ground == -kInfinity) return;
    const double radius = stem.radius * (kPi / sides) / sin(kPi / sides);
    const int first = static_cast<int>(mesh.vertices.size());
    for (int side = 0; side < sides; ++side) {
      const double angle = 2 * kPi * side / sides;
      const int foot = add_edge(stem.place + radius * Vec2{cos(angle), sin(angle)}, ground,
                                stem.height, 4 * radius, mesh);
      add_panel(foot, first + 2 * ((side + 1) % sides), mesh);
      if (side < 2) continue;
      mesh.triangles.push_back({first, foot, foot - 2});
      mesh.triangles.push_back({first + 1, foot - 1, foot + 1});
    }
  }

 private:
  double ground_at(Vec2 place) const {
    const double sky = world_.extent.empty() ? 0 : world_.extent.high.z + 1;
    Vec3 above = at_height(place - plan(origin_), sky);
    // In plane strain, the ground is the same at any y.
    if (world_.planar) above.y = 0;
    return origin_.z + world_.ground_below(above);
  }

  // Adds the two ends of an upright edge, and returns the lower. It reaches under the layers that
  // wake, so that no gap opens beneath it.
  int add_edge(Vec2 place, double ground, double height, double buried, TriangleMesh& mesh) const {
    mesh.vertices.push_back(at_height(place, ground - buried - world_.mantle_depth));
    mesh.vertices.push_back(at_height(place, ground + height));
    return static_cast<int>(mesh.vertices.size()) - 2;
  }

  static void add_panel(int from, int to, TriangleMesh& mesh) {
    mesh.triangles.push_back({from, to, to + 1});
    mesh.triangles.push_back({from, to + 1, from + 1});
  }

  const WorldView& world_;
  Vec3 origin_;
  bool is_drawn_;
};

}  // namespace

std::vector<TerrainPiece> barrier_pieces(const Scene& scene, const WorldView& world, Vec3 origin) {
  const BarrierBuilder builder(world, origin);
  const TerrainPiece blank{.ground = {.friction = kStemFriction}, .is_built = true};
  std::vector<TerrainPiece> pieces;
  for (const Line& line : scene.lines) {
    TerrainPiece& fence = pieces.emplace_back(blank);
    fence.is_permeable = true;
    if (line.role.height == 0) continue;
    for (const Polyline& path : line.path) builder.add_fence(path, line.role.height, fence.mesh);
  }
  TerrainPiece& stems = pieces.emplace_back(blank);
  for (const Stem& stem : scene.stems) {
    if (is_resolved(stem, scene)) builder.add_stem(stem, stems.mesh);
  }
  return pieces;
}

std::vector<TriangleMesh> drawn_barriers(const Scene& scene, const WorldView& world, Vec3 origin) {
  const BarrierBuilder builder(world, origin, true);
  std::vector<TriangleMesh> meshes;
  for (const Line& line : scene.lines) {
    TriangleMesh& fence = meshes.emplace_back();
    if (line.role.height == 0) continue;
    for (const Polyline& path : line.path) builder.add_fence(path, line.role.height, fence);
  }
  for (const Stem& stem : scene.stems) builder.add_stem(stem, meshes.emplace_back());
  return meshes;
}

}  // namespace scree
