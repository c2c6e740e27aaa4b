// Finding and loading a file. Messages from here leave its name to the caller.
#pragma once

#include <filesystem>
#include <string>

#include "scree/io/read/limits.hpp"

namespace scree::io::reading {

// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);
// The file of that name in a folder, in any letter case. Any other path stands for itself.
std::filesystem::path file_in(const std::filesystem::path& path, const std::string& name);

// A file that is missing, unreadable or empty is bad input.
void require_readable(const std::filesystem::path& file);
void require_within(double bytes, int most_megabytes);
std::string load_bytes(const std::filesystem::path& file, int most_megabytes = kLargestWholeFile);

}  // namespace scree::io::reading
