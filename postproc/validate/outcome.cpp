#include "scree/postproc/validate/outcome.hpp"

#include <fmt/format.h>

#include "scree/postproc/report/parts.hpp"
#include "scree/postproc/validate/subject.hpp"

namespace scree::validate {
namespace {

report::SectionLine line_of(const Polyline& axis) {
  if (axis.empty()) return {};
  const Vec2 span = axis.back() - axis.front();
  return {axis.front(), 1 / norm(span) * span};
}

void read_stops(const Subject& subject, const Row& row, bool has_axis, Finding& finding) {
  std::vector<Stop> simulated, observed;
  for (const report::Fall& fall : subject.falls.all)
    simulated.push_back({has_axis ? subject.axis.origin : plan(fall.start), plan(fall.end)});
  for (const Vec2 end : row.stops) observed.push_back({subject.axis.origin, end});
  finding.simulated = row.quantity.of_stops(subject, simulated);
  if (!observed.empty()) finding.observed = row.quantity.of_stops(subject, observed);
}

std::string map_json(const Subject& subject, const Polyline& observed, const std::string& trial) {
  Box shown = subject.falls.bounds();
  for (const Vec2 stop : observed) shown.include(at_height(stop, 0));
  report::Json map = report::plan_numbers(subject.site, subject.falls, shown);
  if (!map.is_null()) map["observed"] = observed, map["trial"] = trial;
  return map.dump(-1, ' ', false, report::Json::error_handler_t::replace);
}

std::optional<std::string> caution_on_stops(const report::Falls& falls, const std::string& trial) {
  const auto stopped = std::ranges::count_if(falls.all, &report::Fall::has_stopped);
  if (stopped == std::ssize(falls.all)) return std::nullopt;
  return fmt::format(
      R"(In run "{}", {} of {} blocks left the terrain or were still moving. They count where )"
      "they were last.",
      trial, std::ssize(falls.all) - stopped, falls.all.size());
}

}  // namespace

Outcome::Outcome(const Plan& planned) : plan(planned), findings(planned.rows.size()) {
  for (const Ladder& ladder : plan.ladders) rungs.emplace_back(ladder.refinement.values.size());
}

void Outcome::each_finding(std::size_t trial,
                           const std::function<void(const Row&, Finding&)>& visit) {
  for (std::size_t n = 0; n < findings.size(); ++n) {
    if (plan.rows[n].trial == trial) visit(plan.rows[n], findings[n]);
  }
  for (std::size_t n = 0; n < rungs.size(); ++n) {
    const Ladder& ladder = plan.ladders[n];
    if (trial >= ladder.first_trial && trial < ladder.first_trial + rungs[n].size())
      visit(plan.rows[ladder.row], rungs[n][trial - ladder.first_trial]);
  }
}

void Outcome::take(std::size_t trial, const std::filesystem::path& results) {
  // A report can do without a file, but a verdict cannot.
  const report::Folder folder(results, [&](const std::string& message) {
    throw bad_input(results.string() + ": " + message + " Run it again with --overwrite");
  });
  const report::Site site(folder);
  const report::Falls falls =
      folder.input().is_staged ? report::Falls{} : report::read_falls(folder);
  const std::string& name = plan.trials[trial].name;
  const Row* mapped = nullptr;
  each_finding(trial, [&](const Row& row, Finding& finding) {
    const Subject subject{folder, site, falls, row.check, line_of(plan.input.axis)};
    finding.observed = row.observed;
    if (row.quantity.of_stops) {
      read_stops(subject, row, !plan.input.axis.empty(), finding);
      if (mapped == nullptr || mapped->stops.empty()) mapped = &row;
    } else {
      finding.simulated = counted_part(row.check, row.quantity.read(subject));
    }
  });
  if (mapped == nullptr) return;
  if (map.empty()) map = map_json({folder, site, falls, mapped->check}, mapped->stops, name);
  if (const auto caution = caution_on_stops(falls, name)) cautions.push_back(*caution);
}

void Outcome::take_failure(std::size_t trial, const std::string& message) {
  each_finding(trial, [&](const Row& /*row*/, Finding& finding) { finding.failure = message; });
  cautions.push_back(fmt::format(R"(Run "{}" failed: {})", plan.trials[trial].name, message));
}

void Outcome::judge() {
  const auto judge_one = [&](const Row& row, Finding& finding) {
    const io::Check& check = row.check;
    const study::Estimate other =
        check.below
            ? findings[io::index_named(plan.input.checks, *check.below)].comparison.simulated
            : study::Estimate{};
    if (!check.over.empty()) {
      Curve law;
      for (std::size_t n = 0; n < check.over.size(); ++n) {
        const Finding& one = findings[io::index_named(plan.input.checks, check.over[n])];
        law.push_back({check.sizes[n], one.comparison.simulated.value});
      }
      finding.simulated = counted_part(check, {{NAN, exponent_of(law)}});
    }
    if (check.like)
      finding.observed = findings[io::index_named(plan.input.checks, *check.like)].simulated;
    finding.comparison =
        compare(check, row.quantity.form, finding.simulated, finding.observed, other);
    finding.verdict = finding.failure ? Verdict::kMisses
                      : row.skipped   ? Verdict::kSkipped
                                      : verdict_of(check, finding.comparison.error);
  };
  for (std::size_t n = 0; n < findings.size(); ++n) judge_one(plan.rows[n], findings[n]);
  for (std::size_t n = 0; n < rungs.size(); ++n) {
    for (Finding& finding : rungs[n]) judge_one(plan.rows[plan.ladders[n].row], finding);
  }
}

}  // namespace scree::validate
