// Totals, probes and records of an Assembly. They are computed on the host, and change no state.
#include <algorithm>
#include <tuple>

#include "scree/solver/dem/grains/assembly_state.hpp"

namespace scree::grains {
namespace {

// For a contact with a wall, one of these stands in place of the second sphere.
inline constexpr int kFixedWall = -1, kFreeBlock = -2;

struct ContactSample {
  int first, second;
  bool is_bridged;
  Vec3 normal, force;  // on the first sphere
  double overlap, energy;
  double arm, other_arm;  // m, from the contact point to either centre
};

// Evaluates every contact in which one of this rank's own spheres takes part, with a step of zero.
std::vector<ContactSample> sample_contacts(const Space& space, const StoreView& store,
                                           const VerletView& pairs, const WallsView& walls) {
  // The bound is generous, but only the pages that are written cost memory.
  const auto room = uninitialised_array<ContactSample>(
      "scree::grains::contacts", pairs.count + std::size_t{WallManifold::kMost} * walls.count);
  ContactSample* const all = room.data();
  const int count = parallel_scan(
      space, "scree::grains::sample_contacts", pairs.count + walls.count,
      KOKKOS_LAMBDA(int n, int& before, bool is_final) {
        const auto note = [&](int first, int second, bool is_bridged, const ContactForce& effect,
                              const ContactState& contact) {
          if (is_final) {
            all[before] = {first,
                           second,
                           is_bridged,
                           effect.normal,
                           effect.force,
                           effect.overlap,
                           stored_energy(contact.spring, effect.overlap, contact.history),
                           effect.arm,
                           effect.other_arm};
          }
          ++before;
        };
        if (n < pairs.count) {
          pairs.inspect(
              store, n,
              [&](const ContactForce& effect, const ContactState& contact, bool is_bridged) {
                note(pairs.pairs[n].first, pairs.pairs[n].second, is_bridged, effect, contact);
              });
          return;
        }
        WallManifold manifold = walls.manifolds[n - pairs.count];
        const Sphere& sphere = store.spheres[manifold.sphere];
        if (sphere.is_gone()) return;
        walls.evaluate(store.params, sphere, 0, manifold,
                       [&](const ContactForce& effect, const WallContact& wall) {
                         const bool is_fixed =
                             wall.body == kGround || walls.bodies[wall.body].is_fixed;
                         note(manifold.sphere, is_fixed ? kFixedWall : kFreeBlock, false, effect,
                              {wall.history, store.params.spring(sphere)});
                       });
      });
  return copy_to_host(Array<ContactSample>(all, count));
}

// This rank's grains and contacts, whose numbers are still to be summed over the ranks. They are in
// the order of their ids, because the store's order changes at a restart.
struct Observation {
  explicit Observation(AssemblyState& p);

  StoreView store;
  std::vector<int> present;  // the grains that are not gone
  std::vector<ContactSample> contacts;
  Vec3 origin;

  Picture picture() const;
  // Sums over the free grains, about the world's origin.
  Totals totals(Vec3 gravity) const;
  // The grains' force on the terrain, the domain's faces and fixed blocks, within a box.
  Vec3 force_in(const Box& box) const;
  // Two ranks hold a contact across their border, and the owner of its first sphere counts it.
  bool counts(const ContactSample& contact) const { return contact.first < store.own_count; }
};

Observation::Observation(AssemblyState& p)
    : store(p.store.on_host(p.space)),
      contacts(sample_contacts(p.space, p.store.view(), p.pairs.view(), p.walls.view())),
      origin(p.origin) {
  for (int n = 0; n < store.grain_count; ++n) {
    if (!store.grains[n].is_gone()) present.push_back(n);
  }
  std::ranges::sort(present, {}, [&](int n) { return store.grains[n].id; });
  std::ranges::sort(contacts, {}, [&](const ContactSample& contact) {
    return std::tuple(store.spheres[contact.first].id,
                      contact.second < 0 ? contact.second : store.spheres[contact.second].id,
                      contact.normal.x, contact.normal.y, contact.normal.z);
  });
}

Picture Observation::picture() const {
  const Parameters& params = store.params;
  Picture picture;
  // These sum the contacts of each own sphere. The moments are about its centre.
  std::vector<Mat3> moments(store.own_count);
  std::vector<Vec3> forces(store.own_count);
  const auto add_force = [&](int sphere, Vec3 inward, Vec3 force) {
    if (sphere < 0 || sphere >= store.own_count) return;
    moments[sphere] = moments[sphere] + outer(inward, force);
    forces[sphere] += force;
  };
  for (const ContactSample& contact : contacts) {
    add_force(contact.first, contact.arm * contact.normal, contact.force);
    add_force(contact.second, -contact.other_arm * contact.normal, -contact.force);
    if (!counts(contact)) continue;
    const Vec3 from = origin + store.spheres[contact.first].position;
    picture.forces.push_back({from, from - (contact.arm + contact.other_arm) * contact.normal,
                              contact.force, dot(contact.force, contact.normal),
                              contact.is_bridged ? 1.0 : 0.0});
  }
  for (const int n : present) {
    const Sphere& grain = store.grains[n];
    const int first = store.first_sphere(n), end = first + params.species_of(grain).pebbles;
    Mat3 moment;
    for (int k = first; k < end; ++k)
      moment = moment + moments[k] + outer(grain.position - store.spheres[k].position, forces[k]);
    picture.grains.push_back({origin + grain.position, grain.velocity, grain.volume(), grain.mass,
                              0.5 * plus_transpose(moment)});
    for (const Sphere& sphere : std::span(store.spheres + first, store.spheres + end)) {
      picture.spheres.push_back({origin + sphere.position, sphere.velocity, sphere.spin,
                                 sphere.radius, 1.0 * params.number(grain), 1.0 * grain.population,
                                 kWaterDensity * grain.water / grain.mass,
                                 trace(moment) / (3 * grain.volume()),
                                 grain.is_awake() ? 0.0 : 1.0});
    }
  }
  return picture;
}

Totals Observation::totals(Vec3 gravity) const {
  Totals totals;
  for (const int n : present) {
    const Sphere& grain = store.grains[n];
    const Species& species = store.params.species_of(grain);
    if (!species.is_free()) continue;
    const Mat3 rotation = rotation_matrix(store.extras[n].orientation);
    const Vec3 momentum = grain.mass * grain.velocity;
    const Vec3 own = grain.mass * square(2 * grain.radius) *
                     (rotation * each_product(species.inertia, grain.spin * rotation));
    totals += {grain.mass,
               0.5 * (dot(momentum, grain.velocity) + dot(own, grain.spin)),
               -grain.mass * dot(gravity, grain.position),
               0,
               momentum,
               cross(grain.position, momentum) + own};
  }
  for (const ContactSample& contact : contacts)
    totals.elastic += counts(contact) ? contact.energy : 0;
  return totals;
}

Vec3 Observation::force_in(const Box& box) const {
  Vec3 force;
  for (const ContactSample& contact : contacts) {
    const Sphere& sphere = store.spheres[contact.first];
    // The slack lets a box end exactly at a wall.
    const Box about = box.grown(1e-6 * sphere.radius);
    if (contact.second == kFixedWall &&
        about.contains(origin + sphere.position - contact.arm * contact.normal))
      force -= contact.force;
  }
  return force;
}

}  // namespace

Picture Assembly::picture() const { return Observation(*state_).picture(); }

Vec3 Assembly::cell_edges() const { return state_->cells.edge; }

std::vector<CellRecord> Assembly::cells() const {
  return coarse_grain(state_->cells, picture().grains, state_->ranks);
}

Totals Assembly::totals() const {
  Totals totals = Observation(*state_).totals(state_->gravity);
  state_->ranks.allreduce({reinterpret_cast<double*>(&totals), kColumnsOf<Totals>},
                          Reduction::kSum);
  totals.exited_mass = state_->insertion.exited().mass;
  return totals;
}

GrainStats Assembly::stats() const {
  AssemblyState& p = *state_;
  const Observation observation(p);
  const StoreView& store = observation.store;
  double contacts = 0, bridges = 0, overlaps = 0, deepest = 0, water = 0;
  for (const ContactSample& contact : observation.contacts) {
    if (!observation.counts(contact)) continue;
    const double radius = store.spheres[contact.second < 0 ? contact.first : contact.second].radius;
    const double overlap = max(contact.overlap, 0.0) / (2 * radius);
    contacts += overlap > 0 ? 1 : 0, bridges += contact.is_bridged ? 1 : 0;
    overlaps += overlap, deepest = max(deepest, overlap);
  }
  for (const int n : observation.present) water += kWaterDensity * store.grains[n].water;
  const auto all = [&](auto own) {
    return static_cast<std::int64_t>(p.ranks.sum(static_cast<double>(own)));
  };
  const Exited& exited = p.insertion.exited();
  GrainStats stats{.placed = p.insertion.placed(),
                   .present = all(observation.present.size()),
                   .exited = static_cast<std::int64_t>(exited.count),
                   .awake = all(p.store.awake().count),
                   .steps = all(p.grain_steps),
                   .contacts = all(contacts),
                   .bridges = all(bridges),
                   .most_overlap = p.ranks.max(deepest),
                   .water = p.ranks.sum(water),
                   .exited_water = exited.water};
  stats.mean_overlap = p.ranks.sum(overlaps) / max(static_cast<double>(stats.contacts), 1.0);
  return stats;
}

std::vector<double> Assembly::probes() const {
  AssemblyState& p = *state_;
  const std::vector<double> passed = p.meters.passed(p.space);
  std::optional<Observation> observation;
  std::optional<Picture> picture;
  std::vector<double> row;
  for (std::size_t meter = 0; const Probe& probe : p.probes) {
    if (probe.quantity == ProbeQuantity::kFlow) {
      row.insert(row.end(), {p.meters.rates()[meter], passed[meter]});
      ++meter;
      continue;
    }
    if (!observation) observation.emplace(p);
    Box box = probe.box;
    if (p.cells.is_planar) box.low.y = p.cells.corner.y, box.high.y = box.low.y + p.cells.edge.y;
    std::vector<double> values;
    if (probe.quantity == ProbeQuantity::kForce) {
      const Vec3 force = observation->force_in(box);
      values = {force.x, force.y, force.z};
      p.ranks.allreduce(values, Reduction::kSum);
    } else {
      if (!picture) picture = observation->picture();
      values = stress_in_box(box, picture->grains, p.ranks);
    }
    row.insert(row.end(), values.begin(), values.end());
  }
  return row;
}

}  // namespace scree::grains
