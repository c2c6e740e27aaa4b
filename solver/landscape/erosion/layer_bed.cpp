// The bed as the layer stacks themselves. A hit wears the nearest floor or roof of each column, or
// opens a slit in a wall, which later hits widen.
#include "scree/solver/landscape/erosion/transport.hpp"

namespace scree::erosion {
namespace {

using landscape::LayerFace;

// Each layer has these slots of change. A slit lies at the mean height of its hits. Those heights
// are counted in coarse steps, so that their weighted sum cannot overflow.
enum ChangeKind { kOnTop, kOffTop, kOffBottom, kSlit, kSlitMoment, kSlots };
constexpr int kTicksInAStep = 1 << 10;

struct LayerView {
  ParticleBatch batch;

  SCREE_INLINE double top(int column) const {
    return batch.land.grid.height(batch.land.top_of_ground(column));
  }

  // Blends the vertical distances in the four nearest columns. Slits under a cell count as closed.
  SCREE_INLINE GroundDistance signed_distance(Vec3 point) const {
    const LayerStacksView& land = batch.land;
    const ColumnGrid& grid = land.grid;
    const landscape::BilinearStencil stencil(grid, plan(point));
    const double level = (point.z - grid.base) / grid.tick;
    double gaps[4], rises[4];
    for (int corner = 0; corner < 4; ++corner) {
      int column = stencil.column(grid, corner);
      if (!land.has_ground(column)) column = grid.column_at(plan(point));
      const LayerFace face = land.nearest_face(column, level, grid.ticks_in(grid.cell));
      gaps[corner] = grid.tick * clearance(face, level), rises[corner] = face.is_roof ? -1 : 1;
    }
    return distance_from(stencil.blend(gaps),
                         at_height(1 / grid.cell * stencil.gradient(gaps), stencil.blend(rises)));
  }

  template <class Visit>
  SCREE_INLINE void each_site(const Hit& hit, const Visit& visit) const {
    const ColumnGrid& grid = batch.land.grid;
    const int level = grid.level(hit.point.z), reach = grid.ticks_in(hit.radius);
    const bool is_on_wall = fabs(hit.normal.z) < 0.5;
    each_column_near(grid, plan(hit.point), hit.radius, [&](int column, double squared) {
      if (!batch.land.has_ground(column)) return;
      Site site = hit.detaches
                      ? erosion_site(column, level, is_on_wall ? reach : 2 * reach, is_on_wall)
                      : deposition_site(column, level, 2 * reach);
      site.weight = sqrt(max(square(hit.radius) - squared, 0.0));
      if (site.slot >= 0) visit(site);
    });
  }

 private:
  // A thin layer is averaged over the skin, or a dusting of sand would soften the bedrock under it.
  SCREE_INLINE double hardness_of(int column, LayerFace face) const {
    if (face.level <= batch.land.grid.floor) return kInfinity;
    const landscape::Stratum layer = batch.land.strata[face.layer];
    if (layer.top() - batch.land.bottom(column, face.layer) >= batch.skin)
      return batch.hardness[layer.material()];
    const landscape::PerSolid shares = batch.land.cover(column, face, batch.skin);
    double hardness = 0;
    for (int s = 0; s < landscape::kSolids; ++s) hardness += shares.of[s] * batch.hardness.of[s];
    return hardness;
  }

  SCREE_INLINE Site erosion_site(int column, int level, int reach, bool is_on_wall) const {
    const LayerStacksView& land = batch.land;
    const LayerFace face = land.nearest_face(column, level);
    const double gap = clearance(face, level);
    if (fabs(gap) <= reach)
      return {kSlots * face.layer + (face.is_roof ? kOffBottom : kOffTop), 0,
              hardness_of(column, face)};
    const int layers = land.starts[column + 1] - land.starts[column];
    if (!is_on_wall || gap > 0 || layers > Column::kMostLayers / 2) return {-1};
    int layer = land.starts[column];
    while (land.strata[layer].top() < level) ++layer;
    return {kSlots * layer + kSlit, 0, hardness_at(batch, column, level - 1),
            level / kTicksInAStep};
  }

  // Deposit goes on the floor under the hit, however far, or else on the first a little above it.
  SCREE_INLINE Site deposition_site(int column, int level, int reach) const {
    int layer = -1;
    batch.land.each_gap(column, [&](LayerFace below, LayerFace above) {
      if (layer < 0 && above.level >= level && below.level - level <= reach) layer = below.layer;
    });
    return {layer < 0 ? -1 : kSlots * layer + kOnTop, 0, 1};
  }
};

LayerStacks worn(const LayerStacks& stacks, const VolumeChanges& changes, LayerMaterial deposit) {
  const LayerStacksView land = stacks.view();
  const auto is_hit = KOKKOS_LAMBDA(int number) {
    std::int64_t any = 0;
    for (int slot = kSlots * land.starts[number]; slot < kSlots * land.starts[number + 1]; ++slot)
      any |= changes(slot);
    return any != 0;
  };
  return rewritten(
      stacks, "scree::erosion::wear_layers",
      KOKKOS_LAMBDA(int number, Column& column) {
        for (int layer = land.starts[number]; layer < land.starts[number + 1]; ++layer) {
          const std::int64_t* own = &changes(kSlots * layer);
          const int top = land.strata[layer].top();
          if (const std::int64_t slit = -own[kSlit]; slit > 0) {
            const int middle = static_cast<int>(-own[kSlitMoment] / slit) * kTicksInAStep;
            column.take_above(middle, slit / 2);
            column.take_below(middle, slit - slit / 2);
          }
          column.take_above(land.bottom(number, layer), -own[kOffBottom]);
          column.take_below(top, -own[kOffTop]);
          if (own[kOnTop] > 0) column.fill(column.ground_below(top), own[kOnTop], deposit);
        }
      },
      is_hit);
}

struct LayerBed final : Bed {
  using Bed::Bed;

  std::size_t slot_count() const override { return std::size_t{kSlots} * stacks.layer_count(); }
  void erode(const ParticleBatch& batch) const override { transport(LayerView{batch}); }
  std::int64_t greatest_move(const VolumeChanges& changes) const override {
    return greatest_in(changes, kSlots);
  }
  void apply(const VolumeChanges& changes) override { stacks = worn(stacks, changes, deposit); }
};

}  // namespace

std::unique_ptr<Bed> layer_bed(const LayerStacks& stacks, LayerMaterial deposit) {
  return std::make_unique<LayerBed>(stacks, deposit);
}

}  // namespace scree::erosion
