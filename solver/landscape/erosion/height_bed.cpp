// The bed as a height field: the highest ground of each column, without caves or overhangs.
#include "scree/solver/landscape/erosion/transport.hpp"

namespace scree::erosion {
namespace {

struct HeightView {
  ParticleBatch batch;
  const int* levels;  // 0 on nodata

  SCREE_INLINE double top(int column) const { return batch.land.grid.height(levels[column]); }

  SCREE_INLINE GroundDistance signed_distance(Vec3 point) const {
    const ColumnGrid& grid = batch.land.grid;
    const landscape::BilinearStencil stencil(grid, plan(point));
    double gaps[4];
    for (int corner = 0; corner < 4; ++corner) {
      const int column = stencil.column(grid, corner);
      gaps[corner] = point.z - top(levels[column] > 0 ? column : grid.column_at(plan(point)));
    }
    return distance_from(stencil.blend(gaps), at_height(1 / grid.cell * stencil.gradient(gaps), 1));
  }

  template <class Visit>
  SCREE_INLINE void each_site(const Hit& hit, const Visit& visit) const {
    const ColumnGrid& grid = batch.land.grid;
    each_column_near(grid, plan(hit.point), hit.radius, [&](int column, double squared) {
      if (levels[column] == 0) return;
      visit(Site{column, sqrt(max(square(hit.radius) - squared, 0.0)),
                 hit.detaches ? hardness_at(batch, column, levels[column] - 1) : 1});
    });
  }
};

Array<int> tops_of(const LayerStacks& stacks) {
  const LayerStacksView land = stacks.view();
  Array<int> levels("scree::erosion::heights", land.grid.size());
  parallel_for(
      Space(), "scree::erosion::heights", land.grid.size(), KOKKOS_LAMBDA(int column) {
        if (land.has_ground(column)) levels(column) = land.top_of_ground(column);
      });
  return levels;
}

void add(const ColumnGrid& grid, const VolumeChanges& changes, const Array<int>& levels) {
  const Array<int> fault("scree::erosion::fault", 1);
  parallel_for(
      Space(), "scree::erosion::add_heights", grid.size(), KOKKOS_LAMBDA(int column) {
        if (changes(column) == 0) return;
        const std::int64_t level = levels(column) + changes(column);
        if (level < 1 || level >= landscape::kMaxLevel)
          Kokkos::atomic_fetch_max(&fault(0), column + 1);
        levels(column) = static_cast<int>(level);
      });
  refuse_overfull(grid, fault);
}

LayerStacks with_tops(const LayerStacks& stacks, const Array<int>& levels, LayerMaterial deposit) {
  return rewritten(
      stacks, "scree::erosion::from_heights", KOKKOS_LAMBDA(int number, Column& column) {
        if (column.size() == 0) return;
        const int ground = column.ground_below(landscape::kMaxLevel);
        column.fill(ground, levels(number) - ground, deposit);
        column.take_below(ground, ground - levels(number));
      });
}

struct HeightBed final : Bed {
  using Bed::Bed;

  void erode(const ParticleBatch& batch) const override {
    transport(HeightView{batch, values.data()});
  }
  std::int64_t greatest_move(const VolumeChanges& changes) const override {
    return greatest_in(changes);
  }
  void apply(const VolumeChanges& changes) override { add(stacks.grid(), changes, values); }
  LayerStacks as_stacks() const override { return with_tops(stacks, values, deposit); }
};

}  // namespace

std::unique_ptr<Bed> height_bed(const LayerStacks& stacks, LayerMaterial deposit) {
  auto bed = std::make_unique<HeightBed>(stacks, deposit);
  bed->values = tops_of(stacks);
  return bed;
}

}  // namespace scree::erosion
