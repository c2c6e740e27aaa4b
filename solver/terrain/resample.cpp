#include "scree/solver/terrain/resample.hpp"

#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/terrain/terrain.hpp"

namespace scree {
namespace {

// A north-up grid whose cell centres lie at multiples of the spacing, within the box.
PlanGrid grid_within(const Box& box, double spacing) {
  constexpr double kSlack = 1e-9;
  const double west = std::ceil(box.low.x / spacing - kSlack),
               north = floor(box.high.y / spacing + kSlack);
  const double columns = floor(box.high.x / spacing + kSlack) + 1 - west,
               rows = north + 1 - std::ceil(box.low.y / spacing - kSlack);
  if (min(columns, rows) < 2) throw bad_input("`resample` is wider than the terrain; lower it");
  if (columns * rows > Raster::kMostCells)
    throw bad_input(
        text("`resample` gives ", columns * rows, " cells, which is too many; raise it"));
  return {spacing * Vec2{west - 0.5, north + 0.5},
          {spacing, 0},
          {0, -spacing},
          static_cast<int>(columns),
          static_cast<int>(rows)};
}

}  // namespace

HeightField resample(const TerrainPiece& piece, double spacing) {
  const Box box = piece.bounds();
  const PlanGrid grid = grid_within(box, spacing);
  const Vec3 origin = box.centre();
  const Terrain terrain({.terrain = {piece}}, origin);
  const auto storage =
      std::make_shared<std::vector<std::byte>>(HeightField::bytes_for(grid.columns, grid.rows));
  const std::span heights = HeightField::heights_in(storage->data(), grid.columns, grid.rows);
  const TerrainView surface = terrain.view(Side::kHost);
  Kokkos::parallel_for("scree::resample",
                       Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, grid.size()),
                       [&](int cell) {
                         const Vec3 sky = at_height(grid.centre(cell), box.high.z + 1) - origin;
                         const double ground = surface.ground_below(sky) + origin.z;
                         heights[cell] = std::isfinite(ground) ? ground : NAN;
                       });
  if (HeightField::finish(storage->data(), grid) == 0)
    throw bad_input("`resample` leaves no ground; lower it");
  return HeightField({storage, storage->data()});
}

}  // namespace scree
