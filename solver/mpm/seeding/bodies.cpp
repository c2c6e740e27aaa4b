#include "scree/solver/mpm/seeding/bodies.hpp"

#include <algorithm>
#include <numeric>

#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/mpm/grid/body_tiles.hpp"

namespace scree::mpm {
namespace {

// Whether test(place, bottom, top) holds for any interval of the fill's columns within a region.
template <class Test>
bool any_interval(const FillLattice& fill, const Box& region, const Test& test) {
  const Vec3 low = region.low - fill.box.low, high = region.high - fill.box.low;
  const auto first = [&](int axis) { return max(floor(low[axis] / fill.pitch[axis]), 0.0); };
  const auto end = [&](int axis) { return min(high[axis] / fill.pitch[axis], fill.counts[axis]); };
  bool found = false;
  for (Vec3 index{first(0), 0, 0}; index.x < end(0) && !found; ++index.x) {
    for (index.y = first(1); index.y < end(1) && !found; ++index.y) {
      const Vec3 place = fill.site(index);
      fill.each_interval(
          place, [&](double bottom, double top) { found = found || test(place, bottom, top); });
    }
  }
  return found;
}

// A gap of under a quarter of the points' pitch does not part two fills.
bool touch(const FillLattice& a, const FillLattice& b) {
  const Vec3 gap = 0.25 * a.pitch, reach = 0.5 * a.pitch + gap;
  const Box region = b.box.grown(norm(reach));
  if (!region.meets(a.box)) return false;
  return any_interval(a, region, [&](Vec3 place, double bottom, double top) {
    bool meets = false;
    for (const Vec3 way : {Vec3{}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}}) {
      b.each_interval(place + each_product(way, reach), [&](double low, double high) {
        meets = meets || (low < top + gap.z && high > bottom - gap.z);
      });
    }
    return meets;
  });
}

bool lies_on_ground(const FillLattice& fill, const WorldView& world) {
  return any_interval(fill, fill.box, [&](Vec3 place, double bottom, double top) {
    return bottom < world.ground_below({place.x, place.y, top}) + 0.25 * fill.pitch.z;
  });
}

double friction_of(const Material& material) {
  return std::visit(
      [](const auto& model) {
        if constexpr (requires { model.friction_angle; })
          return tan(radians(model.friction_angle));
        else
          return BlockRelease().friction;
      },
      material.model);
}

// Returns a label for each fill, and a last one for the layers that wake. Those of a body are
// equal.
std::vector<int> label_fills(const Scene& scene, const World& world,
                             std::span<const FillLattice> lattices) {
  const int count = static_cast<int>(scene.fills.size());
  std::vector<int> labels(count + 1);
  std::iota(labels.begin(), labels.end(), 0);
  const auto join = [&](int a, int b) { std::ranges::replace(labels, +labels[a], +labels[b]); };
  for (int a = 0; a < count; ++a) {
    const Fill& fill = scene.fills[a];
    if (lattices[a].bulk.is_water) continue;
    for (int b = 0; b < a; ++b) {
      if (lattices[b].bulk.is_water || labels[a] == labels[b] || fill.body != scene.fills[b].body)
        continue;
      const bool move_alike = fill.velocity == scene.fills[b].velocity &&
                              fabs(lattices[a].top_speed - lattices[b].top_speed) < kRestSpeed;
      if (fill.body || share_file(fill, scene.fills[b]) ||
          (move_alike && touch(lattices[a], lattices[b])))
        join(a, b);
    }
    if (!scene.mantle.empty() && !fill.body && fill.velocity == Vec3{} &&
        lattices[a].top_speed < kRestSpeed && lies_on_ground(lattices[a], world.on_host()))
      join(a, count);
  }
  return labels;
}

}  // namespace

bool may_have_bodies(const Scene& scene) {
  const auto solids = std::ranges::count_if(
      scene.fills, [&](const Fill& fill) { return fill.material != scene.water(); });
  return solids > (scene.mantle.empty() ? 1 : 0);
}

std::vector<double> assign_bodies(const Scene& scene, const World& world,
                                  std::span<FillLattice> lattices) {
  if (!may_have_bodies(scene)) return {};
  const std::vector<int> labels = label_fills(scene, world, lattices);
  std::vector<int> seen;
  std::vector<double> frictions;
  const auto body_of = [&](int label, double friction) {
    const auto number = std::ranges::find(seen, label) - seen.begin();
    if (number == std::ssize(seen)) seen.push_back(label);
    const int body = static_cast<int>(number % kMostBodies);
    if (body == std::ssize(frictions)) frictions.push_back(friction);
    frictions[body] = min(frictions[body], friction);
    return body;
  };
  for (const int material : scene.mantle.materials)
    body_of(labels.back(), friction_of(scene.materials[material]));
  for (int f = 0; f < std::ssize(scene.fills); ++f) {
    const Fill& fill = scene.fills[f];
    if (lattices[f].bulk.is_water) continue;
    lattices[f].body =
        body_of(labels[f], fill.friction.value_or(friction_of(scene.materials[fill.material])));
    if (fill.body && seen.size() > kMostBodies) {
      throw bad_input(text(scene.fill_key(f), ".body is one of more than ", kMostBodies,
                           " bodies. Give fills that never meet the same name"));
    }
  }
  return frictions;
}

}  // namespace scree::mpm
