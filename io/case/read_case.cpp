#include "scree/io/case/cross_checks.hpp"
#include "scree/io/case/document.hpp"
#include "scree/io/case/unit_checks.hpp"
#include "scree/io/read/file.hpp"

namespace scree::io {
namespace {

Case read_keys(const std::filesystem::path& path, std::span<const std::string> overrides) {
  Case input;
  input.file = reading::file_in(path, "case.toml");
  const toml::table document = parse_document(input.file, "case", tables_of(input), overrides);
  input.is_staged = document.contains("stage");
  read_tables(document, input, [&] { return top_level_keys(input); }, tables_of(input));
  if (!document.contains("run") && !input.is_staged)
    refuse(input, "run.duration", "is missing. Add a [run] table with the duration in s.");
  return input;
}

}  // namespace

Case read_case(const std::filesystem::path& path, std::span<const std::string> overrides) {
  Case input = read_keys(path, overrides);
  resolve_given_points(input);
  // A slip would otherwise be refused by one of its consequences.
  check_units(input);
  check_across_keys(input);
  check_features(input);
  return input;
}

Case read_stored_case(const std::filesystem::path& path, std::span<const std::string> overrides) {
  Case input = read_keys(path, overrides);
  check_across_keys(input);
  return input;
}

}  // namespace scree::io
