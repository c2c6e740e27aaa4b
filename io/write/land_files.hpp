// A layered terrain as meshes, maps and a volume.
#pragma once

#include "scree/io/read/land_surface.hpp"
#include "scree/io/write/vtkhdf.hpp"
#include "scree/solver/landscape/layers/land_surface.hpp"

namespace scree::io {

// With the share of each solid at its vertices. Only the first rank gives a skin with any.
FieldSet skin_grid(const std::shared_ptr<const landscape::LandSurface>& skin);

// These two are collective, and only the first rank's mesh counts.
void write_land_surface(const std::filesystem::path& file,
                        const std::shared_ptr<const landscape::LandSurface>& skin,
                        const LandSite& site, const MpiCommunicator& ranks);
void write_mesh(const std::filesystem::path& file, const TriangleMesh& mesh,
                const MpiCommunicator& ranks);

// The rest are for one rank only.
void write_ply(const std::filesystem::path& file, const landscape::LandSurface& skin);
// `before` is each column's solid, from LayerStacks::solids(), for the map of change.
void write_land_maps(const std::filesystem::path& folder, const landscape::LayerStacks& stacks,
                     const landscape::Settings& settings, std::span<const double> before,
                     const LandSite& site);
// As VTK image data.
void write_land_volume(const std::filesystem::path& file, const landscape::LayerStacks& stacks);

}  // namespace scree::io
