// A layered terrain as meshes, maps and a volume.
#pragma once

#include "scree/io/read/land_surface.hpp"
#include "scree/io/write/vtkhdf.hpp"
#include "scree/solver/landscape/layers/surface.hpp"

namespace scree::io {

// With the share of each solid at its vertices. Only the first rank gives a skin with any.
GridPart skin_grid(const std::shared_ptr<const land::Skin>& skin);

// These two are collective, and only the first rank's mesh counts.
void write_land_surface(const std::filesystem::path& file,
                        const std::shared_ptr<const land::Skin>& skin, const LandSite& site,
                        const MpiRanks& ranks);
void write_mesh(const std::filesystem::path& file, const TriangleMesh& mesh, const MpiRanks& ranks);

// The rest are for one rank only.
void write_ply(const std::filesystem::path& file, const land::Skin& skin);
// `before` is each column's solid, as Stacks::solids() had it, for the map of change.
void write_land_maps(const std::filesystem::path& folder, const land::Stacks& stacks,
                     const land::Settings& settings, std::span<const double> before,
                     const LandSite& site);
// As VTK image data.
void write_land_volume(const std::filesystem::path& file, const land::Stacks& stacks);

}  // namespace scree::io
