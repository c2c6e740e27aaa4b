#include "scree/io/case/keyed_file.hpp"

#include <fmt/format.h>

#include "scree/io/read/text.hpp"

namespace scree::io {

std::string KeyedFile::place(const std::string& key) const {
  if (file.empty()) return key;
  // A missing key is placed at its table.
  auto line = lines.find(key);
  for (std::string table = key; line == lines.end() && table.find('.') != std::string::npos;)
    line = lines.find(table.erase(table.rfind('.')));
  if (line == lines.end()) return fmt::format("{}: {}", file.string(), key);
  if (line->second == 0) return fmt::format("{} with --set: {}", file.string(), key);
  return fmt::format("{}:{}: {}", file.string(), line->second, key);
}

std::string KeyedFile::short_name() const {
  const std::filesystem::path whole = std::filesystem::absolute(file).lexically_normal();
  std::string folder = whole.parent_path().filename();
  if (folder.empty()) return whole.stem();
  const std::string name = reading::lower_case(whole.filename().string());
  if (name == "case.toml") return folder;
  return name == "study.toml" ? folder + "-study" : whole.stem().string();
}

void refuse(const KeyedFile& input, const std::string& key, std::string_view complaint) {
  throw bad_input(fmt::format("{} {}", input.place(key), complaint));
}

}  // namespace scree::io
