#include "scree/io/case/cross_checks.hpp"
#include "scree/io/case/document.hpp"
#include "scree/io/read/file.hpp"

namespace scree::io {

Case read_case(const std::filesystem::path& path, std::span<const std::string> overrides) {
  Case input;
  input.file = reading::file_in(path, "case.toml");
  const toml::table document = parse_document(input.file, "case", tables_of(input), overrides);
  input.is_staged = document.contains("stage");
  read_tables(document, input, [&] { return top_level_keys(input); }, tables_of(input));
  if (!document.contains("run") && !input.is_staged)
    refuse(input, "run.duration", "is missing. Add a [run] table with the duration in s.");
  check_across_keys(input);
  return input;
}

}  // namespace scree::io
