#pragma once

#include <string>

namespace scree::app {

// The seconds in "90", "90s", "30m", "1.5h", "2d", "MM:SS", "HH:MM:SS" or "D-HH:MM:SS". Anything
// else is bad input.
double wall_limit_seconds(const std::string& text);

}  // namespace scree::app
