// What the nodes hold while the water's pressure is solved for.
//
// The method is one of finite volumes. Each node stands for the cell around it, and volume passes
// along the edges between nodes. Solids cut those edges by fractions, as in Batty, Bertails and
// Bridson (2007). Volumes are shares of a cell, and distances are in cells.
#pragma once

#include "scree/physics/fluids/mixture.hpp"
#include "scree/physics/fluids/water.hpp"
#include "scree/solver/dem/bodies/block.hpp"
#include "scree/solver/dem/bodies/block_halo.hpp"
#include "scree/solver/mpm/grid/tile_overlaps.hpp"
#include "scree/solver/mpm/seeding/inflows.hpp"
#include "scree/solver/mpm/water/neighbours.hpp"
#include "scree/solver/mpm/water/terrain_cuts.hpp"

namespace scree::water {

using mpm::Vec4;

// The quadratic B-spline.
SCREE_INLINE double spline(double cells) {
  const double far = fabs(cells);
  return far < 0.5 ? 0.75 - far * far : 0.5 * square(max(1.5 - far, 0.0));
}

// How the boundary, the blocks and the skeleton divide a node's cell.
struct NodeGeometry {
  double water, pores;                 // the volume that it has, and that it has room for
  double open_fraction;                // left by the boundary and the blocks
  double open_fraction_without_walls;  // the same, but for the domain's faces
  double distance;                     // from the terrain and the blocks
  double body;                         // 1 more than the id of the nearest block, if one is near
  double near_ground;                  // 1 near the terrain or a face
  double severed;                      // as in TerrainCut
  // The shares of the three upward edges that the boundary leaves open, and that a block covers.
  Vec3 open, covered;

  SCREE_INLINE int block_id() const { return static_cast<int>(body) - 1; }
  // The share of the room that is solid. It is bounded because it cannot be measured deep in the
  // boundary.
  SCREE_INLINE double solid_share(double grains) const {
    constexpr double kDensest = 0.85;
    return grains < kDensest * open_fraction ? grains / open_fraction : kDensest;
  }
};

// Buried nodes lie between a block and the ground. They have no water but pass its pressure on,
// because a block on the bed would otherwise lose its buoyancy.
enum class NodeKind { kDry, kWet, kBuried };

struct LevelSet {
  double fill;      // of the pores; a half at the free surface
  double fullness;  // the same, with gaps of one node closed
  double depth;     // under the surface that this implies, from -1 to 1
  double code;

  SCREE_INLINE NodeKind kind() const { return static_cast<NodeKind>(static_cast<int>(code)); }
  SCREE_INLINE bool has_pressure() const { return code > 0; }
  // The saturation reaches 1 before the node is full, so that the points' disorder does not show as
  // air.
  SCREE_INLINE double saturation() const { return min(max(fullness, 2 * fullness - 0.75), 1.0); }
};

// The volume flux of solid and water together, before the pressure acts.
struct MixtureFlux {
  Vec3 velocity;
  double mobility;  // m3/kg; 0 without water
};

struct NodePressure {
  double pressure, change;  // Pa; the change is that of this step
  double row;  // in the linear system: kRowsOfRank times its rank, plus its index there

  static constexpr double kRowsOfRank = 1U << 31;
  SCREE_INLINE RemoteIndex place() const {
    const double rank = floor(row / kRowsOfRank);
    return {static_cast<int>(rank), static_cast<int>(row - rank * kRowsOfRank)};
  }
};

// What the pressure does to a node: Mixture's push along three axes, and the pressure's change.
struct PressureCorrection {
  static constexpr int kParts = 4, kChange = 3;
  double value[kParts], known[kParts];
  double borders_water;
  double concentration;  // points are shifted down its slope
  double driving_speed;  // m/s, of the fastest thing beside it that can drive it
  Vec3 shear;            // m/s for each cell above a wall without slip
  double shear_weight;   // 0 if that is not known
};

// The edge from a node to its neighbour. Its `open` and `covered` shares are as in NodeGeometry.
struct NodeEdge {
  double open = 0, covered = 0;
  double mobility = 0;
  double length = 1;    // to the far node, or to the free surface
  double velocity = 0;  // outward, before the pressure acts
  double push = 0;      // outward
};

// A block, as the water sees it for a step.
struct ImmersedBody {
  int id;
  const Hull* hull;  // on the device
  Pose pose;         // in the middle of the step
  double radius;     // m; 0 for a block that is gone
  double inverse_mass;
  Mat3 inverse_inertia;
  double lightness;      // m2/kg: one over the mass behind a unit of its broadest face
  dem::Twist unloaded;   // at the end of the step, were there no water
  dem::Wrench load;      // from the water
  bool stands_in_water;  // where it is near the ground
  bool meets_air;

  SCREE_INLINE dem::Twist motion(double dt) const {
    return {unloaded.velocity + dt * inverse_mass * load.force,
            unloaded.spin + dt * (inverse_inertia * load.torque)};
  }
};

// The blocks that a rank holds for the water, on the device: its own, and then ghosts.
struct ImmersedBodies {
  Array<ImmersedBody> all;
  int own_count = 0;
  const int* index_of_id = nullptr;  // null if the indices are the ids
  dem::BlockHalo* halo = nullptr;    // null if no rank has any

  SCREE_INLINE int size() const { return static_cast<int>(all.size()); }
  SCREE_INLINE ImmersedBody& operator()(int index) const { return all(index); }
  SCREE_INLINE ImmersedBody& at(const NodeGeometry& site) const {
    return all(index_of_id ? index_of_id[site.block_id()] : site.block_id());
  }
};

// A solid box, out of one of whose faces water flows.
struct Nozzle {
  Box box;
  Box solid;      // its part in the domain
  Vec3 velocity;  // in this step
  mpm::FaceShares face;

  // The share of an edge's face that lies in a box. The edge runs up along an axis.
  SCREE_INLINE static double share_in(const Box& part, Vec3 low_end, int along,
                                      const mpm::GridGeometry& spacing) {
    double share = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const double low = (part.low[axis] - low_end[axis]) / spacing.cell;
      const double high = (part.high[axis] - low_end[axis]) / spacing.cell;
      if (axis == along) {
        share *= low <= 0.5 && high > 0.5 ? 1 : 0;
      } else if (axis != 1 || !spacing.planar) {
        share *= max(min(high, 0.5) - max(low, -0.5), 0.0);
      }
    }
    return share;
  }
};

struct NodeState {
  NodeNeighbours neighbours;
  mpm::Boundary boundary;
  NewtonianFluid water;
  double bulk_modulus = kInfinity;  // Pa
  double dt = 0;
  ImmersedBodies bodies;
  mpm::OverlapView overlaps;  // of the bodies
  Array<Nozzle> nozzles;
  Array<TerrainCut> cuts;  // for the tiles that this rank holds

  mpm::Nodes water_nodes;  // the second scalar is mass times pressure
  Array<Vec4> solids;      // velocity and mass
  Array<Vec4> skeleton;    // solid volume, and DarcyForchheimer times the bed's volume
  Array<Vec3> reactions;  // the change in the sand's velocity that the boundary is expected to make
  Array<Vec3> boundary_forces;  // N, on the boundary
  Array<Vec3> block_forces;     // N, of the viscous stress on the nearest block
  Array<NodeGeometry> geometry;
  Array<LevelSet> level_sets;
  Array<MixtureFlux> fluxes;
  Array<NodePressure> pressures;

  SCREE_INLINE bool has_terrain() const { return cuts.size() > 0; }
  SCREE_INLINE double cell() const { return boundary.spacing.cell; }
  // The pressure under a cell of still water.
  SCREE_INLINE double cell_pressure() const {
    return water.density * norm(boundary.world.gravity) * cell();
  }
  SCREE_INLINE double cell_volume() const { return boundary.spacing.cell_volume; }
  SCREE_INLINE Vec3 place(int node) const {
    return boundary.spacing.node_position(boundary.tiles(node / kTileNodes), node % kTileNodes);
  }
  SCREE_INLINE Vec3 arm(const ImmersedBody& body, int node) const {
    const Vec3 offset = place(node) - body.pose.position;
    return {offset.x, neighbours.planar ? 0 : offset.y, offset.z};
  }
  // The share of the edge from a node to its neighbour that the boundary leaves open.
  SCREE_INLINE double open(int node, int other, int direction) const {
    return geometry(sign_of(direction) > 0 ? node : other).open[axis_of(direction)];
  }

  // Calls visit(other, direction) for each neighbour that is not behind a thin wall.
  template <class Visit>
  SCREE_INLINE void each_connected(int node, const Visit& visit) const {
    neighbours.each(node, [&](int other, int direction) {
      if (!is_severed(node, other, direction)) visit(other, direction);
    });
  }
  SCREE_INLINE bool is_severed(int node, int other, int direction) const {
    if (!has_terrain()) return false;
    const auto bits = static_cast<int>(geometry(sign_of(direction) > 0 ? node : other).severed);
    return (bits >> axis_of(direction) & 1) == 1;
  }

  // The mixture at a node. To the water, a solid that the boundary holds is fixed.
  SCREE_FUNCTION Mixture mixture(int node, Vec3 water_velocity) const {
    const Vec3 bed = skeleton(node).vector();
    const double mass = solids(node).scalar();
    if (bed.x <= 0 || mass <= 0) return {.water_inverse_mass = 1 / water.density};
    const double solid = geometry(node).solid_share(bed.x), per_room = solid / bed.x;
    const double pores = 1 - solid, slip = norm(water_velocity - solids(node).vector());
    // In a slippery corner, the solid's speed may be mere round-off, which must count as held.
    constexpr double kLeft = 1e-6;
    const bool is_held = norm(solids(node).vector()) < kLeft * norm(reactions(node));
    return {solid, is_held ? 0 : level_sets(node).saturation() * cell_volume() / (per_room * mass),
            1 / (pores * water.density),
            dt * square(pores) * per_room *
                (bed.y * water.viscosity + bed.z * water.density * pores * slip)};
  }

  // An edge's geometry, without the flow through it.
  SCREE_INLINE NodeEdge opening(int node, int other, int direction) const {
    // This share of an edge stays open where a block has shut it against the ground.
    constexpr double kFilm = 0.1;
    const double whole = open(node, other, direction);
    NodeEdge edge{whole -
                  geometry(sign_of(direction) > 0 ? node : other).covered[axis_of(direction)]};
    const LevelSet here = level_sets(node), there = level_sets(other);
    if ((here.kind() == NodeKind::kBuried || there.kind() == NodeKind::kBuried) &&
        here.has_pressure() && there.has_pressure())
      edge.open = max(edge.open, kFilm * whole);
    edge.covered = whole - edge.open;
    return edge;
  }

  // An edge of which at least one node has a pressure. Its two halves act in series, and a free
  // surface shortens it (the ghost fluid method, Gibou et al. 2002). Gravity meets the pressure on
  // the edge itself, so still water is in balance in any vessel.
  SCREE_INLINE NodeEdge edge(int node, int other, int direction) const {
    NodeEdge edge = opening(node, other, direction);
    if (edge.open <= 0) return edge;
    const int axis = axis_of(direction);
    const MixtureFlux &near = fluxes(node), &far = fluxes(other);
    const MixtureFlux &a = near.mobility > 0 ? near : far, &b = far.mobility > 0 ? far : near;
    const double per_sum = 1 / (a.mobility + b.mobility);
    edge.mobility = 2 * a.mobility * b.mobility * per_sum;
    edge.velocity = sign_of(direction) *
                    (a.velocity[axis] * b.mobility + b.velocity[axis] * a.mobility) * per_sum;

    const LevelSet here = level_sets(node), there = level_sets(other);
    const LevelSet wet = here.has_pressure() ? here : there,
                   dry = here.has_pressure() ? there : here;
    if (wet.kind() == NodeKind::kWet && !dry.has_pressure() && dry.depth < wet.depth)
      edge.length = wet.depth / (wet.depth - min(dry.depth, double{kLeastDepth}));
    edge.push = dt * (water.density * sign_of(direction) * boundary.world.gravity[axis] +
                      (pressure(node) - pressure(other)) / (edge.length * cell()));
    return edge;
  }

  SCREE_INLINE double pressure(int node) const {
    return level_sets(node).has_pressure() ? pressures(node).pressure : 0;
  }

  // The block's surface beside a node, facing into the block, in cell faces and with its moment.
  SCREE_FUNCTION dem::Wrench block_surface(int node) const {
    dem::Wrench surface;
    const Vec3 from_centre = arm(bodies.at(geometry(node)), node);
    neighbours.each(node, [&](int other, int direction) {
      Vec3 area;
      area[axis_of(direction)] = sign_of(direction) * opening(node, other, direction).covered;
      surface.add(area, from_centre);
    });
    return surface;
  }

  // The least depth of a wet node, so that the surface never lies exactly on one.
  static constexpr double kLeastDepth = 0.015;
};

}  // namespace scree::water
