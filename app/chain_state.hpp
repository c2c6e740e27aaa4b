// How far a case with stages has come. It is the same on every rank.
#pragma once

#include "scree/io/write/stage_tables.hpp"
#include "scree/solver/landscape/erosion/ledger.hpp"

namespace scree::app {

struct ChainState {
  explicit ChainState(land::Stacks start);

  std::size_t stages_done() const { return records.size() - 1; }
  // Into the current record.
  void book(const erosion::Ledger& ledger, const land::Stacks& after);
  void end_stage(land::Stacks after);

  void save(Snapshot& snapshot) const;
  void restore(const Saved& saved);
  // How many are done, and how many have begun.
  static std::pair<std::size_t, std::size_t> stages_in(const Saved& saved);
  std::size_t stages_begun() const { return stages_done() + (has_begun ? 1 : 0); }

  land::Stacks stacks;
  std::vector<double> baseline;          // each column's solid, from which change is mapped
  std::vector<io::StageRecord> records;  // of the start, and of each stage that is done
  io::StageRecord current;
  bool has_begun = false;  // the next stage has saved some of its work
};

}  // namespace scree::app
