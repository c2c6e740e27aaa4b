// Follows a block over the map: notes its passages, crossings and arrivals, and lets fences act.
#pragma once

#include "scree/solver/events.hpp"
#include "scree/solver/rigid/block.hpp"
#include "scree/solver/world.hpp"

namespace scree::rigid {

// Where kernels leave events. Each block's come in order. Past the capacity they are only counted,
// so that the host can make room and have the work done again.
struct Journal {
  Event* events = nullptr;
  int* count = nullptr;
  int capacity = 0;
  PlanGrid map;                       // has no cells if there are no maps
  double slowest_impact = kInfinity;  // m/s, that is noted

  SCREE_FUNCTION void note(const Event& event) const {
    const int slot = Kokkos::atomic_fetch_add(count, 1);
    if (slot < capacity) events[slot] = event;
  }
};

// From above the scar, if the block is in one.
SCREE_INLINE double plumb_height(const Block& block, Vec3 position, const Surroundings& around) {
  return position.z - around.ground_below(position + Vec3{0, 0, 2 * norm(block.sink)});
}

SCREE_INLINE Moment moment_of(const Block& block, Vec3 spin, double time) {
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

class Witness {
 public:
  SCREE_INLINE Witness(int id, Block& block, const Hull& hull, const Surroundings& around,
                       const Journal& journal)
      : id_(id), block_(block), hull_(hull), around_(around), journal_(journal) {}

  SCREE_INLINE static bool is_needed(const Surroundings& around, const Journal& journal) {
    return journal.map.columns > 0 || !around.cover.lines.empty() || !around.cover.zones.empty();
  }

  SCREE_FUNCTION Event event(EventKind kind, const Moment& moment) const {
    return {.kind = kind,
            .block = id_,
            .is_released = block_.is_released,
            .moment = moment,
            .speed = norm(moment.velocity),
            .height = plumb_height(block_, moment.position, around_)};
  }

  // Over a substep, at whose end the block now is.
  SCREE_OUTLINED void follow(const Moment& from, Moment to) const {
    if (!around_.cover.lines.empty()) cross_lines(from, to);
    if (journal_.map.columns > 0) pass_cells(from, to);
    if (around_.cover.zones.empty()) return;
    if (block_.zones_mark < 0) enter_zones(from);
    // It may be through a narrow one within the substep.
    around_.cover.zones.each_crossing(plan(from.position), plan(to.position),
                                      [&](const PlanCrossing& border) {
                                        const Moment moment = between(from, to, border.fraction);
                                        if (is_on_the_map(moment)) arrive(border.owner, moment);
                                      });
    enter_zones(to);
  }

 private:
  SCREE_INLINE static Moment between(const Moment& a, const Moment& b, double share) {
    return {a.time + share * (b.time - a.time), a.position + share * (b.position - a.position),
            a.velocity + share * (b.velocity - a.velocity), a.spin + share * (b.spin - a.spin),
            a.kinetic + share * (b.kinetic - a.kinetic)};
  }

  // In the order that it meets them. A fence that holds it ends the path there.
  SCREE_FUNCTION void cross_lines(const Moment& from, Moment& to) const {
    const auto is_before = [](const PlanCrossing& a, const PlanCrossing& b) {
      return a.fraction < b.fraction || (a.fraction == b.fraction && a.owner < b.owner);
    };
    double kept = 1;  // of the kinetic energy, after the fences so far
    for (PlanCrossing last{-1, -1}; !block_.is_held();) {
      PlanCrossing next{-1, kInfinity};
      around_.cover.lines.each_crossing(
          plan(from.position), plan(to.position), [&](const PlanCrossing& crossing) {
            if (is_before(last, crossing) && is_before(crossing, next)) next = crossing;
          });
      if (next.owner < 0) break;
      last = next;
      const Moment moment = slowed(between(from, to, next.fraction), kept);
      const Event crossing = crossing_event(next, moment);
      journal_.note(crossing);
      if (crossing.outcome == Outcome::kBroke) kept *= 1 - crossing.absorbed / moment.kinetic;
      if (crossing.outcome != Outcome::kHeld) continue;
      // Just short of the line, so that it does not count as behind it.
      to = slowed(between(from, to, max(next.fraction - 1e-3, 0.0)), kept);
      block_.position = to.position;
      block_.held_by = next.owner;
      kept = 0;
    }
    if (kept == 1) return;
    block_.clear_for = 0;
    block_.velocity = sqrt(kept) * block_.velocity;
    block_.angular_momentum = sqrt(kept) * block_.angular_momentum;
  }

  SCREE_INLINE static Moment slowed(const Moment& moment, double kept) {
    return {moment.time, moment.position, sqrt(kept) * moment.velocity, sqrt(kept) * moment.spin,
            kept * moment.kinetic};
  }

  SCREE_FUNCTION Event crossing_event(const PlanCrossing& crossing, const Moment& moment) const {
    const LineRole& role = around_.cover.roles[crossing.owner];
    Event e = event(EventKind::kCrossing, moment);
    e.index = crossing.owner;
    e.station = crossing.station;
    e.approach = dot(plan(moment.velocity), crossing.normal);
    e.top_height = e.height - hull_.lowest(-block_.pose().rotation.z);
    const Surface ground =
        around_.mantle.facet_count > 0 ? Surface{around_.mantle} : around_.terrain;
    e.normal_height = ground.sound(moment.position).distance;
    if (role.is_apex && !block_.has_apex) {
      block_.apex = moment.position - Vec3{0, 0, e.height};
      block_.has_apex = e.height < kInfinity;
    }
    if (!is_on_the_map(moment)) e.outcome = Outcome::kAdrift;
    if (role.height == 0 || e.outcome == Outcome::kAdrift) return e;
    e.outcome = e.height > role.height           ? Outcome::kOver
                : moment.kinetic > role.capacity ? Outcome::kBroke
                                                 : Outcome::kHeld;
    if (e.outcome != Outcome::kOver) e.absorbed = min(moment.kinetic, role.capacity);
    return e;
  }

  SCREE_INLINE void include(const Moment& moment) const {
    block_.passage.kinetic = max(block_.passage.kinetic, moment.kinetic);
    block_.passage.speed = max(block_.passage.speed, norm(moment.velocity));
  }
  SCREE_FUNCTION double sound_height(Vec3 position) const {
    const double height = plumb_height(block_, position, around_);
    block_.passage.sounded_at = position;
    if (height < kInfinity) block_.passage.height = max(block_.passage.height, height);
    return height < kInfinity ? height : -kInfinity;
  }

  SCREE_FUNCTION void pass_cells(const Moment& from, const Moment& to) const {
    const PlanGrid& map = journal_.map;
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
      const Moment moment = between(from, to, min(at_x, at_y));
      include(moment);
      const double height = sound_height(moment.position);
      journal_.note(passage_event(id_, map.cell_of(cell), block_.passage));
      block_.passage = {moment.kinetic, norm(moment.velocity), height, moment.position};
      cell = cell + (at_x <= at_y ? Vec2{copysign(1.0, way.x), 0} : Vec2{0, copysign(1.0, way.y)});
    }
    include(to);
    // The top of a flight is flat, so this finds it within a few millimetres.
    if (norm_squared(to.position - block_.passage.sounded_at) > square(0.25 * hull_.inner_radius))
      sound_height(to.position);
  }

  SCREE_FUNCTION void enter_zones(const Moment& moment) const {
    const PlanIndex& zones = around_.cover.zones;
    double mark = 0;
    zones.each_around(plan(moment.position),
                      [&](int zone) { mark += static_cast<double>(scramble(zone) >> 24); });
    if (mark == block_.zones_mark || !is_on_the_map(moment)) return;
    block_.zones_mark = mark;
    zones.each_around(plan(moment.position), [&](int zone) { arrive(zone, moment); });
  }
  SCREE_INLINE void arrive(int zone, const Moment& moment) const {
    journal_.note({.kind = EventKind::kArrival, .block = id_, .index = zone, .moment = moment});
  }
  // One that falls past the terrain's edge, or through a hole, is nowhere.
  SCREE_INLINE bool is_on_the_map(const Moment& moment) const {
    return around_.terrain.empty() || plumb_height(block_, moment.position, around_) < kInfinity;
  }

  int id_;
  Block& block_;
  const Hull& hull_;
  const Surroundings& around_;
  const Journal& journal_;
};

}  // namespace scree::rigid
