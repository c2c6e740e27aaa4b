// What the runs add up to. It has the same bits however they were shared out and merged.
#pragma once

#include <set>
#include <unordered_map>

#include "scree/postproc/hazard/cell_record.hpp"
#include "scree/postproc/hazard/deposits.hpp"
#include "scree/postproc/hazard/flows.hpp"
#include "scree/solver/driver/ensemble/runs.hpp"

namespace scree::hazard {

// Each lists its counts and tallies in `each`, in the order of the checkpoint format. What tells
// of lost blocks follows all else, and only if there are any.

// Of each block's first crossing, so that one that rocks on the line counts once.
struct LineRecord {
  Tally height, top_height, normal_height, energy, speed;
  std::int64_t held = 0, over = 0, broke = 0;
  std::int64_t adrift = 0;          // crossings with no ground below, which count for nothing else
  std::int64_t further_pieces = 0;  // of blocks that broke after they had crossed
  std::int64_t lost = 0;            // blocks, in gaps of the terrain before they had crossed

  std::int64_t reached() const { return energy.count() + further_pieces; }

  static void each(auto& self, const auto& visit) {
    visit(self.height, self.top_height, self.normal_height, self.energy, self.speed, self.over,
          self.broke, self.held, self.adrift, self.further_pieces);
  }
};

struct ZoneRecord {
  std::int64_t arrived = 0, stayed = 0;
  std::int64_t lost = 0;  // in gaps of the terrain, before they had arrived

  static void each(auto& self, const auto& visit) { visit(self.arrived, self.stayed); }
};

struct Sums {
  RunTotals totals;
  Tally reach_angles, shadow_angles;
  Box gaps;  // bounds the places where blocks were lost

  static void each(auto& self, const auto& visit) {
    auto& all = self.totals;
    visit(all.runs, all.steps, all.point_steps, all.stopped, all.exited, all.moving,
          all.stems_struck, all.stems_broken, self.reach_angles, self.shadow_angles);
  }
};

class Ledger {
 public:
  // Both outlive it.
  Ledger(const Scene& scene, const World& world);

  // Runs come one after the other. A run's events may come in several lots, before it is closed.
  void note(std::int64_t run, std::span<const Event> events);
  void close(const RunRecord& run);

  std::vector<double> packed() const;
  // Moves so many cells out, and all else, to be merged into another.
  std::vector<double> hand_over(std::size_t most_cells);
  void merge(std::span<const double> packed);

  const Scene& scene() const { return *scene_; }
  const Sums& sums() const { return sums_; }
  const std::unordered_map<int, CellRecord>& cells() const { return cells_; }
  const std::vector<LineRecord>& lines() const { return lines_; }
  const std::vector<ZoneRecord>& zones() const { return zones_; }
  const Deposits& deposits() const { return deposits_; }
  const Flows& flows() const { return flows_; }

 private:
  bool is_first(const Event& event);
  void inherit(const Event& birth);
  std::vector<double> packed(std::size_t cells) const;
  void note_stop(const BlockRecord& block);
  void note_loss(int block, Vec3 place);

  const Scene* scene_;
  const World* world_;
  Sums sums_;
  std::unordered_map<int, CellRecord> cells_;
  std::vector<LineRecord> lines_;
  std::vector<ZoneRecord> zones_;
  Deposits deposits_;
  Flows flows_;
  std::set<std::array<int, 3>> met_;  // kind, block and index, in the run that is open
};

}  // namespace scree::hazard
