#include "scree/solver/mpm/observers/observers.hpp"

#include "scree/solver/mpm/observers/samples.hpp"

namespace scree::mpm {

Observers::Observers(const Space& space, const Scene& scene, const World& world,
                     const Points& points, const Grid& grid, const Communicator& ranks)
    : space_(space),
      scene_(scene),
      points_(points),
      grid_(grid),
      ranks_(ranks),
      origin_(world.origin()),
      loads_(scene, world, grid.spacing()),
      crossings_(space, scene, world, grid.spacing(), ranks),
      flow_(space, scene, world, grid.spacing(), ranks),
      traced_(scene.probes.size()) {
  for (const Probe& probe : scene.probes) gauges_.emplace_back(probe, world, grid.spacing());
}

void Observers::start() {
  for (std::size_t n = 0; n < traced_.size(); ++n) {
    if (scene_.probes[n].quantity == ProbeQuantity::kTracer)
      traced_[n] = nearest_point(space_, points_, scene_.probes[n].position - origin_, ranks_);
  }
  flow_.after_step(points_, grid_, 0, 0);
}

void Observers::end_step(double time, double dt, double top_speed) {
  time_ = time;
  crossings_.end_step(time, dt);
  flow_.after_step(points_, grid_, time, top_speed * dt);
}

std::vector<double> Observers::read(int index) {
  const Probe& probe = scene_.probes[index];
  if (probe.is_load()) return {loads_.mean(index).x, loads_.mean(index).y, loads_.mean(index).z};
  if (probe.is_flux()) return crossings_.read(index, probe.quantity == ProbeQuantity::kDischarge);
  if (probe.quantity == ProbeQuantity::kStress)
    return stress_in(space_, points_, grid_.spacing(), probe.box.shifted(-origin_), ranks_);
  if (probe.quantity == ProbeQuantity::kTracer)
    return tracer_state(space_, points_, traced_[index], ranks_);
  return {gauges_[index].read(space_, points_, scene_.run.gravity, ranks_)};
}

void Observers::add_probes(std::vector<double>& row) {
  auto column = row.begin();
  for (int index = 0; index < std::ssize(scene_.probes); ++index) {
    for (const double value : read(index)) *column++ += value;
  }
}

void Observers::add_flow(FlowRecord& flow, std::span<const LayerGain> gains) {
  flow_.add_to(flow, points_, grid_, time_, gains);
  const std::vector<FlowCount> lines = crossings_.counts();
  flow.lines.resize(lines.size());
  flow.peak_loads.resize(lines.size());
  for (int n = 0; n < std::ssize(lines); ++n) {
    flow.lines[n] += lines[n];
    flow.peak_loads[n] += loads_.peak_on(scene_.structure_of_line(n));
  }
}

void Observers::save(Snapshot& snapshot) {
  loads_.save(snapshot);
  crossings_.save(snapshot);
  flow_.save(snapshot);
  if (!traced_.empty()) snapshot.add("probes/traced", 1, traced_);
}

void Observers::restore(const SavedState& saved, double time, double dt) {
  time_ = time;
  loads_.restore(saved);
  crossings_.restore(saved, time, dt);
  flow_.restore(saved);
  if (saved.rows("probes/traced") > 0) traced_ = saved.read_all("probes/traced");
}

}  // namespace scree::mpm
