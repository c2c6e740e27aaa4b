#include "scree/solver/driver/check.hpp"

#include "scree/solver/core/text.hpp"
#include "scree/solver/driver/modules.hpp"
#include "scree/solver/driver/simulation.hpp"
#include "scree/solver/terrain/leak_check.hpp"

namespace scree {
namespace {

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

}  // namespace

void check(const Scene& scene, std::span<const BlockRelease> blocks) {
  if (scene.domain && scene.domain->plane_strain) check_plane_strain(scene, blocks);
  for (const ModuleType& type : module_types(scene)) {
    if (type.check) type.check(scene, blocks);
  }
}

std::shared_ptr<const World> make_world(const Scene& scene, const Warn& warn) {
  auto world = std::make_shared<const World>(scene);
  if (scene.has_points() && scene.grid.cell > 0) warn_of_leaks(scene, *world, warn);
  const std::span stems(world->on_host().map_features.stem_grid.stems, scene.stems.size());
  if (const auto lost = std::ranges::count(stems, -kInfinity, &StandingStem::top); lost > 0) {
    warn(text("forest: ", lost, " of the ", stems.size(),
              " stems are off the terrain or on nodata, and are left out"));
  }
  return world;
}

std::vector<Forecast> forecast(const Scene& scene, const World& world, const Warn& warn) {
  check(scene, scene.blocks);
  check_barriers(scene, world);
  std::vector<Forecast> forecasts;
  for (const ModuleType& type : module_types(scene))
    forecasts.push_back(type.forecast(scene, world, warn));
  return forecasts;
}

}  // namespace scree
