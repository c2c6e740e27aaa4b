#include "scree/postproc/hazard/ledger.hpp"

#include <algorithm>

#include "scree/postproc/hazard/packing.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::hazard {
namespace {

// A packed ledger without flows begins with a duration, which cannot be this.
constexpr double kFlowsFollow = -1;

SCREE_FUNCTION void count_stay(const PlanIndexView& zones, Vec2 place, ZoneRecord* records) {
  zones.each_around(place, [&](int zone) { ++records[zone].stayed; });
}

}  // namespace

Ledger::Ledger(const Scene& scene, const World& world)
    : scene_(&scene),
      world_(&world),
      lines_(scene.lines.size()),
      zones_(scene.zones.size()),
      deposits_(scene, world) {}

bool Ledger::is_first(const Event& event) {
  return met_.insert({static_cast<int>(event.kind), event.block, event.index}).second;
}

// Shares are of the pieces, so each has been wherever its parent was. The first takes its place.
void Ledger::inherit(const Event& birth) {
  for (const EventKind kind : {EventKind::kCrossing, EventKind::kArrival}) {
    const int number = static_cast<int>(kind);
    for (auto met = met_.lower_bound({number, birth.index, 0});
         met != met_.end() && (*met)[0] == number && (*met)[1] == birth.index; ++met) {
      const int index = (*met)[2];
      met_.insert({number, birth.block, index});
      if (birth.is_first) continue;
      ++(kind == EventKind::kCrossing ? lines_[index].further_pieces : zones_[index].arrived);
    }
  }
}

void Ledger::note(std::int64_t run, std::span<const Event> events) {
  for (const Event& event : events) {
    // Off the map or over nodata, a passage is of no cell.
    if (event.kind == EventKind::kPassage && event.index >= 0 && std::isfinite(event.height)) {
      cells_[event.index].add_passage(run, {event.moment.kinetic, event.speed, event.height});
    } else if (event.kind == EventKind::kCrossing && event.outcome == Outcome::kAdrift) {
      ++lines_[event.index].adrift;
    } else if (event.kind == EventKind::kCrossing && is_first(event)) {
      LineRecord& line = lines_[event.index];
      line.energy.add(event.moment.kinetic);
      line.speed.add(event.speed);
      line.held += event.outcome == Outcome::kHeld;
      line.over += event.outcome == Outcome::kOver;
      line.broke += event.outcome == Outcome::kBroke;
      if (!std::isfinite(event.height)) continue;
      line.height.add(event.height);
      line.top_height.add(event.top_height);
      if (std::isfinite(event.normal_height)) line.normal_height.add(event.normal_height);
    } else if (event.kind == EventKind::kArrival && is_first(event)) {
      ++zones_[event.index].arrived;
    } else if (event.kind == EventKind::kBirth) {
      inherit(event);
    } else if (event.kind == EventKind::kStrike) {
      sums_.totals.stems_struck += event.is_first;
      sums_.totals.stems_broken += event.outcome == Outcome::kBroke;
    }
  }
}

void Ledger::close(const RunRecord& run) {
  note(run.run, run.events);
  RunTotals& totals = sums_.totals;
  ++totals.runs;
  totals.steps += run.steps;
  totals.point_steps += run.point_steps;
  totals.longest = max(totals.longest, run.time);
  if (scene_->watch.counts_volumes) deposits_.add(run.blocks);
  flows_.add(run.run, run.flow);
  for (const BlockRecord& block : run.blocks) {
    if (!block.counts()) continue;
    totals.exited += block.fate == Fate::kExited;
    totals.moving += block.fate == Fate::kMoving;
    if (block.fate == Fate::kStopped) note_stop(block);
    if (block.lost_at) note_loss(block.id, *block.lost_at);
  }
  met_.clear();
}

void Ledger::note_loss(int block, Vec3 place) {
  ++sums_.totals.lost;
  sums_.gaps.include(place);
  const auto has_met = [&](EventKind kind, int index) {
    return met_.contains({static_cast<int>(kind), block, index});
  };
  for (int n = 0; n < std::ssize(lines_); ++n) lines_[n].lost += !has_met(EventKind::kCrossing, n);
  for (int n = 0; n < std::ssize(zones_); ++n) zones_[n].lost += !has_met(EventKind::kArrival, n);
}

void Ledger::note_stop(const BlockRecord& block) {
  ++sums_.totals.stopped;
  if (block.lost_at) return;
  if (scene_->watch.map.columns > 0) {
    const int cell = scene_->watch.map.cell_at(plan(block.position));
    if (cell >= 0) cells_[cell].add_deposit();
  }
  if (!zones_.empty()) {
    count_stay(world_->on_host().map_features.zones, plan(block.position - world_->origin()),
               zones_.data());
  }
  if (block.held_by >= 0) return;
  if (block.is_far_from(block.start)) sums_.reach_angles.add(block.reach_angle());
  if (block.apex) sums_.shadow_angles.add(block.shadow_angle());
}

std::vector<double> Ledger::packed() const { return packed(cells_.size()); }

std::vector<double> Ledger::hand_over(std::size_t most_cells) {
  const std::size_t count = min(most_cells, cells_.size());
  std::vector<double> values = packed(count);
  cells_.erase(cells_.begin(), std::next(cells_.begin(), static_cast<std::ptrdiff_t>(count)));
  sums_ = {};
  flows_ = {};
  deposits_ = Deposits(*scene_, *world_);
  std::ranges::fill(lines_, LineRecord{});
  std::ranges::fill(zones_, ZoneRecord{});
  return values;
}

std::vector<double> Ledger::packed(std::size_t cells) const {
  std::vector<double> values;
  if (!flows_.empty()) {
    values.push_back(kFlowsFollow);
    flows_.pack(values);
  }
  values.push_back(sums_.totals.longest);
  pack_record(sums_, values);
  for (const LineRecord& line : lines_) pack_record(line, values);
  for (const ZoneRecord& zone : zones_) pack_record(zone, values);
  pack_field(std::ssize(met_), values);
  for (const auto& meeting : met_) values.insert(values.end(), meeting.begin(), meeting.end());
  values.push_back(static_cast<double>(cells));
  for (auto cell = cells_.begin(); cells > 0; ++cell, --cells) {
    values.push_back(cell->first);
    cell->second.pack(values);
  }
  if (scene_->watch.counts_volumes) deposits_.pack(values);
  if (sums_.totals.lost == 0) return values;
  pack_field(sums_.totals.lost, values);
  for (const Vec3 corner : {sums_.gaps.low, sums_.gaps.high})
    values.insert(values.end(), {corner.x, corner.y, corner.z});
  for (const LineRecord& line : lines_) pack_field(line.lost, values);
  for (const ZoneRecord& zone : zones_) pack_field(zone.lost, values);
  return values;
}

void Ledger::merge(std::span<const double> packed) {
  Unpacker values(packed);
  const auto index = [&] { return static_cast<int>(values.whole()); };
  if (!packed.empty() && packed.front() == kFlowsFollow) {
    values.real();
    flows_.merge(values);
  }
  sums_.totals.longest = max(sums_.totals.longest, values.real());
  merge_record(sums_, values);
  for (LineRecord& line : lines_) merge_record(line, values);
  for (ZoneRecord& zone : zones_) merge_record(zone, values);
  for (std::int64_t left = values.whole(); left > 0; --left)
    met_.insert({index(), index(), index()});
  for (std::int64_t left = values.whole(); left > 0; --left) cells_[index()].merge(values);
  if (scene_->watch.counts_volumes) deposits_.merge(values);
  if (values.empty()) return;
  merge_field(sums_.totals.lost, values);
  for (int corner = 0; corner < 2; ++corner)
    sums_.gaps.include(Vec3{values.real(), values.real(), values.real()});
  for (LineRecord& line : lines_) merge_field(line.lost, values);
  for (ZoneRecord& zone : zones_) merge_field(zone.lost, values);
}

}  // namespace scree::hazard
