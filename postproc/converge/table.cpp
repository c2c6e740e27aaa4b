#include "scree/postproc/converge/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "scree/io/write/number_cell.hpp"
#include "scree/io/write/tables.hpp"

namespace scree::converge {
namespace {

struct Wording {
  const char *name, *meaning;
};

// In the order of the verdicts.
constexpr Wording kWordings[] = {
    {"converges", "The error is that of the finest cell's value, by the grid convergence index."},
    {"oscillates",
     "It goes up and down, so it has no order. The error is the spread of the three values, and "
     "may be larger."},
    {"diverges",
     "It changes no less as the cell shrinks, so its error is unknown. Try finer cells, unless the "
     "change is too small to matter."},
    {"within round-off", "It does not depend on these cells."},
    {"no value", "A run has none, as where a probe is dry or the points have no ground."}};

const Wording& wording_of(Verdict verdict) { return kWordings[static_cast<int>(verdict)]; }

std::string remark_on_order(double order) {
  constexpr double kLowOrder = 0.5;
  if (order < kLowOrder)
    return "At so low an order, the extrapolated value is no more than a guess.";
  if (!(order > kFormalOrder * (1 + 1e-6))) return "";
  return fmt::format("An order above {0:g} is chance, so the error is that of order {0:g}.",
                     kFormalOrder);
}

// Adds the remark unless it is there, and returns its number from 1.
std::ptrdiff_t enter(const std::string& remark, std::vector<std::string>& remarks) {
  const auto index = std::ranges::find(remarks, remark) - remarks.begin();
  if (index == std::ssize(remarks)) remarks.push_back(remark);
  return index + 1;
}

// With four digits, or as many as tell the values apart.
int digits_for(const Triple& values, Verdict verdict) {
  const auto [least, most] = std::ranges::minmax(values);
  if (verdict == Verdict::kRoundOff || verdict == Verdict::kNoValue) return 4;
  return static_cast<int>(
      clamp(ceil(std::log10(max(most, -least) / (most - least))) + 2, 4.0, 9.0));
}

std::string number_text(double value, int digits) {
  if (std::isnan(value)) return "";
  if (fabs(value) >= std::pow(10, digits - 1) && fabs(value) < 1e9)
    return fmt::format("{:.0f}", value);
  return fmt::format("{:.{}g}", value, digits);
}

std::string per_cent_text(double share) {
  return std::isfinite(share) ? number_text(100 * share, 2) + " %" : "";
}

// As shares of the fine value.
double last_change(const Triple& values) { return (values[2] - values[1]) / fabs(values[2]); }
double relative_error(const Triple& values, const Convergence& found) {
  return found.error / fabs(values[2]);
}

using Line = std::vector<std::string>;

// The first and the last column are text, and the others numbers.
std::string aligned(const std::vector<Line>& lines) {
  std::vector<std::size_t> widths(lines.front().size());
  for (const Line& line : lines) {
    for (std::size_t k = 0; k < line.size(); ++k) widths[k] = std::max(widths[k], line[k].size());
  }
  std::string text;
  for (const Line& line : lines) {
    text += fmt::format("{:<{}}", line.front(), widths.front());
    for (std::size_t k = 1; k + 1 < line.size(); ++k)
      text += fmt::format("  {:>{}}", line[k], widths[k]);
    text += "  " + line.back() + "\n";
  }
  return text;
}

}  // namespace

Table::Table(const Triple& cells, const std::array<Readings, 3>& runs) : cells_(cells) {
  // Two probes may give their columns one name, so readings of a name are matched in their order.
  std::array<std::multimap<std::string, const Reading*>, 3> unused;
  for (std::size_t n = 0; n < runs.size(); ++n) {
    for (const Reading& reading : runs[n]) unused[n].emplace(reading.name, &reading);
  }
  for (const Reading& fine : runs.back()) {
    Row& row = rows_.emplace_back(Row{fine.name, fine.unit, {NAN, NAN, NAN}});
    double scale = 0;
    for (std::size_t n = 0; n < runs.size(); ++n) {
      const auto found = unused[n].lower_bound(fine.name);
      if (found == unused[n].end() || found->first != fine.name) continue;
      const Reading& reading = *found->second;
      row.values[n] = reading.value, scale = max(scale, reading.scale);
      if (!reading.remark.empty()) enter(reading.remark, row.remarks);
      unused[n].erase(found);
    }
    row.found = convergence_of(cells, row.values, scale);
    if (const std::string remark = remark_on_order(row.found.order); !remark.empty())
      row.remarks.push_back(remark);
  }
}

std::string Table::screen() const {
  constexpr int kMostOfBlocks = 30;  // rows
  std::vector<Line> lines{{"Result"}};
  for (const double cell : cells_) lines[0].push_back(fmt::format("At {:.4g} m", cell));
  lines[0].insert(lines[0].end(), {"Last change", "Order", "Extrapolated", "Error", "", "Verdict"});
  std::map<Verdict, int> counts;
  std::vector<std::string> remarks;
  int of_blocks = 0;
  for (const auto& [name, unit, values, found, own_remarks] : rows_) {
    ++counts[found.verdict];
    if (name.starts_with("block.") && ++of_blocks > kMostOfBlocks) continue;
    Line& line = lines.emplace_back(Line{unit.empty() ? name : fmt::format("{} ({})", name, unit)});
    const int digits = digits_for(values, found.verdict);
    for (const double value : values) line.push_back(number_text(value, digits));
    if (found.verdict != Verdict::kRoundOff) {
      line.insert(line.end(), {per_cent_text(last_change(values)),
                               std::isnan(found.order) ? "" : fmt::format("{:.2f}", found.order),
                               number_text(found.extrapolated, digits), number_text(found.error, 2),
                               per_cent_text(relative_error(values, found))});
    }
    line.resize(lines[0].size());
    line.back() = wording_of(found.verdict).name;
    for (const std::string& remark : own_remarks)
      line.back() += fmt::format(" [{}]", enter(remark, remarks));
  }
  std::string text = aligned(lines);
  if (of_blocks > kMostOfBlocks)
    text += fmt::format("The CSV file has {} more rows of blocks.\n", of_blocks - kMostOfBlocks);
  text += "\n";
  for (const auto& [verdict, count] : counts) {
    const auto [name, meaning] = wording_of(verdict);
    text += fmt::format("{} ({} of {}): {}\n", name, count, rows_.size(), meaning);
  }
  for (int n = 0; const std::string& remark : remarks)
    text += fmt::format("[{}] {}\n", ++n, remark);
  return text;
}

std::string Table::csv() const {
  std::string text =
      "result,unit,coarse_cell,medium_cell,fine_cell,coarse,medium,fine,change,order,extrapolated,"
      "error,relative_error,verdict,remark\n";
  for (const auto& [name, unit, values, found, remarks] : rows_) {
    text += fmt::format("{},{},{},", io::csv_cell(name), unit, fmt::join(cells_, ","));
    for (const double number : {values[0], values[1], values[2], last_change(values), found.order,
                                found.extrapolated, found.error, relative_error(values, found)})
      text += io::number_cell(number) + ",";
    text += fmt::format("{},{}\n", wording_of(found.verdict).name,
                        io::csv_cell(fmt::to_string(fmt::join(remarks, " "))));
  }
  return text;
}

}  // namespace scree::converge
