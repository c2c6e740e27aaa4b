// Refuses scenes that would give a wrong answer or none.
#include "scree/solver/core/text.hpp"
#include "scree/solver/driver/modules.hpp"
#include "scree/solver/driver/simulation.hpp"
#include "scree/solver/terrain/world.hpp"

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

// The energy line (Heim, 1932) of what starts in a box. Without friction, it could rise to this
// potential.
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
    if (!scene.materials[fill.material].is_fixed())
      include(scene.fill_key(f), fill.box, fill.velocity);
  }
  for (int n = 0; const grains::Population& population : scene.granular.populations) {
    if (population.motion != grains::MotionType::kFixed)
      include(text("grains.", n), population.box, population.velocity);
    ++n;
  }
  return most;
}

// Throws if the ground at a place lies in the domain and under the energy line.
class EnergyLine {
 public:
  EnergyLine(Mobile mobile, const World& world)
      : mobile_(std::move(mobile)), around_(world.on_host()), origin_(world.origin()) {}

  void refuse_place(const std::string& name, Vec2 place) const {
    Vec3 foot =
        at_height(place - plan(origin_), around_.extent.empty() ? 0 : around_.extent.high.z + 1);
    if (around_.planar) foot.y = 0;
    foot.z = around_.ground_below(foot);
    if (foot.z == -kInfinity || !intersection(around_.closed, around_.open).contains(foot) ||
        -dot(around_.gravity, origin_ + foot) >= mobile_.energy)
      return;
    throw bad_input(
        text(name, " acts only on blocks, but ", mobile_.key, " could reach it at ",
             place_text(origin_ + foot),
             " and would pass through. Give the forest stems of some `diameter`, which it feels"));
  }

  void refuse_line(const std::string& name, const Polyline& path) const {
    constexpr int kSamples = 256;  // of each segment
    for (std::size_t k = 1; k < path.size(); ++k) {
      for (int n = 0; n <= kSamples; ++n)
        refuse_place(name, path[k - 1] + (1.0 * n / kSamples) * (path[k] - path[k - 1]));
    }
  }

  // Matter that starts outside a forest must cross its border, so testing the border is enough.
  void refuse_canopy(const Area& area) const {
    const std::string name = "the drag of the [[forest]]";
    if (around_.map_features.forests.holds(plan(mobile_.place - origin_)))
      refuse_place(name, plan(mobile_.place));
    for (const Polygon& polygon : area.polygons) {
      for (Polyline ring : polygon.rings) {
        if (!ring.empty()) ring.push_back(ring.front());
        refuse_line(name, ring);
      }
    }
    for (int cell = 0; cell < std::ssize(area.mask.chosen); ++cell) {
      if (area.mask.chosen[cell]) refuse_place(name, area.mask.grid.centre(cell));
    }
  }

 private:
  Mobile mobile_;
  WorldView around_;
  Vec3 origin_;
};

// Points and grains feel a forest's stems, but not its drag. So one that has only drag may not
// stand where they could get.
void check_canopies(const Scene& scene, const World& world) {
  const std::optional<Mobile> mobile = most_mobile(scene);
  if (!mobile) return;
  const EnergyLine line(*mobile, world);
  for (const Forest& forest : scene.forests) {
    const PlanIndex index(forest.area);
    const PlanIndexView area = index.view(Side::kHost);
    if (std::ranges::none_of(scene.stems, [&](const Stem& stem) { return area.holds(stem.place); }))
      line.refuse_canopy(forest.area);
  }
}

}  // namespace

void check_scene(const Scene& scene, std::span<const BlockRelease> blocks) {
  if (scene.domain && scene.domain->plane_strain) check_plane_strain(scene, blocks);
  for (const ModuleType& type : module_types(scene)) {
    if (type.check) type.check(scene, blocks);
  }
}

std::shared_ptr<const World> make_world(const Scene& scene, const Warn& warn,
                                        const Communicator* ranks) {
  auto world = std::make_shared<const World>(scene, ranks);
  const std::span stems(world->on_host().map_features.stem_grid.stems, scene.stems.size());
  if (const auto lost = std::ranges::count(stems, -kInfinity, &StandingStem::top); lost > 0) {
    warn(text("forest: ", lost, " of the ", stems.size(),
              " stems are off the terrain or on nodata, and are left out"));
  }
  return world;
}

std::vector<Forecast> forecast(const Scene& scene, const World& world, const Warn& warn) {
  check_scene(scene, scene.blocks);
  check_canopies(scene, world);
  std::vector<Forecast> forecasts;
  for (const ModuleType& type : module_types(scene))
    forecasts.push_back(type.forecast(scene, world, warn));
  return forecasts;
}

}  // namespace scree
