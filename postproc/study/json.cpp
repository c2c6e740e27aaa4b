// JSON has no NaN or infinity, so both become null.
#include <nlohmann/json.hpp>

#include "scree/postproc/study/results.hpp"

namespace scree::study {
namespace {

using Json = nlohmann::ordered_json;

// More would only make the report large. samples.csv has them all.
constexpr std::size_t kMostDrawn = 2000, kMostFailures = 20, kMostObserved = 200;

Json json_of(const Estimate& e) { return {{"value", e.value}, {"low", e.low}, {"high", e.high}}; }
Json json_of(const Miss& miss) { return {{"size", miss.size}, {"score", miss.score}}; }
Json json_of(const Level& level) {
  return std::isnan(level.number) ? Json(level.label) : Json(level.number);
}

Json factors_json(const io::Study& study) {
  Json all = Json::array();
  for (const io::Factor& factor : study.factors) {
    Json levels = Json::array();
    for (const double share : shares_of_levels(factor))
      levels.push_back(json_of(level_at(factor, share)));
    all.push_back({{"name", factor.name()},
                   {"keys", factor.keys},
                   {"unit", io::unit_of(factor.keys.front())},
                   {"range", factor.range ? Json{factor.range->least, factor.range->most} : Json()},
                   {"log", factor.is_logarithmic},
                   {"levels", levels}});
  }
  return all;
}

// In a grid: the result at each level of a factor, over all levels of the others.
Json effect_json(const Plan& plan, const Outcome& outcome, std::size_t result, std::size_t factor) {
  std::map<double, Values> by_level;
  for (const Sample& sample : outcome.samples) {
    Values& values = by_level[sample.point[factor]];
    if (const double value = sample.value(0, result).value; std::isfinite(value))
      values.push_back(value);
  }
  Json levels = Json::array();
  for (const double share : shares_of_levels(plan.study.factors[factor])) {
    Values& values = by_level[share];
    std::ranges::sort(values);
    levels.push_back(
        json_of(Estimate{estimate({}, values).value, estimate({Statistic::kLeast}, values).value,
                         estimate({Statistic::kMost}, values).value}));
  }
  return levels;
}

Json results_json(const Plan& plan, const Outcome& outcome) {
  Json all = Json::array();
  for (std::size_t n = 0; n < plan.study.results.size(); ++n) {
    const Measure& measure = plan.experiments[0].measures[n];
    Json result{{"name", measure.name}, {"unit", measure.quantity.unit}};
    for (std::size_t k = 0; plan.study.method == io::Method::kGrid && k < plan.study.factors.size();
         ++k)
      result["effects"].push_back(effect_json(plan, outcome, n, k));
    if (n < outcome.sensitivities.size()) {
      const auto& [used, groups, indices] = outcome.sensitivities[n];
      result.update({{"used", used}, {"of", groups}});
      for (const auto& [name, of_factors] : indices) {
        for (const Estimate& each : of_factors)
          result["indices"][std::string(name)].push_back(json_of(each));
      }
    }
    all.push_back(result);
  }
  return all;
}

Json samples_json(const Plan& plan, const Outcome& outcome) {
  Json all = Json::array();
  const std::size_t count = outcome.samples.size(), drawn = min(count, kMostDrawn);
  for (std::size_t n = 0; n < drawn; ++n) {
    // The last is among them, as a calibration's is the fit.
    const std::size_t number = (n + 1) * count / drawn - 1;
    const Sample& sample = outcome.samples[number];
    Json row{{"number", number}, {"results", Json::array()}};
    for (const Level& level : levels_at(plan.study, sample.point))
      row["levels"].push_back(json_of(level));
    for (std::size_t result = 0; result < plan.study.results.size(); ++result)
      row["results"].push_back(json_of(sample.value(0, result)));
    if (plan.study.is_fit())
      row.update(
          {{"round", sample.round}, {"misfit", miss_of(sample, plan.observations, false).score}});
    all.push_back(row);
  }
  return all;
}

Json failures_json(const Plan& plan, const Outcome& outcome) {
  Json all = Json::array();
  for (std::size_t n = 0; n < outcome.samples.size() && all.size() < kMostFailures; ++n) {
    const Sample& sample = outcome.samples[n];
    if (sample.total().error.empty()) continue;
    all.push_back({{"number", n},
                   {"settings", settings_at(plan.study, sample.point)},
                   {"error", sample.total().error}});
  }
  return all;
}

// Of evenly spaced ranks.
Values thinned(const Values& sorted) {
  Values kept(min(sorted.size(), kMostObserved));
  for (std::size_t n = 0; n < kept.size(); ++n)
    kept[n] = sorted[(2 * n + 1) * sorted.size() / (2 * kept.size())];
  return kept;
}

Json observations_json(const Observations& set, const Sample& best) {
  Json json{{"name", set.name},
            {"unit", set.unit},
            {"fitted", json_of(miss_of(best, {&set, 1}, false))},
            {"left_out", json_of(miss_of(best, {&set, 1}, true))},
            {"spreads", Json::array()}};
  if (const auto& axes = set.axes) json["axes"] = {{"x", axes->x}, {"y", axes->y}};
  for (const Comparison& each : set.comparisons) {
    json["comparisons"].push_back(
        {{"name", each.name},
         {"is_left_out", each.is_left_out},
         {"count", each.count},
         {"station", each.station},
         {"observed", each.observed.value},
         {"error", each.observed.error},
         {"simulated", json_of(best.value(set.experiment, each.measure))}});
  }
  for (const Spread& spread : set.spreads) {
    Values simulated;
    for (const std::size_t measure : spread.percentiles)
      simulated.push_back(best.value(set.experiment, measure).value);
    json["spreads"].push_back({{"name", spread.name},
                               {"fitted", thinned(spread.fitted)},
                               {"left_out", thinned(spread.left_out)},
                               {"per_cents", kPercentiles},
                               {"simulated", simulated}});
  }
  return json;
}

Json fit_json(const Plan& plan, const Outcome& outcome) {
  const Fit& fit = *outcome.fit;
  Json json{{"correlations", fit.correlations}, {"widening", fit.widening}};
  for (std::size_t k = 0; k < fit.best.size(); ++k) {
    const auto [value, low, high, verdict] = fitted(plan, fit, k);
    json["factors"].push_back(
        {{"value", value}, {"low", low}, {"high", high}, {"verdict", verdict}});
  }
  json["design_values"] = Json::array();
  for (std::size_t n = 0; n < fit.predictions.size(); ++n) {
    const Prediction& found = fit.predictions[n];
    json["design_values"].push_back({{"name", plan.study.results[n]},
                                     {"value", found.value},
                                     {"low", found.low},
                                     {"high", found.high},
                                     {"is_determined", found.is_determined()}});
  }
  for (const Observations& set : plan.observations)
    json["observed"].push_back(observations_json(set, outcome.samples.back()));
  return json;
}

}  // namespace

std::string study_json(const Plan& plan, const Outcome& outcome, const Effort& effort) {
  const io::Study& study = plan.study;
  double sampling = 0;
  for (const Sample& sample : outcome.samples) sampling += sample.total().seconds;
  Json json{{"format", 1},
            {"title", study.title.empty() ? study.short_name() : study.title},
            {"status", outcome.failure ? "failed" : "completed"},
            {"method", io::kMethodNames[static_cast<int>(study.method)]},
            {"count", outcome.samples.size()},
            {"failed", outcome.failed()},
            {"runs", plan.example.run.ensemble.runs},
            {"tests", plan.example.tests ? plan.example.tests->tests.size() : 0},
            {"version", effort.version},
            {"ranks", effort.ranks},
            {"seconds", {{"total", effort.seconds}, {"samples", sampling}}},
            {"cautions", cautions(plan, outcome)},
            {"factors", factors_json(study)},
            {"results", results_json(plan, outcome)},
            {"failures", failures_json(plan, outcome)}};
  if (outcome.failure) json["error"] = outcome.failure->what();
  if (outcome.fit) json["fit"] = fit_json(plan, outcome);
  json["samples"] = samples_json(plan, outcome);
  json["inputs"] = {{"study", io::resolved_study(study)}, {"case", plan.example.resolved()}};
  // A path in a message need not be UTF-8.
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace scree::study
