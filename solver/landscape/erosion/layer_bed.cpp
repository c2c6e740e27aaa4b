// The stacks themselves. A hit wears the nearest floor or roof of each column, or opens a slit in a
// wall, which later hits widen.
#include "scree/solver/landscape/erosion/bed.hpp"
#include "scree/solver/landscape/erosion/transport.hpp"

namespace scree::erosion {
namespace {

using land::Column;
using land::Face;

// Each layer has these slots. A slit lies at the mean height of its hits, which are weighed in
// coarse steps so that their sum cannot overflow.
enum Slot { kOnTop, kOffTop, kOffBottom, kSlit, kSlitMoment, kSlots };
constexpr int kTicksInAStep = 1 << 10;

struct LayerView {
  Swarm swarm;
  std::int64_t* tally;

  SCREE_INLINE double top(int column) const {
    return swarm.land.grid.height(swarm.land.top_of_ground(column));
  }

  // The plumb distances of the four nearest columns, blended. A particle enters no slit.
  SCREE_INLINE Contact sound(Vec3 point) const {
    const land::Layers& land = swarm.land;
    const land::Grid& grid = land.grid;
    const land::Quad quad(grid, plan(point));
    const double level = (point.z - grid.base) / grid.tick;
    double gaps[4], rises[4];
    for (int corner = 0; corner < 4; ++corner) {
      int column = quad.column(grid, corner);
      if (!land.has_ground(column)) column = grid.column_at(plan(point));
      const Face face = land.nearest_face(column, level, grid.ticks_in(grid.cell));
      gaps[corner] = grid.tick * clearance(face, level), rises[corner] = face.is_roof ? -1 : 1;
    }
    return contact_from(quad.blend(gaps),
                        at_height(1 / grid.cell * quad.gradient(gaps), quad.blend(rises)));
  }

  template <class Visit>
  SCREE_INLINE void each_site(const Hit& hit, const Visit& visit) const {
    const land::Grid& grid = swarm.land.grid;
    const int level = grid.level(hit.point.z), reach = grid.ticks_in(hit.radius);
    const bool is_on_wall = fabs(hit.normal.z) < 0.5;
    each_column_near(grid, plan(hit.point), hit.radius, [&](int column, double squared) {
      if (!swarm.land.has_ground(column)) return;
      Site site = hit.detaches ? giver(column, level, is_on_wall ? reach : 2 * reach, is_on_wall)
                               : taker(column, level, 2 * reach);
      site.weight = sqrt(max(square(hit.radius) - squared, 0.0));
      if (site.slot >= 0) visit(site);
    });
  }

  SCREE_INLINE void book(const Site& site, std::int64_t ticks) const {
    Kokkos::atomic_add(tally + site.slot, ticks);
    if (site.slot % kSlots == kSlit)
      Kokkos::atomic_add(tally + site.slot + 1, ticks * (site.level / kTicksInAStep));
  }

 private:
  // Or a dusting of sand would let the bedrock wear as fast as itself.
  SCREE_INLINE double hardness_of(int column, Face face) const {
    if (face.level <= swarm.land.grid.floor) return kInfinity;
    const land::Stratum layer = swarm.land.strata[face.layer];
    if (layer.top() - swarm.land.bottom(column, face.layer) >= swarm.skin)
      return swarm.hardness[layer.stuff()];
    const land::BySolid shares = swarm.land.cover(column, face, swarm.skin);
    double hardness = 0;
    for (int s = 0; s < land::kSolids; ++s) hardness += shares.of[s] * swarm.hardness.of[s];
    return hardness;
  }

  SCREE_INLINE Site giver(int column, int level, int reach, bool is_on_wall) const {
    const land::Layers& land = swarm.land;
    const Face face = land.nearest_face(column, level);
    const double gap = clearance(face, level);
    if (fabs(gap) <= reach)
      return {kSlots * face.layer + (face.is_roof ? kOffBottom : kOffTop), 0,
              hardness_of(column, face)};
    const int layers = land.starts[column + 1] - land.starts[column];
    if (!is_on_wall || gap > 0 || layers > Column::kMostLayers / 2) return {-1};
    int layer = land.starts[column];
    while (land.strata[layer].top() < level) ++layer;
    return {kSlots * layer + kSlit, 0, hardness_at(swarm, column, level - 1), level};
  }

  // The floor under the hit, however far, or else the first that is a little above it.
  SCREE_INLINE Site taker(int column, int level, int reach) const {
    int layer = -1;
    swarm.land.each_gap(column, [&](Face below, Face above) {
      if (layer < 0 && above.level >= level && below.level - level <= reach) layer = below.layer;
    });
    return {layer < 0 ? -1 : kSlots * layer + kOnTop, 0, 1};
  }
};

land::Stacks worn(const land::Stacks& stacks, const Tally& tally, land::Stuff deposit) {
  const land::Layers land = stacks.view();
  const auto is_hit = KOKKOS_LAMBDA(int number) {
    std::int64_t any = 0;
    for (int slot = kSlots * land.starts[number]; slot < kSlots * land.starts[number + 1]; ++slot)
      any |= tally(slot);
    return any != 0;
  };
  return rewritten(
      stacks, "scree::erosion::wear_layers",
      KOKKOS_LAMBDA(int number, Column& column) {
        for (int layer = land.starts[number]; layer < land.starts[number + 1]; ++layer) {
          const std::int64_t* booked = &tally(kSlots * layer);
          const int top = land.strata[layer].top();
          if (const std::int64_t slit = -booked[kSlit]; slit > 0) {
            const int middle = static_cast<int>(-booked[kSlitMoment] / slit) * kTicksInAStep;
            column.take_above(middle, slit / 2);
            column.take_below(middle, slit - slit / 2);
          }
          column.take_above(land.bottom(number, layer), -booked[kOffBottom]);
          column.take_below(top, -booked[kOffTop]);
          if (booked[kOnTop] > 0) column.fill(column.ground_below(top), booked[kOnTop], deposit);
        }
      },
      is_hit);
}

class LayerBed final : public Bed {
 public:
  using Bed::Bed;

  Tally erode(const Swarm& swarm) override {
    Tally tally = blank_tally(kSlots * static_cast<std::size_t>(stacks().layer_count()));
    transport(swarm, LayerView{swarm, tally.data()});
    return tally;
  }
  std::int64_t greatest_move(const Tally& tally) const override {
    return greatest_in(tally, kSlots);
  }
  void change(const Tally& tally, land::Stuff deposit) override {
    stacks() = worn(stacks(), tally, deposit);
  }
  land::Stacks as_stacks(land::Stuff /*deposit*/) const override { return stacks(); }
};

}  // namespace

std::unique_ptr<Bed> layer_bed(const land::Stacks& stacks) {
  return std::make_unique<LayerBed>(stacks);
}

}  // namespace scree::erosion
