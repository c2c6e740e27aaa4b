// The kernel for the forces between spheres, which takes most of a step's time.
#include "scree/solver/dem/grains/verlet_list.hpp"

namespace scree::grains {
namespace {

// A thread takes a batch of so many pairs, and skips it if all their spheres sleep.
constexpr int kBatch = kRunsOnHost ? 256 : 1;
// So many pairs of a batch go through the contact law at once, in vector lanes.
constexpr int kLanes = kRunsOnHost ? 16 : 1;

// The inner list of a dual Verlet list: the pairs that may act within the next few steps. Each is
// stored as its place in its batch.
struct PrunedList {
  const int* batches;
  std::uint8_t* places;
  int* counts;
};

void prune(const Space& space, const StoreView& store, const VerletView& list,
           const PrunedList& pruned, int batch_count, double margin) {
  parallel_for(
      space, "scree::grains::prune_pairs", batch_count, KOKKOS_LAMBDA(int item) {
        const Parameters params = store.params;
        const int first = pruned.batches[item] * kBatch;
        std::uint8_t* const places = pruned.places + std::int64_t{item} * kBatch;
        int count = 0;
        for (int place = 0; place < min(int{kBatch}, list.count - first); ++place) {
          const Pair pair = list.pairs[first + place];
          const Sphere &a = store.spheres[pair.first], &b = store.spheres[pair.second];
          // The pair is stepped if one sphere is awake and neither is gone.
          const int is_stepped = static_cast<int>(a.state) + static_cast<int>(b.state) < 2;
          places[count] = static_cast<std::uint8_t>(place);
          count +=
              is_stepped & static_cast<int>(VerletView::may_act(params, a, b, pair.state, margin));
        }
        pruned.counts[item] = count;
      });
}

struct Vectors {
  double x[kLanes], y[kLanes], z[kLanes];

  SCREE_INLINE Vec3 operator[](int lane) const { return {x[lane], y[lane], z[lane]}; }
  SCREE_INLINE void set(int lane, Vec3 v) { x[lane] = v.x, y[lane] = v.y, z[lane] = v.z; }
};

// Contacts as a structure of arrays. All lanes are always computed, so that a contact has the same
// bits in any lane.
struct Lanes {
  Vectors way, velocity, spin, other_spin, sliding, turn;
  double radius[kLanes], other_radius[kLanes], friction[kLanes], rolling[kLanes];
  double stiffness[kLanes], damping[kLanes];
  Vectors force, torque, other_torque;  // scaled to fixed point
  double overlap[kLanes];

  template <bool kRolls>
  SCREE_INLINE void load(int lane, const PairKinematics& m, const ContactState& contact) {
    way.set(lane, m.way), velocity.set(lane, m.velocity);
    spin.set(lane, m.spin), other_spin.set(lane, m.other_spin);
    radius[lane] = m.radius, other_radius[lane] = m.other_radius,
    friction[lane] = m.coefficients.friction;
    stiffness[lane] = contact.spring.stiffness, damping[lane] = contact.spring.damping;
    sliding.set(lane, contact.history.sliding);
    if (kRolls) turn.set(lane, contact.history.turn), rolling[lane] = m.coefficients.rolling;
  }

  template <bool kRolls>
  SCREE_OUTLINED void compute(double dt, double per_force, double per_torque) {
    for (int n = 0; n < kLanes; ++n) {
      SpringHistory history{sliding[n], kRolls ? turn[n] : Vec3{}};
      ContactForce effect = dry_contact_force<kRolls>({way[n],
                                                       velocity[n],
                                                       spin[n],
                                                       other_spin[n],
                                                       radius[n],
                                                       other_radius[n],
                                                       {friction[n], kRolls ? rolling[n] : 0}},
                                                      {stiffness[n], damping[n]}, dt, history);
      sliding.set(n, history.sliding);
      if (kRolls) turn.set(n, history.turn);
      force.set(n, per_force * effect.force);
      torque.set(n, per_torque * effect.torque());
      other_torque.set(n, per_torque * effect.other_torque());
      overlap[n] = effect.overlap;
    }
  }
};

template <bool kRolls>
struct PairForceKernel {
  StoreView store;
  VerletView list;
  PrunedList pruned;
  double dt;
  int* crushed;

  SCREE_FUNCTION void operator()(int item) const {
    const Parameters params = store.params;
    // Pick out the pairs that act first, without a branch that would often be mispredicted.
    int acting[kBatch], size = 0;
    const std::uint8_t* const places = pruned.places + std::int64_t{item} * kBatch;
    for (int k = 0, start = pruned.batches[item] * kBatch; k < pruned.counts[item]; ++k) {
      const Pair pair = list.pairs[start + places[k]];
      acting[size] = start + places[k];
      size += static_cast<int>(VerletView::may_act(params, store.spheres[pair.first],
                                                   store.spheres[pair.second], pair.state));
    }
    Lanes lanes;
    for (int first = 0; first < size; first += kLanes) {
      for (int lane = 0; lane < kLanes; ++lane) {
        const int n = acting[min(first + lane, size - 1)];
        const Sphere &a = store.spheres[list.pairs[n].first],
                     &b = store.spheres[list.pairs[n].second];
        if (list.pairs[n].state == PairState::kNone) list.contacts[n] = {{}, params.spring(a, b)};
        lanes.load<kRolls>(lane, kinematics_of(params, a, b), list.contacts[n]);
      }
      lanes.compute<kRolls>(dt, params.force.inverse, params.torque.inverse);
      for (int lane = 0; lane < min(kLanes, size - first); ++lane)
        store_result(params, lanes, lane, acting[first + lane]);
    }
  }

  SCREE_INLINE void store_result(const Parameters& params, const Lanes& lanes, int lane,
                                 int n) const {
    Pair& pair = list.pairs[n];
    const Sphere &a = store.spheres[pair.first], &b = store.spheres[pair.second];
    list.contacts[n].history.sliding = lanes.sliding[lane];
    if (kRolls) list.contacts[n].history.turn = lanes.turn[lane];
    Vec3 force = lanes.force[lane];
    if (const double pull = update_bridge(params, a, b, lanes.overlap[lane], pair.state); pull > 0)
      force -= pull * params.force.inverse * unit(lanes.way[lane]);
    if (is_too_deep(lanes.overlap[lane], lanes.other_radius[lane]))
      Kokkos::atomic_fetch_max(crushed, b.id + 1);
    constexpr FixedPoint kWhole;
    const FixedVec3 fixed = kWhole.count(force);
    params.add(store.loads[pair.first], fixed, kWhole.count(lanes.torque[lane]));
    params.add(store.loads[pair.second], -fixed, kWhole.count(lanes.other_torque[lane]));
  }
};

}  // namespace

void VerletList::skip_sleepers(const Space& space, const StoreView& store) {
  const VerletView list = view();
  active_.choose(
      space, (count_ + kBatch - 1) / kBatch, KOKKOS_LAMBDA(int batch) {
        for (int n = batch * kBatch; n < min((batch + 1) * kBatch, list.count); ++n) {
          const Pair pair = list.pairs[n];
          if (store.spheres[pair.first].is_awake() || store.spheres[pair.second].is_awake())
            return true;
        }
        return false;
      });
  ensure_capacity(pruned_, "scree::grains::pruned",
                  static_cast<std::size_t>(active_.count) * kBatch);
  ensure_capacity(pruned_counts_, "scree::grains::pruned_counts", active_.count);
  margin_left_ = 0;
}

void VerletList::add_forces(const Space& space, const StoreView& store, double dt, int* crushed) {
  constexpr double kStepsPerPruning = 10;
  const PrunedList pruned{active_.items.data(), pruned_.data(), pruned_counts_.data()};
  if (margin_left_ <= 0) {
    margin_left_ = 2 * kStepsPerPruning * displacement_;
    // The slight excess covers round-off.
    prune(space, store, view(), pruned, active_.count, 1.001 * margin_left_);
  }
  const auto launch = [&](const auto& kernel) {
    parallel_for(space, "scree::grains::pair_forces", active_.count, kernel);
  };
  if (store.params.rolls)
    launch(PairForceKernel<true>{store, view(), pruned, dt, crushed});
  else
    launch(PairForceKernel<false>{store, view(), pruned, dt, crushed});
}

}  // namespace scree::grains
