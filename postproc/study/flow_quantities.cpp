#include "scree/postproc/study/flow_quantities.hpp"

#include <fmt/format.h>

#include "scree/io/case/loaded_case.hpp"

namespace scree::study {
namespace {

// One value for each run. What is not finite is left out, such as an arrival that never came.
Quantity of_flow(const std::string& name, const char* unit,
                 const std::function<double(const Scene&, const FlowRecord&)>& value_of) {
  return {"flow." + name, unit, [value_of](const Scene& scene, const RunRecord& run, Values& all) {
            all.push_back(value_of(scene, run.flow));
          }};
}

// A line or a zone may be missing from some samples. It then has no values.
template <class Value>
std::optional<Value> item_at(const std::vector<Value>& items, int index) {
  return index < std::ssize(items) ? std::optional(items[index]) : std::nullopt;
}

void add_counts(bool is_zone, const std::string& feature, std::vector<Quantity>& all) {
  const auto add = [&](const char* name, const char* unit,
                       const std::function<double(const FlowCount&)>& value_of) {
    all.push_back(of_flow(fmt::format("{}.{}.{}", is_zone ? "zone" : "line", feature, name), unit,
                          [=](const Scene& scene, const FlowRecord& flow) {
                            const auto count =
                                is_zone
                                    ? item_at(flow.zones, io::index_named(scene.zones, feature))
                                    : item_at(flow.lines, io::index_named(scene.lines, feature));
                            return count ? value_of(*count) : NAN;
                          }));
  };
  add("reached", "", [](const FlowCount& count) { return count.arrival < kInfinity ? 1 : 0; });
  add("arrival_time", "s", &FlowCount::arrival);
  add("solid_mass", "kg", &FlowCount::solid_mass);
  add("water_mass", "kg", &FlowCount::water_mass);
  add("volume", "m³", &FlowCount::volume);
  add(is_zone ? "peak_volume" : "peak_discharge", is_zone ? "m³" : "m³/s", &FlowCount::peak);
}

void add_map(std::vector<Quantity>& all) {
  using Cell = const FlowCell&;
  const auto add_greatest = [&](const char* name, const char* unit, double FlowCell::* value) {
    all.push_back(of_flow(name, unit, [value](const Scene&, const FlowRecord& flow) {
      double most = 0;
      for (Cell cell : flow.cells) most = max(most, cell.*value);
      return most;
    }));
    all.back().needs_map = true;
  };
  const auto add_integral = [&](const char* name, const char* unit, double (*value_of)(Cell)) {
    all.push_back(of_flow(name, unit, [value_of](const Scene& scene, const FlowRecord& flow) {
      double sum = 0;
      for (Cell cell : flow.cells) sum += value_of(cell);
      return sum * fabs(cross(scene.watch.map.next_column, scene.watch.map.next_row));
    }));
    all.back().needs_map = true;
  };
  add_greatest("depth_max", "m", &FlowCell::depth);
  add_greatest("speed_max", "m/s", &FlowCell::speed);
  add_greatest("pressure_max", "Pa", &FlowCell::pressure);
  add_integral("area", "m²", [](Cell cell) { return cell.depth > 0 ? 1.0 : 0.0; });
  add_integral("deposited_volume", "m³", [](Cell cell) { return max(cell.change, 0.0); });
  add_integral("eroded_volume", "m³", [](Cell cell) { return max(-cell.change, 0.0); });
}

// Over the rows of the trajectory of the block with this id, or of all. The fourth part is the
// size.
void add_loads(std::optional<int> id, std::vector<Quantity>& all) {
  const auto add = [&](std::array<const char*, 4> names, const char* unit, Vec3 MeanLoad::* kind) {
    for (int part = 0; part < 4; ++part) {
      const auto read = [=](const Scene&, const RunRecord& run, Values& values) {
        for (auto next = run.loads.begin(); const Event& event : run.events) {
          if (event.kind != EventKind::kSample || next == run.loads.end()) continue;
          const Vec3 load = (*next++).*kind;
          // The first row ends no interval.
          if (event.moment.time > 0 && (!id || event.block == id))
            values.push_back(part < 3 ? load[part] : norm(load));
        }
      };
      all.push_back({.name = id ? fmt::format("block.{}.{}", *id, names[part]) : names[part],
                     .unit = unit,
                     .of_run = read,
                     .needs_paths = true,
                     .is_over_time = true});
    }
  };
  add({"fx", "fy", "fz", "force"}, "N", &MeanLoad::force);
  add({"mx", "my", "mz", "moment"}, "N m", &MeanLoad::moment);
}

}  // namespace

void add_flow_quantities(const io::Case& input, std::vector<Quantity>& all) {
  if (!input.has_points() && !input.has_grains()) return;
  for (const io::LineEntry& line : input.observers) add_counts(false, line.name, all);
  for (const io::ZoneEntry& zone : input.zones) add_counts(true, zone.name, all);
  for (const io::FenceEntry& fence : input.fences) {
    add_counts(false, fence.name, all);
    all.push_back(
        of_flow("line." + fence.name + ".peak_load", "N",
                [name = fence.name](const Scene& scene, const FlowRecord& flow) {
                  return item_at(flow.peak_loads, io::index_named(scene.lines, name)).value_or(NAN);
                }));
  }
  if (!input.fills.empty() || !input.inflows.empty()) add_map(all);
  if (!input.blocks.empty()) add_loads(std::nullopt, all);
  for (int id = 0; id < std::ssize(input.blocks); ++id) add_loads(id, all);
}

}  // namespace scree::study
