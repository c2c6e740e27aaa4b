// A case file as plain data. The initial values are the defaults; keys.hpp names the keys.
#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scree/io/case/fill_case.hpp"
#include "scree/io/case/grain_case.hpp"
#include "scree/io/case/keyed_file.hpp"
#include "scree/io/case/land_case.hpp"
#include "scree/io/case/shaking_case.hpp"
#include "scree/io/read/number_table.hpp"
#include "scree/io/read/readers.hpp"
#include "scree/solver/driver/ensemble/planting.hpp"
#include "scree/solver/driver/ensemble/recipe.hpp"
#include "scree/solver/terrain/embankment.hpp"

namespace scree::io {

using Paths = std::vector<std::filesystem::path>;
using Profile = std::vector<std::array<double, 2>>;

// These grounds exist even where the case does not define them.
inline constexpr const char *kDefaultGround = "default", *kEmbankmentGround = "embankment";

struct TerrainEntry {
  std::optional<std::filesystem::path> file;
  Paths files;
  TerrainFileOptions options;
  Profile profile;
  double width = 0;
  std::string ground = kDefaultGround;
  std::optional<double> roughness;
  double roughness_length = 1;
  std::optional<double> resample;
  bool is_built = false;
  Embankment bank;      // but for its width
  GroundNames grounds;  // of a land's surface
  std::optional<std::string> name;
  bool is_permeable = false;

  Paths all_files() const { return file ? Paths{*file} : files; }
  // Then it is no part of a land, but stands on it.
  bool is_structure() const { return is_built || is_permeable || !bank.line.empty(); }
};

struct GroundEntry {
  std::string name;
  Ground ground;
  int preset = 0;
};

enum class Primitive {
  kEota,
  kBox,
  kSphere,
  kEquant,
  kElongate,
  kPlaty,
  kMixed,
  kAngular,
  kNatural
};

struct Orientation {
  bool random = false;
  Quaternion given;  // of any length: normalising twice could change the last bit
};

struct Limits {
  double least = 0, most = 0;
};

struct CutEntry {
  NumberRows planes{5, "[x, y, z, dip, dip direction]", {}};
  NumberRows sets{4, "[dip, dip direction, spacing, scatter]", {}};
  double dip = 0, dip_direction = 0;
};

struct FractureEntry {
  std::optional<double> dent, crack, fracture, recovery, smallest;
  std::optional<std::filesystem::path> from;
  double since = 0;
};

struct HoldEntry {
  std::optional<double> force, torque;
  double give = Strength().give;
};

struct BlockEntry {
  std::optional<std::filesystem::path> file;
  Paths files;
  UpAxis up = UpAxis::kZ;
  std::optional<std::int64_t> parts;
  std::optional<std::int64_t> corners;
  Primitive shape = Primitive::kEota;
  std::optional<double> fullness;
  std::optional<Vec3> size;
  std::optional<double> radius;
  std::optional<Limits> volume_range;
  std::optional<std::filesystem::path> mass_file;
  std::int64_t mass_column = 1;
  std::optional<Vec3> position;
  std::optional<std::string> source;
  Orientation orientation;
  std::vector<std::int64_t> copies;
  NumberRows path{4, "[time, x, y, z]", {}};
  CutEntry cut;
  HoldEntry anchor, bond;
  FractureEntry fracture;
  BlockRecipe recipe;  // but for what follows from the above

  bool is_cut() const {
    return recipe.cut.fragments > 1 || !cut.planes.values.empty() || !cut.sets.values.empty();
  }
};

struct DebrisEntry {
  std::optional<std::filesystem::path> from;
  Polyline polygon;
  std::optional<std::string> zone;
  std::int64_t count = 0;
  bool is_released = false;
  BlockEntry block;
};

struct SourceEntry {
  std::string name;
  Drawing drawing;
  std::optional<double> slope;
};

struct ZoneEntry {
  std::string name;
  Drawing drawing;
  std::optional<std::string> ground;
};

// A wider one was given in centimetres.
inline constexpr double kWidestStem = 4;  // m

struct ForestEntry {
  Drawing drawing;
  Canopy canopy;
  std::optional<double> diameter;
  double stems_per_hectare = 0;
  StemDistribution stem_distribution;  // but for its diameter
};

struct FenceEntry {
  std::string name;
  Drawing drawing;
  double height = 0, capacity = 0;
};

struct LineEntry {
  std::string name;
  Drawing drawing;
  bool is_apex = false;
};

struct SectionEntry {
  std::string name;
  Drawing drawing;
  double bin = 1;
};

struct EnsembleSettings {
  std::int64_t runs = 1;
  std::optional<std::int64_t> ranks_per_run;
  std::int64_t show = 0;
  bool draws_grounds = false;
};

struct MapSettings {
  bool wanted = true;
  std::optional<double> cell;
  std::optional<double> least_depth;
};

// Seconds between records; 0 is off.
struct OutputSettings {
  double frames = 0;
  double history = 0.01;
  double trajectories = 0;
  double probes = 0.01;
  std::optional<double> impacts;  // m/s
  std::optional<std::int64_t> traced_runs;
  PointOutputs points;
};

struct CheckpointSettings {
  double every = 0;
  double wall_time = 600;
};

struct CatalystSettings {
  Paths scripts;
  double every = 0;
};

struct Case : KeyedFile {
  std::int64_t format = 1;
  std::string title;
  RunSettings run;
  EnsembleSettings ensemble;
  std::vector<TerrainEntry> terrain;
  std::vector<GroundEntry> grounds;
  std::optional<LandEntry> land;
  std::vector<LayerEntry> layers;
  std::vector<StageEntry> stages;
  std::vector<BlockEntry> blocks;
  std::vector<DebrisEntry> debris;
  std::vector<SourceEntry> sources;
  std::vector<ZoneEntry> zones;
  std::vector<ForestEntry> forests;
  std::vector<FenceEntry> fences;
  std::vector<LineEntry> observers;
  std::vector<SectionEntry> sections;
  std::optional<Domain> domain;
  std::optional<GridSettings> grid;
  std::vector<Material> materials;
  std::vector<FillEntry> fills;
  std::vector<InflowEntry> inflows;
  std::vector<GrainsEntry> grains;
  std::optional<scree::grains::Settings> granular;
  std::optional<WindEntry> wind;
  std::optional<ShakingEntry> shaking;
  std::vector<Probe> probes;
  MapSettings maps;
  OutputSettings output;
  CheckpointSettings checkpoint;
  std::optional<CatalystSettings> catalyst;

  // Known before its tables are read.
  bool is_staged = false;

  bool wakes() const {
    return std::ranges::any_of(layers,
                               [](const LayerEntry& layer) { return layer.wakes.has_value(); });
  }
  bool has_blocks() const { return !blocks.empty() || !debris.empty(); }
  // Of points, besides layers that wake.
  bool has_flow() const { return !fills.empty() || !inflows.empty(); }
  bool has_points() const { return has_flow() || wakes(); }
  bool has_grains() const { return !grains.empty(); }
  // Then the results tell of volumes, besides blocks.
  bool is_fragmental() const {
    return !debris.empty() || !sections.empty() ||
           std::ranges::any_of(blocks, [](const BlockEntry& block) {
             return block.is_cut() || block.fracture.fracture;
           });
  }
};

// Reads a case file, or the case.toml in a folder. Each override is "dotted.key=value".
Case read_case(const std::filesystem::path& path, std::span<const std::string> overrides = {});

// The same for a case that has already been run. It may hold a slip of unit or an idle feature that
// the release of that time let pass, and its results must still open.
Case read_stored_case(const std::filesystem::path& path,
                      std::span<const std::string> overrides = {});

// A case file with every default filled in and every path absolute, which reads back the same.
std::string resolved_case(Case input);

// Every table and key, in Markdown.
std::string reference_page();

}  // namespace scree::io
