#include "scree/solver/coupling/grain_drag.hpp"

#include "scree/solver/core/algorithms.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/coupling/held_blocks.hpp"
#include "scree/solver/coupling/subgrid.hpp"
#include "scree/solver/dem/grains/assembly.hpp"

namespace scree::coupling {
namespace {

// Contacts are taken to go on bearing a grain as they did in the last step. A collision does not go
// on, so they count for no more than would hold the grain still.
SCREE_INLINE Vec3 support_of(const grains::Sphere& grain, const grains::GrainExtras& extras,
                             Vec3 gravity, double last_dt) {
  if (extras.flow_force == Vec3{}) return {};
  const Vec3 support = (grain.velocity - extras.free_velocity) / last_dt;
  const double most = norm(gravity + extras.flow_force / grain.mass);
  return norm(support) > most ? most * unit(support) : support;
}

// The bodies are in the order of the grains' ids, so that their sums on the nodes do not depend on
// when the store was last sorted.
void sort_by_id(const Space& space, const grains::StoreView& store, const Array<SortItem>& order) {
  parallel_for(
      space, "scree::coupling::list_grains", store.grain_count, KOKKOS_LAMBDA(int n) {
        order(n) = {.key = static_cast<std::uint64_t>(store.grains[n].id), .index = n};
      });
  sort_items(space, order);
}

void describe_grains(const Space& space, const grains::StoreView& store,
                     const Array<SortItem>& order, const Array<SubgridBody>& bodies, Vec3 gravity,
                     double dt, double last_dt) {
  parallel_for(
      space, "scree::coupling::describe_grains", store.grain_count, KOKKOS_LAMBDA(int n) {
        const grains::Sphere& grain = store.grains[order(n).index];
        const bool is_free = store.params.species_of(grain).is_free();
        const double inverse_mass = is_free ? 1 / grain.mass : 0;
        const Vec3 gain =
            is_free
                ? dt * (gravity + support_of(grain, store.extras[order(n).index], gravity, last_dt))
                : Vec3{};
        bodies(n) = {.position = grain.position + 0.5 * dt * grain.velocity,
                     .volume = grain.is_gone() ? 0 : grain.volume(),
                     .inverse_mass = inverse_mass,
                     .inverse_inertia = inverse_mass / (0.4 * square(grain.radius)),
                     .velocity = grain.velocity,
                     .unloaded = {grain.velocity + gain, grain.spin},
                     .water_reaction = store.extras[order(n).index].water_reaction};
      });
}

void load_grains(const Space& space, const grains::StoreView& store, const Array<SortItem>& order,
                 const Array<SubgridBody>& bodies, Vec3 gravity, double dt) {
  parallel_for(
      space, "scree::coupling::load_grains", store.grain_count, KOKKOS_LAMBDA(int n) {
        const grains::Sphere& grain = store.grains[order(n).index];
        grains::GrainExtras& extras = store.extras[order(n).index];
        extras.flow_force = bodies(n).from_solids.force + bodies(n).from_water.force;
        extras.flow_torque = bodies(n).from_solids.torque + bodies(n).from_water.torque;
        extras.water_reaction = bodies(n).water_reaction;
        extras.free_velocity = grain.velocity + dt * (gravity + extras.flow_force / grain.mass);
      });
}

// Finds the load on each grain once in a step of the points. It then acts in all of the substeps.
class GrainDrag final : public Module {
 public:
  explicit GrainDrag(const ModuleContext& context)
      : ranks_(context.ranks),
        timings_(context.timings),
        points_(*find_solver<mpm::Continuum>(context.earlier)),
        grains_(*find_solver<grains::Assembly>(context.earlier)),
        halo_(context.ranks) {}

  std::any solver() override { return this; }
  void restore(const SavedState& /*saved*/, double last_dt) override { last_dt_ = last_dt; }
  void save(Snapshot& /*snapshot*/) override {}
  StepRequest stable_step(const StepRequest& earlier) override { return earlier; }

  void begin_step(const TimeStep& step) override {
    const auto timed = timings_.time(Phase::kCoupling);
    const grains::StoreView store = grains_.store();
    gravity_ = points_.gravity_in(step.start, step.dt);
    sort_by_id(space_, store, order_.resize(store.grain_count));
    describe_grains(space_, store, order_.device(), own_.resize(store.grain_count), gravity_,
                    step.dt, last_dt_);
    bodies_ = own_.device();
    has_points_ = points_.stats().present > 0;
    if (!has_points_) return;
    if (ranks_.size() > 1) add_ghosts();
    subgrid_.predict(space_, points_, bodies_, step.dt);
  }
  void solve_step(const TimeStep& step) override {
    const auto timed = timings_.time(Phase::kCoupling);
    if (has_points_) subgrid_.exchange_momentum(space_, points_, bodies_, halo_, step.dt);
  }
  void advance_particles(const TimeStep& step) override {
    load_grains(space_, grains_.store(), order_.device(), bodies_, gravity_, step.dt);
    last_dt_ = step.dt;
  }

  bool at_rest() const override { return true; }
  std::vector<Channel> channels() override { return {}; }
  void add_totals(Totals& /*totals*/) override {}
  void add_summary(std::vector<SummaryItem>& /*items*/) override {}
  std::string count_text() override { return {}; }

 private:
  // Each rank gets the grains that reach its tiles.
  void add_ghosts() {
    const mpm::Grid& grid = points_.grid();
    std::vector<Box> extents, tiles;
    std::vector<int> ids;
    for (const SubgridBody& body : own_.host()) {
      extents.push_back(body.volume > 0 ? body.stencil(grid.spacing()) : Box{});
      ids.push_back(static_cast<int>(ids.size()));
    }
    for (const mpm::Tile tile : grid.tiles().host()) tiles.push_back(grid.spacing().nodes_of(tile));
    halo_.connect(extents, ids, tiles);
    halo_.connect_to_owners();
    bodies_ = reserve_view(held_, "scree::coupling::grains", ids.size() + halo_.ghost_count());
    Kokkos::deep_copy(space_, Array<SubgridBody>(bodies_.data(), ids.size()), own_.device());
    halo_.from_owners().update(space_, bodies_.data());
  }

  Space space_;
  const Communicator& ranks_;
  Timings& timings_;
  mpm::Continuum& points_;
  grains::Assembly& grains_;
  dem::BlockHalo halo_;
  SubgridCoupling subgrid_;
  DeviceArray<SortItem> order_;
  DeviceArray<SubgridBody> own_;
  Array<SubgridBody> held_, bodies_;  // the rank's own grains, and then the ghosts
  Vec3 gravity_;
  double last_dt_ = 0;
  bool has_points_ = false;
};

void check_grain_sizes(const Scene& scene, std::span<const BlockRelease> /*releases*/) {
  const double widest = grains::Scales(scene).widest;
  if (!is_resolved(widest, scene.grid.cell)) return;
  throw bad_input(text("grid.cell = ", scene.grid.cell, " m would resolve the largest grain, of ",
                       widest, " m, but grains meet points by drag alone. Raise it above ",
                       widest / 2, " m, or make such grains blocks"));
}

Forecast forecast_grain_drag(const Scene& scene, const World& /*world*/, const Warn& /*warn*/) {
  // A grain's stencil meets about four tiles.
  constexpr double kBytes = 2 * sizeof(SubgridBody) + 5 * sizeof(Surroundings);
  return {.is_divided = true, .divided = kBytes * grains::Scales(scene).grains};
}

}  // namespace

ModuleType grain_drag_module() {
  return {.is_needed = [](const Scene& scene) { return scene.has_points() && scene.has_grains(); },
          .check = check_grain_sizes,
          .forecast = forecast_grain_drag,
          .make = [](const ModuleContext& context) -> std::unique_ptr<Module> {
            return std::make_unique<GrainDrag>(context);
          },
          .empty_channels = [](const Scene& /*scene*/) { return std::vector<Channel>(); }};
}

}  // namespace scree::coupling
