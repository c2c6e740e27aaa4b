#include "scree/solver/dem/observers/load_probes.hpp"

namespace scree::dem {

LoadProbes::LoadProbes(const Scene& scene, const World& world, const char* group)
    : group_(group), interval_(scene.watch.probe_interval) {
  const std::vector<int> firsts = first_columns(scene.probes);
  for (std::size_t n = 0; n < scene.probes.size(); ++n) {
    const Probe& probe = scene.probes[n];
    if (!probe.is_load()) continue;
    LoadGauge gauge{probe.box.shifted(-world.origin()), probe.structure,
                    probe.position - world.origin(), probe.quantity == ProbeQuantity::kMoment};
    if (world.on_host().planar)
      gauge.box.low.y = -kInfinity, gauge.box.high.y = kInfinity, gauge.centre.y = 0;
    gauges_.host.push_back(gauge);
    columns_.push_back(firsts[n]);
  }
  gauges_.to_device();
  means_.resize(columns_.size());
}

void LoadProbes::add_step(std::span<const Vec3> readings, double time, double dt) {
  for (std::size_t n = 0; n < means_.size(); ++n) means_[n].add(readings[n], time, dt, interval_);
}

void LoadProbes::add_to(std::vector<double>& row) const {
  for (std::size_t n = 0; n < means_.size(); ++n) {
    for (int axis = 0; axis < 3; ++axis) row[columns_[n] + axis] += means_[n].mean[axis];
  }
}

// An older checkpoint has none, or lacks the probes that fences now get, which come last.
void LoadProbes::restore(const SavedState& saved) {
  const auto count = min<std::size_t>(saved.rows(group_ + "/forces"), means_.size());
  saved.restore_all(group_, std::span(means_).first(count));
}

}  // namespace scree::dem
