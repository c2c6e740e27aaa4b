// What the solver is asked to simulate, as plain data. Units are SI, angles are in degrees, and
// coordinates are the user's own. The initial values are the case file's defaults.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scree/physics/contact/ground.hpp"
#include "scree/physics/contact/stem.hpp"
#include "scree/solver/geometry/area.hpp"
#include "scree/solver/geometry/height_field.hpp"
#include "scree/solver/scene/block_release.hpp"
#include "scree/solver/scene/fill.hpp"
#include "scree/solver/scene/granular.hpp"
#include "scree/solver/scene/material.hpp"
#include "scree/solver/scene/probe.hpp"
#include "scree/solver/scene/shaking.hpp"

namespace scree {

enum class ContactMethod { kAutomatic, kExact, kCrowd };

struct RunSettings {
  double duration = 0;
  std::optional<double> step;  // the blocks' longest step
  std::int64_t seed = 0;
  Vec3 gravity{0, 0, -9.81};
  bool stop_at_rest = true;
  ContactMethod contacts = ContactMethod::kAutomatic;
  std::int64_t sweeps = 24;  // of a crowd's contacts in a step, at most
  bool may_sleep = true;
  bool as_on_gpu = false;  // not a key: lets tests run a GPU's mappings and algorithms on a host
};

// Whether the blocks are stepped together as a crowd. Blocks of different runs never are.
inline bool is_crowd(const RunSettings& run, std::span<const BlockRelease> blocks) {
  constexpr std::size_t kMaxExactBlocks = 32;
  if (blocks.empty() || blocks.front().run != blocks.back().run) return false;
  return run.contacts == ContactMethod::kCrowd ||
         (run.contacts == ContactMethod::kAutomatic && blocks.size() > kMaxExactBlocks) ||
         std::ranges::any_of(blocks, &BlockRelease::needs_crowd);
}

// Whether something that starts at rest can fall this far within the run.
inline bool has_time_to_fall(const RunSettings& run, double distance) {
  return 0.5 * norm(run.gravity) * square(run.duration) > distance;
}

struct TerrainPiece {
  TriangleMesh mesh;  // welded and wound, without degenerate triangles
  Ground ground;
  HeightField heights;    // in place of the mesh, in one piece at most
  bool is_built = false;  // keeps its ground in any zone, and is no part of any source
  // If there are any, each of the mesh's triangles has one of these in place of `ground`.
  std::vector<Ground> grounds;
  std::vector<std::uint8_t> ground_of;
  bool is_permeable = false;  // It holds solids, and water does not feel it.

  Box bounds() const { return heights.empty() ? mesh.bounds() : heights.bounds(); }
  std::int64_t triangle_count() const {
    return heights.empty() ? mesh.triangle_count() : heights.triangle_count();
  }
};

// The soil mantle: loose layers that become material points where they are disturbed. The terrain's
// first piece is their top.
struct Mantle {
  static constexpr int kNone = -1;

  TerrainPiece bed;  // that piece without them
  PlanGrid grid;
  std::vector<std::int16_t> material_of;  // for each cell, and a little beyond the layers
  std::vector<int> materials;             // each of those once
  double deepest = 0;                     // m

  bool empty() const { return materials.empty(); }
  int material_at(Vec2 place) const {
    const int cell = grid.cell_at(place);
    return cell < 0 ? kNone : material_of[cell];
  }
};

struct Zone {
  std::string name;
  Area area;
  std::optional<Ground> ground;
};

struct LineRole {
  double height = 0;            // m, of a fence; 0 only observes
  double capacity = kInfinity;  // J
  bool is_apex = false;         // shadow angles are taken from it
};

struct Line {
  std::string name;
  std::vector<Polyline> path;
  LineRole role;
};

// A line along which the lost and gained volumes are summed in bins.
struct Section {
  std::string name;
  Polyline line;
  double bin = 1;  // m

  double length() const {
    double sum = 0;
    for (std::size_t k = 1; k < line.size(); ++k) sum += norm(line[k] - line[k - 1]);
    return sum;
  }
};

struct Canopy {
  double drag = 0;  // kg/s
  double height = 20;
};

struct Forest {
  Area area;
  Canopy canopy;
};

// What points keep beyond their law's state, because the results are to show it.
struct PointOutputs {
  bool stress = true, plastic_strain = true, displacement = true;
  bool strain = false;  // the elastic one
  bool state = true;    // the variables of each material's own law
};

// Which events are recorded, besides a block's crossings, arrivals and strikes on stems.
struct EventSettings {
  PlanGrid map;                       // has no cells if there are no maps
  double slowest_impact = kInfinity;  // m/s
  bool counts_volumes = false;        // where they came from, and where they lie
  double probe_interval = 0;          // s, over which probes take their means; 0 is each step
  double least_depth = 0.05;          // m, of a flow that counts on a map
  PointOutputs points;
};

enum class Wall { kSlip, kStick, kOpen, kAbsorbing };
enum class Periodic { kNone, kX, kY, kBoth };

struct Domain {
  Box box;
  Wall walls = Wall::kSlip;
  Wall floor = Wall::kStick;
  bool plane_strain = false;
  Periodic periodic = Periodic::kNone;  // for points and grains
  double impedance_ratio = 1;           // of what lies under an absorbing floor, over the soil's

  bool absorbs() const { return walls == Wall::kAbsorbing || floor == Wall::kAbsorbing; }
  bool repeats(int axis) const { return (static_cast<int>(periodic) >> axis & 1) == 1; }
};

struct GridSettings {
  double cell = 0;
  std::optional<double> step;
  std::int64_t points_per_edge = 2;     // along each edge of a cell
  std::optional<double> transfer_loss;  // of a solid, as a share of APIC's own
  bool may_sleep = false;
};

struct Scene {
  RunSettings run;
  std::vector<TerrainPiece> terrain;
  std::vector<Shape> shapes;
  std::vector<BlockRelease> blocks;  // of one run; a block's id is its index
  std::optional<Domain> domain;
  GridSettings grid;
  std::vector<Material> materials;
  std::vector<Fill> fills;  // where fills overlap, the later one holds; inflows come last
  std::vector<Probe> probes;
  std::vector<Zone> zones;
  std::vector<Line> lines;
  std::vector<Section> sections;
  std::vector<Forest> forests;
  std::vector<Stem> stems;
  EventSettings watch;
  Mantle mantle;
  grains::Granular granular;
  Shaking shaking;

  // Structures are what can take a load. They are numbered from the terrain's pieces on, through
  // the lines, to the stems, which count as one.
  int structure_of_line(int line) const { return static_cast<int>(terrain.size()) + line; }
  int structure_of_stems() const { return structure_of_line(static_cast<int>(lines.size())); }

  bool has_grains() const { return !granular.populations.empty(); }
  bool has_points() const { return !fills.empty() || !mantle.empty(); }
  bool has_flow_map() const {
    return !fills.empty() && watch.map.columns > 0 && !(domain && domain->plane_strain);
  }
  bool tiles_sleep() const { return grid.may_sleep || !mantle.empty(); }
  // The material that the fills have as water, or -1. There is one at most.
  int water() const {
    for (const Fill& fill : fills) {
      for (int m = 0; m < static_cast<int>(materials.size()); ++m) {
        if (materials[m].is_water() && (m == fill.material || fill.saturation == 1)) return m;
      }
    }
    return -1;
  }
  // The fill's table in the case file, as "fill.0" or "inflow.1".
  std::string fill_key(std::size_t index) const {
    std::size_t first = 0;
    const bool is_inflow = fills[index].shape == FillShape::kInflow;
    while (is_inflow && fills[first].shape != FillShape::kInflow) ++first;
    return (is_inflow ? "inflow." : "fill.") + std::to_string(index - first);
  }
};

}  // namespace scree
