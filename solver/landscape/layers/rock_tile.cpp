#include "scree/solver/landscape/layers/rock_tile.hpp"

#include <algorithm>
#include <optional>

#include "scree/physics/noise.hpp"
#include "scree/solver/geometry/polyhedron.hpp"

namespace scree::landscape {
namespace {

constexpr int kRocksAlongSide = 5;
constexpr double kSide = kRocksAlongSide;
// Between seeds. Darts jam at about 0.9.
constexpr double kLeastSpacing = 0.72;
// A smaller face between two cells is worn away.
constexpr double kLeastContactArea = 0.4;
// Leaves the joints between fresh rocks just open.
constexpr double kTightFit = 0.995;
constexpr int kChips = 14;
// Of the way from a corner to the contacts behind it.
constexpr double kWear = 0.5;

// To the nearest copy of the tile.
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

struct Neighbour {
  int seed;
  Vec3 way;
};

// Nearest first.
std::vector<Neighbour> neighbours_of(int own, std::span<const Vec3> seeds) {
  std::vector<Neighbour> all;
  for (int other = 0; other < std::ssize(seeds); ++other) {
    const Vec3 way = seeds[other] - seeds[own];
    if (other != own) all.push_back({other, way - whole_tiles(way)});
  }
  std::ranges::sort(all, {}, [](const Neighbour& other) { return norm_squared(other.way); });
  return all;
}

// About its seed.
ConvexPolyhedron voronoi_cell(std::span<const Neighbour> neighbours) {
  ConvexPolyhedron cell = polyhedron_of({uniform(-kSide / 2), uniform(kSide / 2)});
  for (const Neighbour& other : neighbours) {
    if (norm(other.way) > 2 * bounding_radius(cell)) break;
    cell = clipped(cell, {0.5 * other.way, unit(other.way)});
  }
  return cell;
}

// The centroid, which both cells find alike, if the face is large enough.
std::optional<Vec3> contact_on(const ConvexPolyhedron& cell, const HullFace& face) {
  const auto corner = [&](int k) { return cell.vertices[cell.corners[face.first + k]]; };
  double area = 0;
  Vec3 moment;
  for (int k = 2; k < face.count; ++k) {
    const double part = 0.5 * norm(cross(corner(k - 1) - corner(0), corner(k) - corner(0)));
    area += part;
    moment += part / 3 * (corner(0) + corner(k - 1) + corner(k));
  }
  return area >= kLeastContactArea ? std::optional(moment / area) : std::nullopt;
}

double farthest(std::span<const Vec3> points, Vec3 direction) {
  double most = 0;
  for (const Vec3& point : points) most = max(most, dot(point, direction));
  return most;
}

// Chips off the corners that stand out most, and never a contact.
ConvexPolyhedron weathered(ConvexPolyhedron rock, std::span<const Vec3> contacts,
                           RandomStream& random) {
  const auto core = [&](Vec3 direction) { return max(farthest(contacts, direction), 0.3); };
  for (int chip = 0; chip < kChips; ++chip) {
    const Vec3 corner =
        std::ranges::max(rock.vertices, {}, [&](Vec3 v) { return norm(v) - core(unit(v)); });
    const Vec3 normal = unit(unit(corner) + 0.25 * random.in_unit_ball());
    rock = clipped(
        rock, {std::lerp(farthest(rock.vertices, normal), core(normal), kWear) * normal, normal});
  }
  return rock;
}

}  // namespace

RockTile make_rock_tile(std::uint64_t seed, bool is_weathered) {
  RandomStream random(seed);
  const std::vector<Vec3> seeds = poisson_seeds(random);
  RockTile tile{.side = kSide};
  for (int own = 0; own < std::ssize(seeds); ++own) {
    const std::vector<Neighbour> neighbours = neighbours_of(own, seeds);
    const ConvexPolyhedron cell = voronoi_cell(neighbours);
    std::vector<Vec3> contacts;
    for (const HullFace& face : cell.faces) {
      const std::optional<Vec3> point = contact_on(cell, face);
      if (!point) continue;
      const Neighbour other = std::ranges::min(neighbours, {}, [&](const Neighbour& each) {
        return norm_squared(each.way - 2 * face.offset * face.normal);
      });
      contacts.push_back(*point);
      tile.contacts.push_back(
          {own, other.seed, seeds[own] + other.way - seeds[other.seed], seeds[own] + *point});
    }
    const ConvexPolyhedron rock =
        is_weathered ? weathered(cell, contacts, random) : transformed(cell, kTightFit);
    const Vec3 centroid = centroid_of(rock);
    tile.centres.push_back(seeds[own] + centroid);
    tile.rocks.push_back(transformed(rock, 1, -centroid));
    tile.packing += volume_of(rock) / (kSide * kSide * kSide);
  }
  return tile;
}

}  // namespace scree::landscape
