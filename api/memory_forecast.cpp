// The sizes here are fitted to measured peaks, which tests/system/memory_test.cpp holds them
// against.
#include "scree/api/memory_forecast.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "scree/api/console.hpp"
#include "scree/api/map_memory.hpp"
#include "scree/api/resources.hpp"
#include "scree/solver/landscape/erosion/erosion.hpp"
#include "scree/solver/landscape/layers/edit.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::api {
namespace {

// All are in bytes. Libraries load more once they are used: MPI and HDF5 in any run, and PROJ and
// SQLite for a GeoPackage.
constexpr double kLibraries = 7e6, kGeoPackages = 20e6;
// ParaView and its Python. The shipped scripts take 280 MB to analyse, and 500 MB to render too.
constexpr double kCatalyst = 330e6;
// For each triangle of a mesh: the mesh as it was read, its facets and their BVH.
constexpr double kHeldTriangle = 250;
// For each triangle while a frame is written. A raster is first made into a mesh.
constexpr double kWrittenTriangle = 40, kWrittenRasterTriangle = 82;
// A crowd reserves address space for more contacts than it uses, and anew when they grow.
constexpr double kReservedBlocks = 0.8;
// For each face or rock while a land's surface is meshed and written, and while that surface is the
// terrain of a fall.
constexpr double kMeshedFace = 320, kMeshedCaveFace = 290, kDrawnRock = 3500, kFaceInAFall = 560;
// For each fragment or block: the least that every rank needs for it, and what it usually takes
// with its contacts.
constexpr double kLeastFragment = 7e3, kUsualFragment = 17e3, kLeastBlock = 300,
                 kUsualBlock = 4.3e3;

constexpr const char* kFewerBlocks =
    "Every rank holds the shapes of its {:.0f} blocks: lower `fragments`, `copies` or `count`, "
    "widen the joints, or use fewer ranks.";

// The bytes for one purpose, and how the user can lower them.
struct MemoryUse {
  std::string advice;
  double each = 0;            // on each rank
  double divided = 0;         // among the ranks that share a run
  double first = 0;           // on the first rank besides
  bool is_transient = false;  // only while something is written, and so not with another such need
  double held = 0;            // on each rank by now, which only tells whose cure to give

  double on(int ranks, int team_size) const { return ranks * (each + divided / team_size) + first; }
};

double sum_of(std::span<const MemoryUse> needs, int ranks, int team_size) {
  double lasting = 0, passing = 0;
  for (const MemoryUse& need : needs) {
    const double bytes = need.on(ranks, team_size);
    need.is_transient ? passing = max(passing, bytes) : lasting += bytes;
  }
  return lasting + passing;
}

double library_bytes(const io::Case& input) {
  return kLibraries + (input.catalyst ? kCatalyst : 0);
}

// The ranks of a node share one copy of a raster.
double raster_bytes(const Scene& scene) {
  std::size_t bytes = 0;
  for (const TerrainPiece& piece : scene.terrain) {
    if (piece.heights.empty()) continue;
    bytes += piece.heights.heights().size_bytes() + piece.heights.tiles().size_bytes();
  }
  return static_cast<double>(bytes);
}

void add_terrain(const PreparedCase& prepared, std::vector<MemoryUse>& needs) {
  const Scene& scene = prepared.loaded.scene;
  const double facets = prepared.world->on_host().terrain.mesh.facet_count;
  needs.push_back(
      {.advice =
           facets * kHeldTriangle > raster_bytes(prepared.loaded.scene)
               ? "Every rank reads the terrain's meshes: crop or coarsen them, or use fewer ranks."
               : "Crop or coarsen the terrain's raster.",
       .held = facets * kHeldTriangle + raster_bytes(prepared.loaded.scene)});
  const bool has_frames = prepared.input.output.frames > 0;
  double bytes = 0;
  for (const TerrainPiece& piece : scene.terrain) {
    const auto triangles = static_cast<double>(piece.triangle_count());
    if (!piece.heights.empty()) {
      bytes += has_frames ? kWrittenRasterTriangle * triangles : 0;
    } else if (has_frames || scene.watch.counts_volumes) {
      bytes += kWrittenTriangle * triangles;
    }
  }
  needs.push_back({.advice = has_frames
                                 ? "The first frame holds all the terrain as triangles: crop "
                                   "or coarsen it, or set output.frames to 0."
                                 : needs.back().advice,
                   .first = bytes,
                   .is_transient = true});
}

// In an ensemble, the first team keeps the run that is shown while it steps others.
void add_modules(const PreparedCase& prepared, int team_size, std::vector<MemoryUse>& needs) {
  const io::Case& input = prepared.input;
  for (const Forecast& own : prepared.forecasts) {
    MemoryUse lasting{own.advice, own.replicated, own.divided};
    lasting.held = own.held;
    if (input.ensemble.runs > 1) {
      lasting.each += own.held;
      lasting.first = own.replicated * team_size + own.divided;
    }
    const double written = max(input.checkpoint.every > 0 ? own.for_checkpoint : 0,
                               max(own.for_results, input.output.frames > 0 ? own.for_frames : 0));
    needs.push_back(lasting);
    needs.push_back({.advice = own.advice, .first = written, .is_transient = true});
  }
}

// Each team keeps maps of its own runs, and the first rank takes them all in.
std::vector<MemoryUse> needs_of(const PreparedCase& prepared,
                                const std::function<double(double)>& maps, int ranks,
                                int team_size) {
  const bool has_maps = prepared.loaded.map.columns > 0;
  const auto runs = static_cast<double>(prepared.input.ensemble.runs);
  std::vector<MemoryUse> needs{{.advice = "Use fewer ranks, or a machine with more.",
                                .each = library_bytes(prepared.input),
                                .first = has_maps || runs > 1 ? kGeoPackages : 0}};
  add_terrain(prepared, needs);
  add_modules(prepared, team_size, needs);
  const double own = runs > 1 ? maps(runs / max(ranks / team_size, 1)) : 0;
  needs.push_back(
      {.advice = "Its maps take the most: enlarge maps.cell, or set maps.wanted to false.",
       .divided = own,
       .first = maps(runs) - own});
  return needs;
}

// Describes the shortage, if there is one. `more` is the bytes that the ranks on this node will yet
// take, and `reserved` the address space that each will take besides.
std::optional<std::string> shortage_of(double more, double reserved, int on_node, const char* how,
                                       const std::string& advice) {
  const double held = resident_memory() * on_node;
  const double memory = free_node_memory(), addresses = free_address_space() * on_node;
  const bool lacks_memory = more > memory;
  if (!lacks_memory && more + reserved * on_node <= addresses) return std::nullopt;
  if (lacks_memory) {
    return fmt::format("the case needs {} {} of memory on this machine, but {} is available. {}",
                       how, bytes_text(held + more), bytes_text(held + memory), advice);
  }
  return fmt::format(
      "the case needs {} {} more of virtual memory, but its limit (ulimit -v) leaves {}. {}", how,
      bytes_text(more + reserved * on_node), bytes_text(max(addresses, 0.0)), advice);
}

// The surface has a vertex for each top of a column, and for each cell of height between
// neighbours.
double surface_faces(const landscape::LayerStacks& stacks) {
  const landscape::ColumnGrid& grid = stacks.grid();
  const std::vector<double> heights = stacks.heights();
  double faces = 0;
  for (int n = 0; n < grid.size(); ++n) {
    if (!std::isfinite(heights[n])) continue;
    faces += 1;
    for (const int next : {n % grid.columns > 0 ? n - 1 : -1, n - grid.columns}) {
      if (next >= 0 && std::isfinite(heights[next]))
        faces += fabs(heights[next] - heights[n]) / grid.cell;
    }
  }
  return faces;
}

// The bytes to write the land's top, the floors and roofs of its future caves, and its rocks.
double surface_bytes(const PreparedLand& prepared) {
  const landscape::LayerStacks& stacks = prepared.land.stacks;
  landscape::LayerStacks carved = stacks;
  for (std::size_t n = 0; n < prepared.stages.size(); ++n) {
    if (prepared.input.stages[n].action != io::Action::kCarve) continue;
    carved = io::placed(prepared.input, fmt::format("stage.{}", n), [&] {
      return edited(carved, prepared.stages[n].tool, {landscape::EditMode::kCarve});
    });
  }
  double bytes = kMeshedFace * surface_faces(stacks) +
                 kMeshedCaveFace * max(1.0 * carved.layer_count() - stacks.layer_count(), 0.0);
  if (const auto size = prepared.input.land->rock_size) {
    const std::vector<double> depths = stacks.thicknesses(landscape::LayerMaterial::kRocks);
    bytes += kDrawnRock * std::reduce(depths.begin(), depths.end()) * square(stacks.grid().cell) /
             pow(*size, 3);
  }
  // Otherwise GDAL has been loaded to read the terrain.
  return bytes + (prepared.input.terrain.front().file ? 0 : kGeoPackages);
}

std::string text_of(double one_rank, double further_rank) {
  // Reading a file may take more than anything later.
  return fmt::format("about {} on one rank, and {} for each further rank",
                     bytes_text(max(one_rank, peak_memory())), bytes_text(further_rank));
}

}  // namespace

BlockCount blocks_in(const io::Case& input) {
  BlockCount blocks;
  for (const io::DebrisEntry& debris : input.debris)
    blocks.others += static_cast<double>(debris.count);
  for (const io::BlockEntry& block : input.blocks) {
    auto count = static_cast<double>(block.recipe.cut.fragments);
    for (const std::int64_t copies : block.copies) count *= static_cast<double>(copies);
    (block.is_cut() ? blocks.fragments : blocks.others) += count;
  }
  return blocks;
}

std::string memory_text(const PreparedCase& prepared) {
  const double held = resident_memory();
  MapMemory maps(prepared);
  const auto runs = static_cast<double>(prepared.input.ensemble.runs);
  const auto total = [&](int ranks) {
    const int team_size = runs > 1 ? 1 : ranks;
    const auto of_maps = [&](double some) { return maps.bytes(some); };
    return ranks * held + sum_of(needs_of(prepared, of_maps, ranks, team_size), ranks, team_size);
  };
  if (maps.most_bytes(runs) > held / 10) maps.try_runs(prepared);
  const double shared =
      raster_bytes(prepared.loaded.scene) + static_cast<double>(prepared.world->mesh_bytes());
  return text_of(total(1), total(2) - total(1) - shared);
}

std::string memory_text(const PreparedLand& prepared) {
  const landscape::LayerStacks& stacks = prepared.land.stacks;
  const auto [fragments, others] = blocks_in(prepared.input);
  double each = 0;
  for (std::size_t n = 0; n < prepared.stages.size(); ++n) {
    const io::Action action = prepared.input.stages[n].action;
    if (const erosion::Settings& erosion = prepared.stages[n].erosion;
        action == io::Action::kErode) {
      // That bound has room for a checkpoint of the voxels, which only a stop calls for.
      const double share = erosion.form >= erosion::Form::kVoxels ? 0.62 : 1;
      each = max(each, share * bytes_needed(stacks, erosion));
    }
    if (action == io::Action::kFall) {
      each = max(each, kGeoPackages + kFaceInAFall * surface_faces(stacks) +
                           kUsualFragment * fragments + kUsualBlock * others);
    }
  }
  const double held = resident_memory() + library_bytes(prepared.input);
  return text_of(held + max(each, surface_bytes(prepared)), held + each);
}

std::optional<std::string> memory_shortage(const PreparedCase& prepared, int on_node,
                                           int team_size) {
  double reserved = 0;
  for (const Forecast& forecast : prepared.forecasts) reserved += forecast.reserved;
  const auto shortage = [&](const std::function<double(double)>& maps) {
    const std::vector<MemoryUse> needs = needs_of(prepared, maps, on_node, team_size);
    const MemoryUse& most = *std::ranges::max_element(needs, {}, [&](const MemoryUse& need) {
      return need.on(on_node, team_size) + need.held * on_node;
    });
    return shortage_of(sum_of(needs, on_node, team_size), reserved, on_node, "about", most.advice);
  };
  MapMemory maps(prepared);
  if (!shortage([&](double runs) { return maps.most_bytes(runs); })) return std::nullopt;
  maps.try_runs(prepared);
  const auto cause = shortage([&](double runs) { return maps.bytes(runs); });
  return cause ? std::optional(prepared.named(*cause)) : std::nullopt;
}

io::Case with_room_for_blocks(io::Case input, const Communicator& ranks) {
  const BlockCount blocks = blocks_in(input);
  const double each = kLeastFragment * blocks.fragments + kLeastBlock * blocks.others;
  ranks.fail_together([&] {
    if (const auto cause =
            shortage_of(each * ranks.size_on_node(), kReservedBlocks * each, ranks.size_on_node(),
                        "over", fmt::format(kFewerBlocks, blocks.all())))
      throw bad_input(input.file.string() + ": " + *cause);
  });
  return input;
}

}  // namespace scree::api
