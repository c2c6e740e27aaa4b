#include "scree/postproc/study/outcome.hpp"

namespace scree::study {
namespace {

void each_comparison(std::span<const Observations> sets, bool of_left_out, const auto& visit) {
  for (const Observations& set : sets) {
    for (const Comparison& comparison : set.comparisons) {
      if (comparison.is_left_out == of_left_out) visit(set.experiment, comparison);
    }
  }
}

void calibrate(const Plan& plan, const Sampling& sampling, Outcome& outcome) {
  std::vector<Target> targets;
  each_comparison(plan.observations, false,
                  [&](std::size_t, const Comparison& each) { targets.push_back(each.observed); });
  int round = 0;
  const Model model = [&](const Design& points) {
    ++round;
    std::vector<std::vector<Estimate>> results;
    for (Sample& sample : sampling(points)) {
      results.emplace_back();
      each_comparison(plan.observations, false, [&](std::size_t experiment, const Comparison& c) {
        results.back().push_back(sample.value(experiment, c.measure));
      });
      for (std::size_t result = 0; result < plan.study.results.size(); ++result)
        results.back().push_back(sample.value(0, result));
      sample.round = round;
      outcome.samples.push_back(std::move(sample));
    }
    return results;
  };
  try {
    outcome.fit = fit(plan.search(), targets, model);
  } catch (const Error& error) {
    if (error.failure() != Failure::kNumerical) throw;
    outcome.failure = error;
    return;
  }
  // What is reported comes from the solver, and not from the surfaces.
  model({outcome.fit->best});
  if (const std::string error = outcome.samples.back().total().error; !error.empty())
    outcome.failure = numerical_failure("the case fails at the fitted values: " + error);
}

}  // namespace

std::size_t Outcome::failed() const {
  return std::ranges::count_if(samples, [](const Sample& s) { return !s.total().error.empty(); });
}

Outcome carry_out(const Plan& plan, const Sampling& sample) {
  Outcome outcome;
  if (plan.study.is_fit()) {
    calibrate(plan, sample, outcome);
  } else {
    outcome.samples = sample(plan.design);
  }
  if (outcome.failed() == outcome.samples.size())
    outcome.failure = numerical_failure("every sample failed: " + outcome.samples[0].total().error);
  return outcome;
}

void add_sensitivities(const Plan& plan, Outcome& outcome) {
  const io::Study& study = plan.study;
  if (study.has_levels() || study.is_fit()) return;
  const auto method = study.method == io::Method::kSobol    ? sobol_indices
                      : study.method == io::Method::kMorris ? morris_effects
                                                            : rank_correlations;
  for (std::size_t result = 0; result < study.results.size(); ++result) {
    Values values;
    for (const Sample& sample : outcome.samples) values.push_back(sample.value(0, result).value);
    outcome.sensitivities.push_back(
        method(plan.design, values, Dice(study.seed, Dice::kResampling)));
  }
}

Miss miss_of(const Sample& sample, std::span<const Observations> sets, bool of_left_out) {
  double count = 0, squares = 0, scores = 0;
  each_comparison(sets, of_left_out, [&](std::size_t experiment, const Comparison& comparison) {
    const Estimate simulated = sample.value(experiment, comparison.measure);
    const double difference = simulated.value - comparison.observed.value;
    ++count;
    squares += square(difference);
    scores += square(difference / std::hypot(comparison.observed.error, simulated.error()));
  });
  return {sqrt(squares / count), sqrt(scores / count)};
}

}  // namespace scree::study
