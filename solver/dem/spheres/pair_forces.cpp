// The forces between spheres.
#include "scree/solver/dem/spheres/pairs.hpp"

namespace scree::grains {
namespace {

// Pairs that a thread takes together, and that are skipped together.
constexpr int kBatch = kRunsOnHost ? 256 : 1;
// Of those, so many go through the law at once.
constexpr int kLanes = kRunsOnHost ? 16 : 1;

struct AnyAwake {
  const Ball* spheres;
  PairsView list;

  SCREE_INLINE bool operator()(int batch) const {
    for (int n = batch * kBatch; n < min((batch + 1) * kBatch, list.count); ++n) {
      if (spheres[list.pairs[n].first].is_awake() || spheres[list.pairs[n].second].is_awake())
        return true;
    }
    return false;
  }
};

// The pairs of the active batches, each by its place in its batch.
struct Close {
  const int* batches;
  std::uint8_t* places;
  int* counts;
};

void sift(const Space& space, const StoreView& store, const PairsView& list, const Close& close,
          int batch_count, double margin) {
  for_each(
      space, "scree::grains::sift_pairs", batch_count, KOKKOS_LAMBDA(int item) {
        const Rules rules = store.rules;
        const int first = close.batches[item] * kBatch;
        std::uint8_t* const places = close.places + std::int64_t{item} * kBatch;
        int count = 0;
        for (int place = 0; place < min(int{kBatch}, list.count - first); ++place) {
          const Pair pair = list.pairs[first + place];
          const Ball &a = store.spheres[pair.first], &b = store.spheres[pair.second];
          // One is awake, and neither is gone.
          const int is_stepped = static_cast<int>(a.state) + static_cast<int>(b.state) < 2;
          places[count] = static_cast<std::uint8_t>(place);
          count +=
              is_stepped & static_cast<int>(PairsView::may_act(rules, a, b, pair.bond, margin));
        }
        close.counts[item] = count;
      });
}

struct Vectors {
  double x[kLanes], y[kLanes], z[kLanes];

  SCREE_INLINE Vec3 operator[](int lane) const { return {x[lane], y[lane], z[lane]}; }
  SCREE_INLINE void set(int lane, Vec3 v) { x[lane] = v.x, y[lane] = v.y, z[lane] = v.z; }
};

// Contacts, field by field. All the lanes are always computed, so that each has the same bits.
struct Lanes {
  Vectors way, velocity, spin, other_spin, slide, turn;
  double radius[kLanes], other_radius[kLanes], friction[kLanes], rolling[kLanes];
  double stiffness[kLanes], damping[kLanes];
  Vectors force, torque, other_torque;  // in quanta
  double overlap[kLanes];

  template <bool kRolls>
  SCREE_INLINE void take(int lane, const Meeting& m, const Contact& contact) {
    way.set(lane, m.way), velocity.set(lane, m.velocity);
    spin.set(lane, m.spin), other_spin.set(lane, m.other_spin);
    radius[lane] = m.radius, other_radius[lane] = m.other_radius, friction[lane] = m.rough.friction;
    stiffness[lane] = contact.spring.stiffness, damping[lane] = contact.spring.damping;
    slide.set(lane, contact.stretch.slide);
    if (kRolls) turn.set(lane, contact.stretch.turn), rolling[lane] = m.rough.rolling;
  }

  template <bool kRolls>
  SCREE_OUTLINED void compute(double step, double per_force, double per_torque) {
    for (int n = 0; n < kLanes; ++n) {
      Stretch stretch{slide[n], kRolls ? turn[n] : Vec3{}};
      Effect effect = dry_effect<kRolls>({way[n],
                                          velocity[n],
                                          spin[n],
                                          other_spin[n],
                                          radius[n],
                                          other_radius[n],
                                          {friction[n], kRolls ? rolling[n] : 0}},
                                         {stiffness[n], damping[n]}, step, stretch);
      slide.set(n, stretch.slide);
      if (kRolls) turn.set(n, stretch.turn);
      force.set(n, per_force * effect.force);
      torque.set(n, per_torque * effect.torque());
      other_torque.set(n, per_torque * effect.other_torque());
      overlap[n] = effect.overlap;
    }
  }
};

template <bool kRolls>
struct Pusher {
  StoreView store;
  PairsView list;
  Close close;
  double step;
  int* crushed;

  SCREE_FUNCTION void operator()(int item) const {
    const Rules rules = store.rules;
    // First those that act are picked out, without a branch that would be mispredicted.
    int acting[kBatch], size = 0;
    const std::uint8_t* const places = close.places + std::int64_t{item} * kBatch;
    for (int k = 0, start = close.batches[item] * kBatch; k < close.counts[item]; ++k) {
      const Pair pair = list.pairs[start + places[k]];
      acting[size] = start + places[k];
      size += static_cast<int>(PairsView::may_act(rules, store.spheres[pair.first],
                                                  store.spheres[pair.second], pair.bond));
    }
    Lanes lanes;
    for (int first = 0; first < size; first += kLanes) {
      for (int lane = 0; lane < kLanes; ++lane) {
        const int n = acting[min(first + lane, size - 1)];
        const Ball &a = store.spheres[list.pairs[n].first],
                   &b = store.spheres[list.pairs[n].second];
        if (list.pairs[n].bond == Bond::kNone) list.contacts[n] = {{}, rules.spring(a, b)};
        lanes.take<kRolls>(lane, meeting_of(rules, a, b), list.contacts[n]);
      }
      lanes.compute<kRolls>(step, rules.force.inverse, rules.torque.inverse);
      for (int lane = 0; lane < min(kLanes, size - first); ++lane)
        give(rules, lanes, lane, acting[first + lane]);
    }
  }

  SCREE_INLINE void give(const Rules& rules, const Lanes& lanes, int lane, int n) const {
    Pair& pair = list.pairs[n];
    const Ball &a = store.spheres[pair.first], &b = store.spheres[pair.second];
    list.contacts[n].stretch.slide = lanes.slide[lane];
    if (kRolls) list.contacts[n].stretch.turn = lanes.turn[lane];
    Vec3 force = lanes.force[lane];
    if (const double pull = pull_of(rules, a, b, lanes.overlap[lane], pair.bond); pull > 0)
      force -= pull * rules.force.inverse * unit(lanes.way[lane]);
    if (is_too_deep(lanes.overlap[lane], lanes.other_radius[lane]))
      Kokkos::atomic_fetch_max(crushed, b.id + 1);
    constexpr Quantum kWhole;
    const Quanta quanta = kWhole.count(force);
    rules.add(store.loads[pair.first], quanta, kWhole.count(lanes.torque[lane]));
    rules.add(store.loads[pair.second], -quanta, kWhole.count(lanes.other_torque[lane]));
  }
};

}  // namespace

void Pairs::skip_sleepers(const Space& space, const StoreView& store) {
  active_.choose(space, (count_ + kBatch - 1) / kBatch, AnyAwake{store.spheres, view()});
  make_room(close_, "scree::grains::close", static_cast<std::size_t>(active_.count) * kBatch);
  make_room(close_counts_, "scree::grains::close_counts", active_.count);
  margin_left_ = 0;
}

void Pairs::push(const Space& space, const StoreView& store, double step, int* crushed) {
  constexpr double kStepsPerSifting = 10;
  const Close close{active_.items.data(), close_.data(), close_counts_.data()};
  if (margin_left_ <= 0) {
    margin_left_ = 2 * kStepsPerSifting * stride_;
    // The excess covers round-off.
    sift(space, store, view(), close, active_.count, 1.001 * margin_left_);
  }
  const auto launch = [&](const auto& pusher) {
    for_each(space, "scree::grains::push_pairs", active_.count, pusher);
  };
  if (store.rules.rolls)
    launch(Pusher<true>{store, view(), close, step, crushed});
  else
    launch(Pusher<false>{store, view(), close, step, crushed});
}

}  // namespace scree::grains
