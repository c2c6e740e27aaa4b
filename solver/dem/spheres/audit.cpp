#include "scree/solver/dem/spheres/audit.hpp"

namespace scree::grains {
namespace {

using Account = Audit::Account;

constexpr double kWholeCover = 0x1p30;  // quanta
// A sleeper wakes when this share of all the forces on it is left over.
constexpr double kUnbalanced = 0.25;

SCREE_INLINE void book(const Rules& rules, Account& account, Vec3 force) {
  const Quanta quanta = rules.force.count(force);
  rules.add(account.force.x, quanta.x), rules.add(account.force.y, quanta.y);
  rules.add(account.force.z, quanta.z), rules.add(account.pressed, rules.force.count(norm(force)));
}

// The one that is upwind shelters the other, by as much as it hides of it.
SCREE_INLINE void book_shelter(const StoreView& store, const Pair& pair, const Climate& climate,
                               Account* accounts) {
  const Ball &a = store.spheres[pair.first], &b = store.spheres[pair.second];
  const Vec3 way = store.rules.period.shortest(a.position - b.position);
  if (a.is_gone() || b.is_gone() ||
      norm_squared(way) >= square(a.radius + b.radius + store.rules.gap))
    return;
  const Vec3 wind = unit(climate.wind.at(a.position));
  const double along = dot(way, wind), aside = norm(across(way, wind));
  if (along == 0) return;
  const double share = along > 0 ? covered_share(a.radius, b.radius, aside)
                                 : covered_share(b.radius, a.radius, aside);
  store.rules.add(accounts[along > 0 ? pair.first : pair.second].cover,
                  static_cast<std::int64_t>(kWholeCover * share));
}

void book_pairs(const Space& space, const StoreView& store, const PairsView& list,
                const Climate& climate, double soaked, Account* accounts) {
  for_each(
      space, "scree::grains::audit_pairs", list.count, KOKKOS_LAMBDA(int n) {
        const Rules& rules = store.rules;
        const Pair pair = list.pairs[n];
        if (climate.shelter > 0) book_shelter(store, pair, climate, accounts);
        list.look_at(store, n, [&](const Effect& effect, const Contact&, bool) {
          book(rules, accounts[pair.first], effect.force);
          book(rules, accounts[pair.second], -effect.force);
          if (!rules.is_wet) return;
          const Ball &a = store.spheres[pair.first], &b = store.spheres[pair.second];
          const std::int64_t flow =
              rules.water.count(soaked * (a.water * b.mass - b.water * a.mass) / (a.mass + b.mass));
          rules.add(accounts[pair.first].water, -flow);
          rules.add(accounts[pair.second].water, flow);
        });
      });
}

void book_walls(const Space& space, const StoreView& store, const WallsView& walls,
                Account* accounts) {
  for_each(
      space, "scree::grains::audit_walls", walls.count, KOKKOS_LAMBDA(int n) {
        const Ball& ball = store.spheres[walls.footings[n].sphere];
        if (ball.state != State::kAsleep) return;
        Footing footing = walls.footings[n];
        walls.press(store.rules, ball, 0, footing, [&](const Effect& effect, const Foothold&) {
          book(store.rules, accounts[footing.sphere], effect.force);
        });
      });
}

void settle(const Space& space, const StoreView& store, const Climate& climate, const Tiles& tiles,
            double time, double heeded, const Account* accounts) {
  for_each(
      space, "scree::grains::audit_grains", store.grain_count, KOKKOS_LAMBDA(int n) {
        const Rules& rules = store.rules;
        Ball& grain = store.grains[n];
        const Kind& kind = rules.kind(grain);
        Vec3 force;
        double pressed = 0, exposure = 0;
        for (int k = 0; k < kind.lobes; ++k) {
          const Account& account = accounts[store.first_sphere(n) + k];
          force += rules.force.value(account.force);
          pressed += rules.force.value(account.pressed);
          grain.water += rules.water.value(account.water);
          exposure +=
              max(1 - climate.shelter * static_cast<double>(account.cover) / kWholeCover, 0.0);
        }
        store.stances[n].exposure = exposure / kind.lobes;
        Vec3& unrest = store.stances[n].unrest;
        if (grain.state != State::kAsleep || !kind.is_free()) {
          unrest = {};
          return;
        }
        const Vec3 outer = climate.force_on(grain, store.stances[n]);
        force += outer;
        if (rules.is_planar) force.y = 0;
        unrest += heeded * (force - unrest);
        if (norm(unrest) > kUnbalanced * (pressed + norm(outer))) tiles.stir(grain.position, time);
      });
}

void clear(const Space& space, Account* accounts, int count) {
  for_each(
      space, "scree::grains::clear_accounts", count, KOKKOS_LAMBDA(int n) { accounts[n] = {}; });
}

}  // namespace

void Audit::carry_out(const Space& space, const StoreView& store, const PairsView& pairs,
                      const WallsView& walls, const Climate& climate, const Tiles& tiles,
                      const Shares& shares, double time) {
  make_room(accounts_, "scree::grains::accounts", store.sphere_count);
  clear(space, accounts_.data(), store.sphere_count);
  book_pairs(space, store, pairs, climate, shares.soaked, accounts_.data());
  book_walls(space, store, walls, accounts_.data());
  settle(space, store, climate, tiles, time, shares.heeded, accounts_.data());
}

}  // namespace scree::grains
