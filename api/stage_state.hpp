// How far a case with stages has come. It is the same on every rank.
#pragma once

#include "scree/io/write/stage_tables.hpp"
#include "scree/solver/landscape/erosion/sediment_budget.hpp"

namespace scree::api {

struct StageState {
  explicit StageState(landscape::LayerStacks start);

  std::size_t stages_done() const { return records.size() - 1; }
  // Into the current record.
  void book(const erosion::SedimentBudget& ledger, const landscape::LayerStacks& after);
  void end_stage(landscape::LayerStacks after);

  void save(Snapshot& snapshot) const;
  void restore(const SavedState& saved);
  // How many are done, and how many have begun.
  static std::pair<std::size_t, std::size_t> stages_in(const SavedState& saved);
  std::size_t stages_begun() const { return stages_done() + (has_begun ? 1 : 0); }

  landscape::LayerStacks stacks;
  std::vector<double> baseline;          // each column's solid, from which change is mapped
  std::vector<io::StageRecord> records;  // of the start, and of each stage that is done
  io::StageRecord current;
  bool has_begun = false;  // the next stage has saved some of its work
};

}  // namespace scree::api
