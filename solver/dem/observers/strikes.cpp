#include "scree/solver/dem/observers/strikes.hpp"

namespace scree::dem {
namespace {

// In m/s2. It only scales the thresholds, so they hold in a scene without gravity too.
constexpr double kStandardGravity = 9.81;

class PulseDetector {
 public:
  SCREE_INLINE PulseDetector(const BodyRef& body, LoadPulse& pulse)
      : block_(body.block),
        hull_(body.hull),
        pulse_(pulse),
        size_(pow(block_.volume, 1.0 / 3)),
        fall_time_(sqrt(size_ / kStandardGravity)) {}

  // Takes the block's mean motion over the step. Returns true if the pulse is over.
  SCREE_INLINE bool advance(const Twist& motion, double time, double dt) const {
    constexpr double kLeastLoad = 0.05;  // of the block's weight
    constexpr double kClearTime = 0.3;   // in units of fall_time_
    // A force strains the whole block only if it lasts for several passages of a wave, at about
    // 4 km/s. Smoothing over that time also frees the peak from the step.
    constexpr double kSmoothingTime = 2e-3;  // s for each metre of its size
    const Wrench load = pulse_.load;
    pulse_.load = {};
    const bool is_loaded = norm(load.force) > kLeastLoad * weight();
    const bool was_clear = pulse_.quiet_time >= kClearTime * fall_time_;
    pulse_.quiet_time = is_loaded ? 0 : pulse_.quiet_time + dt;
    if (pulse_.is_open == 0) {
      if (!is_loaded || !was_clear) return false;
      pulse_ = {{}, 0, 1, motion_state(block_, block_.spin(), time), block_.orientation};
    }
    pulse_.impulse += {dt * load.force, dt * load.torque};
    pulse_.absorbed -= dt * (dot(load.force, motion.velocity) + dot(load.torque, motion.spin));
    pulse_.smoothed += (1 - exp(-dt / (kSmoothingTime * size_))) * (load.force - pulse_.smoothed);
    pulse_.peak = max(pulse_.peak, norm(pulse_.smoothed));
    return pulse_.quiet_time >= kClearTime * fall_time_ || is_no_longer_slowed(time);
  }

  // Closes the pulse, and reports it if it was a strike.
  SCREE_INLINE void close(Medium medium, const EventQueue& queue) const {
    // The shares of its speed that the block must lose. The block does not know how fast the medium
    // moves, and these keep a flow's jolts out. Water yields far more than solids do.
    constexpr double kLostToSolids = 0.1, kLostToWater = 0.02;
    constexpr double kSlowest = 0.05;  // in units of size_ / fall_time_
    pulse_.is_open = 0;
    const MotionState& before = pulse_.before;
    const Vec3 normal = unit(pulse_.impulse.force);
    const double approach = -dot(before.velocity, normal);
    const double least = medium == Medium::kWater ? kLostToWater : kLostToSolids;
    if (!(approach > max(queue.slowest_impact, kSlowest * size_ / fall_time_)) ||
        norm(pulse_.impulse.force) < least * block_.mass * norm(before.velocity))
      return;
    const Pose pose{before.position, rotation_matrix(pulse_.orientation)};
    const Vec3 spot = spot_struck(pose.rotation);
    queue.push({.kind = EventKind::kImpact,
                .block = block_.id,
                .index = kGround,
                .is_released = block_.is_released,
                .medium = medium,
                .moment = before,
                .absorbed = max(pulse_.absorbed, 0.0),
                .approach = approach,
                .point = pose.to_world(spot),
                .spot = spot,
                .heading = -before.velocity * pose.rotation,
                .peak_force = pulse_.peak});
  }

 private:
  SCREE_INLINE double weight() const { return block_.mass * kStandardGravity; }

  // The load is down to about its weight, and it has stopped or gone in by its whole size.
  SCREE_INLINE bool is_no_longer_slowed(double time) const {
    constexpr double kBorne = 1.5, kStopped = 0.05, kLongest = 4;
    const MotionState& before = pulse_.before;
    const Vec3 normal = unit(pulse_.impulse.force);
    return time - before.time > kLongest * fall_time_ ||
           (norm(pulse_.smoothed) < min(kBorne * weight(), pulse_.peak) &&
            (dot(block_.velocity, normal) > kStopped * dot(before.velocity, normal) ||
             norm(block_.position - before.position) > size_));
  }

  // Where the impulse's line of action enters the block, in its own frame.
  SCREE_INLINE Vec3 spot_struck(const Mat3& rotation) const {
    constexpr int kAdvances = 8;
    const Vec3 force = pulse_.impulse.force * rotation, torque = pulse_.impulse.torque * rotation;
    const Vec3 along = unit(force);
    const Vec3 arm = cross(force, torque) / norm_squared(force);
    Vec3 spot = min(norm(arm), hull_.outer_radius) * unit(arm) + hull_.lowest(along) * along;
    for (int n = 0; n < kAdvances; ++n) {
      const Clearance clear = hull_.clearance(spot);
      // The line may miss the block, since the block turns during the pulse.
      const bool nears = 2 * n < kAdvances && dot(clear.normal, along) < 0;
      spot += clear.distance * (nears ? along : -clear.normal);
    }
    return spot;
  }

  const Block& block_;
  const Hull& hull_;
  LoadPulse& pulse_;
  double size_;       // m, the cube root of its volume
  double fall_time_;  // s, the root of its size over gravity
};

}  // namespace

void Strikes::follow(const Space& space, BlockSet& set, Vec3 gravity, double time, double dt) {
  const int count = set.bodies.size();
  if (!set.bodies.fields().pulses || count == 0) return;
  const Bodies bodies = set.bodies.view(Side::kDevice);
  // There is room for every pulse, so the kernel never has to be undone.
  const EventQueue queue = events_.open(set.settings, kMediumCount * count);
  parallel_for(
      space, "scree::dem::follow_strikes", count, KOKKOS_LAMBDA(int i) {
        const Block& block = bodies.blocks[i];
        Wrench all = block.load;
        all += block.contact_wrench;
        const Twist mean{block.velocity + 0.5 * dt * (gravity + all.force / block.mass),
                         block.spin() + 0.5 * dt * (block.world_inverse_inertia() * all.torque)};
        for (int medium = 0; medium < kMediumCount; ++medium) {
          LoadPulse& pulse = bodies.pulses[i].of[medium];
          const PulseDetector detector(bodies[i], pulse);
          const bool has_ended = block.is_fixed || block.is_gone() || time == kInfinity;
          if (has_ended) pulse.load = {};
          if (has_ended ? pulse.is_open > 0 : detector.advance(mean, time, dt))
            detector.close(static_cast<Medium>(medium), queue);
        }
      });
  events_.close(space, set.events);
}

}  // namespace scree::dem
