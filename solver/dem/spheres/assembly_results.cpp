// What an Assembly tells of itself.
#include "scree/solver/dem/spheres/parts.hpp"

namespace scree::grains {

Reading Assembly::Parts::read() {
  std::vector<Touching> touches = touches_of(space, store.view(), pairs.view(), walls.view());
  return {store.on_host(space), std::move(touches), origin};
}

Picture Assembly::picture() const { return parts_->read().picture(); }

Vec3 Assembly::cell_edges() const { return parts_->cells.edge; }

std::vector<CellRecord> Assembly::cells() const {
  return average_on(parts_->cells, picture().grains, parts_->ranks);
}

Totals Assembly::totals() const {
  Totals totals = parts_->read().totals(parts_->gravity);
  parts_->ranks.reduce({reinterpret_cast<double*>(&totals), kColumnsOf<Totals>}, Reduction::kSum);
  totals.exited_mass = parts_->supply.losses().mass;
  return totals;
}

GrainLedger Assembly::ledger() const {
  Parts& p = *parts_;
  const Reading reading = p.read();
  const StoreView& store = reading.store;
  double contacts = 0, bridges = 0, overlaps = 0, deepest = 0, water = 0;
  for (const Touching& touch : reading.touches) {
    if (!reading.counts(touch)) continue;
    const double radius = store.spheres[touch.second < 0 ? touch.first : touch.second].radius;
    const double overlap = max(touch.overlap, 0.0) / (2 * radius);
    contacts += overlap > 0 ? 1 : 0, bridges += touch.is_bridged ? 1 : 0;
    overlaps += overlap, deepest = max(deepest, overlap);
  }
  for (const int n : reading.present) water += kWaterDensity * store.grains[n].water;
  const auto all = [&](auto own) {
    return static_cast<std::int64_t>(p.ranks.sum(static_cast<double>(own)));
  };
  const Losses& losses = p.supply.losses();
  GrainLedger ledger{.placed = p.supply.placed(),
                     .present = all(reading.present.size()),
                     .exited = static_cast<std::int64_t>(losses.count),
                     .awake = all(p.store.awake().count),
                     .steps = all(p.grain_steps),
                     .contacts = all(contacts),
                     .bridges = all(bridges),
                     .most_overlap = p.ranks.max(deepest),
                     .water = p.ranks.sum(water),
                     .exited_water = losses.water};
  ledger.mean_overlap = p.ranks.sum(overlaps) / max(static_cast<double>(ledger.contacts), 1.0);
  return ledger;
}

std::vector<double> Assembly::probes() const {
  Parts& p = *parts_;
  const std::vector<double> passed = p.gates.passed(p.space);
  std::optional<Reading> reading;
  std::optional<Picture> picture;
  std::vector<double> row;
  for (std::size_t gate = 0; const Probe& probe : p.probes) {
    if (probe.quantity == ProbeQuantity::kFlow) {
      row.insert(row.end(), {p.gates.rates()[gate], passed[gate]});
      ++gate;
      continue;
    }
    if (!reading) reading = p.read();
    Box box = probe.box;
    if (p.cells.is_planar) box.low.y = p.cells.corner.y, box.high.y = box.low.y + p.cells.edge.y;
    std::vector<double> values;
    if (probe.quantity == ProbeQuantity::kForce) {
      const Vec3 force = reading->force_in(box);
      values = {force.x, force.y, force.z};
      p.ranks.reduce(values, Reduction::kSum);
    } else {
      if (!picture) picture = reading->picture();
      values = average_in(box, picture->grains, p.ranks);
    }
    row.insert(row.end(), values.begin(), values.end());
  }
  return row;
}

}  // namespace scree::grains
