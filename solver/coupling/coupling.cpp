#include "scree/solver/coupling/coupling.hpp"

#include <algorithm>
#include <utility>

namespace scree::coupling {

using mpm::kTileNodes;
using mpm::Vec4;

// A block acts on the nodes within this many cells of it. The outermost of them then lie on its
// surface on average.
constexpr double kContactBand = 0.5;

struct GridContacts {
  Array<CoupledBlock> coupled;
  Array<Overlap> overlaps;
  Array<TileContacts> held;
  Array<Vec4> nodes;
  mpm::Boundary boundary;

  int count() const { return static_cast<int>(overlaps.size()); }

  SCREE_INLINE double reach(const CoupledBlock& block) const {
    return block.hull->outer_radius + kContactBand * boundary.spacing.cell;
  }
  SCREE_FUNCTION Clearance clearance(const CoupledBlock& block, Vec3 place) const {
    if (norm_squared(place - block.pose.position) > square(reach(block))) return {kInfinity, {}};
    return block.hull->clearance(block.pose.to_body(place));
  }
  SCREE_FUNCTION Vec3 normal(const CoupledBlock& block, const Clearance& clear, Vec3 arm) const {
    const Vec3 out = block.pose.rotation * clear.normal;
    if (!boundary.spacing.planar) return out;
    return unit(fabs(out.y) < 0.99 ? Vec3{out.x, 0, out.z} : arm);
  }
  // Lists the nodes with mass in the block's bounding sphere. It has no branch, which would often
  // be mispredicted.
  SCREE_INLINE int find_near(const Overlap& overlap, Lane lane, int* near) const {
    const CoupledBlock& block = coupled(overlap.coupled_block);
    const mpm::Tile tile = boundary.tiles(overlap.tile);
    const double limit = square(reach(block));
    int count = 0;
    for (const int node : lane.of(kTileNodes)) {
      const Vec3 way = boundary.spacing.node_position(tile, node) - block.pose.position;
      near[count] = node;
      count += static_cast<int>(norm_squared(way) <= limit) &
               static_cast<int>(nodes(overlap.tile * kTileNodes + node).scalar() > 0);
    }
    return count;
  }
  // A node inside several blocks belongs to the one it is deepest in.
  SCREE_FUNCTION bool is_deepest(int overlap, Vec3 place, double distance) const {
    const int coupled_block = overlaps(overlap).coupled_block;
    for (int o = overlaps(overlap).next; o != overlap; o = overlaps(o).next) {
      const int other = overlaps(o).coupled_block;
      const double rival = clearance(coupled(other), place).distance;
      if (rival < distance || (rival == distance && other < coupled_block)) return false;
    }
    return true;
  }
};

namespace {

constexpr int kMostIterations = 60;

constexpr int kResponseNumbers = sizeof(GridResponse) / sizeof(double);
SCREE_INLINE double* numbers_of(GridResponse* response) {
  return reinterpret_cast<double*>(response);
}

// Finds and marks the nodes that each block acts on.
void find_node_contacts(const Space& space, const GridContacts& contacts,
                        const Array<mpm::NodeMarks>& touched) {
  Kokkos::deep_copy(space, touched, 0);
  parallel_for(
      space, "scree::coupling::release_nodes", contacts.count(),
      KOKKOS_LAMBDA(int o) { contacts.held(o).count = 0; });
  parallel_for_lanes<kTileNodes>(
      space, "scree::coupling::find_node_contacts", contacts.count(),
      KOKKOS_LAMBDA(int o, Lane lane) {
        const Overlap overlap = contacts.overlaps(o);
        const CoupledBlock& block = contacts.coupled(overlap.coupled_block);
        const mpm::GridGeometry spacing = contacts.boundary.spacing;
        TileContacts& held = contacts.held(o);
        mpm::NodeMarks marks = 0;
        int near[kRunsOnHost ? kTileNodes : 1];
        const int count = contacts.find_near(overlap, lane, near);
        for (int n = 0; n < count; ++n) {
          const int node = near[n];
          const Vec3 place = spacing.node_position(contacts.boundary.tiles(overlap.tile), node);
          const Clearance clear = contacts.clearance(block, place);
          const double distance = clear.distance / spacing.cell;
          if (distance >= kContactBand || !contacts.is_deepest(o, place, clear.distance)) continue;
          marks |= mpm::NodeMarks{1} << node;
          Vec3 arm = place - block.pose.position;
          if (spacing.planar) arm.y = 0;
          const int slot = kRunsOnHost ? held.count++ : Kokkos::atomic_fetch_add(&held.count, 1);
          held.of[slot] = {node, arm, contacts.normal(block, clear, arm), distance};
        }
        if (marks != 0) Kokkos::atomic_fetch_or(&touched(overlap.tile), marks);
      });
}

// A node has mass up to a cell and a half above the material. When a block slides over a bed, such
// nodes enter through its front, and with that face's normal they would stop the block like a step.
// So a node takes the normal of the face that is nearest to the centroid of its material.
//
// At an edge that has sunk in, the centroid also leans towards a second face. Material must enter
// through neither, so the node takes the blend of the two that it approaches.
SCREE_INLINE Vec3 normal_at_centroid(const GridContacts& contacts, const CoupledBlock& block,
                                     const NodeContact& held, Vec3 place, Vec3 offset,
                                     Vec3 velocity) {
  // In cells. The spacing of the points alone makes a centroid lean by less than the first. A node
  // feels no material beyond the second.
  constexpr double kLeastLean = 0.15, kReach = 1.25;
  // A node outside the block is judged as it will be when it enters. At an edge, it may be outside
  // a second face too.
  const double cell = contacts.boundary.spacing.cell;
  Vec3 entry = -max(held.distance, 0.0) * held.normal;
  const auto clearance_at = [&](Vec3 cells) {
    return block.hull->clearance(block.pose.to_body(place + cell * (entry + cells)));
  };
  const Clearance nearest = clearance_at(offset);
  Vec3 first = contacts.normal(block, nearest, held.arm);
  if (const double outside = nearest.distance / cell - dot(offset, first); outside > 1e-3) {
    entry -= outside * first;
    first = contacts.normal(block, clearance_at(offset), held.arm);
  }
  const Vec3 lean = across(offset, first);
  if (norm(lean) <= kLeastLean) return first;
  const Clearance beyond = clearance_at(kReach * unit(lean));
  if (beyond.distance <= 0) return first;
  const Vec3 second = contacts.normal(block, beyond, held.arm);
  const Vec3 approach = block.motion.at(held.arm) - velocity;
  const double weight = min(norm(lean) / kLeastLean - 1, 1.0) * dot(approach, second);
  return weight > 0 ? unit(max(dot(approach, first), 0.0) * first + weight * second) : first;
}

// How fast a node may approach a block whose surface advances at `advance`. To stop each node as it
// enters would jolt the block, and would push material that it has not reached yet. So a node is
// braked gradually as the surface passes it, and as the gap to its material closes. The clearance
// and the offset are those of its centroid, in cells.
SCREE_INLINE double allowed_approach(double advance, double distance, double clearance,
                                     double offset) {
  // The last three were chosen so that an impact on a coarse grid follows that on a fine one.
  constexpr double kPointRadius = 0.25, kHeldDepth = 0.25, kRamp = 0.8, kWidestGap = 0.5;
  // This is a fit to the depth of a half-space's centroid below its surface.
  const double gap = clearance - kPointRadius - 1.3 * square(max(0.75 - offset, 0.0));
  if (gap > kWidestGap) return kInfinity;
  return max(advance, 0.0) * (kRamp * max(distance + kHeldDepth, 0.0) + max(gap, 0.0) / kWidestGap);
}

// Completes each contact from where the node's material is.
void meet_centroids(const Space& space, const GridContacts& contacts,
                    const Array<Vec4>& centroids) {
  // Centroids are rounded to this fraction of a cell, so that round-off cannot choose between two
  // faces.
  constexpr double kPlaces = 1000;
  parallel_for_lanes<kTileNodes>(
      space, "scree::coupling::meet_centroids", contacts.count(), KOKKOS_LAMBDA(int o, Lane lane) {
        const Overlap overlap = contacts.overlaps(o);
        const CoupledBlock& block = contacts.coupled(overlap.coupled_block);
        const mpm::GridGeometry spacing = contacts.boundary.spacing;
        for (const int n : lane.of(contacts.held(o).count)) {
          NodeContact& held = contacts.held(o).of[n];
          const int node = overlap.tile * kTileNodes + held.node;
          const Vec4 moment = centroids(node);
          if (moment.scalar() <= 0) continue;
          Vec3 offset;
          for (int axis = 0; axis < 3; ++axis)
            offset[axis] = floor(kPlaces * moment.vector()[axis] / moment.scalar() + 0.5) / kPlaces;
          const Vec3 place =
              spacing.node_position(contacts.boundary.tiles(overlap.tile), held.node);
          const Clearance clear =
              block.hull->clearance(block.pose.to_body(place + spacing.cell * offset));
          if (!block.hull->is_sphere()) {
            held.normal = normal_at_centroid(contacts, block, held, place, offset,
                                             contacts.nodes(node).vector());
          }
          // The node may lie deeper behind its material's face than behind its own nearest.
          const double clearance = clear.distance / spacing.cell;
          const double distance =
              min(held.distance, clearance - dot(offset, contacts.normal(block, clear, held.arm)));
          held.allowed = allowed_approach(dot(block.motion.at(held.arm), held.normal), distance,
                                          clearance, norm(offset));
        }
      });
}

// A node's velocity relative to the block, less the approach that it is allowed. It is zero unless
// the node presses on the block.
SCREE_INLINE Vec3 pressing_velocity(const CoupledBlock& block, const NodeContact& held,
                                    Vec3 velocity) {
  const Vec3 relative = velocity - block.motion.at(held.arm);
  return dot(relative, held.normal) < -held.allowed ? relative + held.allowed * held.normal
                                                    : Vec3{};
}

// A CPU leaves a response for each overlap, to be summed in a fixed order. A GPU adds them up for
// each block, so that less must be copied.
void find_responses(const Space& space, const GridContacts& contacts,
                    const Array<GridResponse>& responses) {
  constexpr int kLanes = 8;
  parallel_for_lanes<kLanes>(
      space, "scree::coupling::find_responses", contacts.count(), KOKKOS_LAMBDA(int o, Lane lane) {
        const Overlap overlap = contacts.overlaps(o);
        const CoupledBlock& block = contacts.coupled(overlap.coupled_block);
        if (block.has_converged) return;
        GridResponse response{};
        for (const int n : lane.of(overlap.counted ? contacts.held(o).count : 0)) {
          const NodeContact& held = contacts.held(o).of[n];
          const Vec4 node = contacts.nodes(overlap.tile * kTileNodes + held.node);
          const Vec3 relative = pressing_velocity(block, held, node.vector());
          if (dot(relative, held.normal) >= 0) continue;
          response.add(node.scalar() * coulomb_change(relative, held.normal, block.friction),
                       node.scalar() * coulomb_jacobian(relative, held.normal, block.friction),
                       held.arm);
        }
        if (kRunsOnHost) {
          responses(o) = response;
          return;
        }
        for (int n = 0; n < kResponseNumbers; ++n) {
          if (const double term = numbers_of(&response)[n]; term != 0)
            Kokkos::atomic_add(numbers_of(&responses(overlap.coupled_block)) + n, term);
        }
      });
}

// The boundary conditions are applied last, so that no block can press material through the ground.
void apply_impulses(const Space& space, const GridContacts& contacts) {
  parallel_for_lanes<kTileNodes>(
      space, "scree::coupling::apply_impulses", contacts.count(), KOKKOS_LAMBDA(int o, Lane lane) {
        const Overlap overlap = contacts.overlaps(o);
        const CoupledBlock& block = contacts.coupled(overlap.coupled_block);
        for (const int n : lane.of(contacts.held(o).count)) {
          const NodeContact& held = contacts.held(o).of[n];
          Vec4& node = contacts.nodes(overlap.tile * kTileNodes + held.node);
          const Vec3 change = coulomb_change(pressing_velocity(block, held, node.vector()),
                                             held.normal, block.friction);
          node = mpm::vec4(
              contacts.boundary.constrain(overlap.tile, held.node, node.vector() + change),
              node.scalar());
        }
      });
}

std::vector<int> tiles_near(const mpm::Grid& grid, Vec3 centre, double radius) {
  return grid.tiles_in(Box{centre, centre}.grown(radius));
}

// The load acts evenly over the step, so lever arms from its middle conserve angular momentum.
Pose pose_at_middle(const dem::Block& block, double dt) {
  return {block.position + 0.5 * dt * block.velocity, block.pose().rotation};
}

// Gravity and the block's last contact forces are taken to go on through the step.
dem::Twist unloaded_motion(const dem::Block& block, Vec3 gravity, double dt) {
  if (block.is_fixed) return {block.velocity, {}};
  return {
      block.velocity + dt * (gravity + block.contact_wrench.force / block.mass),
      block.world_inverse_inertia() * (block.angular_momentum + dt * block.contact_wrench.torque)};
}

}  // namespace

void Coupling::add_overlap(int tile, bool is_counted) {
  const int own = overlaps_.size();
  overlaps_.host.push_back({coupled_.size(), tile, is_counted, own});
  if (first_in_tile_[tile] < 0) first_in_tile_[tile] = own;
  overlaps_.host[own].next = std::exchange(overlaps_.host[first_in_tile_[tile]].next, own);
}

void Coupling::choose_blocks(const mpm::Grid& grid, const dem::Blocks& blocks, double dt) {
  coupled_.host.clear();
  solvers_.clear();
  overlaps_.host.clear();
  first_in_tile_.assign(grid.tiles().size(), -1);
  for (int id = 0; id < static_cast<int>(near_.size()); ++id) {
    const dem::Block& block = blocks.all()[id];
    if (near_[id] == 0 || block.is_gone()) continue;
    const Pose pose = pose_at_middle(block, dt);
    const double radius =
        blocks.hulls()[block.shape].outer_radius + kContactBand * grid.spacing().cell;
    for (const int tile : tiles_near(grid, pose.position, radius)) {
      const Box nodes = grid.spacing().nodes_of(grid.tiles()[tile]);
      if (nodes.distance_squared(pose.position) <= square(radius))
        add_overlap(tile, grid.owns(tile));
    }
    const dem::Twist motion = unloaded_motion(block, grid.boundary().world.gravity, dt);
    coupled_.host.push_back(
        {id, blocks.hulls().on_device() + block.shape, pose, block.friction, motion});
    solvers_.emplace_back(block, motion);
  }
}

void Coupling::sum_responses(const GridContacts& contacts) {
  find_responses(space_, contacts,
                 kRunsOnHost ? responses_.resize(overlaps_.size())
                             : responses_.zeroed(space_, coupled_.size()));
  totals_.assign(coupled_.size(), {});
  responses_.to_host(space_);
  for (int r = 0; r < responses_.size(); ++r) {
    const int coupled_block = kRunsOnHost ? overlaps_.host[r].coupled_block : r;
    if (!coupled_.host[coupled_block].has_converged) totals_[coupled_block] += responses_.host[r];
  }
  ranks_.allreduce({numbers_of(totals_.data()), totals_.size() * kResponseNumbers},
                   Reduction::kSum);
}

std::optional<double> Coupling::fastest_near(const mpm::Grid& grid, const dem::Blocks& blocks,
                                             double time) {
  near_.clear();
  if (!blocks.any_present()) return {};
  for (const dem::Block& block : blocks.all()) {
    const double reach = blocks.hulls()[block.shape].outer_radius + norm(block.velocity) * time +
                         grid.spacing().cell;
    const bool is_felt = !block.is_gone() && !block.is_supported;
    near_.push_back(is_felt && !tiles_near(grid, block.position, reach).empty() ? 1 : 0);
  }
  ranks_.allreduce(near_, Reduction::kMax);

  std::optional<double> fastest;
  for (std::size_t id = 0; id < near_.size(); ++id) {
    const dem::Block& block = blocks.all()[id];
    if (near_[id] > 0)
      fastest = max(fastest.value_or(0), block.top_speed(blocks.hulls()[block.shape]));
  }
  return fastest;
}

void Coupling::exchange_momentum(mpm::Continuum& points, dem::Blocks& blocks, double dt) {
  const mpm::Grid& grid = points.grid();
  choose_blocks(grid, blocks, dt);
  if (solvers_.empty()) return;
  ensure_capacity(held_, "scree::coupling::held", overlaps_.size());
  const GridContacts contacts{coupled_.to_device(), overlaps_.to_device(), held_,
                              grid.velocities().with_forces, grid.boundary()};
  ensure_capacity(touched_, "scree::coupling::touched", grid.tiles().size());
  find_node_contacts(space_, contacts, touched_);
  meet_centroids(space_, contacts, points.centroids(touched_));

  // Even if this does not converge, blocks and nodes take opposite impulses, so momentum is exact.
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    for (int p = 0; p < coupled_.size(); ++p) coupled_.host[p].motion = solvers_[p].trial();
    coupled_.to_device();
    sum_responses(contacts);
    for (int p = 0; p < coupled_.size(); ++p) {
      CoupledBlock& coupled_block = coupled_.host[p];
      if (coupled_block.has_converged) continue;
      const dem::Wrench& taken = totals_[p].taken;
      blocks.all()[coupled_block.id].load = {-taken.force / dt, -taken.torque / dt};
      solvers_[p].improve(totals_[p]);
      coupled_block.has_converged = solvers_[p].converged();
    }
    if (std::ranges::all_of(solvers_, &NewtonSolver::converged)) break;
  }
  apply_impulses(space_, contacts);
}

std::vector<water::ImmersedBody> Coupling::bodies(const dem::Blocks& blocks, Vec3 gravity,
                                                  double dt) {
  std::vector<water::ImmersedBody> bodies;
  for (const dem::Block& block : blocks.all()) {
    const Hull& hull = blocks.hulls()[block.shape];
    const double inverse_mass = block.is_fixed ? 0 : 1 / block.mass;
    const Mat3 inverse_inertia = block.is_fixed ? Mat3{} : block.world_inverse_inertia();
    dem::Twist motion = unloaded_motion(block, gravity, dt);
    motion.velocity += dt * inverse_mass * block.load.force;
    motion.spin += dt * (inverse_inertia * block.load.torque);
    bodies.push_back({blocks.hulls().on_device() + block.shape, pose_at_middle(block, dt),
                      block.is_gone() ? 0 : hull.outer_radius, inverse_mass, inverse_inertia,
                      block.volume * inverse_mass / (2 * hull.inner_radius), motion});
  }
  return bodies;
}

}  // namespace scree::coupling
