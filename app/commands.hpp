// The program's commands. Each returns the exit status, or throws an Error for main to report.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace scree::app {

struct CaseOptions {
  std::filesystem::path path;
  std::vector<std::string> overrides;
};

struct RunOptions {
  CaseOptions input;
  std::filesystem::path folder;  // empty: named after the case
  int ranks = 0;                 // 0: as many as the case gains from
  bool overwrite = false;
};

// `arguments` are the program's own, without its name, for starting it again on several ranks.
int run(const RunOptions& options, const std::vector<std::string>& arguments);
int check(const CaseOptions& options);

}  // namespace scree::app
