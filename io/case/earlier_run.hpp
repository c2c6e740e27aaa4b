// What the case.toml beside an earlier run's points says of them. It is read as plain TOML, so the
// files that it names need not be there.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace scree::io {

struct EarlierRun {
  struct Material {
    std::string name;
    std::set<std::string> bodies;  // of its fills; one without a name has an empty one
  };

  std::filesystem::path folder;
  // One of its maps, or else its terrain. It is empty if the case overruled the terrain's CRS.
  std::filesystem::path in_its_crs;
  std::vector<Material> materials;  // by their numbers
  std::optional<double> slice;      // m, the domain's width in plane strain
};

// The file lies in the run's final/ or frames/. There is nothing if it has been moved from there.
std::optional<EarlierRun> earlier_run(const std::filesystem::path& points);

}  // namespace scree::io
