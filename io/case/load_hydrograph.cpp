// From the rows or the file of an inflow to its hydrograph.
#include <fmt/format.h>

#include "scree/io/case/load_fills.hpp"

namespace scree::io {

Hydrograph hydrograph_of(const Case& input, const std::string& key, const InflowEntry& entry) {
  const std::string name = key + ".hydrograph";
  std::vector<std::vector<double>> rows = entry.hydrograph.values;
  const std::optional<std::filesystem::path>& file = entry.hydrograph.file;
  if (!file && rows.empty() && !input.lines.contains(name)) return {};
  if (file) {
    const auto columns = placed(input, name, [&] {
      return read_columns(*file, {.columns = {1, 2}, .units = {"s", "m3/s"}, .are_all = true});
    });
    for (std::size_t n = 0; n < columns[0].size(); ++n)
      rows.push_back({columns[0][n], columns[1][n]});
  }
  const auto require = [&](bool holds, const std::string& complaint) {
    if (!holds) refuse(input, name, (file ? "(" + file->string() + ") " : "") + complaint);
  };
  require(rows.size() >= 2, "needs two rows or more. Give its start and its end.");
  Hydrograph hydrograph;
  for (std::size_t n = 0; n < rows.size(); ++n) {
    const double time = rows[n][0], discharge = rows[n][1];
    require(n == 0 || time >= rows[n - 1][0],
            fmt::format("goes back in time to {:g} s in row {}. Put the time first, and in order.",
                        time, n + 1));
    require(discharge >= 0,
            fmt::format("has a discharge of {:g} m3/s in row {}. Make it 0 or more.", discharge,
                        n + 1));
    hydrograph.add(time, discharge);
  }
  const double volume = hydrograph.volume(entry.until.value_or(kInfinity));
  require(volume > 0 && std::isfinite(volume),
          fmt::format("brings {:g} m3 after the time 0. Check its rows.", volume));
  return hydrograph;
}

}  // namespace scree::io
