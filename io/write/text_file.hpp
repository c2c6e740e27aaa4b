// Text files whose every write is checked.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

#include "scree/solver/errors.hpp"

namespace scree::io {

Error write_failure(const std::filesystem::path& file, std::string_view cause);

class TextFile {
 public:
  explicit TextFile(std::filesystem::path file);

  // Hands the text to the system at once, so that the file can be watched while it grows.
  void append(std::string_view text);
  // A network file system may tell of a full disk only now.
  void close();

 private:
  void check(bool fine) const;

  std::filesystem::path file_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
};

// A reader sees the whole of the old text, or the whole of the new: it is drafted beside the file.
inline constexpr std::string_view kDraftSuffix = ".part";
void replace_text(const std::filesystem::path& file, std::string_view text);

void make_folder(const std::filesystem::path& folder);

}  // namespace scree::io
