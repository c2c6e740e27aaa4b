#pragma once

#include "scree/tests/support/study.hpp"

namespace scree::test {

// Element tests, with their results in out/ beside them. No report is drawn, as that takes longer
// than the tests do.
class ElementTrial : public StudyTrial {
 public:
  explicit ElementTrial(std::string_view case_text, const std::string& study_text = "")
      : StudyTrial(case_text, study_text) {}

  // Over any earlier results, with each "key=value" set.
  Outcome element(const Arguments& settings = {}) const {
    Arguments all{"env",       "SCREE_PYTHON=false", program_path(), "element",
                  "case.toml", "--overwrite",        "-o",           "out"};
    for (const std::string& setting : settings) all.insert(all.end(), {"--set", setting});
    return run_command(all, folder().path());
  }
  // The table of the test "a". It throws unless the command succeeds.
  CsvTable table(const Arguments& settings = {}) const {
    const Outcome outcome = element(settings);
    if (outcome.status != 0) throw std::runtime_error(outcome.err);
    return CsvTable(file("a.csv"));
  }
  // Of the summary of that test.
  double result(const std::string& name) const {
    return json_number(file("element.json"), "tests.a.results." + name);
  }
};

}  // namespace scree::test
