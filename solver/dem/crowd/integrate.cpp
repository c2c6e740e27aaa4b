#include "scree/solver/dem/crowd/integrate.hpp"

#include "scree/physics/free_rotation.hpp"
#include "scree/solver/dem/collision/soft_ground.hpp"
#include "scree/solver/dem/crowd/narrow_phase.hpp"
#include "scree/solver/dem/observers/exit.hpp"

namespace scree::crowd {
namespace {

// Would the step carry it farther than was searched, or turn it farther than is accurate?
SCREE_INLINE bool needs_following(const View& view, int id) {
  constexpr double kMostTurn = 0.3, kMostSwerve = 0.25;  // rad, and of the inner radius
  const GroundManifold& footing = view.footings[id];
  const Hull& hull = *view.stances[id].hull;
  const Twist& way = view.ways[id];
  return footing.needs_care || view.dt * norm(way.spin) > kMostTurn ||
         view.dt * (way - footing.course).top_speed(hull) > kMostSwerve * hull.inner_radius;
}

SCREE_INLINE Move move(const View& view, int id, const WorldView& around) {
  const SolverBody& mover = view.movers[id];
  if (!mover.moves()) return Move::kNone;
  if (flies_alone(view, id)) return Move::kLeftToFollow;
  const BodyFrame& stance = view.stances[id];
  const Twist& way = view.ways[id];
  Block& block = view.blocks[id];
  GroundManifold& footing = view.footings[id];
  const double h = view.dt;
  const Mat3 inertia = mover.copies * inverse(full(mover.inverse_inertia));
  const Vec3 gain = mover.twist.velocity - block.velocity,
             turning = inertia * (mover.twist.spin - stance.start.spin);
  const Vec3 momentum = block.angular_momentum + inertia * (way.spin - stance.start.spin);
  // A block whose speed changes faster has been struck, and that does not last.
  block.support = norm_squared(gain) > 4 * norm_squared(h * around.gravity)
                      ? dem::Wrench{}
                      : dem::Wrench{block.mass * (gain / h - around.gravity) - block.load.force,
                                    turning / h - block.load.torque};
  block.velocity = mover.twist.velocity;
  block.angular_momentum += turning;
  block.position += mover.shift;
  block.clear_for = 0;
  const Ground* slipping = footing.slipping;
  footing.slipping = nullptr;
  if (needs_following(view, id)) {
    block.load = {-block.mass * around.gravity, {}};
    return Move::kLeftToFollow;
  }

  block.position += h * way.velocity;
  block.orientation =
      turned(block.orientation, momentum * stance.pose.rotation, block.inverse_inertia, h);
  block.slide(h * way.velocity, slipping, h);
  block.velocity += footing.drag.velocity_change(block.velocity, h);
  if (block.is_sunk() || !around.map_features.forests.empty()) {
    const Pose pose = block.pose();
    block.velocity = dem::braked(block.velocity, block, {*stance.hull, pose}, around, h);
  }
  return dem::end_step(block, *stance.hull, around, h) ? Move::kDone : Move::kFailed;
}

}  // namespace

void update_frames(const Space& space, const View& view, const Array<int>& ids, Vec3 gravity) {
  parallel_for(
      space, "scree::crowd::update_frames", static_cast<int>(ids.size()), KOKKOS_LAMBDA(int i) {
        const int id = ids(i);
        const Block& block = view.blocks[id];
        const Hull& hull = view.hulls[block.shape];
        const Pose pose = block.pose();
        const Twist start{block.velocity, block.spin(pose.rotation)};
        view.stances[id] = {pose, block.orientation, &hull, start};
        view.movers[id] = {start};
        view.changed[id] = kUnchanged;
        // That of a block that sleeps must not depend on the step in which it was made.
        const Vec3 gain = view.dt * (gravity + block.load.force / block.mass);
        const double speed =
            norm(block.velocity) + (norm_squared(block.velocity) > 0 ? norm(gain) : 0);
        view.balls[id] = {block.position, hull.outer_radius + 2 * skin_of(hull) + view.dt * speed,
                          block.is_fixed ? kInfinity : hull.outer_radius};
      });
}

void integrate_velocities(const Space& space, const View& view, const Array<int>& ids,
                          Vec3 gravity) {
  parallel_for(
      space, "scree::crowd::integrate_velocities", static_cast<int>(ids.size()),
      KOKKOS_LAMBDA(int i) {
        const int id = ids(i);
        const Block& block = view.blocks[id];
        if (view.wake_levels[id] <= kFringe || block.is_fixed) return;
        const BodyFrame& stance = view.stances[id];
        const Sym3 inverse_inertia = upper(block.world_inverse_inertia(stance.pose.rotation));
        SolverBody& mover = view.movers[id];
        mover.twist = {block.velocity + view.dt * (gravity + block.load.force / block.mass),
                       stance.start.spin + view.dt * (inverse_inertia * block.load.torque)};
        mover.inverse_mass = mover.copies / block.mass;
        mover.inverse_inertia = mover.copies * inverse_inertia;
        mover.lightness = 1 / stance.hull->inner_radius;
      });
}

void note_ways(const Space& space, const View& view, const Array<int>& ids) {
  parallel_for(
      space, "scree::crowd::note_ways", static_cast<int>(ids.size()), KOKKOS_LAMBDA(int i) {
        view.ways[ids(i)] = view.movers[ids(i)].twist;
        view.changed[ids(i)] = kUnchanged;
      });
}

void move(const Space& space, const View& view, const Array<int>& ids, const WorldView& around,
          const Array<Move>& moves) {
  parallel_for(
      space, "scree::crowd::move", static_cast<int>(ids.size()),
      KOKKOS_LAMBDA(int i) { moves(i) = move(view, ids(i), around); });
}

void witness(const Space& space, const View& view, const Array<int>& ids, const Array<Move>& moves,
             const WorldView& around, const dem::EventQueue& queue, double time) {
  parallel_for(
      space, "scree::crowd::witness", static_cast<int>(ids.size()), KOKKOS_LAMBDA(int i) {
        const int id = ids(i);
        Block& block = view.blocks[id];
        if (moves(i) != Move::kDone || !block.is_released) return;
        const BodyFrame& stance = view.stances[id];
        const MotionState to = dem::moment_of(block, block.spin(), time + view.dt);
        // Its speed changed at the start of the step.
        MotionState from = to;
        from.time = time, from.position = stance.pose.position;
        dem::Observer(id, block, *stance.hull, around, queue).follow(from, to);
      });
}

}  // namespace scree::crowd
