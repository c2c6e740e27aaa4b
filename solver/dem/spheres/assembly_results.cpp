// What an Assembly tells of itself.
#include "scree/solver/dem/spheres/assembly_state.hpp"

namespace scree::grains {

Observation Assembly::Impl::read() {
  std::vector<ContactSample> contacts =
      sample_contacts(space, store.view(), pairs.view(), walls.view());
  return {store.on_host(space), std::move(contacts), origin};
}

Picture Assembly::picture() const { return impl_->read().picture(); }

Vec3 Assembly::cell_edges() const { return impl_->cells.edge; }

std::vector<CellRecord> Assembly::cells() const {
  return coarse_grain(impl_->cells, picture().grains, impl_->ranks);
}

Totals Assembly::totals() const {
  Totals totals = impl_->read().totals(impl_->gravity);
  impl_->ranks.allreduce({reinterpret_cast<double*>(&totals), kColumnsOf<Totals>}, Reduction::kSum);
  totals.exited_mass = impl_->insertion.exited().mass;
  return totals;
}

GrainStats Assembly::ledger() const {
  Impl& p = *impl_;
  const Observation observation = p.read();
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
  GrainStats ledger{.placed = p.insertion.placed(),
                    .present = all(observation.present.size()),
                    .exited = static_cast<std::int64_t>(exited.count),
                    .awake = all(p.store.awake().count),
                    .steps = all(p.grain_steps),
                    .contacts = all(contacts),
                    .bridges = all(bridges),
                    .most_overlap = p.ranks.max(deepest),
                    .water = p.ranks.sum(water),
                    .exited_water = exited.water};
  ledger.mean_overlap = p.ranks.sum(overlaps) / max(static_cast<double>(ledger.contacts), 1.0);
  return ledger;
}

std::vector<double> Assembly::probes() const {
  Impl& p = *impl_;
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
    if (!observation) observation = p.read();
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
