// Text files whose every write is checked. What makes a file here claims it first (own_files.hpp).
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "scree/solver/core/errors.hpp"

namespace scree::io {

Error write_failure(const std::filesystem::path& file, std::string_view cause);

class TextFile {
 public:
  // Keeps so many bytes of a file that is there.
  explicit TextFile(std::filesystem::path file, std::int64_t kept = 0);

  std::int64_t size() const { return size_; }

  // Hands the text to the system at once, so that the file can be watched while it grows.
  void append(std::string_view text);
  // Waits until it is on the disk.
  void flush();
  // A network file system may tell of a full disk only now.
  void close();

 private:
  void check(bool fine) const;

  std::filesystem::path file_;
  std::int64_t size_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
};

// A reader sees the whole of the old text, or the whole of the new: it is drafted beside the file.
inline constexpr std::string_view kDraftSuffix = ".part";
void replace_text(const std::filesystem::path& file, std::string_view text);
// For a text that is too long to hold.
void replace_text(const std::filesystem::path& file, const std::function<void(TextFile&)>& write);

void flush_to_disk(const std::filesystem::path& path);
void rename_file(const std::filesystem::path& from, const std::filesystem::path& to);
// Renames a file so that even a power cut leaves the whole of it or nothing.
void rename_durably(const std::filesystem::path& draft, const std::filesystem::path& file);

// Fails if a file of this size cannot be made. It leaves no file.
void try_space(const std::filesystem::path& file, std::int64_t bytes);

// The list is empty if the folder cannot be read.
std::vector<std::filesystem::directory_entry> entries_in(const std::filesystem::path& folder);
// Likewise for the plain files in it and in its subfolders.
std::vector<std::filesystem::path> files_below(const std::filesystem::path& folder);
// Reads up to `count` bytes, or none if the file cannot be read.
std::string bytes_of(const std::filesystem::path& file, std::int64_t first, std::int64_t count);
void make_folder(const std::filesystem::path& folder);

}  // namespace scree::io
