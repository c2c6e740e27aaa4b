// From a file as people save it to parsed TOML.
#pragma once

#include <toml++/toml.h>

#include <filesystem>

namespace scree::io {

// `kind` is what the file should be, as "case".
toml::table parse_file(const std::filesystem::path& file, std::string_view kind);

// Refuses a key that is too long, or of so many parts that the parser's stack would overflow.
void check_key_limits(std::string_view text);

}  // namespace scree::io
