#include "scree/solver/driver/simulation.hpp"

#include <iomanip>

#include "scree/solver/core/text.hpp"
#include "scree/solver/driver/modules.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree {
namespace {

// Bad input that lists the names, if there is no such item. `what` is as "a field of the points".
template <class Item>
Item named(std::vector<Item> items, std::string_view name, const std::string& what) {
  std::string names;
  for (Item& item : items) {
    if (item.name == name) return std::move(item);
    names += (names.empty() ? "" : ", ") + item.name;
  }
  throw bad_input(text('"', name, "\" is not ", what, ". Choose from ", names, '.'));
}

// What the modules add to one result, in their order.
template <class Result>
Result collect(const std::vector<std::unique_ptr<Module>>& modules, void (Module::*add)(Result&)) {
  Result result;
  for (const auto& each : modules) std::invoke(add, *each, result);
  return result;
}

// The nth of so many equal parts.
TimeStep part_of(const TimeStep& step, int n, int parts) {
  const double dt = step.dt / parts;
  return {step.start + n * dt, n + 1 == parts ? step.end : step.start + (n + 1) * dt, dt, dt};
}

}  // namespace

Simulation::Simulation(const Scene& scene, std::shared_ptr<const World> world,
                       std::span<const BlockRelease> blocks, const Communicator& ranks,
                       const Warn& warn, const SavedState* saved, std::int64_t run)
    : scene_(scene), world_(std::move(world)), ranks_(ranks), clock_(scene.run.duration) {
  check_scene(scene, blocks);
  const ModuleContext context{
      scene, *world_, blocks, ranks, clock_, timings_, warn, modules_, !has_only_blocks(scene),
      run};
  for (const ModuleType& type : module_types(scene)) modules_.push_back(type.make(context));
  if (saved) {
    restore(*saved);
  } else {
    for (const auto& each : modules_) each->start();
  }
  // Setting up is no part of any phase.
  timings_ = {};
}

// A module may refer to earlier ones, so the last goes first.
Simulation::~Simulation() {
  while (!modules_.empty()) modules_.pop_back();
}

void Simulation::restore(const SavedState& saved) {
  saved.restore_one("simulation", *this);
  saved.restore_one("clock", clock_);
  if (scene_.run.duration < time()) {
    throw bad_input(text("run.duration = ", scene_.run.duration, " s is before the checkpoint, at ",
                         std::setprecision(10), time(), " s. Lengthen it"));
  }
  clock_.set_duration(scene_.run.duration);
  for (const auto& each : modules_) each->restore(saved, last_dt_);
}

Snapshot Simulation::snapshot() const {
  Snapshot snapshot;
  const Vec3 origin = world_->origin();
  snapshot.add("simulation/origin", 3, {origin.x, origin.y, origin.z});
  snapshot.add_one("simulation", *this);
  snapshot.add_one("clock", clock_);
  for (const auto& each : modules_) each->save(snapshot);
  return snapshot;
}

void Simulation::step() try {
  StepRequest request{kInfinity};
  for (const auto& each : modules_) request = each->stable_step(request);
  Clock advanced = clock_;
  const double dt = advanced.advance(request);
  const TimeStep this_step{.start = time(),
                           .end = advanced.time(),
                           .dt = dt,
                           .next_dt = advanced.finished() ? dt : Clock(advanced).advance(request)};
  for (const auto& each : modules_) each->begin_step(this_step);
  for (const auto& each : modules_) each->solve_step(this_step);

  // Up to here, nothing that a checkpoint holds has changed.
  is_mid_step_ = true;
  clock_ = advanced;
  last_dt_ = dt;
  ++steps_;
  for (const auto& each : modules_) each->advance_particles(this_step);
  const int substeps = static_cast<int>(max(ceil(dt / request.max_substep - 1e-6), 1.0));
  for (int n = 0; n < substeps; ++n) {
    const TimeStep substep = part_of(this_step, n, substeps);
    for (const auto& each : modules_) each->load_bodies(substep);
    for (const auto& each : modules_) each->advance_bodies(substep);
    for (const auto& each : modules_) each->end_substep(substep);
  }
  for (const auto& each : modules_) each->end_step(this_step);
  is_mid_step_ = false;
} catch (const Error& error) {
  throw Error(error.failure(), text("at ", time(), " s, step ", steps(), ": ", error.what()));
}

bool Simulation::finished() const {
  return clock_.finished() ||
         (scene_.run.stop_at_rest && steps_ > 0 && std::ranges::all_of(modules_, &Module::at_rest));
}

void Simulation::conclude() {
  for (const auto& each : modules_) each->conclude();
}

std::vector<Event> Simulation::take_events() { return collect(modules_, &Module::take_events); }
std::vector<BlockRecord> Simulation::blocks() const {
  return collect(modules_, &Module::add_bodies);
}
FlowRecord Simulation::flow() const { return collect(modules_, &Module::add_flow); }
std::vector<double> Simulation::probes() const {
  std::vector<double> row(first_columns(scene_.probes).back());
  for (const auto& each : modules_) each->add_probes(row);
  return row;
}
std::vector<SummaryItem> Simulation::summary() const {
  return collect(modules_, &Module::add_summary);
}

Totals Simulation::totals() const {
  Totals totals = collect(modules_, &Module::add_totals);
  totals.potential -= totals.mass * dot(scene_.run.gravity, world_->origin());
  totals.angular_momentum += cross(world_->origin(), totals.momentum);
  return totals;
}

std::int64_t Simulation::point_steps() const {
  std::int64_t sum = 0;
  for (const auto& each : modules_) sum += each->point_steps();
  return sum;
}

std::string Simulation::count_text() const {
  std::string all;
  for (const auto& each : modules_) {
    if (const std::string count = each->count_text(); !count.empty())
      all += (all.empty() ? "" : ", ") + count;
  }
  return all;
}

std::vector<Channel> Simulation::channels() const {
  std::vector<Channel> all;
  for (const auto& each : modules_) std::ranges::move(each->channels(), std::back_inserter(all));
  return all;
}

std::vector<FieldArray> Simulation::fields(std::string_view channel) const {
  const Channel found = named(channels(), channel, "a channel of this case");
  if (found.state) return found.state();
  FieldSet set = found.read();
  set.point_data.insert(set.point_data.begin(), {"position", 3, false, set.positions});
  return std::move(set.point_data);
}

FieldArray Simulation::field(std::string_view channel, std::string_view name) const {
  return named(fields(channel), name, text("a field of the ", channel));
}

void Simulation::set_field(std::string_view channel, std::string_view name,
                           std::span<const double> values) {
  const FieldArray array = field(channel, name);
  try {
    ranks_.fail_together([&] {
      if (!array.store) throw bad_input("it is read-only");
      if (const std::size_t size = array.fetch().size(); size != values.size())
        throw bad_input(text("it has ", size, " numbers on this rank, and not ", values.size()));
      if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
        throw bad_input("a value is not finite");
    });
    if (!array.store(values)) return;
  } catch (const Error& error) {
    throw bad_input(text("cannot set ", channel, '.', name, ": ", error.what(), '.'));
  }
  for (const auto& each : modules_) each->state_changed();
}

}  // namespace scree
