// What a survey has found, against what was staged. Its folder holds that of the run.
#include "scree/postproc/survey/numbers.hpp"
#include "scree/postproc/validate/subject.hpp"

namespace scree::validate {
namespace {

using report::Json;

// A number or a list of them. What is not there is NaN, and so misses.
Curve at(const Subject& subject, const char* file, const std::string& pointer) {
  const Json numbers = survey::read_json(subject.folder.path().parent_path() / file);
  const Json found = numbers.value(Json::json_pointer(pointer), Json());
  Curve values;
  for (const Json& each : found.is_array() ? found : Json::array({found}))
    values.push_back({NAN, each.is_number() ? each.get<double>() : NAN});
  return values;
}

double fallen(const Subject& subject) { return at(subject, "survey.json", "/staged/fallen")[0].y; }

}  // namespace

void add_survey_quantities(std::vector<Quantity>& known) {
  const auto add = [&](const char* name, const char* label, const char* unit, const char* pointer) {
    known.push_back({name, label, unit,
                     [=](const Subject& subject) { return at(subject, "survey.json", pointer); }});
  };
  add("misalignment", "Error of the alignment", "m", "/staged/misalignment");
  add("rock_volume", "Volume of the rock", "m3", "/rock/volume");
  add("joint_error", "Angle to the nearest set found", "degrees", "/staged/joint_errors");
  add("spacing_ratio", "Spacing found, over that staged", "", "/staged/spacing_ratios");

  const auto add_ratio = [&](const char* name, const char* label, const char* file,
                             const char* pointer) {
    known.push_back({name, label, "", [=](const Subject& subject) {
                       return Curve{{NAN, at(subject, file, pointer)[0].y / fallen(subject)}};
                     }});
  };
  add_ratio("rock_ratio", "Volume of the rock, over that staged", "survey.json", "/rock/volume");
  add_ratio("loss_ratio", "All loss, over that staged", "comparison.json",
            "/zones/0/measured_loss");
  add_ratio("gain_ratio", "All gain, over that staged", "comparison.json",
            "/zones/0/measured_gain");
  add_ratio("stopped_ratio", "Volume that stops in the run, over that staged", "comparison.json",
            "/zones/0/simulated_solid");
}

}  // namespace scree::validate
