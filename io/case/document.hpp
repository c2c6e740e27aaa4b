// The TOML side of reading keys: the parsed file, and its values.
#pragma once

#include <toml++/toml.h>

#include "scree/io/case/schema.hpp"

namespace scree::io {

// Parses the file and applies the overrides, each of which is "dotted.key=value". `kind` is
// "case", "study", "validation" or "survey". Only the last can do without a file. Its keys may be
// in any letter case.
toml::table parse_document(const std::filesystem::path& file, std::string_view kind,
                           std::span<const Table> tables, std::span<const std::string> overrides);

// Fills the slots of the keys. Any key that is unknown, missing or out of place is bad input.
void read_tables(const toml::table& document, KeyedFile& input, const KeyList& top_keys,
                 std::vector<Table> tables);

// 0 for what came from an override.
inline int line_of(const toml::node& node) {
  return node.source().path ? static_cast<int>(node.source().begin.line) : 0;
}

// Replaces each ${VARIABLE}. One that is not set is bad input.
std::string expand_variables(std::string_view text);

// Stores the value in the key's slot, with a path taken from `folder`. The message of a refusal
// goes on from the name of the key, as "is -5, but must be ...".
void read_value(const toml::node& node, const Key& key, const std::filesystem::path& folder);

}  // namespace scree::io
