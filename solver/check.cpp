#include "scree/solver/check.hpp"

#include "scree/solver/errors.hpp"
#include "scree/solver/grains/scales.hpp"
#include "scree/solver/mpm/laws.hpp"
#include "scree/solver/mpm/tile.hpp"
#include "scree/solver/text.hpp"

namespace scree {
namespace {

// A block needs a layer of nodes on each side of its middle, or material seeps through it.
constexpr double kThinnestBlock = 2;  // cells

void check_plane_strain(const Scene& scene, std::span<const BlockRelease> blocks) {
  const auto in_plane = [](bool holds, const std::string& key, const char* rule) {
    if (!holds) throw bad_input(text(key, ": with domain.plane_strain, ", rule));
  };
  constexpr const char* kNoY = "its y component must be 0";
  in_plane(scene.run.gravity.y == 0, "run.gravity", kNoY);
  for (std::size_t f = 0; f < scene.fills.size(); ++f) {
    in_plane(scene.fills[f].velocity.y == 0, scene.fill_key(f) + ".velocity", kNoY);
  }
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    const BlockRelease& block = blocks[b];
    in_plane(block.velocity.y == 0, block.key(b) + ".velocity", kNoY);
    in_plane(block.spin.x == 0 && block.spin.z == 0, block.key(b) + ".spin",
             "a block can spin only about y");
  }
}

void check_grid(const Scene& scene, std::span<const BlockRelease> blocks) {
  const double cell = scene.grid.cell;
  if (cell <= 0)
    throw bad_input(
        "grid.cell is missing. A case with a fill needs a [grid] table with the cell's size");

  const mpm::StepLimits limits(scene);
  if (scene.grid.step && *scene.grid.step > limits.unstable()) {
    throw bad_input(text("grid.step = ", *scene.grid.step,
                         " s is unstable: with this cell and stiffness the limit is ",
                         limits.unstable(), " s. Shorten it, or leave it out to get ",
                         limits.automatic(0), " s"));
  }
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    const double thickness = blocks[b].scale * blocks[b].shape_in(scene.shapes).thickness;
    if (thickness >= kThinnestBlock * cell * (1 - 1e-6)) continue;
    throw bad_input(text(blocks[b].is_placed ? "a piece of " : "", blocks[b].key(b), " is ",
                         thickness,
                         " m thick, which is under two cells, so points would leak through it. ",
                         "Set grid.cell to ", thickness / kThinnestBlock, " m or less"));
  }
}

// The energy line of what starts in a box: without friction, it could rise to this potential.
struct Mobile {
  std::string key;
  Vec3 place;
  double energy;  // J/kg
};

std::optional<Mobile> most_mobile(const Scene& scene) {
  std::optional<Mobile> most;
  const auto include = [&](const std::string& key, const Box& box, Vec3 velocity) {
    const Vec3 up = -scene.run.gravity;
    const Vec3 top = each_max(each_product(up, box.low), each_product(up, box.high));
    const double energy = top.x + top.y + top.z + 0.5 * norm_squared(velocity);
    if (!most || energy > most->energy) most = {key, box.centre(), energy};
  };
  for (std::size_t f = 0; f < scene.fills.size(); ++f) {
    const Fill& fill = scene.fills[f];
    if (!scene.materials[fill.material].is_fixed)
      include(scene.fill_key(f), fill.box, fill.velocity);
  }
  for (int n = 0; const grains::Lot& lot : scene.granular.lots) {
    if (lot.motion != grains::Motion::kFixed) include(text("grains.", n), lot.box, lot.velocity);
    ++n;
  }
  return most;
}

}  // namespace

void check_barriers(const Scene& scene, const World& world) {
  const std::optional<Mobile> mobile = most_mobile(scene);
  if (!mobile) return;
  const Surroundings around = world.on_host();
  const Vec3 origin = world.origin();
  const Box inside = intersection(around.closed, around.open);
  const double sky = around.extent.empty() ? 0 : around.extent.high.z + 1;
  const auto require_aloof = [&](const std::string& name, Vec2 given) {
    Vec3 foot = at_height(given - plan(origin), sky);
    if (around.planar) foot.y = 0;
    foot.z = around.ground_below(foot);
    if (foot.z == -kInfinity || !inside.contains(foot) ||
        -dot(scene.run.gravity, origin + foot) >= mobile->energy)
      return;
    throw bad_input(text(name, " acts only on blocks, but ", mobile->key, " could reach it at ",
                         place_text(origin + foot),
                         " and would pass through. Remove one of them, or build a wall as a "
                         "[[terrain]]"));
  };
  for (const Stem& stem : scene.stems) require_aloof("a stem of the [[forest]]", stem.place);
  const auto require_line_aloof = [&](const std::string& name, const Polyline& path) {
    constexpr int kSamples = 256;  // of each segment
    for (std::size_t k = 1; k < path.size(); ++k) {
      for (int n = 0; n <= kSamples; ++n)
        require_aloof(name, path[k - 1] + (1.0 * n / kSamples) * (path[k] - path[k - 1]));
    }
  };
  for (const auto& [name, paths, role] : scene.lines) {
    if (role.height == 0) continue;
    for (const Polyline& path : paths) require_line_aloof(text("fence \"", name, '"'), path);
  }
  const std::string canopy = "the drag of the [[forest]]";
  if (const Vec2 start = plan(mobile->place); around.cover.forests.holds(start - plan(origin)))
    require_aloof(canopy, start);
  for (const Forest& forest : scene.forests) {
    for (const Polygon& polygon : forest.area.polygons) {
      for (Polyline ring : polygon.rings) {
        if (!ring.empty()) ring.push_back(ring.front());
        require_line_aloof(canopy, ring);
      }
    }
    const auto& mask = forest.area.mask;
    for (int cell = 0; cell < std::ssize(mask.chosen); ++cell) {
      if (mask.chosen[cell]) require_aloof(canopy, mask.grid.centre(cell));
    }
  }
}

void check(const Scene& scene, std::span<const BlockRelease> blocks) {
  if (scene.domain && scene.domain->plane_strain) check_plane_strain(scene, blocks);
  if (scene.has_points()) check_grid(scene, blocks);
  if (scene.has_grains()) grains::check_grains(scene);
}

}  // namespace scree
