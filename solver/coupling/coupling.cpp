#include "scree/solver/coupling/coupling.hpp"

namespace scree::coupling {

using mpm::kTileNodes;
using mpm::Overlap;
using mpm::Vec4;

// A block acts on the nodes within this many cells of it. The outermost of them then lie on its
// surface on average.
constexpr double kContactBand = 0.5;

struct GridContacts {
  Array<CoupledBlock> coupled;
  mpm::OverlapView overlaps;
  const char* is_owned;  // Every copy of a shared tile is pushed, but only one pushes back.
  Array<TileContacts> held;
  Array<Vec4> nodes;
  mpm::Boundary boundary;

  int count() const { return overlaps.count; }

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
    const CoupledBlock& block = coupled(overlap.item);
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
  SCREE_FUNCTION bool is_deepest(const Overlap& overlap, Vec3 place, double distance) const {
    bool wins = true;
    overlaps.each_at(overlap.tile, [&](int other) {
      if (other == overlap.item || !wins) return;
      const double rival = clearance(coupled(other), place).distance;
      wins =
          rival > distance || (rival == distance && coupled(other).id > coupled(overlap.item).id);
    });
    return wins;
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
  fill_array(space, touched, 0);
  parallel_for(
      space, "scree::coupling::release_nodes", contacts.count(),
      KOKKOS_LAMBDA(int o) { contacts.held(o).count = 0; });
  parallel_for_lanes<kTileNodes>(
      space, "scree::coupling::find_node_contacts", contacts.count(),
      KOKKOS_LAMBDA(int o, Lane lane) {
        const Overlap overlap = contacts.overlaps.of[o];
        const CoupledBlock& block = contacts.coupled(overlap.item);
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
          if (distance >= kContactBand || !contacts.is_deepest(overlap, place, clear.distance))
            continue;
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
        const Overlap overlap = contacts.overlaps.of[o];
        const CoupledBlock& block = contacts.coupled(overlap.item);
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
// each block at once.
void find_responses(const Space& space, const GridContacts& contacts,
                    const Array<GridResponse>& responses, GridResponse* parts) {
  constexpr int kLanes = 8;
  parallel_for_lanes<kLanes>(
      space, "scree::coupling::find_responses", contacts.count(), KOKKOS_LAMBDA(int o, Lane lane) {
        const Overlap overlap = contacts.overlaps.of[o];
        const CoupledBlock& block = contacts.coupled(overlap.item);
        if (block.has_converged) return;
        GridResponse response{};
        for (const int n :
             lane.of(contacts.is_owned[overlap.tile] != 0 ? contacts.held(o).count : 0)) {
          const NodeContact& held = contacts.held(o).of[n];
          const Vec4 node = contacts.nodes(overlap.tile * kTileNodes + held.node);
          const Vec3 relative = pressing_velocity(block, held, node.vector());
          if (dot(relative, held.normal) >= 0) continue;
          response.add(node.scalar() * coulomb_change(relative, held.normal, block.friction),
                       node.scalar() * coulomb_jacobian(relative, held.normal, block.friction),
                       held.arm);
        }
        if (kRunsOnHost) {
          parts[o] = response;
          return;
        }
        for (int n = 0; n < kResponseNumbers; ++n) {
          if (const double term = numbers_of(&response)[n]; term != 0)
            Kokkos::atomic_add(numbers_of(&responses(overlap.item)) + n, term);
        }
      });
  parallel_for(
      space, "scree::coupling::sum_responses", kRunsOnHost ? contacts.overlaps.item_count : 0,
      KOKKOS_LAMBDA(int b) {
        if (!contacts.coupled(b).has_converged) responses(b) = contacts.overlaps.sum(parts, b);
      });
}

// The boundary conditions are applied last, so that no block can press material through the ground.
void apply_impulses(const Space& space, const GridContacts& contacts) {
  parallel_for_lanes<kTileNodes>(
      space, "scree::coupling::apply_impulses", contacts.count(), KOKKOS_LAMBDA(int o, Lane lane) {
        const Overlap overlap = contacts.overlaps.of[o];
        const CoupledBlock& block = contacts.coupled(overlap.item);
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

// Takes a step of Newton's method for each of the rank's own blocks, and returns how many have not
// converged. The loads are always those of the motion that the nodes have responded to.
std::int64_t improve(const Space& space, const Array<CoupledBlock>& coupled, int own_count,
                     NewtonSolver* solvers, const Array<GridResponse>& responses,
                     dem::Wrench* loads, double dt, bool is_last) {
  return parallel_reduce(
      space, "scree::coupling::improve", static_cast<int>(coupled.size()),
      KOKKOS_LAMBDA(int b, std::int64_t& unconverged) {
        CoupledBlock& block = coupled(b);
        if (b < own_count && !block.has_converged) {
          loads[b] = {-responses(b).taken.force / dt, -responses(b).taken.torque / dt};
          solvers[b].improve(responses(b));
          block.has_converged = solvers[b].converged() || is_last;
          if (!block.has_converged) block.motion = solvers[b].trial(), ++unconverged;
        }
        responses(b) = {};
      });
}

struct Trial {
  dem::Twist motion;
  bool has_converged;
};

void send_trials(const Space& space, const Array<CoupledBlock>& coupled, HaloExchange& to_ghosts) {
  to_ghosts.begin<Trial>(
      space, 1,
      KOKKOS_LAMBDA(int b, int) { return Trial{coupled(b).motion, coupled(b).has_converged}; });
  to_ghosts.end<Trial>(
      space, KOKKOS_LAMBDA(int b, int, const Copies<Trial>& owner) {
        coupled(b).motion = owner[0].motion, coupled(b).has_converged = owner[0].has_converged;
      });
}

}  // namespace

std::optional<double> Coupling::fastest_near(const mpm::Grid& grid, double time) {
  const std::optional<double> fastest = held_.fastest_near(grid, blocks_, time);
  is_near_ = fastest.has_value();
  return fastest;
}

water::ImmersedBodies Coupling::begin_step(const mpm::Continuum& points, Vec3 gravity, double dt) {
  immersed_ = {};
  has_water_ = points.has_water();
  is_coupled_ = is_near_ || (has_water_ && blocks_.any_present());
  if (!is_coupled_) return {};
  const auto coupled = coupled_ = held_.fetch(blocks_, gravity, dt);
  fill_array(space_, reserve_view(loads_, "scree::coupling::loads", coupled.size()), {});
  if (!points.has_water()) return {};

  const double cell = points.grid().spacing().cell;
  const auto immersed = immersed_ =
      reserve_view(immersed_buffer_, "scree::coupling::immersed", coupled.size());
  parallel_for(
      space_, "scree::coupling::immerse", static_cast<int>(coupled.size()), KOKKOS_LAMBDA(int b) {
        const CoupledBlock& block = coupled(b);
        const double inverse_mass = block.is_fixed ? 0 : 1 / block.mass;
        immersed(b) = {block.id,
                       block.hull,
                       block.pose,
                       block.is_gone || !is_resolved(block.hull->thickness, cell)
                           ? 0
                           : block.hull->outer_radius,
                       inverse_mass,
                       block.is_fixed ? Mat3{} : block.inverse_inertia,
                       block.volume * inverse_mass / (2 * block.hull->inner_radius),
                       block.motion};
      });
  return {immersed, held_.own_count(), held_.index_of_id(), &held_.halo()};
}

void Coupling::exchange_momentum(mpm::Continuum& points, double dt) {
  if (!is_near_ || !points.has_solids()) return;
  const mpm::Grid& grid = points.grid();
  const Array<CoupledBlock> coupled = coupled_;
  const int count = static_cast<int>(coupled.size());
  const double cell = grid.spacing().cell, band = kContactBand * cell;
  const mpm::OverlapView overlaps = overlaps_.find(
      space_, grid, count, KOKKOS_LAMBDA(int b) {
        const CoupledBlock& block = coupled(b);
        if (!block.is_felt || !is_resolved(block.hull->thickness, cell)) return mpm::Reach{};
        return mpm::Reach{{block.pose.position, block.pose.position},
                          block.hull->outer_radius + band};
      });
  ensure_capacity(contacts_, "scree::coupling::contacts", overlaps.count);
  const GridContacts contacts{coupled,
                              overlaps,
                              grid.owned().device().data(),
                              contacts_,
                              grid.velocities().with_forces,
                              grid.boundary()};
  const auto touched = reserve_view(touched_, "scree::coupling::touched", grid.tiles().size());
  find_node_contacts(space_, contacts, touched);
  meet_centroids(space_, contacts, points.centroids(touched));

  NewtonSolver* const solvers = reserve_view(solvers_, "scree::coupling::solvers", count).data();
  const auto responses = reserve_view(responses_, "scree::coupling::responses", count);
  ensure_capacity(parts_, "scree::coupling::parts", kRunsOnHost ? overlaps.count : 0);
  parallel_for(
      space_, "scree::coupling::start_newton", count, KOKKOS_LAMBDA(int b) {
        const CoupledBlock& block = coupled(b);
        solvers[b] = {block.mass, block.inverse_inertia, block.is_fixed, block.motion};
        responses(b) = {};
      });
  // Even if this does not converge, blocks and nodes take opposite impulses, so momentum is exact.
  dem::Wrench* const loads = loads_.data();
  for (int iteration = 1;; ++iteration) {
    find_responses(space_, contacts, responses, parts_.data());
    held_.halo().reduce(space_, responses.data());
    const std::int64_t unconverged = improve(space_, coupled, held_.own_count(), solvers, responses,
                                             loads, dt, iteration == kMostIterations);
    // A motion changes only while its block has not converged, so the last need not be sent.
    if (!ranks_.any(unconverged > 0)) break;
    send_trials(space_, coupled, held_.halo().from_owners());
  }
  apply_impulses(space_, contacts);

  if (!points.has_water()) return;
  held_.halo().from_owners().update(space_, loads);
  const Array<water::ImmersedBody> immersed = immersed_;
  parallel_for(
      space_, "scree::coupling::preload", static_cast<int>(immersed.size()), KOKKOS_LAMBDA(int b) {
        water::ImmersedBody& body = immersed(b);
        body.unloaded.velocity += dt * body.inverse_mass * loads[b].force;
        body.unloaded.spin += dt * (body.inverse_inertia * loads[b].torque);
      });
}

void Coupling::end_step(bool has_substeps) {
  lasting_loads_.clear();
  if (!is_coupled_) return;
  const Array<water::ImmersedBody> immersed = immersed_;
  dem::Wrench* const loads = loads_.data();
  const auto hand_over = [&](Medium medium) {
    if (!has_substeps) {
      blocks_.add_loads(space_, loads, medium);
      return;
    }
    std::ranges::copy(blocks_.list_loads(space_, loads, medium),
                      std::back_inserter(lasting_loads_));
  };
  if (is_near_) hand_over(Medium::kSoil);
  if (!has_water_) return;
  parallel_for(
      space_, "scree::coupling::take_water_loads", static_cast<int>(immersed.size()),
      KOKKOS_LAMBDA(int b) { loads[b] = immersed(b).load; });
  hand_over(Medium::kWater);
}

}  // namespace scree::coupling
