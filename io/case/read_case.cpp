#include "scree/io/case/cross_checks.hpp"
#include "scree/io/case/document.hpp"

namespace scree::io {

Case read_case(const std::filesystem::path& path, std::span<const std::string> overrides) {
  Case input;
  std::error_code ignored;
  input.file = std::filesystem::is_directory(path, ignored) ? path / "case.toml" : path;
  const toml::table document = parse_document(input.file, "case", overrides);
  input.is_staged = document.contains("stage");
  read_tables(document, input, [&] { return top_level_keys(input); }, tables_of(input));
  if (!document.contains("run") && !input.is_staged)
    refuse(input, "run.duration", "is missing. Add a [run] table with the duration in s.");
  check_across_keys(input);
  return input;
}

}  // namespace scree::io
