#include "scree/postproc/converge/block_gauge.hpp"

#include <fmt/format.h>

namespace scree::converge {
namespace {

const char* remark_on(Fate fate) {
  if (fate == Fate::kMoving) return "The block still moves at the end.";
  if (fate == Fate::kExited) return "The block has left the terrain or the domain.";
  return fate == Fate::kBroken ? "The block has broken, and its pieces do not count." : "";
}

}  // namespace

BlockGauge::BlockGauge(const Scene& scene, const World& world, double window)
    : bed_(scene, world),
      length_scale_(length_scale(scene, world)),
      window_(window),
      schedule_(window),
      tracks_(scene.blocks.size()) {
  schedule_.mark(0, 0);
}

void BlockGauge::look(const Simulation& simulation) {
  const double time = simulation.time(), dt = simulation.last_dt();
  const bool is_due = schedule_.due(time, dt);
  if (tracks_.empty() || (!is_due && !simulation.finished())) return;
  const std::vector<BlockRecord> blocks = simulation.blocks();
  for (std::size_t id = 0; id < tracks_.size(); ++id) {
    if (!blocks[id].is_present()) continue;
    Track& track = tracks_[id];
    const double before = track.deepest.depth;
    track.deepest = bed_.deepest(blocks[id], track.deepest);
    track.is_sinking = track.deepest.depth - before > kRestSpeed * (time - start_);
  }
  // The force in a last, short window would be noisier than the others.
  if (!is_due) return;
  const std::vector<double> impulses = simulation.field("blocks", "impulse").fetch();
  for (std::size_t id = 0; id < tracks_.size(); ++id) {
    Track& track = tracks_[id];
    const Vec3 impulse{impulses[3 * id], impulses[3 * id + 1], impulses[3 * id + 2]};
    track.peak_force = max(track.peak_force, norm(impulse - track.impulse) / (time - start_));
    track.impulse = impulse;
  }
  schedule_.mark(time, dt);
  start_ = time;
}

void BlockGauge::add_readings(std::span<const BlockRecord> blocks, Readings& readings) const {
  for (std::size_t id = 0; id < tracks_.size(); ++id) {
    const Track& track = tracks_[id];
    const BlockRecord& block = blocks[id];
    const std::string name = fmt::format("block.{}", id);
    const char* if_gone = block.is_present() ? "" : remark_on(block.fate);
    if (bed_.exists()) {
      readings.push_back(
          {name + ".depth", "m", track.deepest.depth, length_scale_,
           block.is_present() && track.is_sinking ? "The block still sinks at the end." : if_gone});
    }
    readings.push_back({name + ".peak_force", "N", track.peak_force, 0, if_gone});
    if (block.release->is_fixed) continue;
    readings.push_back(
        {name + ".run_out", "m", block.run_out(), length_scale_, remark_on(block.fate)});
  }
}

void BlockGauge::save(Snapshot& snapshot) const {
  if (tracks_.empty()) return;
  snapshot.add_one("gauge", *this);
  snapshot.add_one("gauge/schedule", schedule_);
  snapshot.add_all<Track>("gauge/blocks", tracks_);
}

bool BlockGauge::restore(const SavedState& saved) {
  if (tracks_.empty()) return true;
  if (saved.rows("gauge/window") == 0 || saved.read_all("gauge/window").at(0) != window_)
    return false;
  saved.restore_one("gauge", *this);
  saved.restore_one("gauge/schedule", schedule_);
  saved.restore_all<Track>("gauge/blocks", tracks_);
  return true;
}

}  // namespace scree::converge
