// Records the files that Catalyst scripts write, under names of their own choice.
#pragma once

#include <chrono>
#include <filesystem>
#include <set>

namespace scree::io {

// For one rank only.
class ScriptFiles {
 public:
  // Before the scripts first run. What the folder then holds unrecorded is the user's.
  explicit ScriptFiles(std::filesystem::path folder);

  // Records the files that are new. A long list is slow, so it looks only once a second.
  void look_now_and_then();
  void look();

 private:
  std::filesystem::path folder_;
  std::set<std::filesystem::path> known_;
  std::chrono::steady_clock::time_point next_look_;
};

}  // namespace scree::io
