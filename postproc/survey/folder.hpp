// The folder of a survey's results.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "scree/io/write/folder_lock.hpp"

namespace scree::survey {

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
  std::filesystem::path path_, draft_;
  bool is_new_;
  std::optional<io::FolderLock> lock_;
};

}  // namespace scree::survey
