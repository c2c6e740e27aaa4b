#pragma once

#include <filesystem>

namespace scree::api {

// A file or folder that comes with the program, by its path in the source tree. Bad input if it is
// missing.
std::filesystem::path data_file(const std::filesystem::path& name);

}  // namespace scree::api
