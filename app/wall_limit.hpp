#pragma once

#include <cstdlib>
#include <map>
#include <regex>
#include <string>

#include "scree/solver/core/errors.hpp"

namespace scree::app {

// The seconds in "90", "90s", "30m", "1.5h", "2d", "MM:SS", "HH:MM:SS" or "D-HH:MM:SS". Anything
// else is bad input.
inline double wall_limit_seconds(const std::string& text) {
  constexpr std::size_t kLongest = 32;
  std::smatch parts;
  const auto is_like = [&](const char* pattern) {
    return text.size() <= kLongest && std::regex_match(text, parts, std::regex(pattern));
  };
  const auto number = [&](int part) { return std::strtod(parts.str(part).c_str(), nullptr); };
  double seconds = 0;
  if (is_like(R"((\d+\.?\d*|\.\d+) ?(s|m|min|h|d)?)")) {
    const std::map<std::string, double> units{{"", 1},     {"s", 1},    {"m", 60},
                                              {"min", 60}, {"h", 3600}, {"d", 86400}};
    seconds = number(1) * units.at(parts.str(2));
  } else if (is_like(R"((?:(?:(\d+)-)?(\d+):)?(\d+):([0-5]\d))")) {
    seconds = ((24 * number(1) + number(2)) * 60 + number(3)) * 60 + number(4);
  }
  if (seconds > 0) return seconds;
  throw bad_input("--wall-limit is \"" + text +
                  "\", but must be a time above 0, such as 90s, 30m, 1.5h or 23:50:00.");
}

}  // namespace scree::app
