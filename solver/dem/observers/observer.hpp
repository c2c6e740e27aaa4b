// Follows a block over the map: notes its passages, crossings and arrivals, and lets fences act.
#pragma once

#include "scree/solver/core/events.hpp"
#include "scree/solver/dem/bodies/block.hpp"
#include "scree/solver/terrain/gap_detection.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::dem {

// Where kernels leave events. Each block's come in order. Past the capacity they are only counted,
// so that the host can make room and have the work done again.
struct EventQueue {
  Event* events = nullptr;
  int* count = nullptr;
  int capacity = 0;
  PlanGrid map;                       // has no cells if there are no maps
  double slowest_impact = kInfinity;  // m/s, that is noted
  int cleared = -1;                   // the fence at which a block need not wait for its turn

  SCREE_FUNCTION void note(const Event& event) const {
    const int slot = Kokkos::atomic_fetch_add(count, 1);
    if (slot < capacity) events[slot] = event;
  }
};

// From above the scar, if the block is in one.
SCREE_INLINE double plumb_height(const Block& block, Vec3 position, const WorldView& around) {
  return position.z - around.ground_below(position + Vec3{0, 0, 2 * norm(block.sink)});
}

// J that a stem or a fence can still absorb, as far as the block can know.
SCREE_INLINE double capacity_left(const Block& block, const MapFeaturesView& map_features,
                                  int number, double capacity) {
  return min(block.strikes.left_in(number, capacity),
             map_features.absorbed ? capacity - map_features.absorbed[number] : capacity);
}

SCREE_INLINE MotionState moment_of(const Block& block, Vec3 spin, double time) {
  return {time, block.position, block.velocity, norm(spin), block.kinetic(spin)};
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
  SCREE_INLINE Observer(int id, Block& block, const Hull& hull, const WorldView& around,
                        const EventQueue& queue)
      : id_(id), block_(block), hull_(hull), around_(around), queue_(queue) {}

  SCREE_INLINE static bool is_needed(const WorldView& around, const EventQueue& queue) {
    return queue.map.columns > 0 || !around.map_features.lines.empty() ||
           !around.map_features.zones.empty();
  }

  SCREE_FUNCTION Event event(EventKind kind, const MotionState& moment) const {
    return {.kind = kind,
            .block = id_,
            .is_released = block_.is_released,
            .moment = moment,
            .speed = norm(moment.velocity),
            .height = plumb_height(block_, moment.position, around_)};
  }

  // Over a substep, at whose end the block now is.
  SCREE_OUTLINED void follow(const MotionState& from, MotionState to) const {
    if (!around_.map_features.lines.empty()) cross_lines(from, to);
    if (queue_.map.columns > 0) pass_cells(from, to);
    if (around_.map_features.zones.empty()) return;
    if (block_.zones_mark < 0) enter_zones(from);
    // It may be through a narrow one within the substep.
    around_.map_features.zones.each_crossing(
        plan(from.position), plan(to.position), [&](const PlanCrossing& border) {
          const MotionState moment = between(from, to, border.fraction);
          if (is_on_the_map(moment)) arrive(border.owner, moment);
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

  // In the order that it meets them. A fence that holds it ends the path there.
  SCREE_FUNCTION void cross_lines(const MotionState& from, MotionState& to) const {
    const auto is_before = [](const PlanCrossing& a, const PlanCrossing& b) {
      return a.fraction < b.fraction || (a.fraction == b.fraction && a.owner < b.owner);
    };
    double kept = 1;  // of the kinetic energy, after the fences so far
    for (PlanCrossing last{-1, -1}; !block_.is_held();) {
      PlanCrossing next{-1, kInfinity};
      around_.map_features.lines.each_crossing(
          plan(from.position), plan(to.position), [&](const PlanCrossing& crossing) {
            if (is_before(last, crossing) && is_before(crossing, next)) next = crossing;
          });
      if (next.owner < 0) break;
      last = next;
      const MotionState moment = slowed(between(from, to, next.fraction), kept);
      Event crossing = crossing_event(next, moment);
      const NetLoad load = meet_fence(next, crossing);
      // Just short of the line, so that it does not count as behind it.
      const Vec3 short_of = between(from, to, max(next.fraction - 1e-3, 0.0)).position;
      const bool waits = is_shared(next.owner) && load.is_covered && load.energy > 0;
      if (is_shared(next.owner) && load.energy > 0) {
        Event noted{.kind = EventKind::kLoad,
                    .block = id_,
                    .index = around_.map_features.stem_count + next.owner,
                    .outcome = waits ? Outcome::kHeld : Outcome::kOver,
                    .moment = moment,
                    .absorbed = moment.kinetic,
                    .point = between(from, to, min(next.fraction + 1e-3, 1.0)).position};
        noted.moment.position = short_of;
        queue_.note(noted);
      }
      if (!waits) {
        queue_.note(crossing);
        if (load.energy > 0)
          block_.strikes.note(around_.map_features.stem_count + next.owner,
                              load.left - load.energy);
        if (crossing.absorbed > 0) kept *= 1 - crossing.absorbed / moment.kinetic;
        if (crossing.outcome != Outcome::kHeld) continue;
        kept = 0;
      }
      to = moment;
      block_.position = to.position = short_of;
      block_.held_by = next.owner;
      block_.clear_for = 0;
    }
    if (kept == 1) return;
    block_.clear_for = 0;
    block_.velocity = sqrt(kept) * block_.velocity;
    block_.angular_momentum = sqrt(kept) * block_.angular_momentum;
  }

  SCREE_INLINE bool is_shared(int line) const {
    return around_.map_features.is_shared && line != queue_.cleared;
  }

  struct NetLoad {
    bool is_covered = false;
    double left = 0, energy = 0;  // J that the fence could absorb, and that it now loses
  };

  // Decides the crossing's outcome. A block that strikes the net but is not covered by it wears it
  // in full and is not slowed, which errs on the side of what lies below.
  SCREE_FUNCTION NetLoad meet_fence(const PlanCrossing& crossing, Event& e) const {
    const MapFeaturesView& map_features = around_.map_features;
    const LineRole& role = map_features.roles[crossing.owner];
    if (role.height == 0 || e.outcome == Outcome::kAdrift) return {};
    e.outcome = Outcome::kOver;
    const Mat3 rotation = block_.pose().rotation;
    if (e.height + hull_.lowest(rotation.z) >= role.height) return {};
    const double left = capacity_left(block_, map_features,
                                      map_features.stem_count + crossing.owner, role.capacity);
    const NetLoad load{e.top_height <= role.height && !passes_an_end(crossing, e, rotation), left,
                       min(e.moment.kinetic, left)};
    if (!load.is_covered) return load;
    e.outcome = e.moment.kinetic > left || left <= 0 ? Outcome::kBroke : Outcome::kHeld;
    e.absorbed = load.energy;
    return load;
  }

  // Does the block reach past an end of the net, as seen square to it?
  SCREE_FUNCTION bool passes_an_end(const PlanCrossing& crossing, const Event& e,
                                    const Mat3& rotation) const {
    const Vec2 along{-crossing.normal.y, crossing.normal.x};
    const Vec3 own_along = at_height(along, 0) * rotation;
    for (int n = 0; n < around_.map_features.end_count; ++n) {
      const FenceEnd& end = around_.map_features.ends[n];
      const Vec2 way = end.place - plan(e.moment.position);
      if (end.line == crossing.owner && e.top_height > end.next_height &&
          fabs(dot(way, crossing.normal)) < hull_.outer_radius &&
          dot(way, along) > hull_.lowest(own_along) && dot(way, along) < -hull_.lowest(-own_along))
        return true;
    }
    return false;
  }

  SCREE_INLINE static MotionState slowed(const MotionState& moment, double kept) {
    return {moment.time, moment.position, sqrt(kept) * moment.velocity, sqrt(kept) * moment.spin,
            kept * moment.kinetic};
  }

  SCREE_FUNCTION Event crossing_event(const PlanCrossing& crossing,
                                      const MotionState& moment) const {
    const LineRole& role = around_.map_features.roles[crossing.owner];
    Event e = event(EventKind::kCrossing, moment);
    e.index = crossing.owner;
    e.station = crossing.station;
    e.approach = dot(plan(moment.velocity), crossing.normal);
    e.top_height = e.height - hull_.lowest(-block_.pose().rotation.z);
    const TerrainView ground =
        around_.mantle.facet_count > 0 ? TerrainView{around_.mantle} : around_.terrain;
    e.normal_height = ground.signed_distance_two_sided(moment.position).distance;
    if (role.is_apex && !block_.has_apex) {
      block_.apex = moment.position - Vec3{0, 0, e.height};
      block_.has_apex = e.height < kInfinity;
    }
    if (!is_on_the_map(moment)) e.outcome = Outcome::kAdrift;
    return e;
  }

  SCREE_INLINE void include(const MotionState& moment) const {
    block_.passage.kinetic = max(block_.passage.kinetic, moment.kinetic);
    block_.passage.speed = max(block_.passage.speed, norm(moment.velocity));
  }
  SCREE_FUNCTION double sound_height(Vec3 position) const {
    const double height = plumb_height(block_, position, around_);
    block_.passage.sounded_at = position;
    if (height < kInfinity) block_.passage.height = max(block_.passage.height, height);
    return height < kInfinity ? height : -kInfinity;
  }

  SCREE_FUNCTION void pass_cells(const MotionState& from, const MotionState& to) const {
    const PlanGrid& map = queue_.map;
    const Vec2 start = map.in_cells(plan(from.position)), end = map.in_cells(plan(to.position));
    const Vec2 way = end - start, last{floor(end.x), floor(end.y)};
    // It is too fast to follow, which its step will report.
    if (!(fabs(way.x) + fabs(way.y) < 1e6)) return;
    if (block_.passage.kinetic < 0) sound_height(from.position);
    include(from);
    for (Vec2 cell{floor(start.x), floor(start.y)}; cell.x != last.x || cell.y != last.y;) {
      const auto border = [](double index, double goal, double origin, double span) {
        return index == goal ? kInfinity : (index + (span > 0 ? 1 : 0) - origin) / span;
      };
      const double at_x = border(cell.x, last.x, start.x, way.x),
                   at_y = border(cell.y, last.y, start.y, way.y);
      const MotionState moment = between(from, to, min(at_x, at_y));
      include(moment);
      const double height = sound_height(moment.position);
      queue_.note(passage_event(id_, map.cell_of(cell), block_.passage));
      block_.passage = {moment.kinetic, norm(moment.velocity), height, moment.position};
      cell = cell + (at_x <= at_y ? Vec2{copysign(1.0, way.x), 0} : Vec2{0, copysign(1.0, way.y)});
    }
    include(to);
    // The top of a flight is flat, so this finds it within a few millimetres.
    if (norm_squared(to.position - block_.passage.sounded_at) > square(0.25 * hull_.inner_radius))
      sound_height(to.position);
  }

  SCREE_FUNCTION void enter_zones(const MotionState& moment) const {
    const PlanIndexView& zones = around_.map_features.zones;
    double mark = 0;
    zones.each_around(plan(moment.position),
                      [&](int zone) { mark += static_cast<double>(splitmix64(zone) >> 24); });
    if (mark == block_.zones_mark || !is_on_the_map(moment)) return;
    block_.zones_mark = mark;
    zones.each_around(plan(moment.position), [&](int zone) { arrive(zone, moment); });
  }
  SCREE_INLINE void arrive(int zone, const MotionState& moment) const {
    queue_.note({.kind = EventKind::kArrival, .block = id_, .index = zone, .moment = moment});
  }
  // One that falls past the terrain's edge, or has fallen through a gap, is nowhere. One that flies
  // over a gap is still on its way.
  SCREE_FUNCTION bool is_on_the_map(const MotionState& moment) const {
    // The sine by which it may lie under the nearest rim, since the missing ground may slope.
    constexpr double kSteepest = 0.7;
    const TerrainView& terrain = around_.terrain;
    const Vec3 raised = moment.position + block_.sink;
    // There may be a floor under a raster.
    if (!terrain.raster.empty() &&
        terrain.raster.height_at(plan(raised)) > raised.z + hull_.outer_radius)
      return false;
    if (terrain.empty() || plumb_height(block_, moment.position, around_) < kInfinity) return true;
    const SignedDistance rim = terrain.signed_distance(raised);
    return rim.past_boundary && rim.normal.z > -kSteepest &&
           is_over_gap(terrain, around_.extent, raised, moment.velocity, hull_.outer_radius);
  }

  int id_;
  Block& block_;
  const Hull& hull_;
  const WorldView& around_;
  const EventQueue& queue_;
};

}  // namespace scree::dem
