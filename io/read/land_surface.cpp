#include "scree/io/read/land_surface.hpp"

#include <nlohmann/json.hpp>

#include "scree/io/read/hdf5_values.hpp"
#include "scree/io/read/readers.hpp"
#include "scree/solver/landscape/layers/land_surface.hpp"

namespace scree::io {

TerrainData read_land_surface(const std::filesystem::path& file) {
  TerrainData data;
  try {
    const auto site = nlohmann::json::parse(reading::read_text_attribute(file, kSiteAttribute));
    data.frame = {site.at("transform"), site.at("columns"), site.at("rows")};
    data.place = {site.at("crs"), site.at("unit")};
    data.label = {site.at("stated_crs"), site.at("unit")};
  } catch (const nlohmann::json::exception&) {
    throw bad_input(
        file.string() +
        ": it is damaged, or no land's surface. Name the final/surface.hdf of an earlier run");
  }
  landscape::LandSurface skin{reading::read_triangles(file)};
  const auto is_finite = [](Vec3 vertex) { return std::isfinite(norm(vertex)); };
  reading::require_whole(
      !skin.mesh.triangles.empty() && std::ranges::all_of(skin.mesh.vertices, is_finite), file);
  skin.covers.resize(skin.mesh.vertices.size());
  for (int s = 0; s < landscape::kSolids; ++s) {
    const std::vector<double> shares = reading::read_dataset(
        file, std::string("VTKHDF/PointData/") + landscape::kLayerMaterialNames[s]);
    reading::require_whole(shares.size() == skin.covers.size(), file);
    for (std::size_t v = 0; v < shares.size(); ++v) skin.covers[v].of[s] = shares[v];
  }
  data.solids = solids_on(skin);
  data.mesh = std::move(skin.mesh);
  return data;
}

}  // namespace scree::io
