// What is measured in one run, and the table that keeps it for a restart.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "scree/solver/terrain/world.hpp"

namespace scree::converge {

struct Reading {
  std::string name, unit;
  double value = NAN;
  double scale = 0;    // of the numbers that it was found from, which decides its round-off
  std::string remark;  // why it may mislead
};

using Readings = std::vector<Reading>;

std::string readings_csv(std::span<const Reading> readings);
Readings read_readings(const std::filesystem::path& table);

// The scale of a length that is a difference of places. One subtraction loses far less of the
// user's large coordinates than many steps lose of the solver's.
inline double length_scale(const Scene& scene, const World& world) {
  return max(scene.grid.cell, 1e-6 * norm(world.origin()));
}

// The peak and the last value of each column of a run's probes.csv. In probes.cpp.
void add_probes(const Scene& scene, const std::filesystem::path& results, Readings& readings);

// The run-out and the height of each material that the fills and inflows have, from a run's
// final/points.hdf. All get the remark. In deposit.cpp.
void add_deposits(const Scene& scene, const World& world, const std::filesystem::path& results,
                  const std::string& remark, Readings& readings);

}  // namespace scree::converge
