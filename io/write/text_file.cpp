#include "scree/io/write/text_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>

namespace scree::io {

Error write_failure(const std::filesystem::path& file, std::string_view cause) {
  return cannot_write(fmt::format(
      "{}: cannot write ({}). Check the permissions and free space, or choose another folder.",
      file.string(), cause));
}

TextFile::TextFile(std::filesystem::path file)
    : file_(std::move(file)), stream_(std::fopen(file_.c_str(), "wb"), &std::fclose) {
  check(stream_ != nullptr);
}

void TextFile::append(std::string_view text) {
  check(std::fwrite(text.data(), 1, text.size(), stream_.get()) == text.size() &&
        std::fflush(stream_.get()) == 0);
}

void TextFile::close() { check(std::fclose(stream_.release()) == 0); }

void TextFile::check(bool fine) const {
  if (!fine) throw write_failure(file_, std::strerror(errno));
}

void replace_text(const std::filesystem::path& file, std::string_view text) {
  const std::filesystem::path draft = file.string().append(kDraftSuffix);
  TextFile out(draft);
  out.append(text);
  out.close();
  std::error_code fault;
  std::filesystem::rename(draft, file, fault);
  if (fault) throw write_failure(file, fault.message());
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code fault;
  std::filesystem::create_directories(folder, fault);
  if (fault) throw write_failure(folder, fault.message());
}

}  // namespace scree::io
