// Totals, probes and records of an Assembly. They are computed on the host, and change no state.
#include <algorithm>
#include <tuple>

#include "scree/solver/core/text.hpp"
#include "scree/solver/dem/grains/assembly.hpp"

namespace scree::grains {

// For a contact with a wall, this stands in place of the second sphere.
inline constexpr int kWall = -1;

struct ContactSample {
  int first, second;
  bool is_bridged;
  Vec3 normal, force;  // on the first sphere
  double overlap, energy;
  double arm, other_arm;  // m, from the contact point to either centre
};

namespace {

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
                         note(manifold.sphere, kWall, false, effect,
                              {wall.history, store.params.spring(sphere)});
                       });
      });
  return copy_to_host(Array<ContactSample>(all, count));
}

}  // namespace

// This rank's grains and contacts, whose numbers are still to be summed over the ranks. They are in
// the order of their ids, because the store's order changes at a restart.
struct Assembly::Observation {
  explicit Observation(Assembly& all);

  StoreView store;
  std::vector<int> present;  // the grains that are not gone
  std::vector<ContactSample> contacts;

  // Two ranks hold a contact across their border, and the owner of its first sphere counts it.
  bool counts(const ContactSample& contact) const { return contact.first < store.own_count; }
};

Assembly::Observation::Observation(Assembly& all)
    : store(all.store_.on_host(all.space_)),
      contacts(
          sample_contacts(all.space_, all.store_.view(), all.pairs_.view(), all.walls_.view())) {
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

Picture Assembly::picture() {
  const Observation seen(*this);
  const StoreView& store = seen.store;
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
  for (const ContactSample& contact : seen.contacts) {
    add_force(contact.first, contact.arm * contact.normal, contact.force);
    add_force(contact.second, -contact.other_arm * contact.normal, -contact.force);
    if (!seen.counts(contact)) continue;
    const Vec3 from = origin_ + store.spheres[contact.first].position;
    picture.forces.push_back({from, from - (contact.arm + contact.other_arm) * contact.normal,
                              contact.force, dot(contact.force, contact.normal),
                              contact.is_bridged ? 1.0 : 0.0});
  }
  for (const int n : seen.present) {
    const Sphere& grain = store.grains[n];
    const int first = store.first_sphere(n), end = first + params.species_of(grain).pebbles;
    Mat3 moment;
    for (int k = first; k < end; ++k)
      moment = moment + moments[k] + outer(grain.position - store.spheres[k].position, forces[k]);
    picture.grains.push_back({origin_ + grain.position, grain.velocity, grain.volume(), grain.mass,
                              0.5 * plus_transpose(moment)});
    for (const Sphere& sphere : std::span(store.spheres + first, store.spheres + end)) {
      picture.spheres.push_back({origin_ + sphere.position, sphere.velocity, sphere.spin,
                                 sphere.radius, 1.0 * params.number(grain), 1.0 * grain.population,
                                 kWaterDensity * grain.water / grain.mass,
                                 trace(moment) / (3 * grain.volume()),
                                 grain.is_awake() ? 0.0 : 1.0});
    }
  }
  return picture;
}

void Assembly::add_totals(Totals& totals) {
  const Observation seen(*this);
  const StoreView& store = seen.store;
  Totals sum;
  for (const int n : seen.present) {
    const Sphere& grain = store.grains[n];
    const Species& species = store.params.species_of(grain);
    if (!species.is_free()) continue;
    const Mat3 rotation = rotation_matrix(store.extras[n].orientation);
    const Vec3 momentum = grain.mass * grain.velocity;
    const Vec3 own = grain.mass * square(2 * grain.radius) *
                     (rotation * each_product(species.inertia, grain.spin * rotation));
    sum += {grain.mass,
            0.5 * (dot(momentum, grain.velocity) + dot(own, grain.spin)),
            -grain.mass * dot(scene_.run.gravity, grain.position),
            0,
            momentum,
            cross(grain.position, momentum) + own};
  }
  for (const ContactSample& contact : seen.contacts)
    sum.elastic += seen.counts(contact) ? contact.energy : 0;
  ranks_.allreduce({reinterpret_cast<double*>(&sum), kColumnsOf<Totals>}, Reduction::kSum);
  sum.exited_mass = insertion_.exited().mass;
  totals += sum;
}

GrainStats Assembly::stats() {
  const Observation seen(*this);
  const StoreView& store = seen.store;
  double contacts = 0, bridges = 0, overlaps = 0, deepest = 0, water = 0;
  for (const ContactSample& contact : seen.contacts) {
    if (!seen.counts(contact)) continue;
    const double radius = store.spheres[contact.second < 0 ? contact.first : contact.second].radius;
    const double overlap = max(contact.overlap, 0.0) / (2 * radius);
    contacts += overlap > 0 ? 1 : 0, bridges += contact.is_bridged ? 1 : 0;
    overlaps += overlap, deepest = max(deepest, overlap);
  }
  for (const int n : seen.present) water += kWaterDensity * store.grains[n].water;
  const auto all = [&](auto own) {
    return static_cast<std::int64_t>(ranks_.sum(static_cast<double>(own)));
  };
  const Exited& exited = insertion_.exited();
  GrainStats stats{.placed = insertion_.placed(),
                   .present = all(seen.present.size()),
                   .exited = static_cast<std::int64_t>(exited.count),
                   .awake = all(store_.awake().count),
                   .steps = all(grain_steps_),
                   .contacts = all(contacts),
                   .bridges = all(bridges),
                   .most_overlap = ranks_.max(deepest),
                   .water = ranks_.sum(water),
                   .exited_water = exited.water};
  stats.mean_overlap = ranks_.sum(overlaps) / max(static_cast<double>(stats.contacts), 1.0);
  return stats;
}

void Assembly::add_probes(std::vector<double>& row) {
  meters_.add_probes(space_, row);
  walls_.probes().add_to(row);
  const std::vector<int> firsts = first_columns(scene_.probes);
  std::optional<Picture> shown;
  for (std::size_t n = 0; n < scene_.probes.size(); ++n) {
    if (scene_.probes[n].quantity != ProbeQuantity::kStress) continue;
    Box box = scene_.probes[n].box;
    if (params_.on_host().is_planar) {
      box.low.y = origin_.y - cell_edges().y / 2;
      box.high.y = box.low.y + cell_edges().y;
    }
    if (!shown) shown = picture();
    for (int column = firsts[n]; const double value : stress_in(box, shown->grains))
      row[column++] += value;
  }
}

void Assembly::add_summary(std::vector<SummaryItem>& items) {
  const GrainStats all = stats();
  items.insert(items.end(), {{"/grains/placed", all.placed},
                             {"/grains/final", all.present},
                             {"/grains/exited", all.exited},
                             {"/grains/awake", all.awake},
                             {"/grains/grain_steps", all.steps},
                             {"/grains/contacts", all.contacts},
                             {"/grains/bridges", all.bridges},
                             {"/grains/mean_overlap", all.mean_overlap},
                             {"/grains/deepest_overlap", all.most_overlap},
                             {"/grains/water", all.water},
                             {"/grains/exited_water", all.exited_water}});
}

std::string Assembly::count_text() { return counted(stats().present, "grain"); }

}  // namespace scree::grains
