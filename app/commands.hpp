// The commands that have a file of their own. Each returns the exit status, or throws an Error.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace scree::app {

int check(const std::filesystem::path& case_file, const std::vector<std::string>& settings);
int start_case(const std::string& name, const std::filesystem::path& folder);

std::vector<std::string_view> template_names();

}  // namespace scree::app
