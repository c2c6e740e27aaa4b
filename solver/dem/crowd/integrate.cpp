#include "scree/solver/dem/crowd/integrate.hpp"

#include "scree/physics/free_rotation.hpp"
#include "scree/solver/dem/collision/soft_ground.hpp"
#include "scree/solver/dem/constraints/coefficients.hpp"
#include "scree/solver/dem/observers/exit.hpp"

namespace scree::dem::crowd {
namespace {

SCREE_INLINE bool is_solved_here(const CrowdView& view, int i) {
  return view.solver_bodies[i].moves() && !view.surroundings[i].in_small_island;
}

// Whether the step would turn it farther than is accurate, or take it where nothing was searched.
SCREE_INLINE bool outruns_its_contacts(const CrowdView& view, int i) {
  constexpr double kMaxTurn = 0.3, kMaxDeviation = 0.25;  // rad, and inner radii
  const Hull& hull = *view.frames[i].hull;
  const Twist& motion = view.step_motions[i];
  return view.dt * norm(motion.spin) > kMaxTurn ||
         view.dt * (motion - view.surroundings[i].swept).top_speed(hull) >
             kMaxDeviation * hull.inner_radius;
}

// Returns false if the block's motion is no longer finite.
SCREE_INLINE bool integrate_position(const CrowdView& view, int i, const WorldView& world) {
  const CrowdBody& solved = view.solver_bodies[i];
  const BodyFrame& frame = view.frames[i];
  const Twist& motion = view.step_motions[i];
  Block& block = view.bodies.blocks[i];
  Surroundings& near = view.surroundings[i];
  const double dt = view.dt;
  const Mat3 inertia = solved.copies * inverse(full(solved.inverse_inertia));
  const Vec3 gain = solved.velocity - block.velocity,
             turning = inertia * (solved.spin - frame.start.spin);
  const Vec3 momentum = block.angular_momentum + inertia * (motion.spin - frame.start.spin);
  // A block whose velocity changes by more than twice gravity was struck, which does not last.
  block.contact_wrench = norm_squared(gain) > 4 * max(norm_squared(dt * world.gravity),
                                                      norm_squared(dt * view.gravity))
                             ? Wrench{}
                             : Wrench{block.mass * (gain / dt - view.gravity) - block.load.force,
                                      turning / dt - block.load.torque};
  block.velocity = solved.velocity;
  block.angular_momentum += turning;
  block.position += block.scar.allowed(solved.shift);
  block.safe_time = 0;
  const Ground* slipping = near.slipping;
  near.slipping = nullptr;
  near.needs_ccd = near.needs_ccd || outruns_its_contacts(view, i) || block.scar.is_ploughed();
  if (near.needs_ccd) {
    // Its velocity already has this step's gravity and load.
    block.load = {-block.mass * view.gravity, {}};
    return true;
  }

  block.position += dt * motion.velocity;
  block.orientation =
      turned(block.orientation, momentum * frame.pose.rotation, block.inverse_inertia, dt);
  block.update_slip(dt * motion.velocity, slipping, dt);
  block.velocity += view.states[i].drag.velocity_change(block.velocity, dt);
  if (block.is_sunk() || !world.map_features.forests.empty()) {
    const Pose pose = block.pose();
    block.velocity = apply_soft_drag(block.velocity, block, {*frame.hull, pose}, world, dt);
  }
  if (view.bodies.reactions) note_drag(view.bodies[i], world, solved.velocity, block.velocity, dt);
  return end_step(view.bodies[i], world, dt);
}

}  // namespace

void update_frames(const Space& space, const CrowdView& view, const Array<int>& list) {
  for_blocks(
      space, "scree::dem::crowd::update_frames", list, KOKKOS_LAMBDA(int i) {
        const Block& block = view.bodies.blocks[i];
        const Hull& hull = view.bodies.hull(i);
        const Pose pose = block.pose();
        const Twist start{block.velocity, block.spin(pose.rotation)};
        view.frames[i] = {pose, block.orientation, &hull, start};
        view.solver_bodies[i] = {{start}};
        view.compressed[i] = start;
        view.changed[i] = kUnchanged;
        // The sphere of a sleeping block must not depend on the step in which it was made.
        const Vec3 gain = view.dt * (view.gravity + block.load.force / block.mass);
        const double speed =
            norm(block.velocity) + (norm_squared(block.velocity) > 0 ? norm(gain) : 0);
        view.spheres[i] = {block.position, hull.outer_radius + 2 * slop_of(hull) + view.dt * speed,
                           free_radius(block, hull), block.id};
      });
}

void integrate_velocities(const Space& space, const CrowdView& view, const Array<int>& list) {
  for_blocks(
      space, "scree::dem::crowd::integrate_velocities", list, KOKKOS_LAMBDA(int i) {
        const Block& block = view.bodies.blocks[i];
        if (view.wake_levels[i] <= kFringe || block.is_fixed) return;
        const BodyFrame& frame = view.frames[i];
        const Sym3 inverse_inertia = upper(block.world_inverse_inertia(frame.pose.rotation));
        CrowdBody& body = view.solver_bodies[i];
        body.velocity = block.velocity + view.dt * (view.gravity + block.load.force / block.mass);
        body.spin = frame.start.spin + view.dt * (inverse_inertia * block.load.torque);
        body.inverse_mass = body.copies / block.mass;
        body.inverse_inertia = body.copies * inverse_inertia;
        body.inverse_radius = 1 / frame.hull->inner_radius;
      });
}

void record_velocities(const Space& space, const CrowdView& view, const Array<int>& list,
                       Twist* copy) {
  for_blocks(
      space, "scree::dem::crowd::record_velocities", list, KOKKOS_LAMBDA(int i) {
        copy[i] = view.solver_bodies[i];
        view.changed[i] = kUnchanged;
      });
}

void scale_restitution(const Space& space, const CrowdView& view, const Array<int>& list,
                       double share) {
  for_blocks(
      space, "scree::dem::crowd::scale_restitution", list, KOKKOS_LAMBDA(int i) {
        CrowdBody& body = view.solver_bodies[i];
        const Twist change = body - view.compressed[i];
        body.velocity -= (1 - share) * change.velocity;
        body.spin -= (1 - share) * change.spin;
      });
}

void integrate_positions(const Space& space, const CrowdView& view, const Array<int>& list,
                         const WorldView& world, int* failed,
                         Collection<SmallIsland>& ccd_fallback) {
  for_blocks(
      space, "scree::dem::crowd::integrate_positions", list, KOKKOS_LAMBDA(int i) {
        if (is_solved_here(view, i) && !integrate_position(view, i, world))
          raise_to(*failed, i + 1);
      });
  ccd_fallback.collect(
      space, "scree::dem::crowd::list_ccd_fallback", static_cast<int>(list.size()),
      KOKKOS_LAMBDA(int n, const Appender<SmallIsland>& append) {
        const int i = list(n);
        if (view.surroundings[i].needs_ccd && is_solved_here(view, i)) append({1, {i}});
      });
}

void observe_motion(const Space& space, const CrowdView& view, const Array<int>& list,
                    const WorldView& world, const EventQueue& queue, double time,
                    const Bodies& before, bool is_repeated) {
  parallel_for(
      space, "scree::dem::crowd::observe_motion", static_cast<int>(list.size()),
      KOKKOS_LAMBDA(int n) {
        const int i = list(n);
        const Block& block = view.bodies.blocks[i];
        if (!is_solved_here(view, i) || view.surroundings[i].needs_ccd || !block.is_released)
          return;
        is_repeated ? view.bodies.set(i, before[n]) : before.set(n, view.bodies[i]);
        const MotionState to = motion_state(block, block.spin(), time + view.dt);
        // Its velocity changed at the start of the step.
        MotionState from = to;
        from.time = time, from.position = view.frames[i].pose.position;
        Observer(view.bodies[i], world, queue).observe(from, to);
      });
}

}  // namespace scree::dem::crowd
