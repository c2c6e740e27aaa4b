#include "scree/postproc/hazard/cover_change.hpp"

#include <algorithm>
#include <map>

namespace scree::hazard {
namespace {

// Blocks, filed by the cubes of space that they reach into.
class Cover {
 public:
  Cover(std::vector<Lying> blocks, double reach) : blocks_(std::move(blocks)), reach_(reach) {
    double sum = 0, widest = 0;
    for (const Lying& block : blocks_) sum += block.radius(), widest = max(widest, block.radius());
    if (blocks_.empty()) return;
    void_ = 2 * sum / static_cast<double>(blocks_.size());
    cube_ = max(2 * void_, widest / 16);
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      // With room for the stride in thickness().
      const Vec3 centre = blocks_[b].pose.position, half = uniform(blocks_[b].radius() + cube_ / 4);
      const Cube low = cube_at(centre - half), high = cube_at(centre + half);
      for (Cube at = low; at[0] <= high[0]; ++at[0]) {
        for (at[1] = low[1]; at[1] <= high[1]; ++at[1]) {
          for (at[2] = low[2]; at[2] <= high[2]; ++at[2]) cubes_[at].push_back(b);
        }
      }
    }
  }

  // Of the first heap along the line. A void no wider than a usual block counts as part of it.
  double thickness(Vec3 from, Vec3 normal) const {
    std::vector<Interval> spans;
    Interval heap{0, 0};
    for (double way = 0; !blocks_.empty() && way <= max(heap.high + void_, reach_) + cube_ / 2;
         way += cube_ / 2) {
      const auto cube = cubes_.find(cube_at(from + way * normal));
      if (cube == cubes_.end()) continue;
      for (const std::size_t b : cube->second) {
        const Lying& block = blocks_[b];
        if (norm(across(block.pose.position - from, normal)) > block.radius()) continue;
        const Interval inside = block.pierced(from, normal);
        if (inside.high > 0) spans.push_back(inside);
      }
      std::ranges::sort(spans, {}, &Interval::low);
      heap = {0, 0};
      if (!spans.empty() && spans[0].low > void_ && spans[0].low < reach_) heap = spans[0];
      for (const Interval& span : spans) {
        if (span.low <= heap.high + void_) heap.high = max(heap.high, span.high);
      }
    }
    return heap.high - heap.low;
  }

 private:
  using Cube = std::array<long long, 3>;
  Cube cube_at(Vec3 place) const {
    return {std::llround(place.x / cube_), std::llround(place.y / cube_),
            std::llround(place.z / cube_)};
  }

  std::vector<Lying> blocks_;
  double reach_;                // m from the ground, within which a heap must begin
  double void_ = 0, cube_ = 1;  // m
  std::map<Cube, std::vector<std::size_t>> cubes_;
};

}  // namespace

FieldSet change_grid(const Scene& scene, std::span<const BlockRecord> blocks, bool gives) {
  std::vector<Lying> first, last;
  double volume = 0;
  for (const BlockRecord& block : blocks.first(gives ? blocks.size() : 0)) {
    const auto before = at_start(block, scene);
    if (before) first.push_back(*before);
    if (before && is_displaced(block)) volume += block.volume;
    if (const auto after = is_displaced(block) ? at_end(block, scene) : before)
      last.push_back(*after);
  }
  const Cover before(std::move(first), 0.5 * std::cbrt(volume)),
      after(std::move(last), 0.5 * std::cbrt(volume));

  FieldSet grid{.kind = CellKind::kTriangle};
  std::vector<double> positions, change;
  for (const TerrainPiece& piece :
       std::span(scene.terrain).first(gives ? scene.terrain.size() : 0)) {
    const TriangleMesh& mesh = piece.mesh;
    const int start = static_cast<int>(change.size());
    std::vector<Vec3> normals(mesh.vertices.size());
    for (int t = 0; t < mesh.triangle_count(); ++t) {
      const auto [a, b, c] = mesh.triangles[t];
      grid.triangles.push_back({start + a, start + b, start + c});
      for (const int corner : {a, b, c}) normals[corner] += mesh.area_vector(t);
    }
    for (int v = 0; v < mesh.vertex_count(); ++v) {
      const Vec3 place = mesh.vertices[v], normal = unit(normals[v]);
      positions.insert(positions.end(), {place.x, place.y, place.z});
      change.push_back(
          normal == Vec3{} ? 0 : after.thickness(place, normal) - before.thickness(place, normal));
    }
  }
  grid.point_count = std::ssize(change);
  grid.positions = [positions] { return positions; };
  grid.point_data = {{"change", 1, false, [change] { return change; }}};
  return grid;
}

}  // namespace scree::hazard
