#pragma once

#include <string>
#include <vector>

#include "scree/io/case/case.hpp"
#include "scree/tests/support/files.hpp"

namespace scree::test {

// One of every table. The materials are not in the order of the alphabet.
inline const std::string kSampleCase = R"(title = "A \"sample\""
[run]
duration = 2
[[terrain]]
profile = [[-2, 1], [0, 0], [3, 0]]
width = 4
ground = "rock"
[ground.rock]
friction = 0.9
[[block]]
shape = "box"
size = [1, 2, 3]
position = [0, 0, 5]
[domain]
box = [[-2, -2, 0], [3, 2, 9]]
[grid]
cell = 0.1
[material.sand]
density = 1500
[material."foam rubber"]
model = "elastic"
density = 100
[[fill]]
material = "foam rubber"
box = [[0, 0, 0], [1, 1, 1]]
)";

inline io::Case case_from(const std::string& text, const std::vector<std::string>& overrides = {}) {
  const TempFolder folder;
  return io::read_case(folder.write("case.toml", text), overrides);
}

}  // namespace scree::test
