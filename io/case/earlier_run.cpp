#include "scree/io/case/earlier_run.hpp"

#include <algorithm>

#include "scree/io/case/toml_text.hpp"

namespace scree::io {

std::optional<EarlierRun> earlier_run(const std::filesystem::path& points) {
  const std::filesystem::path within = points.parent_path();
  EarlierRun run{within.parent_path()};
  std::error_code ignored;
  if ((within.filename() != "final" && within.filename() != "frames") ||
      !exists(run.folder / "case.toml", ignored))
    return std::nullopt;
  const toml::table document = parse_file(run.folder / "case.toml", "case");

  // toml++ sorts a table by name, but materials are numbered in the order of the file.
  std::vector<std::pair<toml::source_position, std::string>> listed;
  if (const toml::table* materials = document["material"].as_table()) {
    for (const auto& [name, node] : *materials)
      listed.emplace_back(node.source().begin, name.str());
  }
  std::ranges::sort(listed, std::less());
  const toml::array* fills = document["fill"].as_array();
  for (const auto& [position, name] : listed) {
    EarlierRun::Material& material = run.materials.emplace_back(EarlierRun::Material{name});
    for (std::size_t f = 0; fills != nullptr && f < fills->size(); ++f) {
      const auto fill = document["fill"][f];
      if (fill["material"].value_or(std::string()) == name)
        material.bodies.insert(fill["body"].value_or(std::string()));
    }
  }
  if (const auto domain = document["domain"]; domain["plane_strain"].value_or(false))
    run.slice = domain["box"][1][1].value_or(0.0) - domain["box"][0][1].value_or(0.0);
  if (const auto terrain = document["terrain"][0]; !terrain["crs"]) {
    run.in_its_crs = terrain["file"].value_or(terrain["files"][0].value_or(std::string()));
    for (const auto& map : std::filesystem::directory_iterator(run.folder / "maps", ignored)) {
      if (map.path().extension() == ".tif") run.in_its_crs = map.path();
    }
  }
  return run;
}

}  // namespace scree::io
