#include "scree/io/read/file.hpp"

#include <fmt/format.h>

#include <fstream>

#include "scree/io/read/text.hpp"

namespace scree::io::reading {
namespace {

namespace fs = std::filesystem;

// Empty unless just one differs from it only in letter case.
fs::path namesake_of(const fs::path& file) {
  const std::string wanted = lower_case(file.filename().string());
  fs::path found;
  std::error_code ignored;
  for (const fs::path& other : fs::directory_iterator(fs::absolute(file).parent_path(), ignored)) {
    if (lower_case(other.filename().string()) != wanted) continue;
    if (!found.empty()) return {};
    found = other.filename();
  }
  return found;
}

Error missing(const fs::path& file) {
  if (file.string().find('\\') != std::string::npos)
    return bad_input("there is no such file; write paths with / for \\");
  if (const fs::path other = file.empty() ? "" : namesake_of(file); !other.empty())
    return bad_input("there is no such file; mind the letter case of " + other.string());
  return bad_input("there is no such file; check the path");
}

}  // namespace

std::string extension_of(const fs::path& file) { return lower_case(file.extension().string()); }

fs::path file_in(const fs::path& path, const std::string& name) {
  std::error_code ignored;
  if (!is_directory(path, ignored)) return path;
  const fs::path other = namesake_of(path / name);
  return other.empty() ? path / name : path / other;
}

void require_readable(const fs::path& file) {
  std::error_code problem;
  const auto status = fs::status(file, problem);
  if (status.type() == fs::file_type::not_found) throw missing(file);
  if (!problem && !fs::is_regular_file(status))
    throw bad_input("this is a folder or a device; name a file");
  if (problem || !std::ifstream(file))
    throw bad_input("the file cannot be opened; check its permissions");
  if (fs::is_empty(file)) throw bad_input("the file is empty; copy or export it again");
}

void require_within(double bytes, int most_megabytes) {
  if (bytes <= 1e6 * most_megabytes) return;
  throw bad_input(
      fmt::format("the file is over the limit of {} MB for its kind; check that it is the right "
                  "one, or divide it",
                  most_megabytes));
}

std::string load_bytes(const fs::path& file, int most_megabytes) {
  const std::uintmax_t size = fs::file_size(file);
  require_within(static_cast<double>(size), most_megabytes);
  std::string bytes(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    throw bad_input("the file cannot be read to its end; check the disk that holds it");
  return bytes;
}

}  // namespace scree::io::reading
