// A case file as plain data. The initial values are the defaults; schema.cpp names the keys.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scree/io/read/readers.hpp"
#include "scree/solver/scene.hpp"

namespace scree::io {

using Profile = std::vector<std::array<double, 2>>;

// This ground exists, with the default values, even where the case does not define it.
inline constexpr const char* kDefaultGround = "default";

struct TerrainEntry {
  std::optional<std::filesystem::path> file;
  TerrainFileOptions options;
  Profile profile;
  double width = 0;
  std::string ground = kDefaultGround;
  std::optional<double> roughness;
  double roughness_length = 1;
};

struct GroundEntry {
  std::string name;
  Ground ground;
};

enum class Primitive { kEota, kBox, kSphere };

struct Orientation {
  bool random = false;
  Quaternion given;  // of any length: normalising twice could change the last bit
};

struct BlockEntry {
  std::optional<std::filesystem::path> file;
  UpAxis up = UpAxis::kZ;
  Primitive shape = Primitive::kEota;
  Vec3 size;
  double radius = 0;
  std::optional<Vec3> position;
  Orientation orientation;
  double scatter = 0;
  BlockRelease release;  // but for its shape, position and orientation
};

struct FillEntry {
  std::string material;
  Fill fill;  // but for its material
};

// Seconds between records; 0 is off.
struct OutputSettings {
  double frames = 0;
  double history = 0.01;
  double trajectories = 0;
};

struct CheckpointSettings {
  double every = 0;
};

using Paths = std::vector<std::filesystem::path>;

struct CatalystSettings {
  Paths scripts;
  double every = 0;
};

struct Case {
  std::int64_t format = 1;
  std::string title;
  RunSettings run;
  std::vector<TerrainEntry> terrain;
  std::vector<GroundEntry> grounds;
  std::vector<BlockEntry> blocks;
  std::optional<Domain> domain;
  std::optional<GridSettings> grid;
  std::vector<Material> materials;
  std::vector<FillEntry> fills;
  OutputSettings output;
  CheckpointSettings checkpoint;
  std::optional<CatalystSettings> catalyst;

  std::filesystem::path file;        // as the user named it
  std::map<std::string, int> lines;  // by dotted key; 0 for what came from --set

  // The start of a message about a dotted key, as "case.toml:12: block.0.density".
  std::string place(const std::string& key) const;
};

// Reads a case file, or the case.toml in a folder. Each override is "dotted.key=value".
Case read_case(const std::filesystem::path& path, std::span<const std::string> overrides = {});

// Reads the files that the case names, and makes its random draws.
Scene build_scene(const Case& input, const Warn& warn);

// A case file with every default filled in and every path absolute, which reads back the same.
std::string resolved_case(Case input);

// Every table and key, in Markdown.
std::string reference_page();

}  // namespace scree::io
