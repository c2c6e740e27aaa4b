// The table of checks, in words and as CSV.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "scree/io/write/number_cell.hpp"
#include "scree/io/write/tables.hpp"
#include "scree/postproc/validate/results.hpp"

namespace scree::validate {
namespace {

std::string_view basis_of(const io::Check& check) {
  return check.has_target() ? io::kBasisNames[static_cast<int>(check.basis)] : "";
}

std::string_view name_of(Verdict verdict) { return kVerdictNames[static_cast<int>(verdict)]; }

std::string amount(double value, const std::string& unit = "") {
  if (std::isnan(value)) return "";
  const std::string digits =
      fabs(value) >= 999.5 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
  return unit.empty() ? digits : digits + " " + unit;
}

std::string error_text(const Row& row, double error) {
  if (row.check.within_share) return amount(100 * error, "%");
  return amount(error, unit_of(row) == "%" ? "points" : unit_of(row));
}

std::string target_text(const Row& row, const Finding& finding) {
  const io::Check& check = row.check;
  const std::string unit = unit_of(row), target = amount(finding.comparison.target, unit);
  std::string text = target;
  if (check.between)
    text = amount(check.between->least) + " to " + amount(check.between->most, unit);
  if (check.most) text = "at most " + amount(*check.most, unit);
  if (compares_whole(check) && !finding.observed.empty())
    text = fmt::format("{} values", finding.observed.size());
  if (text.empty()) return "";
  // Those numbers are themselves simulated.
  if (check.like) return fmt::format("{}: like our {}", basis_of(check), text);
  if (check.below) return fmt::format("{}: under our {}", basis_of(check), target);
  return fmt::format("{}: {}", basis_of(check), text);
}

std::string remark_on(const Row& row, const Finding& finding) {
  const io::Check& check = row.check;
  if (finding.failure) return "The run failed: " + *finding.failure;
  if (row.skipped) return *row.skipped;
  if (finding.verdict == Verdict::kMisses && std::isnan(finding.comparison.error))
    return "There is no number to compare.";
  if (!check.miss_reason) return "";
  if (finding.verdict == Verdict::kKnownMiss) return *check.miss_reason;
  if (finding.verdict != Verdict::kMisses) return "It is declared a known miss, but passes here.";
  return fmt::format("The error has grown past the known {}.", error_text(row, check.miss_error));
}

std::string ladder_line(const Outcome& outcome, std::size_t n) {
  const Ladder& ladder = outcome.plan.ladders[n];
  const Row& row = outcome.plan.rows[ladder.row];
  std::vector<std::string> steps;
  for (std::size_t k = 0; const Finding& finding : outcome.rungs[n]) {
    const Wording words = wording_of(row, finding);
    const std::string& text = compares_whole(row.check) ? words.error : words.simulated;
    steps.push_back(
        fmt::format("{} at {}", text.empty() ? "nothing" : text, ladder.refinement.values[k++]));
  }
  const io::Refinement& study = ladder.refinement;
  return fmt::format("  {}, by {}{}{}: {}\n", row.check.title, study.keys.front(),
                     study.settings.empty() ? "" : " with ", fmt::join(study.settings, " and "),
                     fmt::join(steps, ", "));
}

}  // namespace

std::string unit_of(const Row& row) {
  const std::string &by = row.check.by, &along = row.quantity.along;
  if (by == "ks" || by == "variation" || !row.trial) return "";
  if (by != "arrival" && by != "integral") return row.quantity.unit;
  const std::size_t start = along.rfind('(') + 1;
  const std::string unit_of_x = along.substr(start, along.size() - start - 1);
  return by == "arrival" ? unit_of_x : row.quantity.unit + " " + unit_of_x;
}

Wording wording_of(const Row& row, const Finding& finding) {
  const io::Check& check = row.check;
  Wording words{.verdict = std::string(name_of(finding.verdict)),
                .remark = remark_on(row, finding)};
  if (row.skipped) return words;
  const Comparison& found = finding.comparison;
  words.target = target_text(row, finding);
  words.simulated = amount(found.simulated.value, unit_of(row));
  if (compares_whole(check)) words.simulated = fmt::format("{} values", finding.simulated.size());
  if (allowed_error(check) > 0 || found.error > 0) words.error = error_text(row, found.error);
  if (allowed_error(check) > 0 && !row.skipped)
    words.allowed = error_text(row, allowed_error(check));
  if (check.fitted && !row.skipped) words.verdict += " (fitted)";
  return words;
}

double followed(const Row& row, const Finding& finding) {
  const Comparison& found = finding.comparison;
  if (!compares_whole(row.check)) return found.simulated.value;
  return row.check.within_share ? 100 * found.error : found.error;
}

std::string screen_table(const Outcome& outcome) {
  const Plan& plan = outcome.plan;
  std::string text = fmt::format("\n{}: {}{}\n", plan.name, plan.input.title,
                                 plan.input.is_reconstruction ? " (a reconstruction)" : "");
  const auto add_line = [&](const std::string& title, const Wording& words) {
    text += fmt::format("  {:<38} {:<30} {:>13} {:>12} {:>10}  {}", title, words.target,
                        words.simulated, words.error, words.allowed, words.verdict);
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  };
  add_line("Check", {"Measured, or other target", "Simulated", "Error", "Allowed", "Verdict"});
  std::vector<std::string> remarks;
  for (std::size_t n = 0; n < plan.rows.size(); ++n) {
    Wording words = wording_of(plan.rows[n], outcome.findings[n]);
    if (!words.remark.empty()) {
      const auto number = std::ranges::find(remarks, words.remark) - remarks.begin();
      if (number == std::ssize(remarks)) remarks.push_back(words.remark);
      words.verdict += fmt::format(" [{}]", number + 1);
    }
    add_line(plan.rows[n].check.title, words);
  }
  for (std::size_t n = 0; n < plan.ladders.size(); ++n) text += ladder_line(outcome, n);
  for (int n = 0; const std::string& remark : remarks)
    text += fmt::format("  [{}] {}\n", ++n, remark);
  for (const std::string& caution : outcome.cautions) text += "  " + caution + "\n";
  return text;
}

std::string tally(std::span<const Outcome> outcomes) {
  std::vector<std::string> parts;
  for (const Verdict verdict : {Verdict::kAgrees, Verdict::kPlausible, Verdict::kKnownMiss,
                                Verdict::kMisses, Verdict::kSkipped}) {
    std::ptrdiff_t count = 0;
    for (const Outcome& outcome : outcomes)
      count += std::ranges::count(outcome.findings, verdict, &Finding::verdict);
    if (count > 0) parts.push_back(fmt::format("{}: {}", name_of(verdict), count));
  }
  return parts.empty() ? "none" : fmt::to_string(fmt::join(parts, ", "));
}

bool any_misses(std::span<const Outcome> outcomes) {
  return std::ranges::any_of(outcomes, [](const Outcome& outcome) {
    return std::ranges::count(outcome.findings, Verdict::kMisses, &Finding::verdict) > 0;
  });
}

std::string checks_csv(std::span<const Outcome> outcomes) {
  std::string text =
      "case,check,title,of,by,unit,basis,target,target_low,target_high,simulated,simulated_low,"
      "simulated_high,error,allowed,relative,verdict,fitted,reconstruction,remark\n";
  for (const Outcome& outcome : outcomes) {
    for (std::size_t n = 0; const Row& row : outcome.plan.rows) {
      const io::Check& check = row.check;
      const Finding& finding = outcome.findings[n++];
      const auto [simulated, target, error] = finding.comparison;
      const io::Limits range = check.between.value_or(io::Limits{NAN, check.most.value_or(NAN)});
      for (const std::string& cell :
           {outcome.plan.name, check.name, check.title, check.of, check.by, unit_of(row)})
        text += io::csv_cell(cell) + ",";
      text += fmt::format("{},", basis_of(check));
      for (const double number : {target, range.least, range.most, simulated.value, simulated.low,
                                  simulated.high, error, allowed_error(check)})
        text += io::number_cell(number) + ",";
      text +=
          fmt::format("{:d},{},{:d},{:d},{}\n", check.within_share.has_value(),
                      name_of(finding.verdict), check.fitted.has_value(),
                      outcome.plan.input.is_reconstruction, io::csv_cell(remark_on(row, finding)));
    }
  }
  return text;
}

std::string refinements_csv(std::span<const Outcome> outcomes) {
  std::string text = "case,refinement,check,key,value,simulated,error\n";
  for (const Outcome& outcome : outcomes) {
    for (std::size_t n = 0; n < outcome.rungs.size(); ++n) {
      const io::Refinement& study = outcome.plan.ladders[n].refinement;
      for (std::size_t k = 0; const Finding& finding : outcome.rungs[n]) {
        for (const std::string& cell : {outcome.plan.name, study.name, study.check, study.keys[0]})
          text += io::csv_cell(cell) + ",";
        text += fmt::format("{},{},{}\n", study.values[k++],
                            io::number_cell(finding.comparison.simulated.value),
                            io::number_cell(finding.comparison.error));
      }
    }
  }
  return text;
}

}  // namespace scree::validate
