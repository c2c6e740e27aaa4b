// The folder of a survey's results.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "scree/io/write/folder_lock.hpp"
#include "scree/io/write/own_files.hpp"

namespace scree::io {
struct Survey;
}

namespace scree::survey {

// Bad input if the survey's case could not be run into the folder, or would replace an input.
void check_run_folder(const std::filesystem::path& folder, const io::Survey& input, bool overwrite);

// Guards and records what a comparison writes into a survey's folder, while it lives.
class ComparisonFiles {
 public:
  // Bad input if a user's file is in the way.
  explicit ComparisonFiles(const std::filesystem::path& folder);

 private:
  io::OwnFiles files_;
};

// Files are gathered in a draft, which replaces the earlier results only when it is whole.
class Folder {
 public:
  explicit Folder(std::filesystem::path path);
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  // Where to write a result.
  std::filesystem::path operator/(std::string_view name) const;
  void publish() const;

 private:
  // Its files in the draft, or the others.
  std::vector<std::string> names(bool in_draft) const;

  std::filesystem::path path_, draft_;
  bool is_new_;
  std::optional<io::FolderLock> lock_;
  std::unique_ptr<io::OwnFiles> files_;
};

}  // namespace scree::survey
