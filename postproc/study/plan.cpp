#include "scree/postproc/study/plan.hpp"

#include <fmt/format.h>

#include "scree/io/case/loaded_case.hpp"
#include "scree/io/checkpoint/checksum.hpp"
#include "scree/io/checkpoint/input_files.hpp"
#include "scree/postproc/study/sand.hpp"

namespace scree::study {
namespace {

using Settings = std::vector<std::string>;

// Off the middle, so that a range's value there is no whole number by chance.
constexpr double kInside = 0.381966;

// Some values may not go together, and that only fails their samples. So whatever must hold for any
// sample at all is tried with the factors at each of these shares, and the first error stands.
template <class Try>
auto at_any_share(const io::Study& study, const Try& attempt) {
  std::optional<Error> first;
  for (const double share : {kInside, 0.0, 1.0}) {
    try {
      return attempt(Point(study.factors.size(), share));
    } catch (const Error& error) {
      if (!first) first = error;
    }
  }
  throw Error(*first);
}

// The case with one factor at that share.
StudiedCase case_with(const io::Study& study, std::size_t factor, double share) {
  return at_any_share(study, [&](Point point) {
    if (study.method == io::Method::kList) std::ranges::fill(point, share);
    point[factor] = share;
    return StudiedCase::read(study, settings_at(study, point));
  });
}

// The first key that the case refuses is the likeliest cause.
std::string blamed_key(const io::Study& study, std::string_view message) {
  const auto is_named = [&](const std::string& key) {
    return message.find("--set " + key + "=") != std::string::npos ||
           message.find("--set: " + key + " ") != std::string::npos;
  };
  for (std::size_t n = 0; n < study.factors.size(); ++n) {
    if (std::ranges::any_of(study.factors[n].keys, is_named)) return fmt::format("vary.{}", n);
  }
  for (const std::string& setting : study.settings) {
    if (is_named(setting.substr(0, setting.find_first_of(" =")))) return "set";
  }
  return "case";
}

void each_variant(const io::Study& study,
                  const std::function<void(const StudiedCase&, const Level&)>& visit) {
  for (std::size_t n = 0; n < study.factors.size(); ++n) {
    const io::Factor& factor = study.factors[n];
    std::vector<double> shares = shares_of_levels(factor);
    if (shares.empty()) shares = {0, kInside, 1};
    for (const double share : shares) {
      try {
        visit(case_with(study, n, share), level_at(factor, share));
      } catch (const Error& error) {
        throw bad_input(study.place(blamed_key(study, error.what())) + ": " + error.what());
      }
    }
  }
}

std::vector<Measure> measures_of(const io::Study& study) {
  std::vector<Quantity> known;
  each_variant(study, [&](const StudiedCase& input, const Level& /*level*/) {
    for (Quantity& quantity : quantities_of(input)) {
      if (std::ranges::count(known, quantity.name, &Quantity::name) == 0)
        known.push_back(std::move(quantity));
    }
  });
  std::vector<Measure> measures;
  for (const std::string& name : study.results) {
    const auto measure = measure_named(name, known);
    if (!measure) {
      refuse(study, "results",
             fmt::format(R"(names "{}", which is no result of this case. {})", name,
                         suggest_measure(name, known)));
    }
    measures.push_back(*measure);
  }
  return measures;
}

// Numbers are in the trials' settings, but the files that other values name are not.
std::string named_files(const io::Study& study, io::Paths& inputs) {
  std::string text;
  each_variant(study, [&](const StudiedCase& input, const Level& level) {
    std::ranges::move(input.files(), std::back_inserter(inputs));
    if (level.text.find('"') != std::string::npos) text += input.named_contents();
  });
  return text;
}

std::string file_text(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

std::size_t experiment_with(const Settings& settings, std::vector<Experiment>& experiments) {
  const std::size_t index =
      std::ranges::find(experiments, settings, &Experiment::settings) - experiments.begin();
  if (index == experiments.size()) experiments.push_back({settings});
  return index;
}

// What a fit is for, if the study names no results.
std::vector<std::string> usual_design_values(const io::Case& input) {
  if (input.blocks.empty()) return {};
  std::vector<std::string> names;
  const auto add = [&](const std::string& line) {
    for (const char* value : {"kinetic", "top_height"})
      names.push_back(fmt::format("line.{}.{}.p95", line, value));
  };
  for (const io::FenceEntry& fence : input.fences) add(fence.name);
  for (const io::LineEntry& line : input.observers) add(line.name);
  if (names.empty()) names.emplace_back("run_out.p95");
  return names;
}

void check_samples(const Plan& plan) {
  const Search search = plan.search();
  if (search.samples_in_a_round() >= search.fewest_samples()) return;
  refuse(plan.study, "samples",
         fmt::format("is too few to fit {} keys. Give at least {}.", search.factors,
                     search.fewest_samples()));
}

}  // namespace

std::vector<Trial> Plan::trials_at(const Point& point) const {
  std::vector<Trial> trials;
  for (std::size_t n = 0; n < experiments.size(); ++n) {
    if (!experiments[n].measures.empty())
      trials.push_back({n, settings_at(study, point, experiments[n].settings)});
  }
  return trials;
}

Search Plan::search() const {
  return {study.factors.size(), static_cast<std::size_t>(study.rounds), study.samples, study.seed};
}

void check_values(const io::Study& study) { measures_of(study); }

Plan make_plan(io::Study given, std::string_view version, const Rehearsal& rehearse,
               const Warn& warn) {
  Plan plan{std::move(given)};
  const io::Study& study = plan.study;
  if (study.material) {
    check_values(study);
    for (const std::string& name : results_for_sand(study, case_with(study, 0, 0).run)) {
      if (std::ranges::count(study.results, name) == 0) plan.study.results.push_back(name);
    }
  }
  if (study.is_fit() && study.results.empty()) {
    check_values(study);
    plan.study.results = usual_design_values(case_with(study, 0, kInside).run);
  }
  plan.experiments = {{{}, measures_of(study)}};
  if (study.is_fit()) {
    check_samples(plan);
  } else {
    plan.design = design_of(study);
  }
  plan.inputs = io::input_files(study);
  std::string identity = std::string(version) + named_files(study, plan.inputs);
  const auto rehearsed = [&](const std::string& key, const Settings& further) {
    return io::placed(study, key, [&] {
      return at_any_share(study, [&](const Point& point) {
        const Settings settings = settings_at(study, point, further);
        const StudiedCase input = StudiedCase::read(study, settings);
        const io::Georeference place = input.tests ? io::Georeference() : rehearse(settings);
        identity += file_text(input.run.file) + input.named_contents();
        std::ranges::move(input.files(), std::back_inserter(plan.inputs));
        return std::pair(input, place);
      });
    });
  };
  plan.example = rehearsed("case", {}).first;
  for (std::size_t n = 0; n < study.observed.size(); ++n) {
    const Settings& further = study.observed[n].settings;
    const auto [input, place] = rehearsed(fmt::format("observed.{}.set", n), further);
    const std::size_t experiment = experiment_with(further, plan.experiments);
    plan.observations.push_back(
        observe(study, n, input, place, plan.experiments[experiment].measures, warn));
    plan.observations.back().experiment = experiment;
  }
  for (const Experiment& experiment : plan.experiments) {
    for (const auto& [name, quantity, statistic] : experiment.measures)
      identity += fmt::format("{} {} {}\n", quantity.name, +statistic.kind, statistic.per_cent);
    identity += '\n';
  }
  plan.fingerprint = io::checksum_of(identity);
  return plan;
}

Finding Sample::total() const {
  Finding sum;
  for (const Finding& finding : findings) {
    sum.released += finding.released, sum.exited += finding.exited, sum.moving += finding.moving;
    sum.seconds += finding.seconds;
    if (sum.warning.empty()) sum.warning = finding.warning;
    if (sum.error.empty()) sum.error = finding.error;
  }
  return sum;
}

}  // namespace scree::study
