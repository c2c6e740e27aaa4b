// scree survey: from point clouds to a case.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "scree/survey/workers.hpp"

namespace scree::app {

// An option that sets a key of the survey file.
struct SurveyFlag {
  std::string name, key, help;
  std::string values;  // as the help shows them; empty for a switch
  int count = 1;       // of words
  std::vector<std::string> given;
};

struct SurveyCommand {
  std::string name, help, files_help;
  std::vector<SurveyFlag> flags;
  std::vector<std::filesystem::path> files;
  std::vector<std::string> settings;
  std::filesystem::path folder;
  bool overwrite = false;
  int threads = 0;  // 0 for all cores
};

std::vector<SurveyCommand> survey_commands();
// Returns the exit status.
int run_survey(const SurveyCommand& command);

// Workers that print their findings, their warnings and the progress of a Task.
survey::Workers printing_workers(int threads);

}  // namespace scree::app
