#pragma once

#include <span>
#include <string>
#include <string_view>

namespace scree::io {

// The cure for a name that is not among the known ones: the nearest, or else all of them.
std::string suggest(std::string_view name, std::span<const std::string_view> known);

}  // namespace scree::io
