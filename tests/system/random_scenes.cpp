#include "scree/tests/system/random_scenes.hpp"

#include <fmt/format.h>

#include <sstream>
#include <vector>

namespace scree::test {

std::string RandomScenes::drawn(std::string_view pattern) {
  std::string text(pattern);
  // The innermost first.
  for (std::size_t close = 0; (close = text.find('>')) != std::string::npos;) {
    const std::size_t open = text.rfind('<', close);
    std::istringstream inside(text.substr(open + 1, close - open - 1));
    std::vector<std::string> options;
    for (std::string option; std::getline(inside, option, '|');) options.push_back(option);
    if (double low = 0, high = 0; options.size() == 1) {
      std::istringstream(options[0]) >> low >> high;
      options[0] = fmt::format("{:.4g}", between(low, high));
    }
    text.replace(open, close - open + 1, options[random_() % options.size()]);
  }
  return text + '\n';
}

std::string RandomScenes::run(double duration) {
  const double checkpoint = between(0.55, 0.9) * duration;
  return fmt::format(R"(
    run.duration = {}
    run.seed = {}
    run.stop_at_rest = false
    checkpoint.every = {}
    output.history = {}
    )",
                     duration, random_(), checkpoint, duration / 500);
}

std::string RandomScenes::slope() {
  // The totals do not hold the elastic energy of soil, so this one has no rebound.
  const bool has_strength = chance(0.4);
  const std::string soil = drawn(has_strength ? R"(
    ground.default.strength = <5e4 2e6>
    ground.default.young = 1e15
    ground.default.restitution = 0)"
                                              : R"(
    ground.default.restitution = <0|<0 0.9>>
    ground.default.scar_strength = <0|0|<5e6 2e8>>)");
  return drawn(R"(
    run.step = <0.001|0.002|0.005|0.01>
    terrain = [{ profile = [[-3, 16], [<3 6>, <8 11>], [<8 11>, <4 8>], [<13 22>, <4 6>]], )"
               R"(width = <6 14>, roughness = <0|<0 0.4>>, roughness_length = <0.8 3> }]
    ground.default.friction = <0.1 1>
    ground.default.drag = <0|<0 0.4>>
    ground.default.friction_max = <0|<0.5 2>>
    ground.default.rolling = <0|<0 0.3>>
    ground.default.roughness = <0|0|<0 0.1>>
    ground.default.stone_size = <0|<0 0.4>>
    ground.default.roughness_slope = <0|<0 0.25>>
    ground.default.crushing_speed = <0|<2 10>>)") +
         soil;
}

std::string RandomScenes::protection() {
  std::string text;
  if (chance(0.5)) {
    text += drawn(R"(
      [[forest]]
      polygon = [[3, -3], [9, -3], [9, 3], [3, 3]]
      drag = <0 300>
      diameter = <0.1 0.5>
      stems_per_hectare = <500 3000>
      capacity = <1e3 5e4>)");
  }
  if (chance(0.5)) {
    text += drawn(R"(
      [[fence]]
      name = "net"
      line = [[<6 10>, -7], [<6 10>, 7]]
      height = <0.5 3>
      capacity = <1e3 1e5>)");
  }
  return text;
}

std::string RandomScenes::falls() {
  std::string text = run(5);
  text += slope();
  text += drawn(R"(
    [[block]]
    shape = "<equant|elongate|platy|angular|sphere>"
    volume = <0.02 0.5>
    position = [-1, 0, 17.5]
    copies = [1, <1|2>, <1|2|3>]
    spacing = [0, 2.6, 2.6]
    orientation = "random"
    friction = <0 1>
    restitution = <0 0.8>
    velocity = [<0 6>, <-1 1>, <-5 0>]
    spin = [<-6 6>, <-6 6>, <-6 6>])");
  return text + protection();
}

std::string RandomScenes::fragments() {
  std::string text = run(3);
  text += slope();
  text += drawn(R"(
    [[block]]
    shape = "<box|eota>"
    size = [<1 2>, <1 2>, <1 2>]
    position = [0, 0, 17.5]
    orientation = "random"
    friction = <0.2 1>
    restitution = <0|<0 0.5>>
    velocity = [<0 6>, 0, <-6 0>]
    <fragments = <8|20|40>|cut.sets = [[<60 90>, 0, <0.4 0.8>, 5], [<0 30>, 90, <0.4 0.8>, 5]]|)"
                R"(fracture = { breaks = <500 5000>, pieces = 6, smallest = 0.3 }>)");
  return text + protection();
}

std::string RandomScenes::solids() {
  const std::string text = run(0.3);
  return text + drawn(R"(
    terrain = [{ profile = [[-1, <1 1.4>], [2, <0.6 1>]], width = 3 }]
    ground.default.friction = <0.1 1>
    domain = { box = [[-0.5, -0.4, 0], [0.9, 0.4, 3]], walls = "<open|open|slip|stick>" }
    grid = { cell = <0.06 0.08>, sleep = <false|true> }
    [[fill]]
    material = "bed"
    box = [[0, -0.2, 1.3], [<0.4 0.7>, 0.2, <1.5 1.6>]]
    velocity = [<0 3>, <-1 1>, <-3 -1>]
    [[block]]
    shape = "<equant|platy|sphere>"
    volume = <0.008 0.02>
    density = <1500 3000>
    friction = <0 1>
    position = [0.25, 0, 1.9]
    orientation = "random"
    velocity = [<0 3>, 0, <-7 -4>]
    [material.bed]
    density = <1200 1800>
    young = <3e5 1e6>
    <friction_angle = <20 40>|cohesion = <100 5000>|fast_friction_angle = <35 45>|)"
                      "model = 'elastic'|model = 'soil'\nyield_pressure = <1e4 1e5>|"
                      "model = 'bingham'\nplastic_viscosity = <0 200>>");
}

std::string RandomScenes::water() {
  const std::string text = run(0.5);
  return text + drawn(R"(
    domain = { box = [[0, 0, 1], [1, 0.4, 3]], floor = "<slip|stick>" }
    grid.cell = 0.05
    material.water = { model = "water", density = 1000, viscosity = <0.001|<0 5>> }
    fill = [{ material = "water", box = [[0, 0, 1], [<0.3|0.5|0.7>, 0.4, <1.2|1.3>]] }]
    [[block]]
    shape = "<equant|sphere>"
    volume = <0.003 0.008>
    density = <400 2700>
    position = [<0.2 0.8>, 0.2, 1.55]
    orientation = "random"
    velocity = [<-1 1>, 0, <-3 0>])");
}

std::string RandomScenes::ditches() {
  const std::string text = run(2.5);
  return text + drawn(R"(
    terrain = [{ profile = [[-5, <3 9>], [<-1.2 -0.5>, <1 1.2>], [<0.5 1.2>, <1 1.2>], )"
                      R"([5, <3 9>]], width = 4 }]
    domain = { box = [[-5, -0.1, 0], [5, 0.1, 12]], plane_strain = true }
    grid = { cell = 0.2, step = <0.002|0.005|0.01> }
    material.water = { model = "water", density = 1000 }
    fill = [{ material = "water", level = <1.8 2.3>, velocity = [<2 3>, 0, 0] }])");
}

std::string RandomScenes::grains() {
  const std::string text = run(0.25);
  return text + drawn(R"(
    run.sleep = <true|false>
    domain = { box = [[0, 0, 1], [0.2, 0.1, 2]], <walls = "open"|walls = "slip"|periodic = "y"> }
    [[grains]]
    shape = "<sphere|sphere|tetrahedron|elongated>"
    diameter = <0.012 0.016>
    spread = <0 0.3>
    young = <2e6 1e7>
    friction = <0 0.9>
    rolling_friction = <0 0.3>
    restitution = <0.2 0.9>
    placing = "loose"
    box = [[0.02, 0.01, 1.02], [0.15, 0.09, 1.14]]
    velocity = [<0 1>, <-0.5 0.5>, <-1 0>])");
}

}  // namespace scree::test
