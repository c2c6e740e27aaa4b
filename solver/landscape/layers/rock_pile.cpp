#include "scree/solver/landscape/layers/rock_pile.hpp"

#include <algorithm>
#include <optional>

#include "scree/physics/noise.hpp"
#include "scree/solver/geometry/polyhedron.hpp"
#include "scree/solver/terrain/terrain.hpp"

namespace scree::landscape {
namespace {

constexpr int kRocksAlongSide = 5;
constexpr double kSide = kRocksAlongSide;
// The least distance between seeds, in rocks. Dart throwing would jam at about 0.9.
constexpr double kLeastSpacing = 0.72;
// A smaller face between two cells is no contact, and is worn away.
constexpr double kLeastContactArea = 0.4;
// This scale leaves the joints between unweathered rocks just open.
constexpr double kTightFit = 0.995;
constexpr int kChips = 14;
// Each chip removes this share of the way from a corner to the contacts behind it.
constexpr double kWear = 0.5;

// Rounds a vector to whole periods of the tile.
Vec3 whole_tiles(Vec3 way) {
  return kSide *
         Vec3{std::round(way.x / kSide), std::round(way.y / kSide), std::round(way.z / kSide)};
}

std::vector<Vec3> poisson_seeds(RandomStream& random) {
  std::vector<Vec3> seeds;
  while (std::ssize(seeds) < kRocksAlongSide * kRocksAlongSide * kRocksAlongSide) {
    const Vec3 dart = random.in({{}, uniform(kSide)});
    const auto is_near = [&](Vec3 seed) {
      return norm(seed - dart - whole_tiles(seed - dart)) < kLeastSpacing;
    };
    if (std::ranges::none_of(seeds, is_near)) seeds.push_back(dart);
  }
  return seeds;
}

// The Voronoi cell of a seed, relative to it. The nearest periodic copies of the others cut it.
ConvexPolyhedron voronoi_cell(Vec3 own, std::span<const Vec3> seeds) {
  std::vector<Vec3> ways;
  for (const Vec3& other : seeds) {
    if (other != own) ways.push_back(other - own - whole_tiles(other - own));
  }
  std::ranges::sort(ways, {}, [](Vec3 way) { return norm_squared(way); });
  ConvexPolyhedron cell = polyhedron_of({uniform(-kSide / 2), uniform(kSide / 2)});
  for (const Vec3& way : ways) {
    if (norm(way) > 2 * bounding_radius(cell)) break;
    cell = clipped(cell, {0.5 * way, unit(way)});
  }
  return cell;
}

// The centroid of each face that is large enough is a contact, which both of its cells find alike.
std::vector<Vec3> contacts_of(const ConvexPolyhedron& cell) {
  std::vector<Vec3> contacts;
  for (const HullFace& face : cell.faces) {
    const auto corner = [&](int k) { return cell.vertices[cell.corners[face.first + k]]; };
    double area = 0;
    Vec3 moment;
    for (int k = 2; k < face.count; ++k) {
      const double part = 0.5 * norm(cross(corner(k - 1) - corner(0), corner(k) - corner(0)));
      area += part;
      moment += part / 3 * (corner(0) + corner(k - 1) + corner(k));
    }
    if (area >= kLeastContactArea) contacts.push_back(moment / area);
  }
  return contacts;
}

// Chips off the corners that stand out most, but never a contact.
ConvexPolyhedron weathered(ConvexPolyhedron rock, RandomStream& random) {
  const std::vector<Vec3> contacts = contacts_of(rock);
  const auto core = [&](Vec3 direction) { return max(support(contacts, direction), 0.3); };
  for (int chip = 0; chip < kChips; ++chip) {
    const Vec3 corner =
        std::ranges::max(rock.vertices, {}, [&](Vec3 v) { return norm(v) - core(unit(v)); });
    const Vec3 normal = unit(unit(corner) + 0.25 * random.in_unit_ball());
    rock = clipped(
        rock, {std::lerp(support(rock.vertices, normal), core(normal), kWear) * normal, normal});
  }
  return rock;
}

// Enumerates the rocks by vertical strings, each of which holds the copies of one rock of the tile.
struct RockColumns {
  LayerStacksView land;
  Array<Vec3> centres;
  double period;  // m
  int across, count;
  double depth;  // ticks

  template <class Visit>
  SCREE_INLINE void each_rock(int string, const Visit& visit) const {
    const int kinds = static_cast<int>(centres.size()), kind = string % kinds,
              copy = string / kinds;
    const int row = copy / across - 1;
    const ColumnGrid& grid = land.grid;
    const Vec2 place =
        grid.corner + period * Vec2{copy % across - 1.0, 1.0 * row} + plan(centres(kind));
    const int column = grid.column_at(place);
    if (column < 0) return;
    land.each_layer(column, [&](LayerMaterial material, int bottom, int top) {
      if (material != LayerMaterial::kRocks) return;
      const double first = centres(kind).z;
      for (double z = first + period * ceil((grid.height(bottom) - first) / period);
           z < grid.height(top); z += period) {
        if (-clearance(land.nearest_face(column, grid.level(z)), grid.level(z)) <= depth)
          visit(PlacedRock{at_height(place, z), kind});
      }
    });
  }
};

// Returns either what remains of the land, or what is taken from it.
LayerStacks part_of(const LayerStacks& stacks, const Box& box, bool takes_overhangs,
                    bool gives_rest) {
  const LayerStacksView land = stacks.view();
  const ColumnGrid grid = land.grid;
  return rewritten(
      stacks, "scree::landscape::extract_rocks", KOKKOS_LAMBDA(int number, Column& column) {
        if (column.size() == 0) return;
        int low = grid.level(box.low.z), high = grid.level(box.high.z), lowest_roof = kMaxLevel;
        if (!box.contains(at_height(grid.centre(number), box.low.z))) low = high = 0;
        land.each_gap(number, [&](LayerFace below, LayerFace above) {
          // A slit under a cell high does not show in the surface, so its roof counts as supported.
          if (above.level > low && above.level - below.level >= grid.ticks_in(grid.cell))
            lowest_roof = min(lowest_roof, above.level);
        });
        if (takes_overhangs) low = min(lowest_roof, high);
        const MaterialSet rocks = set_of(LayerMaterial::kRocks),
                          taken = takes_overhangs ? kAnySolid : rocks;
        if (gives_rest) {
          column.replace(low, high, taken, LayerMaterial::kAir);
          return;
        }
        const int top = column.top();
        column.replace(0, min(low, top), kAnyMaterial, LayerMaterial::kWeak);
        column.replace(high, top, kAnyMaterial, LayerMaterial::kWeak);
        column.replace(low, high, taken, LayerMaterial::kRocks);
        column.replace(0, top, ~rocks, LayerMaterial::kWeak);
      });
}

// Clips a rock repeatedly by the plane of the ground at its deepest corner, until it is clear.
ConvexPolyhedron clear_of(const TerrainView& ground, Vec3 centre, ConvexPolyhedron rock,
                          double gap) {
  constexpr int kMostCuts = 8;
  for (int cut = 0; cut < kMostCuts && !rock.faces.empty(); ++cut) {
    SignedDistance deepest;
    Vec3 at;
    for (const Vec3& corner : rock.vertices) {
      const SignedDistance found = ground.signed_distance(centre + corner);
      if (found.distance < deepest.distance) deepest = found, at = corner;
    }
    if (deepest.distance >= 0) return rock;
    rock = clipped(rock, {at + (gap - deepest.distance) * deepest.normal, -deepest.normal});
  }
  return {};
}

}  // namespace

RockTile make_rock_tile(std::uint64_t seed, bool is_weathered) {
  RandomStream random(seed);
  const std::vector<Vec3> seeds = poisson_seeds(random);
  RockTile tile{.side = kSide};
  for (const Vec3& own : seeds) {
    const ConvexPolyhedron cell = voronoi_cell(own, seeds);
    const ConvexPolyhedron rock =
        is_weathered ? weathered(cell, random) : transformed(cell, kTightFit);
    const Vec3 centroid = centroid_of(rock);
    tile.centres.push_back(own + centroid);
    tile.rocks.push_back(transformed(rock, 1, -centroid));
    tile.packing += volume_of(rock) / (kSide * kSide * kSide);
  }
  return tile;
}

std::optional<std::vector<PlacedRock>> place_rocks(const LayerStacks& stacks, const RockTile& tile,
                                                   double size, double depth) {
  const ColumnGrid& grid = stacks.grid();
  std::vector<Vec3> centres = tile.centres;
  for (Vec3& centre : centres) centre = size * centre;
  // A rock's centre may lie just outside its tile, so there is one more tile on each side.
  const double period = size * tile.side, across = ceil(grid.columns * grid.cell / period) + 2,
               strings = across * (ceil(grid.rows * grid.cell / period) + 2) *
                         static_cast<double>(centres.size());
  if (strings > std::numeric_limits<int>::max()) return std::nullopt;
  const RockColumns all{stacks.view(),
                        copy_to_device("scree::landscape::tile", centres),
                        period,
                        static_cast<int>(across),
                        static_cast<int>(strings),
                        depth / grid.tick};
  const std::int64_t count = parallel_reduce(
      Space(), "scree::landscape::count_rocks", all.count,
      KOKKOS_LAMBDA(int string, std::int64_t& sum) {
        all.each_rock(string, [&](const PlacedRock& /*rock*/) { ++sum; });
      });
  if (count > kMostRocks) return std::nullopt;
  const auto found = uninitialised_array<PlacedRock>("scree::landscape::rocks", count);
  parallel_scan(
      Space(), "scree::landscape::place_rocks", all.count,
      KOKKOS_LAMBDA(int string, int& before, bool is_final) {
        all.each_rock(string, [&](const PlacedRock& rock) {
          if (is_final) found(before) = rock;
          ++before;
        });
      });
  return copy_to_host(found);
}

TriangleMesh mesh_of(std::span<const PlacedRock> rocks, const RockTile& tile, double size) {
  std::vector<TriangleMesh> kinds(tile.rocks.size());
  std::ranges::transform(tile.rocks, kinds.begin(), surface_of);
  TriangleMesh mesh;
  for (const auto& [centre, kind] : rocks) {
    TriangleMesh rock = kinds[kind];
    for (Vec3& vertex : rock.vertices) vertex = centre + size * vertex;
    append(mesh, rock);
  }
  return mesh;
}

ExtractedRocks extract_rocks(const LayerStacks& stacks, const Box& box, bool takes_overhangs) {
  return {part_of(stacks, box, takes_overhangs, true),
          part_of(stacks, box, takes_overhangs, false)};
}

std::vector<BlockRelease> blocks_of(std::span<const PlacedRock> rocks, const RockTile& tile,
                                    double size, const TriangleMesh& ground) {
  constexpr double kLeastVolume = 0.1, kGap = 2e-3;  // in rocks
  const Vec3 origin = ground.bounds().centre();
  const Terrain terrain({.terrain = {{.mesh = ground}}}, origin);
  const TerrainView surface = terrain.view(Side::kHost);
  std::vector<std::shared_ptr<const Shape>> whole;
  whole.reserve(tile.rocks.size());
  for (const ConvexPolyhedron& rock : tile.rocks)
    whole.push_back(std::make_shared<const Shape>(shape_of_convex(transformed(rock, size))));
  std::vector<BlockRelease> blocks;
  for (const auto& [centre, kind] : rocks) {
    std::shared_ptr<const Shape> shape = whole[kind];
    Vec3 position = centre;
    if (surface.signed_distance(centre - origin).distance < shape->outer_radius) {
      const ConvexPolyhedron left = clear_of(surface, centre - origin, shape->hull, kGap * size);
      if (left.faces.empty() || volume_of(left) < kLeastVolume * size * size * size) continue;
      shape = std::make_shared<const Shape>(shape_of_convex(left));
      position += shape->given_centre;
    }
    blocks.push_back({.position = position, .own_shape = shape, .is_placed = true});
  }
  return blocks;
}

LayerStacks with_boulders(const LayerStacks& stacks, const std::vector<Boulder>& boulders,
                          LayerMaterial material, double least_radius) {
  const LayerStacksView land = stacks.view();
  const ColumnGrid grid = land.grid;
  const Array<Boulder> all = copy_to_device("scree::landscape::boulders", boulders);
  // The ticks that are heaped on top of each layer.
  const Array<std::int64_t> heaps("scree::landscape::heaps", stacks.layer_count());
  parallel_for(
      Space(), "scree::landscape::heap", static_cast<int>(boulders.size()), KOKKOS_LAMBDA(int n) {
        const Boulder boulder = all(n);
        const double radius =
            max(std::cbrt(3 * boulder.volume / (2 * kPi)), max(grid.cell, least_radius));
        const int highest = grid.level(boulder.centre.z + radius);
        const auto each_floor = [&](const auto& visit) {
          each_column_near(grid, plan(boulder.centre), radius, [&](int column, double squared) {
            int layer = -1;
            land.each_gap(column, [&](LayerFace below, LayerFace above) {
              if (below.level < highest && above.level > grid.level(boulder.centre.z - radius))
                layer = below.layer;
            });
            if (layer >= 0) visit(layer, sqrt(max(square(radius) - squared, 0.0)));
          });
        };
        double weights = 0;
        each_floor([&](int /*layer*/, double weight) { weights += weight; });
        Apportionment shares_out(std::llround(boulder.volume / grid.unit()), weights);
        each_floor([&](int layer, double weight) {
          Kokkos::atomic_add(&heaps(layer), shares_out.next(weight));
        });
      });
  return rewritten(
      stacks, "scree::landscape::add_heaps", KOKKOS_LAMBDA(int number, Column& column) {
        for (int layer = land.starts[number]; layer < land.starts[number + 1]; ++layer)
          column.fill(land.strata[layer].top(), heaps(layer), material);
      });
}

}  // namespace scree::landscape
