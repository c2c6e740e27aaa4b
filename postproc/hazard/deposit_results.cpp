#include <fmt/format.h>

#include <algorithm>

#include "scree/io/write/features.hpp"
#include "scree/io/write/geotiff.hpp"
#include "scree/io/write/tables.hpp"
#include "scree/io/write/text_file.hpp"
#include "scree/postproc/hazard/results.hpp"

namespace scree::hazard {
namespace {

// m3 in a run, on average.
double mean_volume(std::int64_t sum, const Ledger& ledger) {
  return static_cast<double>(sum) * kVolumeUnit / static_cast<double>(ledger.sums().totals.runs);
}

double ratio(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? NAN : static_cast<double>(part) / static_cast<double>(whole);
}

std::string zone_table(const Ledger& ledger) {
  const Deposits& deposits = ledger.deposits();
  std::string text =
      "zone,kind,volume,share,share_least,share_p50,share_most,blocks,size_p10,size_p50,size_p90,"
      "size_most\n";
  for (std::size_t zone = 0; zone < ledger.zones().size(); ++zone) {
    for (int kind = 0; kind < Deposits::kKinds; ++kind) {
      if (deposits.volume(kind) == 0) continue;
      const auto& [volume, shares, sizes] = deposits.in_zone(zone, kind);
      text += fmt::format("{},{},{},{},{},{},{},{},{},{},{},{}\n",
                          io::csv_cell(ledger.scene().zones[zone].name), kBlockKinds[kind],
                          mean_volume(volume, ledger), ratio(volume, deposits.volume(kind)),
                          shares.least(), shares.percentile(50).low, shares.most(),
                          ratio(sizes.count(), ledger.sums().totals.runs),
                          sizes.percentile(10).high, sizes.percentile(50).high,
                          sizes.percentile(90).high, sizes.count() > 0 ? sizes.most() : NAN);
    }
  }
  return text;
}

std::string section_table(const Ledger& ledger) {
  std::string text = "section,from,to,loss,gain,source_loss,source_gain,net_so_far\n";
  for (std::size_t s = 0; s < ledger.scene().sections.size(); ++s) {
    const Section& section = ledger.scene().sections[s];
    std::int64_t net = 0;
    for (int n = 0; const Change& bin : ledger.deposits().along(s)) {
      net += bin.gain - bin.loss;
      text +=
          fmt::format("{},{},{},{},{},{},{},{}\n", io::csv_cell(section.name), n * section.bin,
                      min((n + 1) * section.bin, section.length()), mean_volume(bin.loss, ledger),
                      mean_volume(bin.gain, ledger), mean_volume(bin.source_loss, ledger),
                      mean_volume(bin.source_gain, ledger), mean_volume(net, ledger));
      ++n;
    }
  }
  return text;
}

// Anticlockwise, by Andrew's monotone chain.
Polyline convex_outline(Polyline points) {
  std::ranges::sort(points, {}, [](Vec2 point) { return std::pair(point.x, point.y); });
  Polyline outline;
  for (int half = 0; half < 2; ++half) {
    const std::size_t start = outline.size();
    for (const Vec2 point : points) {
      while (outline.size() >= start + 2 &&
             cross(outline.back() - outline.end()[-2], point - outline.back()) <= 0)
        outline.pop_back();
      outline.push_back(point);
    }
    outline.pop_back();
    std::ranges::reverse(points);
  }
  return outline;
}

// Around the cells nearest to the source that hold so much of its deposit, over all runs.
std::vector<io::Envelope> envelopes_of(const Ledger& ledger) {
  const PlanGrid& map = ledger.scene().watch.map;
  Vec2 source;
  std::int64_t lost = 0, gained = 0;
  std::vector<std::pair<int, std::int64_t>> cells;
  for (const auto& [cell, change] : ledger.deposits().cells()) {
    source = source + static_cast<double>(change.source_loss) * (map.centre(cell) - map.corner);
    lost += change.source_loss, gained += change.source_gain;
    if (change.source_gain > 0) cells.emplace_back(cell, change.source_gain);
  }
  if (lost == 0 || gained == 0) return {};
  source = map.corner + 1 / static_cast<double>(lost) * source;
  const auto distance = [&](int cell) { return norm(map.centre(cell) - source); };
  std::ranges::sort(cells, {},
                    [&](auto cell) { return std::pair(distance(cell.first), cell.first); });

  std::vector<io::Envelope> envelopes;
  Polyline corners;
  std::int64_t held = 0;
  auto next = cells.begin();
  for (const int per_cent : {95, 99, 100}) {
    for (; held < rank_of(per_cent, gained); held += next++->second) {
      // In cells, which are whole numbers, so that round-off cannot bend a straight side.
      const auto [row, column] = std::div(next->first, map.columns);
      for (int k = 0; k < 4; ++k)
        corners.push_back({column + (k & 1 ? 1.0 : 0), row + (k & 2 ? 1.0 : 0)});
    }
    corners = convex_outline(corners);
    double area = 0;
    for (std::size_t k = 2; k < corners.size(); ++k)
      area += 0.5 * cross(corners[k - 1] - corners[0], corners[k] - corners[0]);
    envelopes.push_back({1.0 * per_cent, distance(next[-1].first),
                         area * fabs(cross(map.next_column, map.next_row))});
    for (const Vec2 corner : corners) envelopes.back().outline.push_back(map.place(corner));
  }
  return envelopes;
}

}  // namespace

void write_deposits(const std::filesystem::path& folder, const Ledger& ledger,
                    const io::RasterFrame& frame, const io::Georeference& label) {
  const Scene& scene = ledger.scene();
  if (!scene.zones.empty()) io::replace_text(folder / "zone_volumes.csv", zone_table(ledger));
  if (!scene.sections.empty()) io::replace_text(folder / "sections.csv", section_table(ledger));
  if (frame.columns == 0) return;

  const double area = fabs(cross(scene.watch.map.next_column, scene.watch.map.next_row));
  const auto write = [&](const char* file, const char* meaning, std::int64_t Change::* sum) {
    std::vector<io::CellValue> values;
    for (const auto& [cell, change] : ledger.deposits().cells()) {
      if (change.*sum != 0) values.push_back({cell, mean_volume(change.*sum, ledger) / area});
    }
    io::write_geotiff(folder / "maps" / file, frame, label, {io::MapKind::kShare, meaning, "m"},
                      values);
  };
  write("loss.tif", "Thickness of the solid rock that has left", &Change::loss);
  write("gain.tif", "Thickness of the solid rock that has come to rest", &Change::gain);
  write("change.tif", "Rise of the surface, voids included", &Change::surface);

  const std::vector<io::Envelope> envelopes = envelopes_of(ledger);
  std::string text = "per_cent,run_out,area\n";
  for (const io::Envelope& envelope : envelopes)
    text += fmt::format("{},{},{}\n", envelope.per_cent, envelope.run_out, envelope.area);
  io::replace_text(folder / "envelopes.csv", text);
  io::write_envelopes(envelopes, folder / "envelopes.gpkg", label);
}

}  // namespace scree::hazard
