#include "scree/solver/mpm/observers/crossings.hpp"

#include "scree/solver/scene/flow_plane.hpp"

namespace scree::mpm {
namespace {

// A point may drift, and then be thrown this many cells more in a step.
constexpr double kReach = kDrift + 2.5;

SCREE_INLINE bool is_near(const PlanIndexView& lines, const Box& box) {
  if (lines.band_count == 0) return false;
  const Vec3 centre = at_height(plan(box.centre()), 0);
  const double radius = 0.5 * norm(plan(box.size()));
  const int end = lines.band_starts[lines.band_of(box.high.y) + 1];
  for (int e = lines.band_starts[lines.band_of(box.low.y)]; e < end; ++e) {
    const Vec3 from = at_height(lines.edges[e].from, 0),
               span = at_height(lines.edges[e].to, 0) - from;
    const double along =
        clamp(dot(centre - from, span) / max(norm_squared(span), 1e-300), 0.0, 1.0);
    if (norm(from + along * span - centre) <= radius) return true;
  }
  return false;
}

}  // namespace

Crossings::Crossings(const Space& space, const Scene& scene, const World& world,
                     GridGeometry spacing, const Communicator& ranks)
    : space_(space),
      ranks_(ranks),
      lines_(world.on_device().map_features.lines),
      line_count_(static_cast<int>(scene.lines.size())),
      spacing_(spacing),
      quanta_(spacing),
      windows_(4 * sqrt(spacing.cell / norm(RunSettings().gravity))) {
  for (const Probe& probe : scene.probes) {
    const bool has_plane = probe.is_flux() && probe.line == Probe::kNone;
    gate_of_probe_.push_back(has_plane ? line_count_ + planes_.size() : probe.line);
    if (probe.is_flux()) rows_ = Schedule(scene.watch.probe_interval);
    if (has_plane) planes_.host.push_back(flow_plane(probe, scene, world.origin()));
  }
  planes_.to_device();
  gates_.resize(line_count_ + planes_.size());
  if (gates_.empty()) return;
  counted_.zeroed(space_, gates_.size());
  arrivals_.host.assign(gates_.size(), kInfinity);
  arrivals_.to_device();
  rows_.mark(0, 0);
  windows_.mark(0, 0);
}

void Crossings::remember(const Points& points, const Grid& grid) {
  if (gates_.empty()) return;
  const Array<Batch> batches = points.batches.device();
  if (std::exchange(version_, grid.version()) != grid.version()) {
    const Array<Box> planes = planes_.device();
    const PlanIndexView lines = lines_;
    const GridGeometry spacing = spacing_;
    const Array<int> near = near_.collect(
        space_, "scree::mpm::find_near_gates", points.batches.size(),
        KOKKOS_LAMBDA(int b, const Appender<int>& append) {
          const Box reach = spacing.points_of(batches(b).tile).grown(kReach * spacing.cell);
          bool meets = spacing.is_periodic() || is_near(lines, reach);
          for (std::size_t n = 0; n < planes.size(); ++n) meets = meets || planes(n).meets(reach);
          if (meets) append(b);
        });
    const auto firsts = reserve_view(firsts_, "scree::mpm::firsts", near.size());
    const int total = parallel_scan(
        space_, "scree::mpm::number_near_points", near_.size(),
        KOKKOS_LAMBDA(int n, int& before, bool is_final) {
          if (is_final) firsts(n) = before;
          before += batches(near(n)).count;
        });
    ensure_capacity(positions_, "scree::mpm::positions", total);
  }
  const Array<int> near = near_.items(), firsts = firsts_;
  const Array<Vec3> positions = positions_;
  parallel_for_lanes<kBatchLanes>(
      space_, "scree::mpm::remember_positions", near_.size(), KOKKOS_LAMBDA(int n, Lane lane) {
        const Batch batch = batches(near(n));
        for (const int p : lane.of(batch.count))
          positions(firsts(n) + p) = batch[p].vector(kPosition);
      });
}

void Crossings::count(const Points& points) {
  const Array<Batch> batches = points.batches.device();
  const Array<PointMaterial> materials = points.materials.device();
  const Array<int> near = near_.items(), firsts = firsts_;
  const Array<Vec3> positions = positions_;
  const Array<Box> planes = planes_.device();
  const Array<Amount> counted = counted_.device();
  const Array<double> arrivals = arrivals_.device();
  const PlanIndexView lines = lines_;
  const GridGeometry spacing = spacing_;
  const Quanta quanta = quanta_;
  const int line_count = line_count_;
  // The stored positions are half a step ahead of the step's end.
  const double time = time_ + 2 * points.leapfrog.lead;
  parallel_for_lanes<kBatchLanes>(
      space_, "scree::mpm::count_crossings", near_.size(), KOKKOS_LAMBDA(int n, Lane lane) {
        const Batch batch = batches(near(n));
        const PointMaterial& material = materials(batch.material);
        for (const int p : lane.of(batch.is_asleep() ? 0 : batch.count)) {
          const Vec3 stored = batch[p].vector(kPosition), to = spacing.in_period(stored);
          const Vec3 from = positions(firsts(n) + p) + (to - stored);
          const auto add = [&](int gate, double sign) {
            counted(gate).add(batch[p], material, quanta, sign);
            if (is_flowing(batch[p], material, spacing.cell))
              Kokkos::atomic_fetch_min(&arrivals(gate), time);
          };
          lines.each_crossing(plan(from), plan(to), [&](const PlanCrossing& crossing) {
            add(crossing.owner, copysign(1.0, dot(plan(to - from), crossing.normal)));
          });
          for (int k = 0; k < static_cast<int>(planes.size()); ++k) {
            if (const int sign = crossing_sign(planes(k), from, to); sign != 0)
              add(line_count + k, sign);
          }
        }
      });
}

void Crossings::collect() {
  if (gates_.empty()) return;
  const std::vector<Vec3> sums = summed(counted_.to_host(space_), ranks_);
  counted_.zeroed(space_, gates_.size());
  std::vector<double> arrivals = arrivals_.to_host(space_);
  ranks_.allreduce(arrivals, Reduction::kMin);
  for (std::size_t n = 0; n < gates_.size(); ++n) {
    gates_[n].passed += sums[n];
    gates_[n].arrival = min(gates_[n].arrival, arrivals[n]);
  }
}

void Crossings::end_step(double time, double dt) {
  time_ = time;
  const bool has_row = rows_.due(time, dt), has_window = windows_.due(time, dt);
  if (gates_.empty() || !(has_row || has_window)) return;
  collect();
  if (has_row) {
    rows_.mark(time, dt);
    const double span = time - std::exchange(last_row_, time);
    for (Gate& gate : gates_)
      gate.rate = (gate.passed - std::exchange(gate.at_last_row, gate.passed)) / span;
  }
  if (!has_window) return;
  windows_.mark(time, dt);
  const double span = time - std::exchange(last_window_, time);
  for (Gate& gate : gates_) {
    const double volume = gate.passed.z - std::exchange(gate.volume_at_window, gate.passed.z);
    gate.peak = max(gate.peak, fabs(volume) / span);
  }
}

std::vector<double> Crossings::read(int probe, bool is_volume) {
  collect();
  const Gate& gate = gates_[gate_of_probe_[probe]];
  const Vec3 units = is_volume ? Vec3{0, 0, quanta_.volume} : Vec3{quanta_.mass, quanta_.mass, 0};
  return {dot(gate.rate, units), dot(gate.passed, units)};
}

std::vector<FlowCount> Crossings::counts() {
  collect();
  std::vector<FlowCount> all;
  for (const Gate& gate : std::span(gates_).first(line_count_)) {
    // The window that is still open counts as if nothing more would pass in it.
    const double open = fabs(gate.passed.z - gate.volume_at_window) / windows_.interval();
    all.push_back({gate.arrival, quanta_.mass * gate.passed.x, quanta_.mass * gate.passed.y,
                   quanta_.volume * gate.passed.z, quanta_.volume * max(gate.peak, open)});
  }
  return all;
}

void Crossings::save(Snapshot& snapshot) {
  if (gates_.empty()) return;
  collect();
  snapshot.add_all<Gate>("crossings", gates_);
  snapshot.add("crossings/times", 1, {last_row_, last_window_});
}

void Crossings::restore(const SavedState& saved, double time, double dt) {
  time_ = last_row_ = last_window_ = time;
  rows_.mark(time, dt);
  windows_.mark(time, dt);
  if (saved.rows("crossings/times") == 0) return;
  saved.restore_all<Gate>("crossings", gates_);
  const std::vector<double> times = saved.read_all("crossings/times");
  last_row_ = times.at(0), last_window_ = times.at(1);
}

}  // namespace scree::mpm
