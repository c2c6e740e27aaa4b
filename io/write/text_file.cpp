#include "scree/io/write/text_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "scree/io/write/own_files.hpp"

namespace scree::io {
namespace {

std::FILE* open_claimed(const std::filesystem::path& file, const char* mode) {
  claim(file);
  return std::fopen(file.c_str(), mode);
}

}  // namespace

void flush_to_disk(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int fault = descriptor >= 0 && fsync(descriptor) == 0 ? 0 : errno;
  if (descriptor >= 0) close(descriptor);
  // Some file systems cannot do it for a folder.
  if (fault != 0 && fault != EINVAL) throw write_failure(path, std::strerror(fault));
}

void rename_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  std::error_code fault;
  std::filesystem::rename(from, to, fault);
  if (fault) throw write_failure(to, fault.message());
}

Error write_failure(const std::filesystem::path& file, std::string_view cause) {
  return cannot_write(fmt::format(
      "{}: cannot write ({}). Check the permissions and free space, or choose another folder.",
      file.string(), cause));
}

TextFile::TextFile(std::filesystem::path file, std::int64_t kept)
    : file_(std::move(file)),
      size_(kept),
      stream_(open_claimed(file_, kept > 0 ? "abe" : "wbe"), &std::fclose) {
  check(stream_ != nullptr && (kept == 0 || ftruncate(fileno(stream_.get()), kept) == 0));
}

void TextFile::append(std::string_view text) {
  check(std::fwrite(text.data(), 1, text.size(), stream_.get()) == text.size() &&
        std::fflush(stream_.get()) == 0);
  size_ += std::ssize(text);
}

void TextFile::flush() { flush_to_disk(file_); }

void TextFile::close() { check(std::fclose(stream_.release()) == 0); }

void TextFile::check(bool fine) const {
  if (!fine) throw write_failure(file_, std::strerror(errno));
}

void replace_text(const std::filesystem::path& file, std::string_view text) {
  replace_text(file, [&](TextFile& out) { out.append(text); });
}

void replace_text(const std::filesystem::path& file, const std::function<void(TextFile&)>& write) {
  const std::filesystem::path draft = file.string().append(kDraftSuffix);
  TextFile out(draft);
  write(out);
  out.close();
  claim(file);
  rename_file(draft, file);
}

void rename_durably(const std::filesystem::path& draft, const std::filesystem::path& file) {
  flush_to_disk(draft);
  claim(file);
  rename_file(draft, file);
  flush_to_disk(file.parent_path());
}

void try_space(const std::filesystem::path& file, std::int64_t bytes) {
  claim(file);
  const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666);
  if (descriptor < 0) throw write_failure(file, std::strerror(errno));
  const int fault = fallocate(descriptor, 0, 0, bytes) == 0 ? 0 : errno;
  close(descriptor);
  unlink(file.c_str());
  if (fault == ENOSPC || fault == EDQUOT || fault == EFBIG) {
    throw write_failure(file, std::strerror(fault));
  }
}

std::vector<std::filesystem::directory_entry> entries_in(const std::filesystem::path& folder) {
  std::error_code ignored;
  return {std::filesystem::directory_iterator(folder, ignored), {}};
}

std::vector<std::filesystem::path> files_below(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::directory_entry& entry : entries_in(folder)) {
    std::error_code ignored;
    if (entry.is_symlink(ignored)) continue;
    if (entry.is_regular_file(ignored)) files.push_back(entry.path());
    if (entry.is_directory(ignored))
      std::ranges::move(files_below(entry), std::back_inserter(files));
  }
  return files;
}

std::string bytes_of(const std::filesystem::path& file, std::int64_t first, std::int64_t count) {
  std::error_code fault;
  const auto size = static_cast<std::int64_t>(std::filesystem::file_size(file, fault));
  if (fault || size <= first) return "";
  std::string bytes(std::min(count, size - first), ' ');
  std::ifstream in(file, std::ios::binary);
  bytes.resize(in.seekg(first).read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code fault;
  std::filesystem::create_directories(folder, fault);
  if (fault) throw write_failure(folder, fault.message());
}

}  // namespace scree::io
