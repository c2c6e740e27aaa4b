#include "scree/solver/driver/ensemble/trajectory.hpp"

#include "scree/solver/driver/modules.hpp"

namespace scree {

TrajectorySampler::TrajectorySampler(const Scene& scene) : is_coupled_(!has_only_blocks(scene)) {}

void TrajectorySampler::sample(double time, std::span<const BlockRecord> blocks,
                               const std::function<void(const Event&, const MeanLoad&)>& add) {
  const double span = time - last_time_;
  if (is_coupled_) last_.resize(blocks.size());
  for (const BlockRecord& block : blocks) {
    if (!block.is_present() || !(block.is_released || (is_coupled_ && block.release->is_fixed)))
      continue;
    MeanLoad load;
    if (is_coupled_ && span > 0) {
      load = {(block.impulse - last_[block.id].linear) / span,
              (block.angular_impulse - last_[block.id].angular) / span};
    } else if (is_coupled_ && time > 0) {
      load = {uniform(NAN), uniform(NAN)};
    }
    add({.kind = EventKind::kSample,
         .block = block.id,
         .is_released = block.is_released,
         .moment = {time, block.position, block.velocity, norm(block.spin)},
         .speed = norm(block.velocity),
         .height = block.height,
         .spin = block.spin},
        load);
  }
  remember(time, blocks);
}

void TrajectorySampler::remember(double time, std::span<const BlockRecord> blocks) {
  if (!is_coupled_) return;
  last_time_ = time;
  last_.clear();
  for (const BlockRecord& block : blocks) last_.push_back({block.impulse, block.angular_impulse});
}

void TrajectorySampler::save(Snapshot& snapshot) const {
  if (!is_coupled_) return;
  snapshot.add("output/last_row/time", 1, {last_time_});
  snapshot.add_all<Impulses>("output/last_row", last_);
}

void TrajectorySampler::restore(const SavedState& saved, const Simulation& simulation) {
  if (!is_coupled_) return;
  if (saved.rows("output/last_row/time") == 0) {
    remember(simulation.time(), simulation.blocks());
    return;
  }
  last_time_ = saved.read_all("output/last_row/time").at(0);
  last_.resize(saved.rows("output/last_row/impulse"));
  saved.restore_all<Impulses>("output/last_row", last_);
}

}  // namespace scree
