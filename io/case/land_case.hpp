// The part of a case that makes a layered terrain and changes it, as plain data.
#pragma once

#include <filesystem>
#include <string>

#include "scree/io/read/layer.hpp"
#include "scree/io/read/readers.hpp"
#include "scree/solver/landscape/erosion/settings.hpp"

namespace scree::io {

// Lists of as many numbers each.
struct NumberRows {
  std::size_t width;
  const char* form;  // as "[x, y, z]"
  std::vector<std::vector<double>> values;
  bool may_be_file = false;
  std::optional<std::filesystem::path> file;  // in place of the values
};

// Something on the map: in the case file itself, or in a file.
struct Drawing {
  Polyline points, line, polygon;
  std::optional<std::filesystem::path> file;
  LayerOptions options;
};

// The NAME of a [ground.NAME] for each solid.
using GroundNames = std::array<std::optional<std::string>, landscape::kSolids>;

struct LandEntry {
  landscape::Settings settings;  // but for the angles at which piles start to slide
  std::optional<double> rocks_start, sand_start;
  GroundNames grounds;
  std::optional<double> rock_size;
  double rock_density = 2700, rock_friction = 0.7;
};

struct LayerEntry {
  landscape::LayerMaterial material = landscape::LayerMaterial::kSand;
  std::optional<double> thickness, level;
  std::optional<std::filesystem::path> raster;
  bool is_buried = false;
  std::optional<std::string> wakes;  // the NAME of a [material.NAME]
  Drawing drawing;
};

enum class Action { kAdd, kCarve, kTurn, kRoughen, kPour, kStabilise, kErode, kFall };
inline constexpr const char* kActionNames[] = {"add",  "carve",     "turn",  "roughen",
                                               "pour", "stabilise", "erode", "fall"};

// What of the land becomes blocks.
enum class Release { kNothing, kRocks, kOverhang };

struct FlowEntry {
  std::optional<std::filesystem::path> file;
  std::string array = "U";
  Vec3 offset;
  Polyline line;
  NumberRows path{3, "[x, y, z]", {}};
  double speed = 0, width = 0;
};

struct StageEntry {
  Action action = Action::kAdd;
  std::optional<std::string> name;
  landscape::LayerMaterial material = landscape::LayerMaterial::kBedrock;

  landscape::Tool tool;  // but for its path and its mesh
  Vec3 position;
  NumberRows path{3, "[x, y, z]", {}};
  Polyline line;
  std::optional<std::filesystem::path> file;
  UpAxis up = UpAxis::kZ;
  double sand_share = 0;

  double volume = 0;

  erosion::Settings erosion;  // but for what follows from the rest
  Polyline start_polygon;
  FlowEntry flow;
  std::int64_t frames = 0;

  std::vector<std::int64_t> blocks;
  Release release = Release::kNothing;
  bool deposits = true;
  std::optional<double> duration;
  std::optional<std::int64_t> runs;

  std::string title() const { return name.value_or(kActionNames[static_cast<int>(action)]); }
};

}  // namespace scree::io
