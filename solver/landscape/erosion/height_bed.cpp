// The highest ground of each column, and nothing under it.
#include "scree/solver/landscape/erosion/bed.hpp"
#include "scree/solver/landscape/erosion/transport.hpp"

namespace scree::erosion {
namespace {

using land::Column;

struct HeightView {
  Swarm swarm;
  const int* levels;  // 0 on nodata
  std::int64_t* tally;

  SCREE_INLINE double top(int column) const { return swarm.land.grid.height(levels[column]); }

  SCREE_INLINE Contact sound(Vec3 point) const {
    const land::Grid& grid = swarm.land.grid;
    const land::Quad quad(grid, plan(point));
    double gaps[4];
    for (int corner = 0; corner < 4; ++corner) {
      const int column = quad.column(grid, corner);
      gaps[corner] = point.z - top(levels[column] > 0 ? column : grid.column_at(plan(point)));
    }
    return contact_from(quad.blend(gaps), at_height(1 / grid.cell * quad.gradient(gaps), 1));
  }

  template <class Visit>
  SCREE_INLINE void each_site(const Hit& hit, const Visit& visit) const {
    const land::Grid& grid = swarm.land.grid;
    each_column_near(grid, plan(hit.point), hit.radius, [&](int column, double squared) {
      if (levels[column] == 0) return;
      visit(Site{column, sqrt(max(square(hit.radius) - squared, 0.0)),
                 hit.detaches ? hardness_at(swarm, column, levels[column] - 1) : 1});
    });
  }

  SCREE_INLINE void book(const Site& site, std::int64_t ticks) const {
    Kokkos::atomic_add(tally + site.slot, ticks);
  }
};

Array<int> tops_of(const land::Stacks& stacks) {
  const land::Layers land = stacks.view();
  Array<int> levels("scree::erosion::heights", land.grid.size());
  for_each(
      Space(), "scree::erosion::heights", land.grid.size(), KOKKOS_LAMBDA(int column) {
        if (land.has_ground(column)) levels(column) = land.top_of_ground(column);
      });
  return levels;
}

void add(const land::Grid& grid, const Tally& tally, const Array<int>& levels) {
  const Array<int> fault("scree::erosion::fault", 1);
  for_each(
      Space(), "scree::erosion::add_heights", grid.size(), KOKKOS_LAMBDA(int column) {
        if (tally(column) == 0) return;
        const std::int64_t level = levels(column) + tally(column);
        if (level < 1 || level >= land::kSky) Kokkos::atomic_fetch_max(&fault(0), column + 1);
        levels(column) = static_cast<int>(level);
      });
  refuse_overfull(grid, fault);
}

land::Stacks with_tops(const land::Stacks& stacks, const Array<int>& levels, land::Stuff deposit) {
  return rewritten(
      stacks, "scree::erosion::from_heights", KOKKOS_LAMBDA(int number, Column& column) {
        if (column.size() == 0) return;
        const int ground = column.ground_below(land::kSky);
        column.fill(ground, levels(number) - ground, deposit);
        column.take_below(ground, ground - levels(number));
      });
}

class HeightBed final : public Bed {
 public:
  explicit HeightBed(const land::Stacks& stacks) : Bed(stacks) { set_values(tops_of(stacks)); }

  Tally erode(const Swarm& swarm) override {
    Tally tally = blank_tally(values().size());
    transport(swarm, HeightView{swarm, values().data(), tally.data()});
    return tally;
  }
  void change(const Tally& tally, land::Stuff /*deposit*/) override {
    add(stacks().grid(), tally, values());
  }
  land::Stacks as_stacks(land::Stuff deposit) const override {
    return with_tops(stacks(), values(), deposit);
  }
};

}  // namespace

std::unique_ptr<Bed> height_bed(const land::Stacks& stacks) {
  return std::make_unique<HeightBed>(stacks);
}

}  // namespace scree::erosion
