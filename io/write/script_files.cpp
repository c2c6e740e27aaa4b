#include "scree/io/write/script_files.hpp"

#include "scree/io/write/own_files.hpp"
#include "scree/io/write/text_file.hpp"

namespace scree::io {

ScriptFiles::ScriptFiles(std::filesystem::path folder) : folder_(std::move(folder)) {
  for (const std::filesystem::path& file : files_below(folder_)) {
    known_.insert(file);
    // After a restart, a script may add to it.
    if (is_own(file)) claim(file);
  }
}

void ScriptFiles::look_now_and_then() {
  if (std::chrono::steady_clock::now() >= next_look_) look();
}

void ScriptFiles::look() {
  for (const std::filesystem::path& file : files_below(folder_)) {
    if (known_.insert(file).second) adopt(file);
  }
  next_look_ = std::chrono::steady_clock::now() + std::chrono::seconds(1);
}

}  // namespace scree::io
