#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "scree/tests/support/program.hpp"

namespace scree::test {

// A block falls into 256 points of sand on a level piece of terrain.
inline constexpr const char* kSmallCase = R"(title = "Small"
[run]
duration = 0.04
[[terrain]]
profile = [[-1, 0], [1, 0]]
width = 2
[[block]]
shape = "box"
size = [0.2, 0.2, 0.2]
position = [0.2, 0.2, 0.38]
orientation = "random"
scatter = 0.01
velocity = [0, 0, -3]
[grid]
cell = 0.1
[material.sand]
density = 1500
young = 1e6
[[fill]]
material = "sand"
box = [[0, 0, 0], [0.4, 0.4, 0.2]]
)";
inline constexpr int kSmallCasePoints = 256;

// Nine blocks in turn tumble down a short slope, past a line and into a zone.
inline constexpr const char* kTumble = R"(
  run.duration = 30
  ensemble.runs = 9
  terrain = [{ profile = [[-4, 3], [0, 0], [40, 0]], width = 30 }]
  block = [{ shape = "eota", volume = 1, position = [-3, 0, 4], orientation = "random" }]
  line = [{ name = "foot", line = [[0, -15], [0, 15]] }]
  zone = [{ name = "near", polygon = [[0, -15], [3, -15], [3, 15], [0, 15]] }])";

// Every file under a folder, by its relative name, but for the records of which are Scree's.
inline std::map<std::string, std::string> contents(const std::filesystem::path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() && entry.path().filename() != ".scree-files")
      files[entry.path().lexically_relative(folder)] = read_text(entry);
  }
  return files;
}

inline void expect_one_message(const Outcome& outcome, int status, const std::string& part) {
  EXPECT_EQ(outcome.status, status) << outcome.err;
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  EXPECT_THAT(outcome.err, testing::StartsWith("scree: error: "));
  EXPECT_THAT(outcome.err, testing::HasSubstr(part));
}

// The parameter is the number of ranks.
class OnRanks : public testing::TestWithParam<int> {
 protected:
  static int ranks() { return GetParam(); }
};

}  // namespace scree::test
