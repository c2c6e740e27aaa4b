#pragma once

#include "scree/tests/system/small_case.hpp"

namespace scree::test {

// It uses every kind of state. Sand yields, opens and leaves through an open side, beside a second
// material; one block ploughs into it, and two lean on each other as they slide down the slope.
inline constexpr const char* kRestartCase = R"(
  run = { duration = 0.12, stop_at_rest = false }
  terrain = [{ profile = [[-2, 0.6], [2, -0.6]], width = 3, ground = "smooth" }]
  ground.smooth.friction = 0.2
  domain = { box = [[-2, -1, -1], [0.9, 1, 2]], walls = "open" }
  grid.cell = 0.05
  material.sand = { density = 1500, young = 1e6 }
  material.rubber = { model = "elastic", density = 1100, young = 6e5 }
  fill = [{ material = "sand", box = [[0, -0.2, -0.3], [0.7, 0.2, 0.15]], velocity = [3, 0.5, 0] },
          { material = "rubber", box = [[0.2, -0.1, 0.05], [0.4, 0.1, 0.15]] }]
  block = [
    { shape = "eota", size = [0.2, 0.2, 0.2], position = [0.5, 0, 0.27], velocity = [1, 0, -4], spin = [3, 9, 0] },
    { shape = "sphere", radius = 0.1, position = [-1, 0, 0.4045], velocity = [1, 0, -0.3] },
    { shape = "sphere", radius = 0.1, position = [-0.808, 0, 0.3469] }]
  checkpoint.every = 0.02
  output = { frames = 0.03, history = 0.004, trajectories = 0.01 })";

// What a restart must leave as an unbroken run does: the tables to the byte, and the frames'
// numbers to the bit.
inline std::map<std::string, std::string> lasting_results(const Results& results) {
  std::map<std::string, std::string> files;
  for (auto& [name, bytes] : contents(results.folder())) {
    if (name.starts_with("checkpoints/") || name == "summary.json" || name == "case.toml") continue;
    if (name.ends_with(".hdf")) {
      bytes.clear();
      const bool points = name.find("points") != std::string::npos;
      for (const char* dataset : {"Points", "PointData/velocity", "PointData/pressure"}) {
        const std::vector<double> values = results.dataset(name, std::string("VTKHDF/") + dataset);
        bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double));
        if (!points) break;
      }
    }
    files[name] = bytes;
  }
  for (const char* count : {"steps", "point_steps", "points.initial", "points.exited"})
    files[count] = std::to_string(results.summary(count));
  return files;
}

inline void expect_same_results(const std::map<std::string, std::string>& expected,
                                const Results& results) {
  auto found = lasting_results(results);
  EXPECT_EQ(results.summary_text("status"), "completed");
  EXPECT_EQ(found.size(), expected.size());
  for (const auto& [name, bytes] : expected)
    EXPECT_TRUE(found[name] == bytes) << name << " differs";
}

// By name, so oldest first.
inline std::vector<std::filesystem::path> files_in_checkpoints(const Trial& trial) {
  std::error_code ignored;
  std::vector<std::filesystem::path> files(
      std::filesystem::directory_iterator(trial.results().folder() / "checkpoints", ignored), {});
  std::ranges::sort(files);
  return files;
}

}  // namespace scree::test
