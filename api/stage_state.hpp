// How far a case with stages has come. It is the same on every rank.
#pragma once

#include "scree/io/write/stage_tables.hpp"
#include "scree/solver/landscape/erosion/sediment_budget.hpp"

namespace scree::api {

// In m3 of solid.
inline double volume_gained(const landscape::LayerStacks& before,
                            const landscape::LayerStacks& after) {
  return static_cast<double>(after.solid_volume() - before.solid_volume()) * before.grid().unit();
}

struct StageState {
  // The names of its tables in a checkpoint.
  static constexpr const char *kRecords = "stages/done", *kCurrent = "stages/current",
                              *kCounts = "stages/counts", *kBaseline = "land/baseline";

  explicit StageState(landscape::LayerStacks start)
      : stacks(std::move(start)), baseline(stacks.solids()) {
    records.emplace_back().measure(stacks);
  }

  std::size_t stages_done() const { return records.size() - 1; }
  std::size_t stages_begun() const { return stages_done() + (has_begun ? 1 : 0); }
  // The current stage's key in the case file.
  std::string key() const { return "stage." + std::to_string(stages_done()); }

  // Enters the sediment budget of an erosion stage in the current record.
  void book(const erosion::SedimentBudget& ledger, const landscape::LayerStacks& after) {
    const auto volume = [&](std::int64_t units) {
      return static_cast<double>(units) * stacks.grid().unit();
    };
    const io::StageRecord& before = records.back();
    // A restart knows the land before the stage only by its record.
    const std::int64_t solid_before =
        std::llround((before.bedrock + before.weak + before.rocks + before.sand) / volume(1));
    current.eroded = volume(ledger.eroded), current.supplied = volume(ledger.supplied);
    current.deposited = volume(ledger.deposited), current.carried = volume(ledger.carried);
    current.left = volume(ledger.left);
    current.regridded =
        volume(after.solid_volume() - solid_before - ledger.deposited + ledger.eroded);
    current.hits = static_cast<double>(ledger.hits);
    current.batches = static_cast<double>(ledger.batches);
  }

  void end_stage(landscape::LayerStacks after) {
    stacks = std::move(after);
    current.measure(stacks);
    records.push_back(std::exchange(current, {}));
    has_begun = false;
  }

  void save(Snapshot& snapshot) const {
    stacks.save(snapshot);
    snapshot.add(kBaseline, 1, baseline);
    snapshot.add_all<io::StageRecord>(kRecords, records);
    snapshot.add_one(kCurrent, current);
    snapshot.add(kCounts, 1,
                 {static_cast<double>(stages_done()), static_cast<double>(stages_begun())});
  }

  void restore(const SavedState& saved) {
    stacks = stacks.restored(saved);
    baseline = saved.read_all(kBaseline);
    const auto [done, begun] = stages_in(saved);
    records.resize(done + 1);
    saved.restore_all<io::StageRecord>(kRecords, records);
    saved.restore_one(kCurrent, current);
    has_begun = begun > done;
  }

  // How many stages of a checkpoint are done, and how many have begun.
  static std::pair<std::size_t, std::size_t> stages_in(const SavedState& saved) {
    if (saved.rows(kCounts) == 0)
      throw bad_input("the checkpoint is of a case without stages. Begin a new run.");
    const std::vector<double> counts = saved.read_all(kCounts);
    return {static_cast<std::size_t>(counts.at(0)), static_cast<std::size_t>(counts.at(1))};
  }

  landscape::LayerStacks stacks;
  std::vector<double> baseline;          // each column's solid, from which change is mapped
  std::vector<io::StageRecord> records;  // of the start, and of each stage that is done
  io::StageRecord current;
  bool has_begun = false;  // the next stage has saved some of its work
};

}  // namespace scree::api
