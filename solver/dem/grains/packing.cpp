// Generates the initial packing. Every rank places all grains alike, on the host.
#include "scree/physics/noise.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/dem/grains/grading.hpp"
#include "scree/solver/dem/grains/insertion.hpp"

namespace scree::grains {
namespace {

std::vector<Sphere> spheres_of(const Grain& grain, const Parameters& params) {
  const Species& species = params.species_of(grain.sphere);
  const Mat3 rotation = rotation_matrix(grain.extras.orientation);
  std::vector<Sphere> spheres(species.pebbles);
  for (int n = 0; n < species.pebbles; ++n)
    spheres[n] = sphere_of(grain.sphere, rotation, params.pebbles[species.first_pebble + n], n);
  return spheres;
}

Box bounds_of(const std::vector<Sphere>& spheres) {
  Box box;
  for (const Sphere& sphere : spheres)
    box.include(Box{sphere.position, sphere.position}.grown(sphere.radius));
  return box;
}

// The spheres that have been placed, in vertical columns.
class Heap {
 public:
  Heap(const Box& box, double widest, const Periodicity& period)
      : grid_({{box.low.x, box.low.y, 0}, {box.high.x, box.high.y, 0}}, widest, period, 3e7),
        period_(period) {
    grid_.cells[2] = 1;
    columns_.resize(grid_.size());
  }

  void add(const Sphere& sphere) {
    std::vector<Item>& column = columns_[grid_.cell_at(sphere.position)];
    const double top = sphere.position.z + sphere.radius;
    column.push_back(
        {sphere.position, sphere.radius, column.empty() ? top : max(top, column.back().top)});
    largest_ = max(largest_, sphere.radius);
  }

  // Returns the height at which a falling sphere's centre stops, or `level` if that is higher.
  double stop(Vec3 place, double radius, double level) const {
    each_above(place, radius, level, [&](const Item& item, Vec3 way) {
      const double rise = square(radius + item.radius) - square(way.x) - square(way.y);
      if (rise > 0) level = max(level, item.position.z + sqrt(rise));
    });
    return level;
  }

  bool overlaps(const Sphere& sphere) const {
    bool found = false;
    each_above(sphere.position, sphere.radius, sphere.position.z, [&](const Item& item, Vec3 way) {
      found = found || norm(way) < sphere.radius + item.radius;
    });
    return found;
  }

 private:
  struct Item {
    Vec3 position;
    double radius;
    double top;  // the highest point of this sphere and all before it in the column
  };

  // Calls visit(item, way from it) for at least the spheres that a sphere at `level` or higher
  // could touch. The visitor may raise the level.
  void each_above(Vec3 place, double radius, const double& level, const auto& visit) const {
    grid_.each_cell_range(place, radius + largest_, [&](int first, int end) {
      for (int cell = first; cell < end; ++cell) {
        const std::vector<Item>& column = columns_[cell];
        for (auto item = column.rbegin(); item != column.rend() && item->top + radius > level;
             ++item)
          visit(*item, period_.minimum_image(place - item->position));
      }
    });
  }

  CellGrid grid_;
  Periodicity period_;
  std::vector<std::vector<Item>> columns_;
  double largest_ = 0;
};

// Drops a grain at many places, first anywhere and then ever nearer to the best, and returns the
// lowest.
Vec3 lowest_place(const Heap& heap, const std::vector<Sphere>& spheres, const Box& room,
                  double radius, auto& random) {
  constexpr int kAnywhere = 12, kNearby = 36;
  Vec3 best{0, 0, kInfinity};
  for (int trial = 0; trial < kAnywhere + kNearby; ++trial) {
    if (trial > kAnywhere) radius *= 0.92;
    Vec3 place = random.in(trial < kAnywhere ? room : Box{best, best}.grown(radius));
    place = each_min(each_max(place, room.low), room.high);
    place.z = room.low.z;
    for (const Sphere& sphere : spheres) {
      const Vec3 centre = place + sphere.position;
      place.z = heap.stop(centre, sphere.radius, centre.z) - sphere.position.z;
      if (place.z >= best.z) break;
    }
    if (place.z < best.z) best = place;
  }
  return best;
}

// Draws a population's grains one after another, at the origin.
class GrainSampler {
 public:
  GrainSampler(const Population& given, int index, const Parameters& parameters, std::uint64_t seed)
      : population(given),
        params(parameters),
        random(seed),
        index_(index),
        grading_(given.grading) {}

  Grain next() {
    Grain grain;
    Sphere& sphere = grain.sphere;
    sphere.radius = grading_.diameter_at(random.next()) / 2;
    sphere.mass = population.density * sphere.volume();
    sphere.water =
        params.water.value(params.water.count(population.moisture * sphere.mass / kWaterDensity));
    sphere.velocity = population.velocity;
    sphere.population = static_cast<std::int16_t>(index_);
    const Species& species = params.species_of(sphere);
    if (!species.is_free() && !species.is_driven) sphere.state = State::kAsleep;
    if (species.pebbles > 1) grain.extras.orientation = orientation();
    return grain;
  }

  const Population& population;
  const Parameters& params;
  RandomStream random;

 private:
  // Draws uniformly from all orientations (Shoemake 1992), or in plane strain from those about y.
  Quaternion orientation() {
    const double share = params.is_planar ? 1 : random.next();
    const double first = 2 * kPi * random.next(), second = 2 * kPi * random.next();
    return {sqrt(share) * std::cos(first),
            {sqrt(1 - share) * std::cos(second), sqrt(share) * std::sin(first),
             sqrt(1 - share) * std::sin(second)}};
  }

  int index_;
  Grading grading_;
};

// Returns whether more grains are wanted.
using Offer = std::function<bool(const Grain&)>;

// Packs grains densely by sequential deposition, until the box is full.
void pack(GrainSampler& sampler, const Offer& offer) {
  const Parameters& params = sampler.params;
  constexpr int kMostMisses = 30;
  const Box& box = sampler.population.box;
  Heap heap(box, sampler.population.largest(), params.period);
  Grain grain;
  for (int misses = 0; misses < kMostMisses; ++misses) {
    // A grain that finds no room is tried again. Drawing a new one would favour the fines.
    if (misses == 0) grain = sampler.next();
    const std::vector<Sphere> spheres = spheres_of(grain, params);
    const Box own = bounds_of(spheres);
    Box room{box.low - own.low, box.high - own.high};
    for (int axis = 0; axis < 2; ++axis) {
      const double period = params.period.length[axis];
      if (period > 0 && box.size()[axis] > period * (1 - 1e-9))
        room.low[axis] = -period, room.high[axis] = period;
    }
    if (params.is_planar) room.low.y = room.high.y = 0;
    const Vec3 best = lowest_place(heap, spheres, room, 1.5 * grain.sphere.radius, sampler.random);
    if (best.z > room.high.z + 1e-9 * grain.sphere.radius) continue;
    misses = -1;
    grain.sphere.position = params.period.wrapped(best);
    for (const Sphere& sphere : spheres_of(grain, params)) heap.add(sphere);
    if (!offer(grain)) return;
  }
}

// Places grains loosely: one at a random place in each cell of a lattice.
void scatter(GrainSampler& sampler, const Offer& offer) {
  const Parameters& params = sampler.params;
  const Box& box = sampler.population.box;
  const double pitch = 1.05 * 2 * sampler.population.clump.reach * sampler.population.largest();
  std::int64_t cells[3];
  Vec3 edge;
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_flat = axis == 1 && params.is_planar;
    cells[axis] = is_flat ? 1 : static_cast<std::int64_t>(max(box.size()[axis] / pitch, 1.0));
    edge[axis] = box.size()[axis] / static_cast<double>(cells[axis]);
  }
  for (std::int64_t n = 0; n < cells[0] * cells[1] * cells[2]; ++n) {
    const std::int64_t row = n / cells[0], layer = row / cells[1];
    const Vec3 corner = box.low + each_product(edge, {static_cast<double>(n % cells[0]),
                                                      static_cast<double>(row % cells[1]),
                                                      static_cast<double>(layer)});
    Grain grain = sampler.next();
    const Box own = bounds_of(spheres_of(grain, params));
    grain.sphere.position = sampler.random.in({corner - own.low, corner + edge - own.high});
    if (params.is_planar) grain.sphere.position.y = 0;
    if (!offer(grain)) return;
  }
}

}  // namespace

bool Insertion::is_free(const Sphere& sphere, const dem::Blocks& blocks) const {
  const double radius = sphere.radius * (1 - 1e-6);
  if (!around_.terrain.empty() &&
      around_.terrain.signed_distance(sphere.position).distance < radius)
    return false;
  // A fence has no inside, so only the distance to its facets tells.
  bool is_clear = true;
  if (!with_barriers_.empty()) {
    const double limit = square(radius);
    with_barriers_.near(sphere.position, limit, [&](int, const Triangle& facet) {
      is_clear = is_clear &&
                 norm_squared(sphere.position - closest_point_on(facet, sphere.position)) >= limit;
    });
  }
  around_.map_features.stem_grid.each_near(sphere.position, 0,
                                           [&](const StandingStem&) { is_clear = false; });
  if (!is_clear) return false;
  return std::ranges::none_of(blocks.all(), [&](const dem::Block& block) {
    const Hull& hull = blocks.hulls()[block.shape];
    return !block.is_gone() &&
           norm(sphere.position - block.position) < hull.outer_radius + radius &&
           hull.clearance(block.pose().to_body(sphere.position)).distance < radius;
  });
}

std::vector<Grain> Insertion::fill(int index, std::int64_t poured, const dem::Blocks& blocks,
                                   std::span<const Grain> obstacles) const {
  const Population& population = populations_[index];
  double widest = population.largest();
  for (const Grain& grain : obstacles) widest = max(widest, 2 * grain.sphere.radius);
  Heap taken(obstacles.empty() ? Box{} : population.box, widest, params_.period);
  for (const Grain& grain : obstacles) {
    for (const Sphere& sphere : spheres_of(grain, params_)) taken.add(sphere);
  }
  GrainSampler sampler(population, index, params_,
                       splitmix64(splitmix64(splitmix64(seed_) + index) + poured));
  std::vector<Grain> grains;
  const Offer offer = [&](const Grain& grain) {
    const auto has_room = [&](const Sphere& sphere) {
      return is_free(sphere, blocks) && !taken.overlaps(sphere);
    };
    if ((solids_[index].faces.empty() || solids_[index].contains(grain.sphere.position)) &&
        std::ranges::all_of(spheres_of(grain, params_), has_room))
      grains.push_back(grain);
    return !population.count || poured + std::ssize(grains) < *population.count;
  };
  population.placing == Placing::kPacked ? pack(sampler, offer) : scatter(sampler, offer);
  return grains;
}

std::vector<Grain> Insertion::at_start(const dem::Blocks& blocks) {
  std::vector<Grain> all;
  for (int index = static_cast<int>(populations_.size()) - 1; index >= 0; --index) {
    const Population& population = populations_[index];
    const bool is_poured = population.placing == Placing::kPoured;
    const std::vector<Grain> grains = fill(index, 0, blocks, is_poured ? std::span<Grain>() : all);
    if (grains.empty()) {
      throw bad_input(
          text("grains.", index,
               " has room for no grain: it lies under the terrain, in a block or in a later "
               "fill, or its grains are too large for it. Move it, or make them smaller"));
    }
    if (is_poured) continue;
    if (population.count && std::ssize(grains) < *population.count) {
      throw bad_input(text("grains.", index, ".count is ", *population.count,
                           ", but the fill has room for ", grains.size(),
                           ". Enlarge it, or pour them"));
    }
    all.insert(all.begin(), grains.begin(), grains.end());
  }
  number(all);
  return all;
}

}  // namespace scree::grains
