// A file of element tests as plain data. element_keys.cpp names its keys.
#pragma once

#include "scree/io/case/keyed_file.hpp"
#include "scree/solver/element/element.hpp"

namespace scree::io {

struct TestEntry {
  element::Test test;
  std::optional<std::string> material;  // once the file is read, the test has its name
};

struct ElementCase : KeyedFile {
  std::int64_t format = 1;
  std::string title;
  std::optional<std::filesystem::path> materials_from;
  std::vector<Material> materials;
  std::vector<TestEntry> tests;

  // The file itself, and any case that it names.
  std::vector<std::filesystem::path> files() const;
  // Runs one of the tests. An error names its place in the file.
  element::Result run(std::size_t test) const;
};

// Whether the file, or the case.toml in the folder, has [[test]] tables.
bool is_element_case(const std::filesystem::path& path);
// Each override is "dotted.key=value".
ElementCase read_element_case(const std::filesystem::path& path,
                              std::span<const std::string> overrides = {});
// Of numbers that may be right, but that are more often in another unit.
std::vector<std::string> doubts_about(const ElementCase& input);

// With every default filled in, and the materials of any other case.
std::string resolved_element_case(ElementCase input);

// Every table and key, in Markdown.
std::string element_reference_page();

}  // namespace scree::io
