#include "scree/solver/mpm/observers/flow_observer.hpp"

namespace scree::mpm {

FlowObserver::FlowObserver(const Space& space, const Scene& scene, const World& world,
                           GridGeometry spacing, const Communicator& ranks)
    : space_(space),
      ranks_(ranks),
      spacing_(spacing),
      areas_(world.on_device().map_features.zones),
      zones_(scene.zones.size()),
      stride_(spacing.cell / 2) {
  if (!scene.has_flow_map()) return;
  map_.emplace(space, scene, world.origin(), spacing, ranks);
  stride_ = max(stride_, map_->cell() / 2);
}

void FlowObserver::after_step(const Points& points, const Grid& grid, double time, double travel) {
  travelled_ += travel;
  if (travelled_ < stride_) return;
  travelled_ = 0;
  sample(points, grid, time);
}

void FlowObserver::sample(const Points& points, const Grid& grid, double time) {
  if (map_) map_->sample(points, grid, time);
  if (zones_.empty()) return;
  DualArray<Amount> amounts;
  const Array<Amount> sums = amounts.zeroed(space_, zones_.size());
  const Array<PointMaterial> materials = points.materials.device();
  const Leapfrog leapfrog = points.leapfrog;
  const PlanIndexView areas = areas_;
  const Quanta quanta(spacing_);
  const double cell = spacing_.cell;
  for_all_points(
      space_, "scree::mpm::count_in_zones", points, KOKKOS_LAMBDA(Point point, int material) {
        areas.each_around(plan(leapfrog.position_of(point)), [&](int zone) {
          if (is_flowing(point, materials(material), cell))
            sums(zone).add(point, materials(material), quanta, 1);
        });
      });
  for (std::size_t n = 0; const Vec3 sum : summed(amounts.to_host(space_), ranks_)) {
    FlowCount& count = zones_[n++].count;
    const double volume = quanta.volume * sum.z;
    count = {volume > 0 ? min(count.arrival, time) : count.arrival, quanta.mass * sum.x,
             quanta.mass * sum.y, volume, max(count.peak, volume)};
  }
}

void FlowObserver::add_to(FlowRecord& flow, const Points& points, const Grid& grid, double time,
                          std::span<const LayerGain> gains) const {
  FlowObserver last = *this;
  last.sample(points, grid, time);
  if (last.map_) flow.cells = last.map_->cells(points, grid, gains);
  flow.zones.resize(zones_.size());
  for (std::size_t n = 0; n < zones_.size(); ++n) flow.zones[n] += last.zones_[n].count;
}

void FlowObserver::save(Snapshot& snapshot) const {
  snapshot.add("flow/travelled", 1, {travelled_});
  snapshot.add_all<ZoneCount>("flow/zones", zones_);
  if (map_) map_->save(snapshot);
}

void FlowObserver::restore(const SavedState& saved) {
  if (saved.rows("flow/travelled") == 0) return;
  travelled_ = saved.read_all("flow/travelled").at(0);
  saved.restore_all<ZoneCount>("flow/zones", zones_);
  if (map_) map_->restore(saved);
}

}  // namespace scree::mpm
