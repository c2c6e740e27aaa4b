// What a flow of points or grains has done at lines, in zones, on the map and to blocks.
#include <fmt/format.h>

#include "scree/io/read/map_file.hpp"
#include "scree/postproc/validate/subject.hpp"

namespace scree::validate {
namespace {

struct FlowColumn {
  const char *name, *label, *unit;
};

// One value for each run, of flows.csv. An arrival that never came is left out.
void add_flow_column(bool is_zone, const std::string& feature, const FlowColumn& column,
                     std::vector<Quantity>& known) {
  const bool is_share = std::string_view(column.name) == "reached";
  const auto read = [=](const Subject& subject) {
    Curve values;
    subject.folder.read("flows.csv", [&](io::CsvReader& rows) {
      const std::size_t name = rows.column("name"), kind = rows.column("kind"),
                        cell = rows.column(is_share ? "arrival_time" : column.name);
      while (rows.next()) {
        if (rows.name(name) != feature || (rows.text(kind) == "zone") != is_zone) continue;
        const double value = rows.number(cell);
        if (is_share) values.push_back({NAN, std::isfinite(value) ? 100.0 : 0.0});
        if (!is_share && std::isfinite(value)) values.push_back({NAN, value});
      }
    });
    return values;
  };
  known.push_back({fmt::format("flow.{}.{}.{}", is_zone ? "zone" : "line", feature, column.name),
                   fmt::format("{} {} {}", column.label, is_zone ? "in" : "at", feature),
                   column.unit, read});
}

void add_flow_counts(bool is_zone, const std::string& feature, std::vector<Quantity>& known) {
  for (const FlowColumn& column :
       {FlowColumn{"reached", "Share of runs that arrive", "%"},
        {"arrival_time", "Arrival", "s"},
        {"solid_mass", "Solids", "kg"},
        {"water_mass", "Water", "kg"},
        {"volume", "Volume", "m³"},
        is_zone ? FlowColumn{"peak_volume", "Greatest volume", "m³"}
                : FlowColumn{"peak_discharge", "Greatest discharge", "m³/s"}})
    add_flow_column(is_zone, feature, column, known);
}

// What one cell adds to a number of the whole map, which starts at zero.
using Fold = double (*)(double so_far, double value, double area, double station);

void add_flow_map(const io::Case& input, std::vector<Quantity>& known) {
  const auto add = [&](const FlowColumn& column, const std::string& map_name, Fold fold) {
    const auto read = [=](const Subject& subject) {
      Curve values;
      subject.folder.use("maps/" + map_name + ".tif", [&](const std::filesystem::path& file) {
        const io::MapFile map = io::read_map(file);
        const PlanGrid grid = map.frame.in_metres(map.unit);
        const double area = fabs(cross(grid.next_column, grid.next_row));
        double result = 0;
        for (const auto& [cell, value] : map.cells)
          result = fold(result, value, area, subject.axis.station(grid.centre(cell)));
        values.push_back({NAN, result});
      });
      return values;
    };
    const bool is_planar = input.domain && input.domain->plane_strain;
    known.push_back(Quantity{std::string("flow.") + column.name, column.label, column.unit, read}
                        .needs(input.maps.wanted && !is_planar, "maps, and no plane strain,")
                        .needs(map_name != "erosion_depth" || input.wakes(), "a layer that wakes"));
  };
  const Fold greatest = [](double most, double value, double, double) { return max(most, value); };
  const Fold volume = [](double sum, double depth, double area, double) {
    return sum + depth * area;
  };
  add({"depth_max", "Greatest depth", "m"}, "flow_depth_max", greatest);
  add({"speed_max", "Greatest speed", "m/s"}, "flow_speed_max", greatest);
  add({"pressure_max", "Greatest pressure", "Pa"}, "flow_pressure_max", greatest);
  add({"area", "Area reached", "m²"}, "flow_depth_max",
      [](double sum, double, double area, double) { return sum + area; });
  add({"run_out", "Run-out", "m"}, "flow_depth_max",
      [](double most, double, double, double station) { return max(most, station); });
  add({"deposited_volume", "Deposit", "m³"}, "deposit_depth", volume);
  add({"eroded_volume", "Erosion", "m³"}, "erosion_depth", volume);
}

// Of trajectories.csv, in the first run that it has.
void add_block_load(const io::Case& input, int id, const std::string& column, bool is_moment,
                    std::vector<Quantity>& known) {
  const auto read = [=](const Subject& subject) {
    Curve curve;
    subject.folder.read("trajectories.csv", [&](io::CsvReader& rows) {
      const std::size_t run = rows.column("run"), block = rows.column("id"),
                        time = rows.column("time"), value = rows.column(column);
      for (std::optional<double> first; rows.next();) {
        if (!first) first = rows.number(run);
        if (rows.number(run) != first) break;
        if (rows.number(block) == id && std::isfinite(rows.number(value)))
          curve.push_back({rows.number(time), rows.number(value)});
      }
    });
    return curve;
  };
  known.push_back(Quantity{fmt::format("block.{}.{}", id, column), is_moment ? "Moment" : "Force",
                           is_moment ? "N m" : "N", read}
                      .against(Form::kCurve, "Time (s)")
                      .needs(input.output.trajectories > 0, "output.trajectories"));
}

}  // namespace

void add_flow_quantities(const io::Case& input, std::vector<Quantity>& known) {
  if (!input.has_points() && !input.has_grains()) return;
  for (const io::LineEntry& line : input.observers) add_flow_counts(false, line.name, known);
  for (const io::ZoneEntry& zone : input.zones) add_flow_counts(true, zone.name, known);
  for (const io::FenceEntry& fence : input.fences) {
    add_flow_counts(false, fence.name, known);
    add_flow_column(false, fence.name, {"peak_load", "Greatest load", "N"}, known);
  }
  if (!input.fills.empty() || !input.inflows.empty()) add_flow_map(input, known);
  for (int id = 0; id < std::ssize(input.blocks); ++id) {
    for (const std::string column : {"fx", "fy", "fz", "mx", "my", "mz"})
      add_block_load(input, id, column, column.front() == 'm', known);
  }
}

}  // namespace scree::validate
