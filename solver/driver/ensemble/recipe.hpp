// How each run draws its blocks. The initial values are the case file's defaults.
#pragma once

#include "scree/solver/dem/fracture/cut.hpp"
#include "scree/solver/scene/scene.hpp"

namespace scree {

// A release zone is either points, lines or an area. With none of them, it is the whole terrain.
struct Source {
  std::string name;
  std::vector<Vec2> points;
  std::vector<Polyline> lines;
  Area area;
  double least_slope = 0;  // degrees; an overhang is steeper than 90
  std::string key;         // in messages, if it is no [source.NAME]

  std::string title() const { return key.empty() ? "source." + name : key; }
};

enum class VolumeLaw { kListed, kPower, kLogNormal };

struct VolumeDistribution {
  VolumeLaw law = VolumeLaw::kListed;
  std::vector<double> values;  // m3; with none, a shape keeps its size. Of a log-normal, the median
  double least = 0, most = kInfinity;
  double exponent = 1;  // the number of blocks larger than V goes as V^-exponent
  double sigma = 1;     // of ln V
};

// An initial velocity away from the slope, as an earthquake would give.
struct Throw {
  double speed = 0;
  double angle = 0;   // degrees above the level
  double spread = 0;  // degrees to either side of the way that the slope faces
};

struct BlockRecipe {
  BlockRelease release;  // the properties that are not drawn
  std::vector<int> shapes;
  bool keeps_place = false;  // starts where its shape was given
  VolumeDistribution volumes;
  bool random_orientation = false;
  double orientation_scatter = 0;  // degrees
  double scatter = 0;
  std::optional<int> source;
  double drop = 0;
  Throw thrown;
  std::array<std::int64_t, 3> copies{1, 1, 1};  // along each axis
  Vec3 spacing;
  Cut cut;
};

// Blocks that are poured into an area, and left to settle.
struct DebrisRecipe {
  BlockRecipe block;
  Source place;
  std::int64_t count = 0;
};

struct Recipes {
  std::vector<Source> sources;
  std::vector<BlockRecipe> blocks;
  std::vector<DebrisRecipe> debris;
  std::vector<BlockRelease> lying;  // as an earlier run left them
};

}  // namespace scree
