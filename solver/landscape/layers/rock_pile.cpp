#include "scree/solver/landscape/layers/rock_pile.hpp"

#include "scree/solver/geometry/clip.hpp"
#include "scree/solver/landscape/layers/portions.hpp"
#include "scree/solver/terrain/terrain.hpp"

namespace scree::land {
namespace {

// The copies of one of the tile's rocks that stand over each other.
struct RockStrings {
  Layers land;
  Array<Vec3> centres;
  double period;  // m
  int across, count;
  double depth;  // ticks

  template <class Visit>
  SCREE_INLINE void each_rock(int string, const Visit& visit) const {
    const int kinds = static_cast<int>(centres.size()), kind = string % kinds,
              copy = string / kinds;
    const int row = copy / across - 1;
    const Grid& grid = land.grid;
    const Vec2 place =
        grid.corner + period * Vec2{copy % across - 1.0, 1.0 * row} + plan(centres(kind));
    const int column = grid.column_at(place);
    if (column < 0) return;
    land.each_layer(column, [&](Stuff stuff, int bottom, int top) {
      if (stuff != Stuff::kRocks) return;
      const double first = centres(kind).z;
      for (double z = first + period * ceil((grid.height(bottom) - first) / period);
           z < grid.height(top); z += period) {
        if (-clearance(land.nearest_face(column, grid.level(z)), grid.level(z)) <= depth)
          visit(PlacedRock{at_height(place, z), kind});
      }
    });
  }
};

// Either what remains, or what is taken.
Stacks part_of(const Stacks& stacks, const Box& box, bool takes_overhangs, bool gives_rest) {
  const Layers land = stacks.view();
  const Grid grid = land.grid;
  return rewritten(
      stacks, "scree::land::quarry", KOKKOS_LAMBDA(int number, Column& column) {
        if (column.size() == 0) return;
        int low = grid.level(box.low.z), high = grid.level(box.high.z), lowest_roof = kSky;
        if (!box.contains(at_height(grid.centre(number), box.low.z))) low = high = 0;
        land.each_gap(number, [&](Face below, Face above) {
          // A slit that is lower than a cell does not show in the surface, and carries its roof.
          if (above.level > low && above.level - below.level >= grid.ticks_in(grid.cell))
            lowest_roof = min(lowest_roof, above.level);
        });
        if (takes_overhangs) low = min(lowest_roof, high);
        const auto is_taken = [&](Stuff old) {
          return takes_overhangs ? is_solid(old) : old == Stuff::kRocks;
        };
        if (gives_rest) {
          column.repaint(low, high, [&](Stuff old) { return is_taken(old) ? Stuff::kAir : old; });
          return;
        }
        const int top = column.top();
        column.repaint(0, min(low, top), [](Stuff /*old*/) { return Stuff::kWeak; });
        column.repaint(low, min(high, top),
                       [&](Stuff old) { return is_taken(old) ? Stuff::kRocks : Stuff::kWeak; });
        column.repaint(high, top, [](Stuff /*old*/) { return Stuff::kWeak; });
      });
}

// By the plane of the ground that is nearest to its deepest corner, a few times over.
ConvexPolyhedron clear_of(const Surface& ground, Vec3 centre, ConvexPolyhedron rock, double gap) {
  constexpr int kMostCuts = 8;
  for (int cut = 0; cut < kMostCuts && !rock.faces.empty(); ++cut) {
    Sounding deepest;
    Vec3 at;
    for (const Vec3& corner : rock.vertices) {
      const Sounding found = ground.sound(centre + corner);
      if (found.distance < deepest.distance) deepest = found, at = corner;
    }
    if (deepest.distance >= 0) return rock;
    rock = clipped(rock, {at + (gap - deepest.distance) * deepest.normal, -deepest.normal});
  }
  return {};
}

}  // namespace

std::optional<std::vector<PlacedRock>> place_rocks(const Stacks& stacks, const RockTile& tile,
                                                   double size, double depth) {
  const Grid& grid = stacks.grid();
  std::vector<Vec3> centres = tile.centres;
  for (Vec3& centre : centres) centre = size * centre;
  // A rock's centre may lie just outside its tile, so there is one more on each side.
  const double period = size * tile.side, across = ceil(grid.columns * grid.cell / period) + 2,
               strings = across * (ceil(grid.rows * grid.cell / period) + 2) *
                         static_cast<double>(centres.size());
  if (strings > std::numeric_limits<int>::max()) return std::nullopt;
  const RockStrings all{stacks.view(),
                        array_of("scree::land::tile", centres),
                        period,
                        static_cast<int>(across),
                        static_cast<int>(strings),
                        depth / grid.tick};
  const std::int64_t count = sum_over(
      Space(), "scree::land::count_rocks", all.count, KOKKOS_LAMBDA(int string, std::int64_t& sum) {
        all.each_rock(string, [&](const PlacedRock& /*rock*/) { ++sum; });
      });
  if (count > kMostRocks) return std::nullopt;
  const auto found = blank_array<PlacedRock>("scree::land::rocks", count);
  sum_before(
      Space(), "scree::land::place_rocks", all.count,
      KOKKOS_LAMBDA(int string, int& before, bool is_final) {
        all.each_rock(string, [&](const PlacedRock& rock) {
          if (is_final) found(before) = rock;
          ++before;
        });
      });
  return vector_of(found);
}

TriangleMesh mesh_of(std::span<const PlacedRock> rocks, const RockTile& tile, double size) {
  std::vector<TriangleMesh> kinds(tile.rocks.size());
  std::ranges::transform(tile.rocks, kinds.begin(), surface_of);
  TriangleMesh mesh;
  for (const auto& [centre, kind] : rocks) {
    const int first = mesh.vertex_count();
    for (const Vec3& vertex : kinds[kind].vertices) mesh.vertices.push_back(centre + size * vertex);
    for (const auto& [a, b, c] : kinds[kind].triangles)
      mesh.triangles.push_back({first + a, first + b, first + c});
  }
  return mesh;
}

Quarried quarry(const Stacks& stacks, const Box& box, bool takes_overhangs) {
  return {part_of(stacks, box, takes_overhangs, true),
          part_of(stacks, box, takes_overhangs, false)};
}

std::vector<BlockRelease> blocks_of(std::span<const PlacedRock> rocks, const RockTile& tile,
                                    double size, const TriangleMesh& ground) {
  constexpr double kLeastVolume = 0.1, kGap = 2e-3;  // in rocks
  const Vec3 origin = ground.bounds().centre();
  const Terrain terrain({.terrain = {{.mesh = ground}}}, origin);
  const Surface surface = terrain.view(Side::kHost);
  std::vector<std::shared_ptr<const Shape>> whole;
  whole.reserve(tile.rocks.size());
  for (const ConvexPolyhedron& rock : tile.rocks)
    whole.push_back(std::make_shared<const Shape>(shape_of_convex(transformed(rock, size))));
  std::vector<BlockRelease> blocks;
  for (const auto& [centre, kind] : rocks) {
    std::shared_ptr<const Shape> shape = whole[kind];
    Vec3 position = centre;
    if (surface.sound(centre - origin).distance < shape->outer_radius) {
      const ConvexPolyhedron left = clear_of(surface, centre - origin, shape->hull, kGap * size);
      if (left.faces.empty() || volume_of(left) < kLeastVolume * size * size * size) continue;
      shape = std::make_shared<const Shape>(shape_of_convex(left));
      position += shape->given_centre;
    }
    blocks.push_back({.position = position, .own_shape = shape, .is_placed = true});
  }
  return blocks;
}

Stacks with_boulders(const Stacks& stacks, const std::vector<Boulder>& boulders) {
  const Layers land = stacks.view();
  const Grid grid = land.grid;
  const Array<Boulder> all = array_of("scree::land::boulders", boulders);
  // On top of each layer.
  const Array<std::int64_t> heaps("scree::land::heaps", stacks.layer_count());
  for_each(
      Space(), "scree::land::heap", static_cast<int>(boulders.size()), KOKKOS_LAMBDA(int n) {
        const Boulder boulder = all(n);
        const double radius = max(std::cbrt(3 * boulder.volume / (2 * kPi)), grid.cell);
        const int highest = grid.level(boulder.centre.z + radius);
        const auto each_floor = [&](const auto& visit) {
          each_column_near(grid, plan(boulder.centre), radius, [&](int column, double squared) {
            int layer = -1;
            land.each_gap(column, [&](Face below, Face above) {
              if (below.level < highest && above.level > grid.level(boulder.centre.z - radius))
                layer = below.layer;
            });
            if (layer >= 0) visit(layer, sqrt(max(square(radius) - squared, 0.0)));
          });
        };
        double weights = 0;
        each_floor([&](int /*layer*/, double weight) { weights += weight; });
        Portions portions(std::llround(boulder.volume / grid.unit()), weights);
        each_floor([&](int layer, double weight) {
          Kokkos::atomic_add(&heaps(layer), portions.next(weight));
        });
      });
  return rewritten(
      stacks, "scree::land::add_heaps", KOKKOS_LAMBDA(int number, Column& column) {
        for (int layer = land.starts[number]; layer < land.starts[number + 1]; ++layer)
          column.fill(land.strata[layer].top(), heaps(layer), Stuff::kRocks);
      });
}

}  // namespace scree::land
