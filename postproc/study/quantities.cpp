#include "scree/postproc/study/quantities.hpp"

#include <fmt/format.h>

#include "scree/io/case/loaded_case.hpp"
#include "scree/io/case/suggest.hpp"
#include "scree/postproc/hazard/confidence.hpp"
#include "scree/postproc/study/element_quantities.hpp"
#include "scree/postproc/study/flow_quantities.hpp"
#include "scree/postproc/study/sand.hpp"
#include "scree/solver/scene/probe.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::study {
namespace {

using Quantities = std::vector<Quantity>;
using Block = const BlockRecord&;

constexpr const char* kAxes[] = {"x", "y", "z"};

// A line, zone or probe may be missing from some samples. It then has no values.
template <class T>
std::optional<int> index_of(const std::vector<T>& items, const std::string& name) {
  const auto found = std::ranges::find(items, name, &T::name);
  return found == items.end() ? std::nullopt : std::optional<int>(found - items.begin());
}

Quantity of_blocks(const std::string& name, const char* unit,
                   const std::function<double(Block)>& value_of) {
  return {name, unit, [value_of](const Scene&, const RunRecord& run, Values& values) {
            for (Block block : run.blocks) {
              if (block.counts()) values.push_back(value_of(block));
            }
          }};
}

struct Reading {
  const char *name, *unit;
  double (*of)(const Event&);
};
constexpr Reading kOnTheWay[] = {{"speed", "m/s", [](const Event& e) { return e.speed; }},
                                 {"spin", "rad/s", [](const Event& e) { return e.moment.spin; }},
                                 {"height", "m", [](const Event& e) { return e.height; }}};
constexpr Reading kOnlyAtLines[] = {
    {"kinetic", "J", [](const Event& e) { return e.moment.kinetic; }},
    {"top_height", "m", [](const Event& e) { return e.top_height; }},
    {"normal_height", "m", [](const Event& e) { return e.normal_height; }}};

Quantity peak_of(const Reading& reading) {
  const auto add = [reading](const Scene&, const RunRecord& run, Values& values) {
    Values peaks(run.blocks.size(), NAN);
    for (const Event& event : run.events) {
      if (event.kind == EventKind::kSample && event.is_released && std::isfinite(reading.of(event)))
        peaks[event.block] = std::fmax(peaks[event.block], reading.of(event));
    }
    values.insert(values.end(), peaks.begin(), peaks.end());
  };
  return {fmt::format("peak_{}", reading.name), reading.unit, add, {}, {}, true};
}

Estimate share_of(std::int64_t count, const hazard::Ledger& ledger, std::int64_t lost = 0) {
  const std::int64_t released = ledger.sums().totals.released();
  if (released == lost) return {};
  const auto [share, low, high] = hazard::censored_share(count, released, lost);
  return {share, low, high};
}

void add_blocks(Quantities& all) {
  for (int axis = 0; axis < 3; ++axis)
    all.push_back(of_blocks(kAxes[axis], "m", [axis](Block b) { return b.position[axis]; }));
  for (int axis = 0; axis < 3; ++axis) {
    all.push_back(of_blocks(std::string("v") + kAxes[axis], "m/s",
                            [axis](Block b) { return b.velocity[axis]; }));
  }
  all.push_back(of_blocks("spin", "rad/s", [](Block b) { return norm(b.spin); }));
  all.push_back(of_blocks("run_out", "m", &BlockRecord::run_out));
  all.push_back(of_blocks("reach_angle", "degrees", &BlockRecord::reach_angle));
  all.push_back(of_blocks("shadow_angle", "degrees", &BlockRecord::shadow_angle));
  all.push_back(of_blocks("volume", "m³", &BlockRecord::volume));
  for (const Reading& reading : kOnTheWay) all.push_back(peak_of(reading));
  for (const auto& fate :
       {std::pair("stopped", &RunTotals::stopped), std::pair("exited", &RunTotals::exited),
        std::pair("moving", &RunTotals::moving)}) {
    all.push_back({.name = fate.first, .share = [fate](const hazard::Ledger& ledger) {
                     return share_of(ledger.sums().totals.*fate.second, ledger);
                   }});
  }
}

// As for the design values, each block's first crossing counts.
Quantity at_line(const std::string& line, const Reading& reading) {
  const auto add = [line, reading](const Scene& scene, const RunRecord& run, Values& values) {
    const std::optional<int> index = index_of(scene.lines, line);
    std::set<int> crossed;
    for (const Event& event : run.events) {
      if (event.kind == EventKind::kBirth && crossed.contains(event.index))
        crossed.insert(event.block);
      if (event.kind == EventKind::kCrossing && event.index == index &&
          event.outcome != scree::Outcome::kAdrift && crossed.insert(event.block).second)
        values.push_back(reading.of(event));
    }
  };
  return {fmt::format("line.{}.{}", line, reading.name), reading.unit, add};
}

void add_line(const std::string& line, bool is_fence, Quantities& all) {
  using hazard::LineRecord;
  for (const Reading& reading : kOnTheWay) all.push_back(at_line(line, reading));
  for (const Reading& reading : kOnlyAtLines) all.push_back(at_line(line, reading));
  const auto add_share = [&](const char* name,
                             const std::function<std::int64_t(const LineRecord&)>& count) {
    all.push_back({.name = fmt::format("line.{}.{}", line, name),
                   .share = [line, count](const hazard::Ledger& ledger) {
                     const auto index = index_of(ledger.scene().lines, line);
                     if (!index) return Estimate{};
                     const LineRecord& record = ledger.lines()[*index];
                     return share_of(count(record), ledger, record.lost);
                   }});
  };
  add_share("reached", &LineRecord::reached);
  if (!is_fence) return;
  add_share("held", &LineRecord::held);
  add_share("over", &LineRecord::over);
  add_share("broke", &LineRecord::broke);
}

void add_zone(const std::string& zone, bool with_volumes, Quantities& all) {
  using Ledger = const hazard::Ledger&;
  const auto add_share = [&](const char* name, Estimate (*share)(Ledger, int)) {
    all.push_back(
        {.name = fmt::format("zone.{}.{}", zone, name), .share = [zone, share](Ledger ledger) {
           const auto index = index_of(ledger.scene().zones, zone);
           return index ? share(ledger, *index) : Estimate{};
         }});
  };
  add_share("arrived",
            [](Ledger l, int n) { return share_of(l.zones()[n].arrived, l, l.zones()[n].lost); });
  add_share("stayed",
            [](Ledger l, int n) { return share_of(l.zones()[n].stayed, l, l.sums().totals.lost); });
  if (!with_volumes) return;
  add_share("volume", [](Ledger ledger, int n) -> Estimate {
    constexpr int kRock = static_cast<int>(BlockKind::kRock);
    if (!ledger.scene().watch.counts_volumes) return {};
    return {static_cast<double>(ledger.deposits().in_zone(n, kRock).volume) /
            static_cast<double>(ledger.deposits().volume(kRock))};
  });
}

// A field of this rank's points, of which a sample may have none.
Values point_values(const RunState& state, const char* field) {
  return state.scene.has_points() ? state.simulation.field("points", field).fetch() : Values();
}

// Of one material, or of all.
Quantity of_points(const std::optional<std::string>& material, int axis) {
  const auto add = [material, axis](const RunState& state, Values& values) {
    if (!state.is_last) return;
    const Values places = point_values(state, "position");
    const Values materials = point_values(state, "material");
    const int wanted = material ? index_of(state.scene.materials, *material).value_or(-1) : -1;
    for (std::size_t n = 0; n < materials.size(); ++n) {
      if (!material || materials[n] == wanted) values.push_back(places[3 * n + axis]);
    }
  };
  return {(material ? "material." + *material : "points") + "." + kAxes[axis], "m", {}, add};
}

// The numbers of one probe, on the first rank. Points are read at every step, and grains, whose
// steps are many, at each output.probes.
Values probe_row(const RunState& state, const std::string& name) {
  const double time = state.simulation.time(), half = state.simulation.last_dt() / 2;
  const double window = state.scene.watch.probe_interval;
  if (state.scene.has_grains() && floor((time + half) / window) == floor((time - half) / window))
    return {};
  const Values row = state.simulation.probes();
  for (auto first = row.begin(); const Probe& each : state.scene.probes) {
    const auto end = first + std::ssize(columns_of(each));
    if (each.name == name && state.ranks.rank() == 0) return {first, end};
    first = end;
  }
  return {};
}

void add_probe(const Probe& probe, Quantities& all) {
  const auto add = [&](const std::string& suffix, const char* unit,
                       const std::function<double(const Values&, const Scene&)>& value_of) {
    const auto read = [name = probe.name, width = columns_of(probe).size(), value_of](
                          const RunState& state, Values& values) {
      if (const Values row = probe_row(state, name); row.size() == width)
        values.push_back(value_of(row, state.scene));
    };
    all.push_back({"probe." + probe.name + suffix, unit, {}, read});
  };
  for (int n = 0; const ProbeColumn& column : columns_of(probe))
    add(column.suffix, column.unit, [k = n++](const Values& row, const Scene&) { return row[k]; });
  if (probe.quantity != ProbeQuantity::kStress) return;
  add("_friction_angle", "degrees",
      [](const Values& row, const Scene&) { return friction_angle_of(row); });
  add("_inertial_number", "", inertial_number_of);
}

void add_points(const io::Case& input, Quantities& all) {
  for (int axis = 0; axis < 3; ++axis) {
    all.push_back(of_points(std::nullopt, axis));
    for (const Material& material : input.materials) all.push_back(of_points(material.name, axis));
  }
}

}  // namespace

std::vector<Quantity> quantities_of(const StudiedCase& studied) {
  if (studied.tests) return quantities_of(*studied.tests);
  const io::Case& input = studied.run;
  Quantities all{{"time", "s", [](const Scene&, const RunRecord& run, Values& values) {
                    values.push_back(run.time);
                  }}};
  if (input.has_points()) add_points(input, all);
  for (const Probe& probe : io::probes_of(input)) add_probe(probe, all);
  add_flow_quantities(input, all);
  if (input.blocks.empty()) return all;
  add_blocks(all);
  for (const io::FenceEntry& fence : input.fences) add_line(fence.name, true, all);
  for (const io::LineEntry& line : input.observers) add_line(line.name, false, all);
  for (const io::ZoneEntry& zone : input.zones) add_zone(zone.name, input.is_fragmental(), all);
  return all;
}

std::function<bool(Vec2)> inside_of(const Polyline& polygon) {
  if (polygon.empty()) return [](Vec2 /*place*/) { return true; };
  return [index = std::make_shared<const PlanIndex>(Area{{{{polygon}}}})](Vec2 place) {
    return index->view(Side::kHost).holds(place);
  };
}

Quantity stop_along(Vec2 origin, Vec2 direction, const Polyline& within) {
  std::string name =
      fmt::format("stop from {} {} along {} {}", origin.x, origin.y, direction.x, direction.y);
  for (const Vec2 corner : within) name += fmt::format(", within {} {}", corner.x, corner.y);
  const auto add = [=, is_inside = inside_of(within)](const Scene&, const RunRecord& run,
                                                      Values& values) {
    for (Block block : run.blocks) {
      if (block.counts() && is_inside(plan(block.position)))
        values.push_back(dot(plan(block.position) - origin, direction));
    }
  };
  return {name, "m", add};
}

Quantity surface_at(Vec2 place) {
  const auto add = [place](const RunState& state, Values& values) {
    if (!state.is_last) return;
    const GridSettings& grid = state.scene.grid;
    const WorldView around = state.world.on_host();
    const Values points = point_values(state, "position");
    double top = -kInfinity;
    for (std::size_t n = 0; n < points.size(); n += 3) {
      const double aside = around.planar ? 0 : fabs(points[n + 1] - place.y);
      if (max(fabs(points[n] - place.x), aside) <= grid.cell / 2) top = max(top, points[n + 2]);
    }
    // A point stands for the material around it.
    top = state.ranks.max(top) + grid.cell / static_cast<double>(2 * grid.points_per_edge);
    if (state.ranks.rank() > 0) return;
    const Vec3 origin = state.world.origin();
    const Vec3 sky = at_height(place - plan(origin), max(around.extent.high.z, 0.0) + 1);
    values.push_back(std::isfinite(top) ? top : around.ground_below(sky) + origin.z);
  };
  return {fmt::format("surface at {} {}", place.x, place.y), "m", {}, add};
}

std::optional<Measure> measure_named(const std::string& name, std::span<const Quantity> known) {
  for (const Quantity& quantity : known) {
    if (!quantity.takes_statistic() && name == quantity.name) return Measure{name, quantity};
    if (!quantity.takes_statistic() || !name.starts_with(quantity.name + ".")) continue;
    if (const auto statistic = statistic_named(name.substr(quantity.name.size() + 1)))
      return Measure{name, quantity, *statistic};
  }
  return std::nullopt;
}

std::string suggest_measure(const std::string& name, std::span<const Quantity> known) {
  const std::string stem = name.substr(0, name.rfind('.'));
  const std::string last = name.substr(min(stem.size() + 1, name.size()));
  std::vector<std::string> names;
  for (const Quantity& quantity : known) {
    if (quantity.takes_statistic() && (quantity.name == name || quantity.name == stem))
      return fmt::format(R"(Follow "{}" with .mean, .sd, .min, .max or .p1 to .p99.)",
                         quantity.name);
    names.push_back(!quantity.takes_statistic()
                        ? quantity.name
                        : quantity.name + "." + (statistic_named(last) ? last : "mean"));
  }
  return io::suggest(name, std::vector<std::string_view>(names.begin(), names.end()));
}

}  // namespace scree::study
