// Observes a block on its way. It reports the map's cells, lines and zones that the block meets,
// and lets fences act on it.
#pragma once

#include "scree/solver/core/events.hpp"
#include "scree/solver/dem/bodies/body_store.hpp"
#include "scree/solver/terrain/gap_detection.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::dem {

// Kernels push events here, and each block's come in order. Past the capacity they are only
// counted, so that the host can make room and have the work done again.
struct EventQueue {
  Event* events = nullptr;
  int* count = nullptr;
  int capacity = 0;
  PlanGrid map;                       // has no cells if there are no maps
  double slowest_impact = kInfinity;  // m/s, that is noted
  int cleared = -1;                   // the fence at which a block need not wait for its turn

  SCREE_FUNCTION void push(const Event& event) const {
    const int slot = Kokkos::atomic_fetch_add(count, 1);
    if (slot < capacity) events[slot] = event;
  }
};

// The height above the ground. In a scar, the ground is sought from above its rim.
SCREE_INLINE double plumb_height(const Block& block, Vec3 position, const WorldView& world) {
  return position.z - world.ground_below(position + Vec3{0, 0, 2 * norm(block.scar_offset)});
}

// The energy in J that a stem or a fence can still absorb, as far as the block can know.
SCREE_INLINE double capacity_left(const BarrierHistory& history,
                                  const MapFeaturesView& map_features, int number,
                                  double capacity) {
  return min(history.left_in(number, capacity),
             map_features.absorbed ? capacity - map_features.absorbed[number] : capacity);
}

SCREE_INLINE MotionState motion_state(const Block& block, Vec3 spin, double time) {
  return {time, block.position, block.velocity, norm(spin), block.kinetic(spin)};
}

// `other` is a block's id or kGround, and `incoming` is its velocity relative to this block.
SCREE_FUNCTION Event impact_event(const Block& block, int other, double time, Vec3 point,
                                  Vec3 incoming, double approach) {
  const Pose pose = block.pose();
  return {.kind = EventKind::kImpact,
          .block = block.id,
          .index = other,
          .is_released = block.is_released,
          .moment = motion_state(block, block.spin(pose.rotation), time),
          .approach = approach,
          .point = point,
          .spot = pose.to_body(point),
          .heading = incoming * pose.rotation};
}

SCREE_INLINE Event passage_event(int id, int cell, const Passage& passage) {
  return {.kind = EventKind::kPassage,
          .block = id,
          .index = cell,
          .moment = {.kinetic = passage.kinetic},
          .speed = passage.speed,
          .height = passage.height};
}

class Observer {
 public:
  SCREE_INLINE Observer(const BodyRef& body, const WorldView& world, const EventQueue& queue)
      : block_(body.block),
        hull_(body.hull),
        track_(body.track),
        barriers_(body.barriers),
        reactions_(body.reactions),
        world_(world),
        queue_(queue) {}

  SCREE_INLINE static bool is_needed(const WorldView& world, const EventQueue& queue) {
    return queue.map.columns > 0 || !world.map_features.lines.empty() ||
           !world.map_features.zones.empty();
  }

  SCREE_FUNCTION Event event(EventKind kind, const MotionState& state) const {
    return {.kind = kind,
            .block = block_.id,
            .is_released = block_.is_released,
            .moment = state,
            .speed = norm(state.velocity),
            .height = plumb_height(block_, state.position, world_)};
  }

  // Takes the motion over a substep, at whose end the block now is.
  SCREE_OUTLINED void observe(const MotionState& from, MotionState to) const {
    if (!world_.map_features.lines.empty()) cross_lines(from, to);
    if (queue_.map.columns > 0) pass_cells(from, to);
    if (world_.map_features.zones.empty()) return;
    if (track_.zones_hash < 0) enter_zones(from);
    // It may pass right through a narrow zone within the substep.
    world_.map_features.zones.each_crossing(
        plan(from.position), plan(to.position), [&](const PlanCrossing& border) {
          const MotionState state = between(from, to, border.fraction);
          if (is_on_the_map(state)) arrive(border.owner, state);
        });
    enter_zones(to);
  }

 private:
  SCREE_INLINE static MotionState between(const MotionState& a, const MotionState& b,
                                          double share) {
    return {a.time + share * (b.time - a.time), a.position + share * (b.position - a.position),
            a.velocity + share * (b.velocity - a.velocity), a.spin + share * (b.spin - a.spin),
            a.kinetic + share * (b.kinetic - a.kinetic)};
  }

  // The first line that the path crosses after the last one. Its owner is negative if there is
  // none.
  SCREE_FUNCTION PlanCrossing crossing_after(const PlanCrossing& last, Vec3 from, Vec3 to) const {
    const auto is_before = [](const PlanCrossing& a, const PlanCrossing& b) {
      return a.fraction < b.fraction || (a.fraction == b.fraction && a.owner < b.owner);
    };
    PlanCrossing next{-1, kInfinity};
    world_.map_features.lines.each_crossing(
        plan(from), plan(to), [&](const PlanCrossing& crossing) {
          if (is_before(last, crossing) && is_before(crossing, next)) next = crossing;
        });
    return next;
  }

  // Lines are crossed in order. A fence that holds the block ends its path there.
  SCREE_FUNCTION void cross_lines(const MotionState& from, MotionState& to) const {
    double kept = 1;  // of the kinetic energy, after the fences so far
    for (PlanCrossing last{-1, -1}; !block_.is_held();) {
      const PlanCrossing next = crossing_after(last, from.position, to.position);
      if (next.owner < 0) break;
      last = next;
      const MotionState state = slowed(between(from, to, next.fraction), kept);
      Event crossing = crossing_event(next, state);
      const NetLoad load = meet_fence(next, crossing);
      // It stops just short of the line, so that it does not count as behind it.
      const Vec3 short_of = between(from, to, max(next.fraction - 1e-3, 0.0)).position;
      const bool waits = is_shared(next.owner) && load.is_covered && load.energy > 0;
      if (is_shared(next.owner) && load.energy > 0) {
        Event noted{.kind = EventKind::kLoad,
                    .block = block_.id,
                    .index = world_.map_features.stem_count + next.owner,
                    .outcome = waits ? Outcome::kHeld : Outcome::kOver,
                    .moment = state,
                    .absorbed = state.kinetic,
                    .point = between(from, to, min(next.fraction + 1e-3, 1.0)).position};
        noted.moment.position = short_of;
        queue_.push(noted);
      }
      if (!waits) {
        queue_.push(crossing);
        if (load.energy > 0)
          barriers_->note(world_.map_features.stem_count + next.owner, load.left - load.energy);
        if (reactions_) note_reaction(crossing, kept);
        if (crossing.absorbed > 0) kept *= 1 - crossing.absorbed / state.kinetic;
        if (crossing.outcome != Outcome::kHeld) continue;
        kept = 0;
      }
      to = state;
      block_.position = to.position = short_of;
      block_.held_by = next.owner;
      block_.safe_time = 0;
    }
    if (kept == 1) return;
    block_.safe_time = 0;
    block_.velocity = sqrt(kept) * block_.velocity;
    block_.angular_momentum = sqrt(kept) * block_.angular_momentum;
  }

  // A fence takes the same share of the block's momentum and of its angular momentum.
  SCREE_OUTLINED void note_reaction(const Event& crossing, double kept) const {
    if (crossing.absorbed <= 0) return;
    const double share =
        sqrt(kept) * (sqrt(max(1 - crossing.absorbed / crossing.moment.kinetic, 0.0)) - 1);
    const Vec3 place = crossing.moment.position;
    reactions_->add(kFirstFence - crossing.index, place,
                    {share * block_.mass * block_.velocity, share * block_.angular_momentum},
                    place);
  }

  SCREE_INLINE bool is_shared(int line) const {
    return world_.map_features.is_shared && line != queue_.cleared;
  }

  struct NetLoad {
    bool is_covered = false;
    double left = 0, energy = 0;  // J that the fence could absorb, and that it now loses
  };

  // Decides the crossing's outcome. A block that strikes the net but is not covered by it wears it
  // in full and is not slowed, which errs on the side of what lies below.
  SCREE_FUNCTION NetLoad meet_fence(const PlanCrossing& crossing, Event& e) const {
    const MapFeaturesView& map_features = world_.map_features;
    const LineRole& role = map_features.roles[crossing.owner];
    if (role.height == 0 || e.outcome == Outcome::kAdrift) return {};
    e.outcome = Outcome::kOver;
    const Mat3 rotation = block_.pose().rotation;
    if (e.height + hull_.lowest(rotation.z) >= role.height) return {};
    const double left = capacity_left(*barriers_, map_features,
                                      map_features.stem_count + crossing.owner, role.capacity);
    const NetLoad load{e.top_height <= role.height && !passes_an_end(crossing, e, rotation), left,
                       min(e.moment.kinetic, left)};
    if (!load.is_covered) return load;
    e.outcome = e.moment.kinetic > left || left <= 0 ? Outcome::kBroke : Outcome::kHeld;
    e.absorbed = load.energy;
    return load;
  }

  // Whether the block reaches past an end of the net, as seen along the net's normal.
  SCREE_FUNCTION bool passes_an_end(const PlanCrossing& crossing, const Event& e,
                                    const Mat3& rotation) const {
    const Vec2 along{-crossing.normal.y, crossing.normal.x};
    const Vec3 own_along = at_height(along, 0) * rotation;
    for (int n = 0; n < world_.map_features.end_count; ++n) {
      const FenceEnd& end = world_.map_features.ends[n];
      const Vec2 way = end.place - plan(e.moment.position);
      if (end.line == crossing.owner && e.top_height > end.next_height &&
          fabs(dot(way, crossing.normal)) < hull_.outer_radius &&
          dot(way, along) > hull_.lowest(own_along) && dot(way, along) < -hull_.lowest(-own_along))
        return true;
    }
    return false;
  }

  SCREE_INLINE static MotionState slowed(const MotionState& state, double kept) {
    return {state.time, state.position, sqrt(kept) * state.velocity, sqrt(kept) * state.spin,
            kept * state.kinetic};
  }

  SCREE_FUNCTION Event crossing_event(const PlanCrossing& crossing,
                                      const MotionState& state) const {
    const LineRole& role = world_.map_features.roles[crossing.owner];
    Event e = event(EventKind::kCrossing, state);
    e.index = crossing.owner;
    e.station = crossing.station;
    e.approach = dot(plan(state.velocity), crossing.normal);
    e.top_height = e.height - hull_.lowest(-block_.pose().rotation.z);
    const TerrainView ground =
        world_.mantle.facet_count > 0 ? TerrainView{world_.mantle} : world_.terrain;
    e.normal_height = ground.signed_distance_two_sided(state.position).distance;
    if (role.is_apex && !track_.has_apex) {
      track_.apex = state.position - Vec3{0, 0, e.height};
      track_.has_apex = e.height < kInfinity;
    }
    if (!is_on_the_map(state)) e.outcome = Outcome::kAdrift;
    return e;
  }

  SCREE_INLINE void include(const MotionState& state) const {
    track_.passage.kinetic = max(track_.passage.kinetic, state.kinetic);
    track_.passage.speed = max(track_.passage.speed, norm(state.velocity));
  }
  SCREE_FUNCTION double probe_height(Vec3 position) const {
    const double height = plumb_height(block_, position, world_);
    track_.passage.probed_at = position;
    if (height < kInfinity) track_.passage.height = max(track_.passage.height, height);
    return height < kInfinity ? height : -kInfinity;
  }

  SCREE_FUNCTION void pass_cells(const MotionState& from, const MotionState& to) const {
    const PlanGrid& map = queue_.map;
    const Vec2 start = map.in_cells(plan(from.position)), end = map.in_cells(plan(to.position));
    const Vec2 way = end - start, last{floor(end.x), floor(end.y)};
    // It is too fast to follow, which its step will report.
    if (!(fabs(way.x) + fabs(way.y) < 1e6)) return;
    if (track_.passage.kinetic < 0) probe_height(from.position);
    include(from);
    for (Vec2 cell{floor(start.x), floor(start.y)}; cell.x != last.x || cell.y != last.y;) {
      const auto border = [](double index, double goal, double origin, double span) {
        return index == goal ? kInfinity : (index + (span > 0 ? 1 : 0) - origin) / span;
      };
      const double at_x = border(cell.x, last.x, start.x, way.x),
                   at_y = border(cell.y, last.y, start.y, way.y);
      const MotionState state = between(from, to, min(at_x, at_y));
      include(state);
      const double height = probe_height(state.position);
      queue_.push(passage_event(block_.id, map.cell_of(cell), track_.passage));
      track_.passage = {state.kinetic, norm(state.velocity), height, state.position};
      cell = cell + (at_x <= at_y ? Vec2{copysign(1.0, way.x), 0} : Vec2{0, copysign(1.0, way.y)});
    }
    include(to);
    // The top of a flight is flat, so this finds it within a few millimetres.
    if (norm_squared(to.position - track_.passage.probed_at) > square(0.25 * hull_.inner_radius))
      probe_height(to.position);
  }

  SCREE_FUNCTION void enter_zones(const MotionState& state) const {
    const PlanIndexView& zones = world_.map_features.zones;
    double mark = 0;
    zones.each_around(plan(state.position),
                      [&](int zone) { mark += static_cast<double>(splitmix64(zone) >> 24); });
    if (mark == track_.zones_hash || !is_on_the_map(state)) return;
    track_.zones_hash = mark;
    zones.each_around(plan(state.position), [&](int zone) { arrive(zone, state); });
  }
  SCREE_INLINE void arrive(int zone, const MotionState& state) const {
    queue_.push({.kind = EventKind::kArrival, .block = block_.id, .index = zone, .moment = state});
  }
  // A block that falls past the terrain's edge or through a gap is off the map. One that flies
  // over a gap is still on its way.
  SCREE_FUNCTION bool is_on_the_map(const MotionState& state) const {
    // The sine by which it may lie under the nearest rim, since the missing ground may slope.
    constexpr double kSteepest = 0.7;
    const TerrainView& terrain = world_.terrain;
    const Vec3 raised = state.position + block_.scar_offset;
    // There may be a floor under a raster.
    if (!terrain.raster.empty() &&
        terrain.raster.height_at(plan(raised)) > raised.z + hull_.outer_radius)
      return false;
    if (terrain.empty() || plumb_height(block_, state.position, world_) < kInfinity) return true;
    const SignedDistance rim = terrain.signed_distance(raised);
    return rim.past_boundary && rim.normal.z > -kSteepest &&
           is_over_gap(terrain, world_.extent, raised, state.velocity, hull_.outer_radius);
  }

  Block& block_;
  const Hull& hull_;
  Track& track_;
  BarrierHistory* barriers_;
  Reactions* reactions_;
  const WorldView& world_;
  const EventQueue& queue_;
};

}  // namespace scree::dem
