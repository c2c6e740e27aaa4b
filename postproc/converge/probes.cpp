// The peaks and the last values of a run's probes.
#include "scree/io/write/csv_reader.hpp"
#include "scree/postproc/converge/reading.hpp"
#include "scree/solver/scene/probe.hpp"

namespace scree::converge {
namespace {

using Series = std::vector<double>;

// Without the time.
std::vector<Series> read_probe_columns(const std::filesystem::path& table) {
  io::CsvReader rows(table);
  std::vector<Series> columns(rows.names().size() - 1);
  while (rows.next()) {
    for (std::size_t k = 0; k < columns.size(); ++k) columns[k].push_back(rows.number(k + 1));
  }
  return columns;
}

double largest_magnitude(std::span<const Series> columns) {
  double largest = 0;
  for (const Series& series : columns) {
    for (const double value : series) largest = std::fmax(largest, fabs(value));
  }
  return largest;
}

// A level peaks where it is highest, and all else where it is farthest from zero.
std::size_t peak_row(const Series& series, bool is_level) {
  const auto size = [&](double value) {
    if (std::isnan(value)) return -kInfinity;
    return is_level ? value : fabs(value);
  };
  return std::ranges::max_element(series, {}, size) - series.begin();
}

// Between two rows, a parabola rises over them by up to an eighth of its second difference.
bool may_miss_peak(const Series& series, std::size_t peak, double range) {
  constexpr double kTolerated = 0.02;  // of the range
  if (peak == 0 || peak + 1 == series.size()) return false;
  return fabs(series[peak - 1] - 2 * series[peak] + series[peak + 1]) / 8 > kTolerated * range;
}

void add_column(const Series& series, bool is_level, Reading column, Readings& readings) {
  const std::size_t row = peak_row(series, is_level);
  // A level has no natural zero.
  const double range = is_level ? series[row] - series.front() : column.scale;
  Reading peak{column.name + ".peak", column.unit, series[row], column.scale};
  if (may_miss_peak(series, row, range))
    peak.remark = "The peak is noise, or too short for output.probes. Look at probes.csv.";
  readings.push_back(std::move(peak));
  column.name += ".last", column.value = series.back();
  readings.push_back(std::move(column));
}

}  // namespace

void add_probes(const Scene& scene, const std::filesystem::path& results, Readings& readings) {
  if (scene.probes.empty()) return;
  const bool is_planar = scene.domain && scene.domain->plane_strain;
  const std::vector<Series> table = read_probe_columns(results / "probes.csv");
  // By place, since the name of a probe may be that of another's column.
  for (std::size_t next = 0; const Probe& probe : scene.probes) {
    const std::vector<ProbeColumn> columns = columns_of(probe);
    const double scale = largest_magnitude(std::span(table).subspan(next, columns.size()));
    for (const ProbeColumn& column : columns) {
      const Series& series = table[next++];
      if (is_planar && column.suffix == "_y") continue;
      add_column(series, probe.quantity == ProbeQuantity::kSurface,
                 {"probe." + probe.name + column.suffix, column.unit, NAN, scale}, readings);
    }
  }
}

}  // namespace scree::converge
