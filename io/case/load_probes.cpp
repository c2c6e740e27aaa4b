// Finds the structure or the line that each probe is on.
#include <fmt/format.h>

#include "scree/io/case/cross_checks.hpp"
#include "scree/io/case/loaded_case.hpp"
#include "scree/io/case/suggest.hpp"

namespace scree::io {
namespace {

struct Target {
  std::string name;
  int structure, line;
  Box bounds;
};

// An upright prism around a box in plan.
Box upright(Box box, double margin) {
  box = box.grown(margin);
  box.low.z = -kInfinity, box.high.z = kInfinity;
  return box;
}

std::vector<Target> targets_of(const Case& input, const LoadedCase& loaded) {
  // This keeps round-off from leaving a contact outside the bounds, in m.
  constexpr double kMargin = 1e-3;
  const Scene& scene = loaded.scene;
  std::vector<Target> targets;
  for (int piece = 0; piece < std::ssize(loaded.terrain_tables); ++piece) {
    for (const std::size_t table : loaded.terrain_tables[piece]) {
      if (const auto& name = input.terrain[table].name)
        targets.push_back(
            {*name, piece, Probe::kNone, scene.terrain[piece].bounds().grown(kMargin)});
    }
  }
  for (int n = 0; n < std::ssize(scene.lines); ++n) {
    const Line& line = scene.lines[n];
    Box bounds;
    for (const Polyline& path : line.path) {
      for (const Vec2 corner : path) bounds.include(at_height(corner, 0));
    }
    targets.push_back({line.name, line.role.height > 0 ? scene.structure_of_line(n) : Probe::kNone,
                       n, upright(bounds, kMargin)});
  }
  Box stems;
  for (const Stem& stem : scene.stems) {
    const Vec3 axis = at_height(stem.place, 0);
    stems.include(upright({axis, axis}, 1.1 * stem.radius));
  }
  if (!stems.empty()) targets.push_back({"stems", scene.structure_of_stems(), Probe::kNone, stems});
  return targets;
}

void attach(const Target& target, Probe& probe) {
  if (probe.is_load())
    probe.structure = target.structure;
  else
    probe.line = target.line;
  probe.box = target.bounds;
}

}  // namespace

std::vector<Probe> probes_of(const Case& input) {
  std::vector<Probe> probes = input.probes;
  if (!input.has_points() && !input.has_grains()) return probes;
  for (const FenceEntry& fence : input.fences) {
    const auto is_its_load = [&](const Probe& given) {
      return given.quantity == ProbeQuantity::kForce && given.on == fence.name;
    };
    if (std::ranges::any_of(input.probes, is_its_load)) continue;
    std::string name = fence.name;
    while (std::ranges::count(probes, name, &Probe::name) > 0) name += "_load";
    probes.push_back({.name = name, .quantity = ProbeQuantity::kForce, .on = fence.name});
  }
  return probes;
}

void add_probes(const Case& input, LoadedCase& loaded) {
  const std::vector<Target> targets = targets_of(input, loaded);
  std::vector<Probe>& probes = loaded.scene.probes;
  for (int n = 0; Probe & probe : probes) {
    const std::string key = fmt::format("probe.{}.on", n++);
    if (!probe.on) continue;
    std::vector<Target> fitting = targets;
    std::erase_if(fitting, [&](const Target& target) {
      return (probe.is_load() ? target.structure : target.line) == Probe::kNone;
    });
    const char* kinds = probe.is_load() ? "fence or piece of terrain" : "line or fence";
    const auto count = std::ranges::count(fitting, *probe.on, &Target::name);
    if (count != 1) {
      refuse(input, key,
             count > 1 ? fmt::format("is \"{}\", as more than one {} is named. Rename one.",
                                     *probe.on, kinds)
                       : fmt::format("is \"{}\", but no {} has that name. {}", *probe.on, kinds,
                                     fitting.empty() ? "Give one a `name`."
                                                     : suggest(*probe.on, names_of(fitting))));
    }
    attach(fitting[index_named(fitting, *probe.on)], probe);
  }
  const std::vector<Probe> all = probes_of(input);
  for (Probe probe : std::span(all).subspan(probes.size())) {
    for (const Target& fence : targets) {
      if (fence.line != Probe::kNone && fence.name == probe.on) attach(fence, probe);
    }
    probes.push_back(probe);
  }
}

}  // namespace scree::io
