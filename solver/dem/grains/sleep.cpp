#include "scree/solver/dem/grains/sleep.hpp"

#include <algorithm>

namespace scree::grains {
namespace {

// The rest speed is this share of the speed that a grain gains in falling half a diameter.
constexpr double kRestShare = 0.025;
// The rest time is so long that a grain which is pushed by this share of its weight cannot pass.
constexpr double kUnbalanced = 0.005;

// A tile is awake if it or one of its 26 neighbours has not yet rested.
void find_awake_tiles(const Space& space, const SleepTiles& tiles, RestRule rest, double time,
                      int* is_awake) {
  const CellGrid grid = tiles.grid;
  parallel_for(
      space, "scree::grains::find_awake_tiles", grid.size(), KOKKOS_LAMBDA(int tile) {
        const int* cells = grid.cells;
        const int i = tile % cells[0], j = tile / cells[0] % cells[1],
                  k = tile / cells[0] / cells[1];
        const auto beside = [&](int own, int side, int axis) {
          return own + side < 0 ? cells[axis] - 1 : grid.round(own + side, axis);
        };
        bool any = !rest.has_rested(time - tiles.active_at[tile]);
        for (int n = 0; n < 27 && !any; ++n) {
          const int next = grid.index(beside(i, n % 3 - 1, 0), beside(j, n / 3 % 3 - 1, 1),
                                      beside(k, n / 9 - 1, 2));
          any = !rest.has_rested(time - tiles.active_at[next]);
        }
        is_awake[tile] = any ? 1 : 0;
      });
}

std::int64_t set_states(const Space& space, const StoreView& store, const CellGrid& grid,
                        const int* is_awake) {
  return parallel_reduce(
      space, "scree::grains::set_states", store.grain_count,
      KOKKOS_LAMBDA(int n, std::int64_t& changes) {
        Sphere& grain = store.grains[n];
        if (grain.is_gone() || !store.params.species_of(grain).is_free()) return;
        const State state =
            is_awake[grid.cell_at(grain.position)] == 1 ? State::kAwake : State::kAsleep;
        if (state == grain.state) return;
        grain.state = state;
        grain.velocity = grain.spin = {};
        // The slow update cannot be left to clear this, because a rank without sleepers skips it.
        store.extras[n].residual_force = {};
        ++changes;
      });
}

}  // namespace

Sleep::Sleep(const Scene& scene, const Scales& scales, const Periodicity& period, Vec3 origin,
             const Communicator& ranks)
    : ranks_(ranks),
      edge_(max(3 * scales.mean, scales.widest + scales.gap + scales.mean)),
      may_sleep_(scene.run.may_sleep) {
  const double gravity = norm(scene.run.gravity);
  rest_.speed = kRestShare * sqrt(gravity * scales.mean);
  rest_.time = gravity > 0 ? rest_.speed / (kUnbalanced * gravity) : kInfinity;
  Box box = scales.box;
  if (scene.domain) box.include(scene.domain->box);
  grid_ = CellGrid(box.shifted(-origin), edge_, period, max(scales.grains / 2, 1000.0));
  active_at_.host.resize(grid_.size());
  active_at_.to_device();
  is_awake_ = uninitialised_array<int>("scree::grains::awake_tiles", grid_.size());
}

void Sleep::activate(const Space& space, const std::vector<Grain>& grains, double time) {
  const SleepTiles on_host{grid_, active_at_.to_host(space).data()};
  for (const Grain& grain : grains) on_host.activate(grain.sphere.position, time);
  active_at_.to_device();
}

void Sleep::activate_all(double time) {
  std::ranges::fill(active_at_.host, time);
  active_at_.to_device();
}

bool Sleep::review(const Space& space, const StoreView& store, const WallsView& walls,
                   double time) {
  const double rest_speed = rest_.speed;
  moving_.choose(
      space, walls.body_count, KOKKOS_LAMBDA(int n) {
        // A driven block wakes the grains however slow it is.
        const WallBody& body = walls.bodies[n];
        const double speed = norm(body.velocity) + norm(body.spin) * body.reach;
        return speed > (body.is_fixed ? 0 : rest_speed);
      });
  const SleepTiles tiles = view();
  const double margin = edge_ / 3;
  const int* const movers = moving_.items.data();
  const int mover_count = moving_.count;
  parallel_for(
      space, "scree::grains::find_activity", store.grain_count, KOKKOS_LAMBDA(int n) {
        const Sphere& grain = store.grains[n];
        const Species& species = store.params.species_of(grain);
        bool is_active =
            grain.is_awake() &&
            (species.is_driven ||
             norm_squared(grain.velocity) + square(grain.radius) * norm_squared(grain.spin) >
                 square(rest_speed));
        for (int k = 0; k < mover_count && !is_active && !grain.is_gone(); ++k)
          is_active = walls.bodies[movers[k]].is_within(2 * grain.radius * species.reach + margin,
                                                        grain.position);
        if (is_active) tiles.activate(grain.position, time);
      });
  ranks_.allreduce(active_at_.to_host(space), Reduction::kMax);
  active_at_.to_device();
  last_active_ = std::ranges::max(active_at_.host);
  if (!may_sleep_) return false;
  find_awake_tiles(space, tiles, rest_, time, is_awake_.data());
  return set_states(space, store, grid_, is_awake_.data()) > 0;
}

void Sleep::save(const Space& space, Snapshot& snapshot) {
  snapshot.add("grain_tiles/stirred_at", 1, active_at_.to_host(space));
}

void Sleep::restore(const SavedState& saved) {
  active_at_.host = saved.read_all("grain_tiles/stirred_at");
  last_active_ = active_at_.host.empty() ? 0 : std::ranges::max(active_at_.host);
  // Another version may have chosen other tiles.
  if (active_at_.size() != grid_.size()) active_at_.host.assign(grid_.size(), last_active_);
  active_at_.to_device();
}

}  // namespace scree::grains
