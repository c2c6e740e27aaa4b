#include "scree/api/resolution.hpp"

#include <fmt/format.h>

#include <map>
#include <numeric>

#include "scree/solver/coupling/held_blocks.hpp"
#include "scree/solver/terrain/plan_index.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::api {
namespace {

struct Need {
  double cells;
  const char* purpose;
};

constexpr Need kOfBlock{8, "Its force and depth in points need"}, kOfFill{4, "It needs"};

struct Extent {
  double length;  // m
  const char* way;
};

// To two digits, and down, so that the cell that is named does suffice.
double rounded_down(double value) {
  const double unit = std::pow(10, floor(std::log10(value)) - 1);
  return floor(value / unit * (1 + 1e-9)) * unit;
}

// The greatest plumb depth of a box or a level over the ground, from a sample of its columns.
double depth_over_ground(const Fill& fill, const Box& box, const World& world) {
  constexpr int kColumns = 32;
  const WorldView view = world.on_host();
  const PlanIndex index(fill.area, world.origin());
  const PlanIndexView area = index.view(Side::kHost);
  const Box local = box.shifted(-world.origin());
  double depth = 0;
  for (int n = 0; n < kColumns * kColumns; ++n) {
    const auto [row, column] = std::div(n, kColumns);
    Vec3 top =
        local.low + each_product({column + 0.5, row + 0.5, kColumns}, local.size()) / kColumns;
    if (view.planar) top.y = 0;
    if ((!fill.area.empty() && !area.holds(plan(top))) ||
        view.terrain.signed_distance(top).distance < 0)
      continue;
    depth = max(depth, top.z - max(view.ground_below(top), local.low.z));
  }
  return depth;
}

// The least width across its largest faces, which finds a plate that lies askew to the axes.
double least_width(const TriangleMesh& mesh, bool is_planar) {
  constexpr int kFaces = 64;
  std::vector<int> faces(mesh.triangles.size());
  std::iota(faces.begin(), faces.end(), 0);
  std::ranges::stable_sort(faces, {}, [&](int face) { return -norm(mesh.area_vector(face)); });
  double least = kInfinity;
  for (int tried = 0; const int face : faces) {
    const Vec3 area = mesh.area_vector(face);
    if (norm(area) == 0 || (is_planar && fabs(area.y) > 1e-3 * norm(area))) continue;
    const auto along = [&](Vec3 vertex) { return dot(vertex, area) / norm(area); };
    const auto [low, high] = std::ranges::minmax(mesh.vertices, {}, along);
    least = min(least, along(high) - along(low));
    if (++tried == kFaces) break;
  }
  return least;
}

Extent least_extent(const Fill& fill, const Scene& scene, const World& world) {
  // Given points have the resolution of the run that made them.
  if (fill.shape == FillShape::kPoints) return {0, "deep"};
  if (fill.shape == FillShape::kLayer) return {fill.depth, "deep"};
  const bool is_planar = scene.domain && scene.domain->plane_strain;
  Box room = scene.domain ? scene.domain->box : kAllSpace;
  room.high.z = kInfinity;
  if (is_planar) room.low.y = -kInfinity, room.high.y = kInfinity;
  const Box box = intersection(fill.box, room);
  Vec3 size = box.size();
  if (is_planar) size.y = kInfinity;
  if (fill.shape == FillShape::kInflow) {
    size[longest_axis(each_max(fill.velocity, -fill.velocity))] = kInfinity;
    return {min(min(size.x, size.y), size.z), "across"};
  }
  if (fill.shape == FillShape::kMesh)
    return {min(least_width(fill.mesh, is_planar), size.z), "thick"};

  double depth = depth_over_ground(fill, box, world);
  if (fill.side_slope) {
    const Vec3 foot = fill.box.size();
    depth =
        min(depth, tan(radians(*fill.side_slope)) * (is_planar ? foot.x : min(foot.x, foot.y)) / 2);
  }
  // Nothing varies across a slice from one wall to the other, so that may be thin.
  double width = kInfinity;
  for (const int axis : {0, 1}) {
    if (size[axis] < room.size()[axis] * (1 - 1e-9)) width = min(width, size[axis]);
  }
  return width < depth ? Extent{width, "wide"} : Extent{depth, "deep"};
}

}  // namespace

std::vector<std::string> resolution_notes(const PreparedCase& prepared) {
  const Scene& scene = prepared.loaded.scene;
  std::vector<std::string> notes;
  if (!scene.has_points()) return notes;
  const auto judge = [&](const std::string& subject, Extent extent, Need need) {
    const double cells = extent.length / scene.grid.cell;
    if (cells <= 0 || cells >= need.cells * (1 - 1e-6)) return;
    notes.push_back(
        fmt::format("{} is only {:g} cells {}. {} about {:g}: set grid.cell to {:.2g} m or less",
                    subject, rounded_down(cells * (1 + 1e-6)), extent.way, need.purpose, need.cells,
                    rounded_down(extent.length / need.cells)));
  };

  std::map<std::string, std::vector<double>> tables;
  for (std::size_t id = 0; const BlockRelease& block : scene.blocks)
    tables[block.key(id++)].push_back(block.scale * block.shape_in(scene.shapes).thickness);
  for (const auto& [key, sizes] : tables) {
    const std::string subject = sizes.size() > 1 ? "the thinnest of " + key : key;
    const double thinnest = std::ranges::min(sizes);
    if (coupling::is_resolved(thinnest, scene.grid.cell)) {
      judge(subject, {thinnest, "across"}, kOfBlock);
      continue;
    }
    notes.push_back(fmt::format(
        "{} is under two cells across, so it is carried by laws of drag, which suit a boulder in a "
        "flow. For the force and depth of an impact, set grid.cell to {:.2g} m or less",
        subject, rounded_down(thinnest / kOfBlock.cells)));
  }
  for (std::size_t f = 0; f < scene.fills.size(); ++f)
    judge(scene.fill_key(f), least_extent(scene.fills[f], scene, *prepared.world), kOfFill);
  if (scene.mantle.empty()) return notes;
  // The mantle's depth has a margin of half a column.
  const double deepest = scene.mantle.deepest - norm(scene.mantle.grid.next_column) / 2;
  for (std::size_t n = 0; n < prepared.input.layers.size(); ++n) {
    if (const io::LayerEntry& layer = prepared.input.layers[n]; layer.wakes)
      judge(fmt::format("layer.{}", n), {layer.thickness.value_or(deepest), "deep"}, kOfFill);
  }
  return notes;
}

}  // namespace scree::api
