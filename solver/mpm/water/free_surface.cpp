// The kernels that come before the pressure solve. They find the solids around each node, the free
// surface, and the fluxes.
#include "scree/solver/mpm/water/fluid_solver.hpp"

namespace scree::water {
namespace {

using mpm::kSplineReach;
using mpm::share_above;

// A solid that is more cells away than this does not affect a node.
constexpr double kFar = 2;

// The share of a cell that is outside a plane, from the distance of its centre.
SCREE_INLINE double share_outside(double distance) { return clamp(0.5 + distance, 0.0, 1.0); }

// Returns the nearest of the domain's faces, which cut the edges exactly.
SCREE_INLINE Clearance cut_by_faces(const NodeState& fields, Vec3 place, NodeGeometry& site) {
  const Box& closed = fields.boundary.world.closed;
  const Vec3 below = (place - closed.low) / fields.cell();
  const Vec3 above = (closed.high - place) / fields.cell();
  const Vec3 heights = each_min(below, above);
  const int nearest = longest_axis(-heights);
  Clearance face{heights[nearest], {}};
  if (face.distance > kFar) return face;
  face.normal[nearest] = below[nearest] < above[nearest] ? 1 : -1;
  for (int axis = 0; axis < 3; ++axis) {
    site.open_fraction *= share_above(heights[axis]);
    for (int edge = 0; edge < 3; ++edge) {
      const bool is_inside = below[axis] + 0.5 > 1e-6 && above[axis] - 0.5 > 1e-6;
      site.open[edge] *= edge != axis ? share_outside(heights[axis]) : is_inside ? 1 : 0;
    }
  }
  return face;
}

// Of two shares that are free, the share that both leave free. It is their product if the surfaces
// are at right angles, but they may also lie on each other or face each other.
SCREE_INLINE double both_free(double a, double b, double cosine) {
  const double aligned = cosine > 0 ? min(a, b) : max(a + b - 1, 0.0);
  const double free = a * b + square(cosine) * (aligned - a * b);
  // Round-off must not decide whether an edge is open.
  return free > 1e-6 ? free : 0;
}

// The share of the face across an edge that is in front of a plane. It is exact, so that a uniform
// flow along a slope has no divergence.
SCREE_INLINE double share_of_face(const NodePlane& plane, int axis) {
  // This keeps round-off from deciding whether a face that lies in the plane is open.
  constexpr double kLeastSpan = 0.01;
  const double first = fabs(plane.normal[(axis + 1) % 3]),
               second = fabs(plane.normal[(axis + 2) % 3]);
  const double wide = max(max(first, second), double{kLeastSpan}), narrow = min(first, second);
  const double height = plane.height + 0.5 * plane.normal[axis];
  const double cut = max(0.5 * (wide + narrow) - fabs(height), 0.0);
  const double tail =
      cut < narrow ? 0.5 * square(cut) / (wide * narrow) : (cut - 0.5 * narrow) / wide;
  return height > 0 ? 1 - tail : tail;
}

SCREE_INLINE void cut_by_terrain(const TerrainCut& cut, Clearance& nearest, NodeGeometry& site) {
  Vec3 open = uniform(1);
  double room = 1;
  for (int n = 0; n < cut.plane_count; ++n) {
    const NodePlane& plane = cut.planes[n];
    double cosine = n > 0 ? dot(plane.normal, cut.planes[0].normal) : 0;
    if (n > 1) cosine = max(cosine, dot(plane.normal, cut.planes[1].normal));
    room = both_free(room, share_above(plane.height), cosine);
    for (int axis = 0; axis < 3; ++axis)
      open[axis] = both_free(open[axis], share_of_face(plane, axis), cosine);
  }
  const double cosine = dot(cut.planes[0].normal, nearest.normal);
  site.open_fraction_without_walls = room;
  site.open_fraction = both_free(site.open_fraction, room, cosine);
  site.distance = max(cut.distance, -double{kFar});
  site.severed = cut.severed;
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_severed = (cut.severed >> axis & 1) == 1;
    site.open[axis] = is_severed ? 0 : both_free(site.open[axis], open[axis], cosine);
  }
  if (cut.distance < nearest.distance) nearest = {cut.distance, cut.planes[0].normal};
}

SCREE_FUNCTION void cut_by_nozzle(const NodeState& fields, const Nozzle& nozzle, Vec3 place,
                                  NodeGeometry& site) {
  if (nozzle.solid.volume() <= 0) return;
  double taken = 1;
  for (int axis = 0; axis < 3; ++axis) {
    site.open[axis] =
        max(site.open[axis] - Nozzle::share_in(nozzle.solid, place, axis, fields.boundary.spacing),
            0.0);
    if (axis == 1 && fields.neighbours.planar) continue;
    taken *= share_above((place[axis] - nozzle.solid.low[axis]) / fields.cell()) -
             share_above((place[axis] - nozzle.solid.high[axis]) / fields.cell());
  }
  site.open_fraction = max(site.open_fraction - taken, 0.0);
  site.open_fraction_without_walls = max(site.open_fraction_without_walls - taken, 0.0);
}

SCREE_FUNCTION void cut_by_blocks(const NodeState& fields, int tile, Vec3 place, Vec3 ground_normal,
                                  NodeGeometry& site) {
  const double cell = fields.cell();
  Clearance nearest{kFar * cell, {}};
  fields.overlaps.each_at(tile, [&](int b) {
    const ImmersedBody& body = fields.bodies(b);
    if (norm_squared(place - body.pose.position) > square(body.radius + kFar * cell)) return;
    const Clearance clear = body.hull->clearance(body.pose.to_body(place));
    if (clear.distance > nearest.distance ||
        (clear.distance == nearest.distance && body.id > site.block_id()))
      return;
    nearest = clear;
    site.body = body.id + 1;
  });
  if (site.body == 0) return;

  const ImmersedBody& body = fields.bodies.at(site);
  const double cosine = dot(body.pose.rotation * nearest.normal, ground_normal);
  const double distance = nearest.distance / cell, free = share_above(distance);
  site.open_fraction = both_free(site.open_fraction, free, cosine);
  site.open_fraction_without_walls = both_free(site.open_fraction_without_walls, free, cosine);
  site.distance = max(min(site.distance, distance), -double{kFar});
  // The shares below are those of a plane. On a sphere they would add up to too large a volume, and
  // so to too much buoyancy, unless its surface is drawn in by this much.
  const double inset =
      body.hull->is_sphere() ? cell / (body.radius * (fields.neighbours.planar ? 24 : 12)) : 0;
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 middle = place;
    middle[axis] += 0.5 * cell;
    const double outside =
        share_outside(body.hull->clearance(body.pose.to_body(middle)).distance / cell + inset);
    site.covered[axis] = site.open[axis] - both_free(site.open[axis], outside, cosine);
  }
}

// The fill that a node's neighbours on opposite sides imply. Where the flow stretches the points
// into rows, this keeps the gaps between them from counting as air.
SCREE_INLINE double fill_around(const NodeState& fields, int node) {
  constexpr double kLeastRoom = 0.2;
  double most = 0;
  for (int direction = 0; direction < kDirections; direction += 2) {
    if (!fields.neighbours.has(direction)) continue;
    const int down = fields.neighbours.next(node, direction),
              up = fields.neighbours.next(node, direction + 1);
    if (fields.is_severed(node, down, direction) || fields.is_severed(node, up, direction + 1))
      continue;
    const NodeGeometry &below = fields.geometry(down), &above = fields.geometry(up);
    if (min(below.open_fraction, above.open_fraction) > kLeastRoom)
      most = max(most, min(below.water / below.pores, above.water / above.pores));
  }
  return most;
}

// The inverse of share_above.
SCREE_INLINE double depth_at(double fill) {
  const double excess = fabs(fill - 0.5), linear = excess / 0.75, squared = linear * linear;
  const double depth = excess < 1.0 / 3
                           ? linear * (1 + squared * (4.0 / 9 + squared * (0.59 + 1.8 * squared)))
                       : excess < 0.479 ? 1.5 - pow(3 - 6 * excess, 1.0 / 3)
                                        : 1;
  return copysign(depth, fill - 0.5);
}

// At a shore, the room in which a node's fill is measured lies above the node. This returns by how
// many cells.
SCREE_INLINE double rise_of_room(const NodeState& fields, int node, double blend) {
  // This is the B-spline's variance, adjusted for a slope that is taken over two cells.
  constexpr double kSpread = 0.19;
  double clear = fields.geometry(node).open_fraction_without_walls;
  Vec3 slope;
  fields.each_connected(node, [&](int other, int direction) {
    const double beside = fields.geometry(other).open_fraction_without_walls;
    clear += blend * beside;
    slope[axis_of(direction)] += sign_of(direction) * beside;
  });
  const double up = -dot(slope, unit(fields.boundary.world.gravity));
  return clear > 0 ? clamp(up * (kSpread * (1 + 2 * blend) + blend) / clear, -1.0, 1.0) : 0;
}

// A node that is mostly in the terrain or a block sees few points, so its neighbours are blended
// in.
SCREE_FUNCTION LevelSet level_set_at(const NodeState& fields, int node) {
  constexpr double kClearEnough = 0.6, kNarrow = 0.3;
  const NodeGeometry& site = fields.geometry(node);
  const double blend = max(kClearEnough - site.open_fraction_without_walls, 0.0);
  if (site.water == 0 && blend == 0) return {};
  double water = site.water, pores = site.pores, open = 0, covered = 0;
  fields.each_connected(node, [&](int other, int direction) {
    water += blend * fields.geometry(other).water;
    pores += blend * fields.geometry(other).pores;
    open += fields.open(node, other, direction);
    covered += fields.geometry(sign_of(direction) > 0 ? node : other).covered[axis_of(direction)];
  });
  const double fill = pores > 0 ? water / pores : 0;
  const double fullness = max(fill, fill_around(fields, node));
  double depth = depth_at(fullness);
  if (site.open_fraction_without_walls < 1 && fabs(depth) < 1)
    depth =
        clamp(depth + (1 - square(square(depth))) * rise_of_room(fields, node, blend), -1.0, 1.0);
  NodeKind kind = NodeKind::kDry;
  if (depth > NodeState::kLeastDepth && covered < open - 1e-9) {
    kind = NodeKind::kWet;
  } else if (open > 0 && site.body > 0 && site.near_ground > 0 && site.open_fraction < kNarrow &&
             fields.bodies.at(site).stands_in_water) {
    kind = NodeKind::kBuried;
  }
  return {fill, fullness, depth, static_cast<double>(kind)};
}

void find_geometry(const Space& space, const NodeList& nodes, const NodeState& fields) {
  for_each_node(
      space, "scree::water::find_geometry", nodes, KOKKOS_LAMBDA(int node) {
        const Vec3 place = fields.place(node);
        NodeGeometry site{.open_fraction = 1,
                          .open_fraction_without_walls = 1,
                          .distance = kFar,
                          .open = uniform(1)};
        Clearance ground = cut_by_faces(fields, place, site);
        if (fields.has_terrain() && fields.cuts(node).distance < kFar)
          cut_by_terrain(fields.cuts(node), ground, site);
        site.near_ground = ground.distance < kSplineReach ? 1 : 0;
        for (std::size_t n = 0; n < fields.nozzles.size(); ++n)
          cut_by_nozzle(fields, fields.nozzles(n), place, site);
        cut_by_blocks(fields, node / kTileNodes, place, ground.normal, site);
        site.water = fields.water_nodes.with_forces(node).scalar() /
                     (fields.water.density * fields.cell_volume());
        site.pores = site.open_fraction * (1 - site.solid_share(fields.skeleton(node).vector().x));
        fields.geometry(node) = site;
      });
}

// Gives the solids their buoyancy over `time`, and then applies their boundary conditions.
void apply_buoyancy(const Space& space, const NodeList& nodes, const NodeState& fields,
                    double time) {
  const Vec3 lift =
      -time * fields.water.density * fields.cell_volume() * fields.boundary.world.gravity;
  for_each_node(
      space, "scree::water::apply_buoyancy", nodes, KOKKOS_LAMBDA(int node) {
        const double mass = fields.solids(node).scalar();
        if (mass <= 0) return;
        const double displaced =
            fields.level_sets(node).saturation() * fields.skeleton(node).vector().x;
        const Vec3 free = fields.solids(node).vector() + displaced / mass * lift;
        const Vec3 held = fields.boundary.constrain(node / kTileNodes, node % kTileNodes, free);
        fields.reactions(node) = held - free;
        fields.solids(node) = mpm::vec4(held, mass);
      });
}

}  // namespace

void FluidSolver::find_free_surface(const mpm::Points& points, const ImmersedBodies& bodies,
                                    double buoyancy_dt) {
  std::swap(momenta_, fields_.water_nodes);
  fields_.solids = grid_.velocities().with_forces;
  fields_.bodies = bodies;
  // Gravity may have changed, and absorbing faces may have let go.
  fields_.boundary = grid_.boundary();
  fields_.boundary.world.terrain = terrain_;
  const double reach = kFar * fields_.cell();
  body_sums_.find_tiles(
      space_, grid_, bodies.size(), KOKKOS_LAMBDA(int b) {
        const ImmersedBody& body = bodies(b);
        if (body.radius == 0) return mpm::Reach{};
        return mpm::Reach{{body.pose.position, body.pose.position}, body.radius + reach};
      });
  fields_.overlaps = body_sums_.overlaps();
  if (has_solids_) p2g_skeleton(points);
  find_geometry(space_, graph_.owned(), fields_);
  graph_.share(space_, fields_.geometry);
  find_submerged();
  const NodeState& fields = fields_;
  for_each_node(
      space_, "scree::water::find_level_sets", graph_.owned(),
      KOKKOS_LAMBDA(int node) { fields.level_sets(node) = level_set_at(fields, node); });
  graph_.share(space_, fields_.level_sets);
  if (has_solids_) apply_buoyancy(space_, graph_.held(), fields_, buoyancy_dt);
}

// Finds which blocks stand in water or meet air.
void FluidSolver::find_submerged() {
  footprints_.clear();
  any_meets_air_ = any_has_footprint_ = false;
  if (!fields_.bodies.halo) return;
  // The x of a force counts the wet nodes less the dry ones around the block's foot. Its y
  // counts the nodes of air beside the block.
  const NodeState& fields = fields_;
  const auto vote = KOKKOS_LAMBDA(int block, int node, dem::Wrench& sum) {
    constexpr double kLeastRoom = 0.4, kMostWaterInAir = 0.1;
    const NodeGeometry& site = fields.geometry(node);
    if (site.block_id() != fields.bodies(block).id || site.open_fraction <= kLeastRoom) return;
    if (site.near_ground > 0) sum.force.x += site.water > 0.5 * site.pores ? 1 : -1;
    if (site.distance < 1 && site.water < kMostWaterInAir * site.pores) ++sum.force.y;
  };
  const Array<dem::Wrench> votes = body_sums_.sum(space_, "scree::water::find_submerged", vote);
  fields.bodies.halo->sum(space_, votes.data());
  const ImmersedBodies bodies = fields.bodies;
  const std::int64_t in_air = parallel_reduce(
      space_, "scree::water::count_votes", bodies.size(),
      KOKKOS_LAMBDA(int b, std::int64_t& count) {
        bodies(b).stands_in_water = votes(b).force.x > 0;
        bodies(b).meets_air = votes(b).force.y > 0;
        count += bodies(b).meets_air ? 1 : 0;
      });

  // The points around a block reach this many cells into it.
  constexpr double kReached = 1.5;
  const mpm::GridGeometry spacing = grid_.spacing();
  footprints_ = copy_to_host(found_footprints_.collect(
      space_, "scree::water::find_footprints", bodies.own_count,
      KOKKOS_LAMBDA(int b, const Appender<TileRange>& append) {
        const ImmersedBody& body = bodies(b);
        if (!body.stands_in_water || body.radius <= kReached * spacing.cell) return;
        append({spacing.tile_of_node(body.pose.position - uniform(body.radius)),
                spacing.tile_of_node(body.pose.position + uniform(body.radius))});
      }));
  std::array counts{static_cast<double>(in_air), static_cast<double>(footprints_.size())};
  ranks_.allreduce(counts, Reduction::kSum);
  any_meets_air_ = counts[0] > 0, any_has_footprint_ = counts[1] > 0;
}

// It also sets each node's pressure to that which the points brought.
void FluidSolver::find_fluxes() {
  const NodeState& fields = fields_;
  for_each_node(
      space_, "scree::water::find_fluxes", graph_.owned(), KOKKOS_LAMBDA(int node) {
        const double mass = fields.water_nodes.with_forces(node).scalar();
        if (mass <= 0) {
          fields.fluxes(node) = {
              {}, fields.level_sets(node).has_pressure() ? 1 / fields.water.density : 0};
          fields.pressures(node) = {};
          return;
        }
        const Vec3 velocity = fields.water_nodes.with_forces(node).vector() / mass;
        const Mixture mixture = fields.mixture(node, velocity);
        fields.fluxes(node) = {mixture.flux(fields.solids(node).vector(), velocity),
                               mixture.mobility()};
        fields.pressures(node) = {fields.water_nodes.before_forces(node).scalar() / mass};
      });
  graph_.share(space_, fields_.fluxes);
}

}  // namespace scree::water
