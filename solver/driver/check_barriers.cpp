// Refuses fences and forests that points or grains could reach, and would pass through.
#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/driver/check.hpp"

namespace scree {
namespace {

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
    throw bad_input(text(name, " acts only on blocks, but ", mobile_.key, " could reach it at ",
                         place_text(origin_ + foot),
                         " and would pass through. Remove one of them, or build a wall as a "
                         "[[terrain]]"));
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

}  // namespace

void check_barriers(const Scene& scene, const World& world) {
  const std::optional<Mobile> mobile = most_mobile(scene);
  if (!mobile) return;
  const EnergyLine line(*mobile, world);
  for (const Stem& stem : scene.stems) line.refuse_place("a stem of the [[forest]]", stem.place);
  for (const Forest& forest : scene.forests) line.refuse_canopy(forest.area);
  for (const auto& [name, paths, role] : scene.lines) {
    if (role.height == 0) continue;
    for (const Polyline& path : paths) line.refuse_line(text("fence \"", name, '"'), path);
  }
}

}  // namespace scree
