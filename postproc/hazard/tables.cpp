#include "scree/io/write/tables.hpp"

#include <fmt/format.h>

#include "scree/io/write/text_file.hpp"
#include "scree/postproc/hazard/confidence.hpp"
#include "scree/postproc/hazard/results.hpp"

namespace scree::hazard {
namespace {

// Each is rounded outward, and the value upward.
struct DesignValue {
  double value, low, high;
};

DesignValue design_value(const Tally& tally, int per_cent) {
  const std::int64_t total = tally.count();
  if (total == 0) return {NAN, NAN, NAN};
  if (per_cent == 100) return {tally.most(), tally.most(), kInfinity};
  const RankInterval ranks = percentile_interval(per_cent, total);
  return {tally.percentile(per_cent).high, ranks.low == 0 ? 0 : tally.ranked(ranks.low).low,
          ranks.high > total ? kInfinity : tally.ranked(ranks.high).high};
}

std::string share_cells(std::int64_t count, std::int64_t total, std::int64_t lost) {
  const auto [share, low, high] = censored_share(count, total, lost);
  return fmt::format("{},{},{},{}", count, share, low, high);
}

std::string lost_text(std::int64_t lost) {
  return lost == 0 ? "" : fmt::format("; {} more may have, but were lost in gaps", lost);
}

std::string lines_table(const Ledger& ledger) {
  const std::int64_t released = ledger.sums().totals.released();
  std::string text =
      "line,height,capacity,released,reached,reached_share,reached_low,reached_high,held,over,"
      "broke,adrift,lost\n";
  for (std::size_t n = 0; n < ledger.lines().size(); ++n) {
    const Line& line = ledger.scene().lines[n];
    const LineRecord& record = ledger.lines()[n];
    text += fmt::format("{},{},{},{},{},{},{},{},{},{}\n", io::csv_cell(line.name),
                        line.role.height, line.role.height > 0 ? line.role.capacity : 0, released,
                        share_cells(record.reached(), released, record.lost), record.held,
                        record.over, record.broke, record.adrift, record.lost);
  }
  return text;
}

std::string design_table(const Ledger& ledger) {
  constexpr std::pair<const char*, Tally LineRecord::*> kQuantities[] = {
      {"height", &LineRecord::height},
      {"top_height", &LineRecord::top_height},
      {"normal_height", &LineRecord::normal_height},
      {"kinetic", &LineRecord::energy},
      {"speed", &LineRecord::speed}};
  std::string text = "line,quantity,percentile,value,low,high,samples\n";
  for (std::size_t n = 0; n < ledger.lines().size(); ++n) {
    for (const auto& [name, member] : kQuantities) {
      const Tally& tally = ledger.lines()[n].*member;
      for (const int per_cent : {50, 95, 99, 100}) {
        const auto [value, low, high] = design_value(tally, per_cent);
        text += fmt::format("{},{},{},{},{},{},{}\n", io::csv_cell(ledger.scene().lines[n].name),
                            name, per_cent, value, low, high, tally.count());
      }
    }
  }
  return text;
}

std::string zones_table(const Ledger& ledger) {
  const std::int64_t released = ledger.sums().totals.released();
  std::string text =
      "zone,released,arrived,arrived_share,arrived_low,arrived_high,stayed,stayed_share,"
      "stayed_low,stayed_high,lost\n";
  for (std::size_t n = 0; n < ledger.zones().size(); ++n) {
    const ZoneRecord& zone = ledger.zones()[n];
    text += fmt::format("{},{},{},{},{}\n", io::csv_cell(ledger.scene().zones[n].name), released,
                        share_cells(zone.arrived, released, zone.lost),
                        share_cells(zone.stayed, released, ledger.sums().totals.lost), zone.lost);
  }
  return text;
}

// The low angles are the far ones, so these are rounded down.
std::string angles_row(const char* name, const Tally& tally) {
  return fmt::format("{},{},{},{},{},{}\n", name, tally.count(),
                     tally.count() > 0 ? tally.least() : NAN, tally.percentile(1).low,
                     tally.percentile(5).low, tally.percentile(50).low);
}

std::string design_text(const Tally& tally, int per_cent, double unit, const char* name) {
  const auto [value, low, high] = design_value(tally, per_cent);
  if (high == kInfinity) return fmt::format("{:.4g} {} (too few to bound)", value / unit, name);
  return fmt::format("{:.4g} {} ({:.4g} to {:.4g})", value / unit, name, low / unit, high / unit);
}

}  // namespace

void write_tables(const std::filesystem::path& folder, const Ledger& ledger, bool with_angles) {
  if (!ledger.lines().empty()) {
    io::replace_text(folder / "lines.csv", lines_table(ledger));
    io::replace_text(folder / "design.csv", design_table(ledger));
  }
  if (!ledger.zones().empty()) io::replace_text(folder / "zones.csv", zones_table(ledger));
  if (!with_angles) return;
  io::replace_text(folder / "angles.csv", "angle,blocks,least,p1,p5,p50\n" +
                                              angles_row("reach", ledger.sums().reach_angles) +
                                              angles_row("shadow", ledger.sums().shadow_angles));
}

std::string loss_warning(const Ledger& ledger) {
  const auto& [low, high] = ledger.sums().gaps;
  return fmt::format(
      "{} of {} blocks were lost in gaps inside the terrain, at x from {:.1f} to {:.1f} and y from "
      "{:.1f} to {:.1f}. The rest of their way is unknown, so shares leave them out and maps lack "
      "it. Close the gaps",
      ledger.sums().totals.lost, ledger.sums().totals.released(), low.x, high.x, low.y, high.y);
}

std::vector<std::string> digest(const Ledger& ledger) {
  const std::int64_t released = ledger.sums().totals.released();
  std::vector<std::string> lines;
  if (released == 0) return lines;
  for (std::size_t n = 0; n < ledger.lines().size(); ++n) {
    const Line& line = ledger.scene().lines[n];
    const LineRecord& record = ledger.lines()[n];
    std::string text =
        fmt::format("{} \"{}\": {} of {} reach it", line.role.height > 0 ? "Fence" : "Line",
                    line.name, record.reached(), released);
    text += lost_text(record.lost);
    if (line.role.height > 0)
      text += fmt::format("; {} are held, {} go over, {} break through", record.held, record.over,
                          record.broke);
    if (record.adrift > 0)
      text += fmt::format("; {} crossings beside or under the terrain are left out", record.adrift);
    lines.push_back(text);
    if (record.height.count() == 0) continue;
    lines.push_back(fmt::format("  95th percentiles: top at {}, energy {}",
                                design_text(record.top_height, 95, 1, "m"),
                                design_text(record.energy, 95, 1e3, "kJ")));
  }
  for (std::size_t n = 0; n < ledger.zones().size(); ++n) {
    lines.push_back(fmt::format("Zone \"{}\": {} of {} arrive, and {} stay{}",
                                ledger.scene().zones[n].name, ledger.zones()[n].arrived, released,
                                ledger.zones()[n].stayed, lost_text(ledger.zones()[n].lost)));
  }
  return lines;
}

}  // namespace scree::hazard
