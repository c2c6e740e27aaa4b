#include <fmt/format.h>

#include <algorithm>

#include "scree/io/write/geotiff.hpp"
#include "scree/postproc/hazard/results.hpp"

namespace scree::hazard {
namespace {

struct Measure {
  Quantity quantity;
  const char *name, *meaning, *unit;
};

constexpr Measure kMeasures[] = {{kEnergy, "energy", "kinetic energy", "J"},
                                 {kSpeed, "speed", "speed", "m/s"},
                                 {kHeight, "height", "plumb height of the centre", "m"}};

// Low, medium and high, as Swiss hazard maps have them.
double intensity_class(double energy) { return energy < 30e3 ? 1 : energy <= 300e3 ? 2 : 3; }

}  // namespace

void write_maps(const std::filesystem::path& folder, const Ledger& ledger,
                const io::RasterFrame& frame, const io::Georeference& label) {
  // In the order that they lie in memory, since each map walks them all.
  std::vector<const std::pair<const int, CellRecord>*> cells;
  cells.reserve(ledger.cells().size());
  for (const auto& entry : ledger.cells()) cells.push_back(&entry);
  std::ranges::sort(cells, std::less());
  const auto write = [&](const std::string& name, const io::MapBand& band, const auto& value_of) {
    std::vector<io::CellValue> values;
    for (const auto* entry : cells) {
      if (entry->second.runs() == 0 && band.kind != io::MapKind::kCount) continue;
      const auto value = static_cast<double>(value_of(entry->second));
      if (value > 0 || band.kind == io::MapKind::kMeasure) values.push_back({entry->first, value});
    }
    io::write_geotiff(folder / (name + ".tif"), frame, label, band, values);
  };
  using Cell = const CellRecord&;
  using io::MapKind;
  const auto runs = static_cast<double>(ledger.sums().totals.runs);
  write("passages", {MapKind::kCount, "Passages of a block's centre"},
        [](Cell cell) { return cell.passages(); });
  write("deposits", {MapKind::kCount, "Blocks that have stopped"},
        [](Cell cell) { return cell.deposits(); });
  write("reach_probability", {MapKind::kShare, "Share of the runs in which a block enters"},
        [&](Cell cell) { return static_cast<double>(cell.runs()) / runs; });
  write("intensity", {MapKind::kClass, "From energy_p95: 1 under 30 kJ, 2 up to 300 kJ, 3 above"},
        [](Cell cell) { return intensity_class(cell.percentile(kEnergy, 95)); });

  for (const Measure& each : kMeasures) {
    const auto measure = [&](const char* suffix, const char* statistic, const auto& value_of) {
      write(fmt::format("{}_{}", each.name, suffix),
            {MapKind::kMeasure, fmt::format("{} of the {}", statistic, each.meaning), each.unit},
            value_of);
    };
    measure("mean", "Mean", [&](Cell cell) { return cell.mean(each.quantity); });
    measure("p95", "95th percentile",
            [&](Cell cell) { return cell.percentile(each.quantity, 95); });
    measure("p99", "99th percentile",
            [&](Cell cell) { return cell.percentile(each.quantity, 99); });
    measure("max", "Maximum", [&](Cell cell) { return cell.most(each.quantity); });
  }
}

}  // namespace scree::hazard
