// A study's outcome in sentences, for the terminal and the report alike.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "scree/postproc/study/results.hpp"

namespace scree::study {
namespace {

using Lines = std::vector<std::string>;

// A score so high is hardly ever chance.
constexpr double kPoorScore = 2.5;

void of_samples(const Outcome& outcome, Lines& lines) {
  // Of a calibration, only the fitted case's blocks matter.
  const std::span all(outcome.samples), shown = outcome.fit ? all.last(1) : all;
  const auto tell = [&](std::span<const Sample> samples, const auto& has, const auto& sentence) {
    const auto is_one = [&](const Sample& sample) { return has(sample.total()); };
    const auto count = std::ranges::count_if(samples, is_one);
    if (count == 0) return;
    const std::string where = samples.size() < all.size()
                                  ? "In the fitted case"
                                  : fmt::format("In {} of {} samples", count, samples.size());
    lines.push_back(where + sentence(std::ranges::find_if(samples, is_one)->total()));
  };
  tell(
      all, [](const Finding& f) { return !f.error.empty(); },
      [](const Finding& f) {
        return " the case failed, so they are left out. The first: " + f.error;
      });
  tell(
      shown, [](const Finding& f) { return f.moving > 0; },
      [](const Finding&) {
        return " blocks were still moving at the end. They count where they were then.";
      });
  tell(
      shown, [](const Finding& f) { return f.exited > 0; },
      [](const Finding&) { return " blocks left the terrain. They count where they left."; });
  tell(
      shown, [](const Finding& f) { return !f.warning.empty(); },
      [](const Finding& f) { return " there were warnings. The first: " + f.warning; });
}

// The share of a result's variance that is the chance of its finite runs.
double noise_share(const Outcome& outcome, std::size_t result) {
  Values values;
  double noise = 0;
  for (const Sample& sample : outcome.samples) {
    const Estimate each = sample.value(0, result);
    if (!std::isfinite(each.value)) continue;
    values.push_back(each.value);
    noise += square(each.error());
  }
  return noise / static_cast<double>(values.size()) /
         square(estimate({Statistic::kDeviation}, values).value);
}

void of_results(const Plan& plan, const Outcome& outcome, Lines& lines) {
  for (std::size_t n = 0; n < plan.study.results.size(); ++n) {
    const std::string& name = plan.study.results[n];
    const auto lacking = std::ranges::count_if(outcome.samples, [&](const Sample& sample) {
      return sample.total().error.empty() && std::isnan(sample.value(0, n).value);
    });
    if (lacking > 0)
      lines.push_back(fmt::format("In {} of {} samples there were too few values for {}.", lacking,
                                  outcome.samples.size(), name));
    const double noise = noise_share(outcome, n);
    if (outcome.sensitivities.empty() || !std::isfinite(noise) || noise < 0.1) continue;
    lines.push_back(
        fmt::format("Up to {:.0f} % of the variance of {} may be the chance of the runs, which can "
                    "make any key "
                    "seem to matter that much. Raise ensemble.runs.",
                    100 * min(noise, 1.0), name));
  }
}

std::string with_unit(const std::string& text, const std::string& unit) {
  return unit.empty() ? text : text + " " + unit;
}

std::string prediction_text(const Plan& plan, const Outcome& outcome, std::size_t result) {
  const auto [value, low, high] = outcome.fit->predictions[result];
  if (std::isnan(value)) return "too few samples have it";
  return with_unit(fmt::format("fits that are as good give {:.4g} to {:.4g}", low, high),
                   plan.experiments[0].measures[result].quantity.unit);
}

void of_fit(const Plan& plan, const Outcome& outcome, Lines& lines) {
  const Sample& best = outcome.samples.back();
  bool tests = false;
  for (const Observations& set : plan.observations) {
    tests = tests || std::ranges::any_of(set.comparisons, &Comparison::is_left_out);
    for (const bool left_out : {false, true}) {
      const Miss miss = miss_of(best, {&set, 1}, left_out);
      const char* part = left_out ? "left-out" : "fitted";
      if (miss.score > kPoorScore) {
        lines.push_back(fmt::format(
            R"(The {} part of "{}" is missed by {:.1f} standard errors, which is seldom chance.)",
            part, set.name, miss.score));
      } else if (std::isnan(miss.size) &&
                 std::ranges::count(set.comparisons, left_out, &Comparison::is_left_out) > 0) {
        lines.push_back(fmt::format(R"(The fitted case gives no value for the {} part of "{}".)",
                                    part, set.name));
      }
    }
  }
  if (!tests) lines.emplace_back("No observation was left out, so the fit has not been tested.");
  for (std::size_t k = 0; k < plan.study.factors.size(); ++k) {
    if (outcome.fit->low[k] > 0 && outcome.fit->high[k] < 1) continue;
    lines.push_back(fmt::format("{} is {} within its range.", plan.study.factors[k].name(),
                                fitted(plan, *outcome.fit, k).verdict));
  }
  for (std::size_t n = 0; n < outcome.fit->predictions.size(); ++n) {
    if (outcome.fit->predictions[n].is_determined()) continue;
    lines.push_back(fmt::format("The observations do not determine {}: {}.", plan.study.results[n],
                                prediction_text(plan, outcome, n)));
  }
}

std::string miss_text(const Miss& miss, const std::string& unit) {
  if (std::isnan(miss.size)) return "nothing to compare";
  return with_unit(fmt::format("{:.3g}", miss.size), unit) + " off" +
         (std::isnan(miss.score) ? "" : fmt::format(" ({:.1f} standard errors)", miss.score));
}

Lines fit_digest(const Plan& plan, const Outcome& outcome) {
  Lines lines;
  for (std::size_t k = 0; k < plan.study.factors.size(); ++k) {
    const auto [value, low, high, verdict] = fitted(plan, *outcome.fit, k);
    lines.push_back(fmt::format("{} = {:.4g} ({:.4g} to {:.4g}), {}", plan.study.factors[k].name(),
                                value, low, high, verdict));
  }
  for (std::size_t n = 0; n < outcome.fit->predictions.size(); ++n) {
    lines.push_back(fmt::format("{} = {:.4g}; {}", plan.study.results[n],
                                outcome.samples.back().value(0, n).value,
                                prediction_text(plan, outcome, n)));
  }
  for (const Observations& set : plan.observations) {
    const auto text = [&](bool left_out) {
      return miss_text(miss_of(outcome.samples.back(), {&set, 1}, left_out), set.unit);
    };
    lines.push_back(
        fmt::format(R"("{}": fitted, {}; left out, {})", set.name, text(false), text(true)));
  }
  return lines;
}

}  // namespace

Fitted fitted(const Plan& plan, const Fit& fit, std::size_t factor) {
  const auto number = [&](const Point& point) {
    return level_at(plan.study.factors[factor], point[factor]).number;
  };
  const bool has_low = fit.low[factor] > 0, has_high = fit.high[factor] < 1;
  const char* closed = std::ranges::all_of(fit.predictions, &Prediction::is_determined)
                           ? "determined"
                           : "bounded, but too loosely for the design values";
  return {number(fit.best), number(fit.low), number(fit.high),
          has_low ? (has_high ? closed : "bounded only from below")
                  : (has_high ? "bounded only from above" : "not determined")};
}

std::vector<std::string> cautions(const Plan& plan, const Outcome& outcome) {
  Lines lines;
  of_samples(outcome, lines);
  of_results(plan, outcome, lines);
  if (outcome.fit) of_fit(plan, outcome, lines);
  return lines;
}

std::vector<std::string> digest(const Plan& plan, const Outcome& outcome) {
  if (outcome.fit) return fit_digest(plan, outcome);
  Lines lines;
  for (std::size_t n = 0; n < plan.study.results.size(); ++n) {
    double least = NAN, most = NAN;
    for (const Sample& sample : outcome.samples) {
      least = std::fmin(least, sample.value(0, n).value);
      most = std::fmax(most, sample.value(0, n).value);
    }
    const Measure& measure = plan.experiments[0].measures[n];
    lines.push_back(with_unit(fmt::format("{}: {:.5g} to {:.5g}", measure.name, least, most),
                              measure.quantity.unit));
    for (std::size_t k = 0; n < outcome.sensitivities.size() && k < plan.study.factors.size();
         ++k) {
      Lines parts;
      for (const auto& [name, of_factors] : outcome.sensitivities[n].indices) {
        const auto [value, low, high] = of_factors[k];
        parts.push_back(fmt::format("{} {:.3g} ({:.3g} to {:.3g})", name, value, low, high));
      }
      lines.push_back(
          fmt::format("  {}: {}", plan.study.factors[k].name(), fmt::join(parts, ", ")));
    }
  }
  return lines;
}

}  // namespace scree::study
