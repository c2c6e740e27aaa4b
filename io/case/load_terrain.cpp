// From the case's terrain tables to the scene's pieces.
#include <fmt/format.h>

#include <numeric>

#include "scree/io/case/ground_parts.hpp"
#include "scree/io/case/load_land.hpp"
#include "scree/solver/geometry/primitives.hpp"
#include "scree/solver/landscape/layers/land_surface.hpp"
#include "scree/solver/terrain/resample.hpp"

namespace scree::io {
namespace {

using Tables = std::vector<std::size_t>;

// One raster is kept as it is. Whatever must change its triangles makes it a mesh.
TerrainPiece make_piece(const TerrainEntry& entry, TerrainData data, const Scene& scene) {
  TerrainPiece piece{std::move(data.mesh), {}, std::move(data.heights), entry.is_built};
  piece.ground_of = std::move(data.solids);
  if (Embankment bank = entry.bank; !bank.line.empty()) {
    bank.width = entry.width;
    return {.mesh = build_embankment(bank, scene), .is_built = true};
  }
  if (!entry.profile.empty())
    piece.mesh = extrude_profile(entry.profile, entry.width, entry.options.flip);
  const auto make_mesh = [&] {
    if (!piece.heights.empty()) piece.mesh = std::exchange(piece.heights, {}).triangulated();
  };
  if (entry.roughness.value_or(0) > 0) {
    make_mesh();
    piece.mesh = roughen(piece.mesh, *entry.roughness, entry.roughness_length, scene.run.seed);
  }
  if (entry.resample) {
    piece.heights = resample(piece, *entry.resample);
    piece.mesh = {};
  }
  const auto is_raster = [](const TerrainPiece& earlier) { return !earlier.heights.empty(); };
  // What is built may be a roof, and only a mesh has a back.
  if (entry.is_built || std::ranges::any_of(scene.terrain, is_raster)) make_mesh();
  return piece;
}

void give_grounds(const Case& input, const std::string& usual, const GroundNames& covers,
                  TerrainPiece& piece) {
  const auto named = [&](const std::string& name) {
    return input.grounds[index_named(input.grounds, name)].ground;
  };
  piece.ground = named(usual);
  if (piece.ground_of.empty()) return;
  for (const std::optional<std::string>& name : covers)
    piece.grounds.push_back(named(name.value_or(usual)));
}

std::string key_of(const Case& input, std::size_t table) {
  const TerrainEntry& entry = input.terrain[table];
  return fmt::format("terrain.{}.{}", table,
                     entry.file              ? "file"
                     : !entry.files.empty()  ? "files"
                     : entry.profile.empty() ? "line"
                                             : "profile");
}

bool has_rasters(const TerrainEntry& entry) {
  return !entry.files.empty() || (entry.file && names_raster(*entry.file));
}

// Gives each table the number of the first one with which it is one surface. A roof that is built,
// and a ceiling that is flipped, lie over the ground and are no part of it.
Tables first_of_each_surface(const Case& input, const Tables& tables) {
  Tables first(input.terrain.size()), rasters;
  std::iota(first.begin(), first.end(), 0);
  std::vector<TileSet> sets;
  for (const std::size_t n : tables) {
    if (!has_rasters(input.terrain[n])) continue;
    rasters.push_back(n);
    sets.push_back({input.terrain[n].all_files(), input.terrain[n].options});
  }
  if (sets.size() < 2) return first;
  const std::vector<Box> outlines = placed(input, "terrain", [&] { return outlines_of(sets); });
  for (std::size_t a = 0; a < sets.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const TerrainEntry &one = input.terrain[rasters[a]], &other = input.terrain[rasters[b]];
      if (one.is_built != other.is_built || one.is_permeable != other.is_permeable ||
          one.options.flip != other.options.flip || !outlines[a].meets(outlines[b]))
        continue;
      const std::size_t kept = min(first[rasters[a]], first[rasters[b]]),
                        dropped = max(first[rasters[a]], first[rasters[b]]);
      std::ranges::replace(first, dropped, kept);
    }
  }
  return first;
}

// Tiles that were reshaped in different ways would not meet.
void require_alike(const Case& input, std::size_t first, std::size_t table) {
  const TerrainEntry &one = input.terrain[first], &other = input.terrain[table];
  const bool is_alike = one.resample == other.resample &&
                        one.roughness.value_or(0) == other.roughness.value_or(0) &&
                        one.roughness_length == other.roughness_length;
  if (is_alike) return;
  refuse(
      input, fmt::format("terrain.{}", table),
      fmt::format("is one surface with terrain.{}, so it needs the same `resample`, `roughness` "
                  "and `roughness_length`. For bumps on one tile, give its ground a `roughness`.",
                  first));
}

// The first raster decides the maps' cells and their CRS, or else the first piece with a CRS.
void add_to_map(const TerrainData& data, LoadedCase& loaded) {
  RasterFrame& map = loaded.map;
  if (map.columns == 0 && (data.frame.columns > 0 || loaded.place.crs.empty())) {
    map = data.frame, loaded.place = data.place, loaded.label = data.label;
    return;
  }
  if (data.frame.columns == 0) return;
  RasterFrame added = data.frame;
  for (double& number : added.transform) number *= data.place.unit / loaded.place.unit;
  // Rasters that lie far apart get coarser cells.
  while (!covering(map, added)) {
    for (const int k : {1, 2, 4, 5}) map.transform[k] *= 2;
    map.columns = (map.columns + 1) / 2, map.rows = (map.rows + 1) / 2;
  }
  map = *covering(map, added);
}

// The tables are one surface. It has a piece for each of their grounds.
void add_surface(const Case& input, const Tables& tables, const Warn& warn,
                 const Communicator& ranks, LoadedCase& loaded) {
  const TerrainEntry& entry = input.terrain[tables.front()];
  std::vector<Tables> by_ground;
  std::vector<TileSet> sets;
  for (const std::size_t n : tables) {
    require_alike(input, tables.front(), n);
    const TerrainEntry& own = input.terrain[n];
    // A land has one ground for all its bedrock.
    const auto shares_ground = [&](const Tables& others) {
      return input.terrain[others.front()].ground == own.ground ||
             (input.land && !own.is_structure());
    };
    const auto mark =
        static_cast<TileMark>(std::ranges::find_if(by_ground, shares_ground) - by_ground.begin());
    if (mark == by_ground.size()) by_ground.emplace_back();
    by_ground[mark].push_back(n);
    sets.push_back({own.all_files(), own.options, mark});
  }
  std::vector<TerrainPiece> pieces(1);
  placed(input, key_of(input, tables.front()), [&] {
    TerrainData data;
    if (has_rasters(entry)) {
      data = read_tiles(sets, warn, ranks);
    } else if (entry.file) {
      data = read_terrain(*entry.file, entry.options, warn, ranks);
    }
    add_to_map(data, loaded);
    const PlanGrid grid = data.frame.in_metres(data.place.unit);
    const std::shared_ptr<const TileMark> marks = data.marks;
    ranks.fail_together([&] { pieces.front() = make_piece(entry, std::move(data), loaded.scene); });
    if (marks) pieces = parts_by_mark(pieces.front(), grid, marks.get(), by_ground.size(), ranks);
  });
  for (std::size_t k = 0; k < pieces.size(); ++k) {
    const std::size_t table = by_ground[k].front();
    if (pieces.size() > 1 && pieces[k].triangle_count() == 0) {
      refuse(input, fmt::format("terrain.{}.ground", table),
             "holds nowhere, as later or finer tiles cover all of that raster. Remove the table, "
             "or give "
             "the ground to a [[zone]].");
    }
    give_grounds(input, input.terrain[table].ground, entry.grounds, pieces[k]);
    pieces[k].is_permeable = input.terrain[table].is_permeable;
    loaded.scene.terrain.push_back(std::move(pieces[k]));
    loaded.terrain_tables.push_back(by_ground[k]);
  }
}

}  // namespace

void add_terrain(const Case& input, Standing standing, const Warn& warn, const Communicator& ranks,
                 LoadedCase& loaded) {
  Tables tables, first;
  for (std::size_t n = 0; n < input.terrain.size(); ++n) {
    const bool is_on_land = input.land && input.terrain[n].is_structure();
    if (is_on_land == (standing == Standing::kOnLand)) tables.push_back(n);
  }
  if (tables.empty()) return;
  ranks.fail_together([&] { first = first_of_each_surface(input, tables); });
  std::map<std::size_t, Tables> surfaces;
  for (const std::size_t n : tables) surfaces[first[n]].push_back(n);
  for (const auto& [number, joined] : surfaces) add_surface(input, joined, warn, ranks, loaded);
}

TerrainPiece piece_of(const Case& input, const landscape::LayerStacks& stacks) {
  landscape::LandSurface skin = land_surface_of(stacks, input.land->settings);
  TerrainPiece piece{.ground_of = solids_on(skin)};
  piece.mesh = std::move(skin.mesh);
  give_grounds(input, input.terrain.front().ground, input.land->grounds, piece);
  return piece;
}

}  // namespace scree::io
