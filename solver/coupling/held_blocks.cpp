#include "scree/solver/coupling/held_blocks.hpp"

namespace scree::coupling {
namespace {

// Holds all nodes that the block can act on within `time`. Water feels it two cells away, and a
// third allows for a driven block, which gets its velocity later in the step.
SCREE_INLINE Box extent_of(const dem::Block& block, const Hull& hull, double time, double cell) {
  if (block.is_gone()) return {};
  return Box{block.position, block.position}.grown(hull.outer_radius + norm(block.velocity) * time +
                                                   3 * cell);
}

// The load acts evenly over the step, so lever arms from its middle conserve angular momentum.
SCREE_INLINE Pose pose_at_middle(const dem::Block& block, double dt) {
  return {block.position + 0.5 * dt * block.velocity, block.pose().rotation};
}

// Gravity and the block's last contact forces are taken to go on through the step.
SCREE_INLINE dem::Twist unloaded_motion(const dem::Block& block, Vec3 gravity, double dt) {
  if (block.is_fixed) return {block.velocity, {}};
  return {
      block.velocity + dt * (gravity + block.contact_wrench.force / block.mass),
      block.world_inverse_inertia() * (block.angular_momentum + dt * block.contact_wrench.torque)};
}

}  // namespace

bool HeldBlocks::is_list_valid(const dem::OwnedBlocks& own, double time, double cell) const {
  if (own.count != listed_.size()) return false;
  const Array<Listed> listed = listed_.device();
  const dem::Bodies bodies = own.bodies;
  const std::int64_t outdated = parallel_reduce(
      space_, "scree::coupling::check_list", own.count, KOKKOS_LAMBDA(int i, std::int64_t& count) {
        const Box now = extent_of(bodies.blocks[i], bodies.hull(i), time, cell),
                  then = listed(i).extent;
        const bool is_within = now.empty() || (then.contains(now.low) && then.contains(now.high));
        count += is_within && bodies.blocks[i].id == listed(i).id ? 0 : 1;
      });
  return outdated == 0;
}

void HeldBlocks::list(const mpm::Grid& grid, const dem::OwnedBlocks& own, double time) {
  // The skin is a third of the margin at rest, and lasts a moving block for several steps.
  const double longer = 4 * time, wider = 4 * grid.spacing().cell / 3;
  const Array<Listed> listed = listed_.resize(own.count);
  const dem::Bodies bodies = own.bodies;
  parallel_for(
      space_, "scree::coupling::list_blocks", own.count, KOKKOS_LAMBDA(int i) {
        listed(i) = {extent_of(bodies.blocks[i], bodies.hull(i), longer, wider),
                     bodies.blocks[i].id};
      });
  std::vector<Box> extents, tiles;
  std::vector<int> ids;
  for (const auto& [extent, id] : listed_.to_host(space_))
    extents.push_back(extent), ids.push_back(id);
  for (const mpm::Tile tile : grid.tiles().host()) tiles.push_back(grid.spacing().nodes_of(tile));
  halo_.connect(extents, ids, tiles);
  halo_.connect_to_owners();
  grid_version_ = grid.version();
}

std::optional<double> HeldBlocks::fastest_near(const mpm::Grid& grid, dem::Blocks& blocks,
                                               double time) {
  if (!blocks.any_present()) return {};
  const dem::OwnedBlocks own = blocks.owned();
  const double cell = grid.spacing().cell;
  own_count_ = own.count;
  if (ranks_.size() > 1 &&
      (grid.version() != grid_version_ || ranks_.any(!is_list_valid(own, time, cell))))
    list(grid, own, time);

  const auto travels = reserve_view(travels_, "scree::coupling::travels", count());
  const dem::Bodies bodies = own.bodies;
  parallel_for(
      space_, "scree::coupling::find_travels", own.count, KOKKOS_LAMBDA(int i) {
        const dem::Block& block = bodies.blocks[i];
        const bool is_felt = !block.is_gone() && !block.is_supported;
        travels(i) = {block.position,
                      bodies.hull(i).outer_radius + norm(block.velocity) * time + cell,
                      is_felt ? block.top_speed(bodies.hull(i)) : -1};
      });
  halo_.from_owners().update(space_, travels.data());
  const mpm::TileLookup lookup = grid.lookup();
  double fastest = 0;
  parallel_reduce_to(
      space_, "scree::coupling::find_fastest", count(),
      KOKKOS_LAMBDA(int i, double& most) {
        const Travel travel = travels(i);
        if (travel.speed < 0 || travel.speed <= most) return;
        lookup.each_near({travel.centre, travel.centre}, travel.radius,
                         [&](int /*tile*/) { most = travel.speed; });
      },
      Kokkos::Max<double>(fastest));
  fastest = ranks_.max(fastest);
  return fastest >= 0 ? std::optional(fastest) : std::nullopt;
}

Array<CoupledBlock> HeldBlocks::fetch(dem::Blocks& blocks, Vec3 gravity, double dt) {
  const auto coupled = reserve_view(coupled_, "scree::coupling::blocks", count());
  const dem::Bodies bodies = blocks.owned().bodies;
  parallel_for(
      space_, "scree::coupling::describe_blocks", own_count_, KOKKOS_LAMBDA(int i) {
        const dem::Block& block = bodies.blocks[i];
        coupled(i) = {.id = block.id,
                      .shape = block.shape,
                      .hull = &bodies.hull(i),
                      .pose = pose_at_middle(block, dt),
                      .friction = block.friction,
                      .mass = block.mass,
                      .volume = block.volume,
                      .inverse_inertia = block.world_inverse_inertia(),
                      .velocity = block.velocity,
                      .motion = unloaded_motion(block, gravity, dt),
                      .is_fixed = block.is_fixed,
                      .is_gone = block.is_gone(),
                      .is_felt = !block.is_gone() && !block.is_supported};
      });
  if (ranks_.size() == 1) return coupled;
  halo_.from_owners().update(space_, coupled.data());
  const auto indices = reserve_view(indices_, "scree::coupling::indices", blocks.id_count());
  parallel_for(
      space_, "scree::coupling::adopt_ghosts", count(), KOKKOS_LAMBDA(int i) {
        coupled(i).hull = bodies.hulls + coupled(i).shape;
        indices(coupled(i).id) = i;
      });
  return coupled;
}

}  // namespace scree::coupling
