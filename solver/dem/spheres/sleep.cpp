#include "scree/solver/dem/spheres/sleep.hpp"

#include <algorithm>

namespace scree::grains {
namespace {

// Of the speed that gravity gives over half a diameter.
constexpr double kRestShare = 0.025;
// A grain that this share of its weight pushes does not stay so slow for the calm time.
constexpr double kUnbalanced = 0.005;

// A driven tool stirs however slow it is.
SCREE_INLINE bool stirs(const Tool& tool, double rest_speed) {
  const double speed = norm(tool.velocity) + norm(tool.spin) * tool.reach;
  return speed > (tool.is_fixed ? 0 : rest_speed);
}

struct Stirs {
  const Tool* tools;
  double rest_speed;

  SCREE_INLINE bool operator()(int n) const { return stirs(tools[n], rest_speed); }
};

void find_stirs(const Space& space, const StoreView& store, const Tool* tools,
                const Selection& moving, const Tiles& tiles, double rest_speed, double margin,
                double time) {
  const int* const movers = moving.items.data();
  const int mover_count = moving.count;
  for_each(
      space, "scree::grains::find_stirs", store.grain_count, KOKKOS_LAMBDA(int n) {
        const Ball& grain = store.grains[n];
        const Kind& kind = store.rules.kind(grain);
        bool is_stirred =
            grain.is_awake() &&
            (kind.is_driven ||
             norm_squared(grain.velocity) + square(grain.radius) * norm_squared(grain.spin) >
                 square(rest_speed));
        for (int k = 0; k < mover_count && !is_stirred && !grain.is_gone(); ++k)
          is_stirred =
              tools[movers[k]].is_within(2 * grain.radius * kind.reach + margin, grain.position);
        if (is_stirred) tiles.stir(grain.position, time);
      });
}

void find_awake_tiles(const Space& space, const Tiles& tiles, double since, int* is_awake) {
  const Lattice lattice = tiles.lattice;
  for_each(
      space, "scree::grains::find_awake_tiles", lattice.size(), KOKKOS_LAMBDA(int tile) {
        const int* cells = lattice.cells;
        const int i = tile % cells[0], j = tile / cells[0] % cells[1],
                  k = tile / cells[0] / cells[1];
        const auto beside = [&](int own, int side, int axis) {
          return own + side < 0 ? cells[axis] - 1 : lattice.round(own + side, axis);
        };
        bool any = tiles.stirred_at[tile] >= since;
        for (int n = 0; n < 27 && !any; ++n) {
          any = tiles.stirred_at[lattice.index(beside(i, n % 3 - 1, 0), beside(j, n / 3 % 3 - 1, 1),
                                               beside(k, n / 9 - 1, 2))] >= since;
        }
        is_awake[tile] = any ? 1 : 0;
      });
}

std::int64_t set_states(const Space& space, const StoreView& store, const Lattice& lattice,
                        const int* is_awake) {
  return sum_over(
      space, "scree::grains::set_states", store.grain_count,
      KOKKOS_LAMBDA(int n, std::int64_t& changes) {
        Ball& grain = store.grains[n];
        if (grain.is_gone() || !store.rules.kind(grain).is_free()) return;
        const State state =
            is_awake[lattice.cell_at(grain.position)] == 1 ? State::kAwake : State::kAsleep;
        if (state == grain.state) return;
        grain.state = state;
        grain.velocity = grain.spin = {};
        ++changes;
      });
}

}  // namespace

Sleep::Sleep(const Scene& scene, const Scales& scales, const Period& period, Vec3 origin,
             const Ranks& ranks)
    : ranks_(ranks),
      edge_(max(3 * scales.mean, scales.widest + scales.gap + scales.mean)),
      may_sleep_(scene.run.may_sleep) {
  const double gravity = norm(scene.run.gravity);
  rest_speed_ = kRestShare * sqrt(gravity * scales.mean);
  calm_time_ = gravity > 0 ? rest_speed_ / (kUnbalanced * gravity) : kInfinity;
  Box box = scales.box;
  if (scene.domain) box.include(scene.domain->box);
  lattice_ = Lattice(box.shifted(-origin), edge_, period, max(scales.grains / 2, 1000.0));
  stirred_at_.host.resize(lattice_.size());
  stirred_at_.to_device();
  is_awake_ = blank_array<int>("scree::grains::awake_tiles", lattice_.size());
}

void Sleep::stir(const Space& space, const std::vector<Grain>& grains, double time) {
  const Tiles on_host{lattice_, stirred_at_.to_host(space).data()};
  for (const Grain& grain : grains) on_host.stir(grain.ball.position, time);
  stirred_at_.to_device();
}

void Sleep::stir_all(double time) {
  std::ranges::fill(stirred_at_.host, time);
  stirred_at_.to_device();
}

bool Sleep::review(const Space& space, const StoreView& store, const WallsView& walls,
                   double time) {
  moving_.choose(space, walls.tool_count, Stirs{walls.tools, rest_speed_});
  find_stirs(space, store, walls.tools, moving_, tiles(), rest_speed_, edge_ / 3, time);
  ranks_.reduce(stirred_at_.to_host(space), Reduction::kMax);
  stirred_at_.to_device();
  last_stirred_ = std::ranges::max(stirred_at_.host);
  if (!may_sleep_) return false;
  find_awake_tiles(space, tiles(), time - calm_time_, is_awake_.data());
  return set_states(space, store, lattice_, is_awake_.data()) > 0;
}

void Sleep::save(const Space& space, Snapshot& snapshot) {
  snapshot.add("grain_tiles/stirred_at", 1, stirred_at_.to_host(space));
}

void Sleep::restore(const Saved& saved) {
  stirred_at_.host = saved.read_all("grain_tiles/stirred_at");
  last_stirred_ = stirred_at_.host.empty() ? 0 : std::ranges::max(stirred_at_.host);
  // Another version may have chosen other tiles.
  if (stirred_at_.size() != lattice_.size())
    stirred_at_.host.assign(lattice_.size(), last_stirred_);
  stirred_at_.to_device();
}

}  // namespace scree::grains
