#include "scree/solver/dem/grains/flow_meters.hpp"

namespace scree::grains {
namespace {

// It is a power of two near the grains' density, and scales the unit of mass to one of volume.
constexpr double kRoughDensity = 2048;

void count_zones(const Space& space, const StoreView& store, const FlowMetersView& meters,
                 const PlanIndexView& zones, int first_zone, double time) {
  parallel_for(
      space, "scree::grains::count_zones", store.grain_count, KOKKOS_LAMBDA(int n) {
        const Sphere& grain = store.grains[n];
        if (grain.is_gone() || !store.params.species_of(grain).is_free()) return;
        zones.each_around(plan(grain.position), [&](int zone) {
          meters.add(first_zone + zone, 1, store.params, grain, time);
        });
      });
}

}  // namespace

FlowMeters::FlowMeters(const Scene& scene, const World& world, const GrainStore& store,
                       FixedPoint mass, const Communicator& ranks)
    : scene_(scene),
      store_(store),
      ranks_(ranks),
      features_(world.on_device().map_features),
      mass_(mass),
      volume_{mass.size / kRoughDensity, mass.inverse * kRoughDensity},
      windows_(scene.watch.probe_interval) {
  for (const Probe& probe : scene.probes) {
    if (probe.is_flux() && probe.line == Probe::kNone)
      gates_.host.push_back(flow_plane(probe, scene, world.origin()));
  }
  gates_.to_device();
  meters_.resize(first_zone() + scene.zones.size());
  tallies_.host.resize(meters_.size());
  tallies_.to_device();
  windows_.mark(0, 0);
}

FlowMetersView FlowMeters::view() const {
  return {gates_.data(Side::kDevice), gates_.size(), features_.lines, tallies_.device().data(),
          volume_};
}

std::vector<FlowMeters::Meter> FlowMeters::read(const Space& space,
                                                std::optional<double> count_zones_at) {
  const int zones = count_zones_at ? static_cast<int>(scene_.zones.size()) : 0;
  if (zones > 0) {
    fill_array(space, Array<Tally>(view().tallies + first_zone(), zones), Tally{});
    count_zones(space, store_.view(), view(), features_.zones, first_zone(), *count_zones_at);
  }
  std::vector<double> sums, arrivals;
  for (const Tally& tally : std::span(tallies_.to_host(space)).first(first_zone() + zones)) {
    sums.insert(sums.end(),
                {mass_.value(tally.mass), mass_.value(tally.water), volume_.value(tally.volume)});
    arrivals.push_back(tally.arrival);
  }
  if (arrivals.empty()) return meters_;
  ranks_.allreduce(sums, Reduction::kSum);
  ranks_.allreduce(arrivals, Reduction::kMin);
  std::vector<Meter> now = meters_;
  for (std::size_t n = 0; n < arrivals.size(); ++n) {
    Meter& meter = now[n];
    meter.mass = sums[3 * n], meter.water = sums[3 * n + 1], meter.volume = sums[3 * n + 2];
    meter.arrival = min(meter.arrival, arrivals[n]);
    if (std::cmp_greater_equal(n, first_zone())) meter.peak = max(meter.peak, meter.volume);
  }
  return now;
}

void FlowMeters::after_step(const Space& space, double time, double dt) {
  if (meters_.empty() || (scene_.watch.probe_interval > 0 && !windows_.due(time, dt))) return;
  windows_.mark(time, dt);
  meters_ = read(space, time);
  const double span = time - std::exchange(since_, time);
  for (Meter& meter : std::span(meters_).first(first_zone())) {
    meter.mass_rate = (meter.mass - std::exchange(meter.earlier_mass, meter.mass)) / span;
    meter.discharge = (meter.volume - std::exchange(meter.earlier_volume, meter.volume)) / span;
    meter.peak = max(meter.peak, fabs(meter.discharge));
  }
}

void FlowMeters::add_probes(const Space& space, std::vector<double>& row) {
  const std::vector<Meter> now = read(space);
  const std::vector<int> firsts = first_columns(scene_.probes);
  for (std::size_t n = 0, gate = 0; n < scene_.probes.size(); ++n) {
    const Probe& probe = scene_.probes[n];
    if (!probe.is_flux()) continue;
    const Meter& meter = probe.line == Probe::kNone ? now[gate++] : now[gates_.size() + probe.line];
    const bool is_mass = probe.quantity == ProbeQuantity::kFlow;
    row[firsts[n]] += is_mass ? meter.mass_rate : meter.discharge;
    row[firsts[n] + 1] += is_mass ? meter.mass : meter.volume;
  }
}

void FlowMeters::add_flow(const Space& space, double time, FlowRecord& flow) {
  const std::vector<Meter> now = read(space, time);
  if (ranks_.rank() > 0) return;
  flow.lines.resize(scene_.lines.size());
  flow.zones.resize(scene_.zones.size());
  auto meter = now.begin() + gates_.size();
  for (std::vector<FlowCount>* counts : {&flow.lines, &flow.zones}) {
    for (FlowCount& count : *counts) {
      count += {meter->arrival, meter->mass, meter->water, meter->volume, meter->peak};
      ++meter;
    }
  }
}

void FlowMeters::save(const Space& space, Snapshot& snapshot) {
  snapshot.add_one("gates/windows", windows_);
  snapshot.add("gates/since", 1, {since_});
  snapshot.add_all<Meter>("gates", read(space));
}

void FlowMeters::restore(const SavedState& saved, double time, double dt) {
  windows_.resume(saved, "gates/windows", time, dt);
  since_ = saved.read_all("gates/since").at(0);
  if (meters_.empty()) return;
  windows_.mark(time, dt);
  // An older checkpoint has only the gates.
  const auto count = min<std::size_t>(saved.rows("gates/passed"), meters_.size());
  saved.restore_all("gates", std::span(meters_).first(count));
  for (int n = 0; ranks_.rank() == 0 && n < first_zone(); ++n) {
    const Meter& meter = meters_[n];
    tallies_.host[n] = {mass_.count(meter.mass), mass_.count(meter.water),
                        volume_.count(meter.volume)};
  }
  tallies_.to_device();
}

}  // namespace scree::grains
