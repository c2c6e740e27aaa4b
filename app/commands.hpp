// The commands that have a file of their own. Each returns the exit status, or throws an Error.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace scree::app {

int check(const std::filesystem::path& case_file, const std::vector<std::string>& settings);
int start_case(const std::string& name, const std::filesystem::path& folder);

std::vector<std::string_view> template_names();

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
int run_survey(const SurveyCommand& command);

}  // namespace scree::app
