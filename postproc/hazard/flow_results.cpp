// The maps of flows, and flows.csv.
#include <fmt/format.h>

#include "scree/io/write/geotiff.hpp"
#include "scree/io/write/tables.hpp"
#include "scree/io/write/text_file.hpp"
#include "scree/postproc/hazard/results.hpp"

namespace scree::hazard {
namespace {

struct Feature {
  const std::string& name;
  const char *kind, *title;
  bool is_zone, is_fence;
};

// In the order of a run's rows.
std::vector<Feature> features_of(const Scene& scene) {
  std::vector<Feature> all;
  for (const Line& line : scene.lines) {
    const bool is_fence = line.role.height > 0;
    all.push_back(
        {line.name, is_fence ? "fence" : "line", is_fence ? "Fence" : "Line", false, is_fence});
  }
  for (const Zone& zone : scene.zones) all.push_back({zone.name, "zone", "Zone", true, false});
  return all;
}

}  // namespace

void write_flow_table(const std::filesystem::path& folder, const Ledger& ledger) {
  if (ledger.flows().rows().empty()) return;
  const std::vector<Feature> features = features_of(ledger.scene());
  std::string text =
      "run,name,kind,arrival_time,solid_mass,water_mass,volume,peak_discharge,peak_volume,"
      "peak_load\n";
  const auto given = [](bool applies, double value) { return applies ? value : NAN; };
  for (const auto& [run, rows] : ledger.flows().rows()) {
    for (std::size_t n = 0; const auto& [count, load] : rows) {
      const Feature& feature = features[n++];
      text += fmt::format("{},{},{},{},{},{},{},{},{},{}\n", run, io::csv_cell(feature.name),
                          feature.kind, given(count.arrival < kInfinity, count.arrival),
                          count.solid_mass, count.water_mass, count.volume,
                          given(!feature.is_zone, count.peak), given(feature.is_zone, count.peak),
                          given(feature.is_fence, load));
    }
  }
  io::replace_text(folder / "flows.csv", text);
}

void write_flow_maps(const std::filesystem::path& folder, const Ledger& ledger,
                     const io::RasterFrame& frame, const io::Georeference& label) {
  using Cell = const FlowCellRecord&;
  using io::MapKind;
  const auto write = [&](const char* name, const io::MapBand& band, const auto& value_of) {
    std::vector<io::CellValue> values;
    for (const auto& [cell, record] : ledger.flows().cells()) {
      if (const std::optional<double> value = value_of(record)) values.push_back({cell, *value});
    }
    io::write_geotiff(folder / (std::string(name) + ".tif"), frame, label, band, values);
  };
  const auto where_reached = [](double FlowCellRecord::* member) {
    return
        [member](Cell cell) { return cell.runs > 0 ? std::optional(cell.*member) : std::nullopt; };
  };
  const auto runs = static_cast<double>(ledger.sums().totals.runs);
  const auto mean = [runs](double FlowCellRecord::* member, double unit) {
    return [=](Cell cell) {
      return cell.*member > 0 ? std::optional(cell.*member * unit / runs) : std::nullopt;
    };
  };
  write("flow_depth_max", {MapKind::kMeasure, "Greatest plumb depth of the flow", "m"},
        where_reached(&FlowCellRecord::depth));
  write("flow_speed_max", {MapKind::kMeasure, "Greatest depth-averaged speed", "m/s"},
        where_reached(&FlowCellRecord::speed));
  write("flow_pressure_max", {MapKind::kMeasure, "Greatest density times speed squared", "Pa"},
        where_reached(&FlowCellRecord::pressure));
  write("arrival_time", {MapKind::kMeasure, "Earliest arrival of the flow", "s"},
        where_reached(&FlowCellRecord::arrival));
  write("deposit_depth", {MapKind::kMeasure, "Plumb depth of the solids at the end", "m"},
        mean(&FlowCellRecord::deposited, FlowCellRecord::kUnit));
  if (!ledger.scene().mantle.empty()) {
    write("erosion_depth", {MapKind::kMeasure, "Plumb depth that the layers have lost", "m"},
          mean(&FlowCellRecord::eroded, FlowCellRecord::kUnit));
  }
  if (runs > 1) {
    write("flow_reach_probability",
          {MapKind::kShare, "Share of the runs in which the flow arrives"},
          mean(&FlowCellRecord::runs, 1));
  }
}

std::vector<std::string> flow_digest(const Ledger& ledger) {
  const auto& runs = ledger.flows().rows();
  std::vector<std::string> lines;
  for (std::size_t n = 0; const Feature& feature : features_of(ledger.scene())) {
    int reached = 0;
    double arrival = kInfinity, mass = 0, load = 0;
    for (const auto& [run, rows] : runs) {
      const FlowCount& count = rows[n].count;
      reached += count.arrival < kInfinity ? 1 : 0;
      arrival = min(arrival, count.arrival);
      mass = max(mass, fabs(count.solid_mass + count.water_mass));
      load = std::fmax(load, rows[n].peak_load);
    }
    ++n;
    if (runs.empty()) break;
    std::string text = fmt::format("{} \"{}\": ", feature.title, feature.name);
    const char* verb = feature.is_zone ? "enters" : "passes";
    if (reached == 0) {
      text += fmt::format("no flow {} it", verb);
    } else {
      text += runs.size() > 1 ? fmt::format(
                                    "the flow {} it in {} of {} runs, at the earliest after "
                                    "{:.3g} s, and up to ",
                                    verb, reached, runs.size(), arrival)
                              : fmt::format("the flow {} it after {:.3g} s, and ", verb, arrival);
      text += fmt::format("{:.4g} kg {}", mass, feature.is_zone ? "stay" : "pass");
    }
    if (load > 0) text += fmt::format("; its greatest load is {:.4g} kN", load / 1e3);
    lines.push_back(text);
  }
  return lines;
}

}  // namespace scree::hazard
