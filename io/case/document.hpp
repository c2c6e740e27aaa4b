// The TOML side of reading a case: the parsed file, and its values.
#pragma once

#include <toml++/toml.h>

#include "scree/io/case/key.hpp"

namespace scree::io {

// Parses the file and applies the overrides, each of which is "dotted.key=value".
toml::table parse_document(const std::filesystem::path& file,
                           std::span<const std::string> overrides);

// 0 for what came from an override.
inline int line_of(const toml::node& node) {
  return node.source().path ? static_cast<int>(node.source().begin.line) : 0;
}

// Stores the value in the key's slot, with a path taken from `folder`. The message of a refusal
// goes on from the name of the key, as "is -5, but must be ...".
void read_value(const toml::node& node, const Key& key, const std::filesystem::path& folder);

}  // namespace scree::io
