#include "scree/postproc/validate/plan.hpp"

#include <fmt/format.h>

#include "scree/io/case/cross_checks.hpp"
#include "scree/io/case/loaded_case.hpp"
#include "scree/io/case/suggest.hpp"
#include "scree/io/read/units.hpp"
#include "scree/io/write/text_file.hpp"
#include "scree/postproc/validate/comparison.hpp"

namespace scree::validate {
namespace {

namespace fs = std::filesystem;
using Settings = std::vector<std::string>;

void append(Settings& settings, const Settings& more) {
  settings.insert(settings.end(), more.begin(), more.end());
}

std::string name_of(const fs::path& folder) {
  return (absolute(folder) / "").lexically_normal().parent_path().filename();
}

bool holds_case(const fs::path& folder) {
  std::error_code ignored;
  return exists(folder / "validation.toml", ignored);
}

class Planner {
 public:
  Planner(const fs::path& folder, const Wishes& wishes, const Rehearse& rehearse, const Warn& warn)
      : is_full_(wishes.is_full), rehearse_(rehearse), warn_(warn) {
    Settings own;
    for (const std::string& setting : wishes.settings)
      (io::is_for_validation(setting) ? own : users_).push_back(setting);
    plan_ = {name_of(folder), io::read_validation(folder, own)};
  }

  Plan make() && {
    for (const io::Check& check : input().checks) add_row(check);
    for (const io::Refinement& refinement : input().refinements) {
      if (is_full_) add_ladder(refinement);
    }
    return std::move(plan_);
  }

 private:
  const io::Validation& input() const { return plan_.input; }

  io::Variant variant_of(const io::Check& check) const {
    if (!check.variant) return {"case"};
    return input().variants[io::index_named(input().variants, *check.variant)];
  }

  Trial trial_of(const io::Variant& variant, bool is_full) const {
    Trial trial{variant.name, variant.case_file.value_or(*input().case_file)};
    for (const io::SizedSettings* sized : {&input().settings, &variant.settings}) {
      append(trial.settings, sized->both);
      append(trial.settings, is_full ? sized->full : sized->quick);
    }
    append(trial.settings, users_);
    return trial;
  }

  void add_trial(Trial trial) {
    if (input().survey_file) {
      trial.survey = io::read_survey(*input().survey_file, std::exchange(trial.settings, {}));
    } else {
      trial.input = io::read_case(trial.case_file, trial.settings);
    }
    places_.push_back(trial.survey ? io::Georeference{} : rehearse_(trial));
    plan_.trials.push_back(std::move(trial));
  }

  std::string absence(const std::string& path) const {
    return fmt::format("{} is absent. {}", path, input().data);
  }

  std::optional<std::string> why_not_run(const io::Check& check) const {
    for (const std::string& path : input().needs) {
      if (!input().find("needs", path)) return absence(path);
    }
    if (!is_full_ && (input().settings.is_slow || variant_of(check).settings.is_slow))
      return "It is slow, and runs only with --full.";
    for (const std::string& name : check.over) {
      if (auto why = why_not_run(input().checks[io::index_named(input().checks, name)])) return why;
    }
    const std::optional<std::string>& other = check.like ? check.like : check.below;
    return other ? why_not_run(input().checks[io::index_named(input().checks, *other)])
                 : std::nullopt;
  }

  void add_row(const io::Check& check) {
    Row& row = plan_.rows.emplace_back(Row{.check = check, .skipped = why_not_run(check)});
    if (!check.over.empty()) row.quantity = {"exponent", "Exponent"};
    if (row.skipped || !check.over.empty()) return;
    const io::Variant variant = variant_of(check);
    row.trial = io::index_named(plan_.trials, variant.name);
    if (*row.trial == plan_.trials.size()) add_trial(trial_of(variant, is_full_));
    row.quantity = quantity_of(check, plan_.trials[*row.trial].input);
    if (check.observed)
      observe(input().datasets[io::index_named(input().datasets, *check.observed)], row);
  }

  Quantity quantity_of(const io::Check& check, const io::Case& run) const {
    const auto refuse = [&](const char* key, const std::string& complaint) {
      io::refuse(input(), fmt::format("check.{}.{}", check.name, key), complaint);
    };
    std::vector<Quantity> known;
    if (input().survey_file) {
      add_survey_quantities(known);
    } else if (run.is_staged) {
      add_land_quantities(known);
    } else {
      add_block_quantities(run, known), add_point_quantities(run, known);
      add_scar_quantities(run, known), add_grain_quantities(run, known);
      add_impact_quantities(run, known), add_flow_quantities(run, known);
    }
    const auto quantity = std::ranges::find(known, check.of, &Quantity::name);
    if (quantity == known.end())
      refuse("of", "is not known in this case. " + io::suggest(check.of, io::names_of(known)));
    if (!quantity->lacking.empty()) refuse("of", "needs " + quantity->lacking + " in the case.");
    if (const auto fault = fault_of_method(check, quantity->form)) refuse("by", *fault);
    if (check.window && quantity->form == Form::kSample)
      refuse("window", "applies only to a cloud or a curve. Remove it.");
    if (check.material &&
        std::ranges::count(run.materials, *check.material, &Material::name) == 0) {
      refuse("material",
             "is not in the case. " + io::suggest(*check.material, io::names_of(run.materials)));
    }
    if (check.at && !has_frame_at(run, *check.at))
      refuse("at", "is not the time of a frame. Change it, or the case's output.frames.");
    return *quantity;
  }

  static bool has_frame_at(const io::Case& run, double time) {
    const double interval = run.output.frames;
    return time == run.run.duration || (time < run.run.duration && interval > 0 &&
                                        fabs(std::remainder(time, interval)) < 1e-6 * interval);
  }

  void observe(const io::Dataset& data, Row& row) const {
    const std::string path = "observed." + data.name, key = path + ".file";
    const bool needs_x = row.quantity.form == Form::kCurve || row.check.window ||
                         (compares_whole(row.check) && row.check.by != "ks");
    if (!data.values.empty()) {
      for (const double value : data.values) row.observed.push_back({NAN, value});
    } else if (!data.file) {
      row.skipped = "No measurements are at hand. " + input().data;
    } else if (const auto file = input().find(key, *data.file)) {
      io::placed(input(), key, [&] { read(*file, data, row); });
    } else {
      row.skipped = absence(*data.file);
    }
    if (row.skipped || !row.stops.empty()) return;
    if (needs_x && std::isnan(row.observed.front().x))
      refuse(input(), path, "has one column, but check." + row.check.name + " needs two.");
    row.observed = counted_part(row.check, row.observed);
    if (row.observed.empty())
      refuse(input(), path, "has nothing in the window of check." + row.check.name + ".");
  }

  void read(const fs::path& file, const io::Dataset& data, Row& row) const {
    if (row.quantity.of_stops) {
      if (input().axis.empty()) throw bad_input("stops need the top level's `axis`. Add it");
      row.stops = io::read_stops(file, data.options, data.table, places_[*row.trial], warn_);
      return;
    }
    io::PlainColumns table = data.table;
    const std::size_t most = row.quantity.form == Form::kSample ? 1 : 2;
    while (data.table.columns.empty() && table.columns.size() < most)
      table.columns.push_back(std::ssize(table.columns) + 1);
    if (table.columns.size() > most)
      throw bad_input(fmt::format("{} takes no more `columns` than {}", row.check.of, most));
    table.units = {row.quantity.unit};
    if (table.columns.size() > 1)
      table.units.insert(table.units.begin(),
                         io::reading::parse_heading(row.quantity.along).brackets);
    const std::vector<std::vector<double>> lists = io::read_columns(file, table);
    for (std::size_t n = 0; n < lists[0].size(); ++n)
      row.observed.push_back({lists.size() > 1 ? lists[0][n] + data.shift : NAN, lists.back()[n]});
    if (lists.size() > 1) std::ranges::stable_sort(row.observed, {}, &Vec2::x);
  }

  // It starts from the quick size, as it makes its own finer runs.
  void add_ladder(const io::Refinement& refinement) {
    const std::size_t row = io::index_named(input().checks, refinement.check);
    if (!plan_.rows[row].trial) return;
    plan_.ladders.push_back({refinement, row, plan_.trials.size()});
    for (int n = 0; const double value : refinement.values) {
      Trial trial = trial_of(variant_of(plan_.rows[row].check), false);
      trial.name = fmt::format("{}.{}", refinement.name, n++);
      append(trial.settings, refinement.settings);
      for (const std::string& key : refinement.keys)
        trial.settings.push_back(fmt::format("{}={}", key, value));
      add_trial(std::move(trial));
      quantity_of(plan_.rows[row].check, plan_.trials.back().input);
    }
  }

  bool is_full_;
  const Rehearse& rehearse_;
  const Warn& warn_;
  Settings users_;
  Plan plan_;
  std::vector<io::Georeference> places_;  // for each trial
};

}  // namespace

Plan make_plan(const fs::path& folder, const Wishes& wishes, const Rehearse& rehearse,
               const Warn& warn) {
  return Planner(folder, wishes, rehearse, warn).make();
}

std::vector<fs::path> find_cases(std::span<const std::string> names, const fs::path& shipped) {
  std::vector<std::string> known;
  for (const fs::path& folder : io::entries_in(shipped)) {
    if (holds_case(folder)) known.push_back(folder.filename());
  }
  std::ranges::sort(known);
  std::vector<fs::path> folders;
  for (const std::string& name : names.empty() ? known : names) {
    fs::path folder = std::ranges::count(known, name) > 0 ? shipped / name : fs::path(name);
    if (folder.filename() == "validation.toml") folder = folder.parent_path() / ".";
    if (!holds_case(folder)) {
      const std::vector<std::string_view> views(known.begin(), known.end());
      throw bad_input(fmt::format(
          R"("{}" is neither a validation case nor a folder with a validation.toml. {})", name,
          io::suggest(name, views)));
    }
    if (std::ranges::count(folders, name_of(folder), name_of) > 0)
      throw bad_input(fmt::format(R"(two cases are named "{}". Run them apart.)", name_of(folder)));
    folders.push_back(folder);
  }
  return folders;
}

}  // namespace scree::validate
