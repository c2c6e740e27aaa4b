#include "scree/solver/dem/spheres/placing.hpp"

#include "scree/solver/core/text.hpp"
#include "scree/solver/dem/spheres/grading.hpp"

namespace scree::grains {
namespace {

std::vector<Ball> spheres_of(const Grain& grain, const Rules& rules) {
  const Kind& kind = rules.kind(grain.ball);
  const Mat3 rotation = rotation_matrix(grain.stance.orientation);
  std::vector<Ball> spheres(kind.lobes);
  for (int n = 0; n < kind.lobes; ++n)
    spheres[n] = sphere_of(grain.ball, rotation, rules.lobes[kind.first_lobe + n], n);
  return spheres;
}

Box bounds_of(const std::vector<Ball>& spheres) {
  Box box;
  for (const Ball& sphere : spheres)
    box.include(Box{sphere.position, sphere.position}.grown(sphere.radius));
  return box;
}

// Spheres that have been dropped from above, by where they lie in plan.
class Heap {
 public:
  Heap(const Box& box, double widest, const Period& period)
      : lattice_({{box.low.x, box.low.y, 0}, {box.high.x, box.high.y, 0}}, widest, period, 3e7),
        period_(period) {
    lattice_.cells[2] = 1;
    columns_.resize(lattice_.size());
  }

  void add(const Ball& sphere) {
    std::vector<Item>& column = columns_[lattice_.cell_at(sphere.position)];
    const double top = sphere.position.z + sphere.radius;
    column.push_back(
        {sphere.position, sphere.radius, column.empty() ? top : max(top, column.back().top)});
    largest_ = max(largest_, sphere.radius);
  }

  // The height at which a falling sphere's centre stops, if that is above `level`.
  double stop(Vec3 place, double radius, double level) const {
    lattice_.each_stretch(place, radius + largest_, [&](int first, int end) {
      for (int cell = first; cell < end; ++cell) {
        const std::vector<Item>& column = columns_[cell];
        for (auto item = column.rbegin(); item != column.rend() && item->top + radius > level;
             ++item) {
          const Vec3 way = period_.shortest(place - item->position);
          const double rise = square(radius + item->radius) - square(way.x) - square(way.y);
          if (rise > 0) level = max(level, item->position.z + sqrt(rise));
        }
      }
    });
    return level;
  }

 private:
  struct Item {
    Vec3 position;
    double radius;
    double top;  // of it and all before it
  };

  Lattice lattice_;
  Period period_;
  std::vector<std::vector<Item>> columns_;
  double largest_ = 0;
};

// A grain is dropped at many places, and stays at the lowest.
Vec3 lowest_place(const Heap& heap, const std::vector<Ball>& spheres, const Box& room,
                  double radius, auto& random) {
  constexpr int kAnywhere = 12, kNearby = 36;
  Vec3 best{0, 0, kInfinity};
  for (int trial = 0; trial < kAnywhere + kNearby; ++trial) {
    if (trial > kAnywhere) radius *= 0.92;
    Vec3 place = random.in(trial < kAnywhere ? room : Box{best, best}.grown(radius));
    place = each_min(each_max(place, room.low), room.high);
    place.z = room.low.z;
    for (const Ball& sphere : spheres) {
      const Vec3 centre = place + sphere.position;
      place.z = heap.stop(centre, sphere.radius, centre.z) - sphere.position.z;
      if (place.z >= best.z) break;
    }
    if (place.z < best.z) best = place;
  }
  return best;
}

}  // namespace

// A lot's grains, one after another, at the origin.
class Placer::Draws {
 public:
  Draws(const Lot& given, int index, const Rules& rules, std::uint64_t seed)
      : lot(given), random(seed), index_(index), rules_(rules), grading_(given.grading) {}

  Grain next() {
    Grain grain;
    Ball& ball = grain.ball;
    ball.radius = grading_.diameter_at(random.next()) / 2;
    ball.mass = lot.density * ball.volume();
    ball.water = rules_.water.value(rules_.water.count(lot.moisture * ball.mass / kWaterDensity));
    ball.velocity = lot.velocity;
    ball.lot = static_cast<std::int16_t>(index_);
    const Kind& kind = rules_.kind(ball);
    if (!kind.is_free() && !kind.is_driven) ball.state = State::kAsleep;
    if (kind.lobes > 1) grain.stance.orientation = orientation();
    return grain;
  }

  const Lot& lot;
  RandomStream random;

 private:
  // Uniform over all, by Shoemake's (1992) method, or over those about y.
  Quaternion orientation() {
    const double share = rules_.is_planar ? 1 : random.next();
    const double first = 2 * kPi * random.next(), second = 2 * kPi * random.next();
    return {sqrt(share) * std::cos(first),
            {sqrt(1 - share) * std::cos(second), sqrt(share) * std::sin(first),
             sqrt(1 - share) * std::sin(second)}};
  }

  int index_;
  const Rules& rules_;
  Grading grading_;
};

// The spheres of later lots.
class Placer::Taken {
 public:
  Taken() = default;
  Taken(const std::vector<Grain>& grains, const Rules& rules) : period_(rules.period) {
    std::vector<Ball> all;
    for (const Grain& grain : grains) {
      for (const Ball& sphere : spheres_of(grain, rules))
        all.push_back(sphere), largest_ = max(largest_, sphere.radius);
    }
    lattice_ =
        Lattice(bounds_of(all), 2 * largest_, period_, 4.0 * static_cast<double>(all.size()));
    cells_.resize(lattice_.size());
    for (const Ball& sphere : all)
      cells_[lattice_.cell_at(sphere.position)].push_back({sphere.position, sphere.radius});
  }

  bool meets(const Ball& sphere) const {
    bool found = false;
    if (largest_ == 0) return false;
    lattice_.each_stretch(sphere.position, sphere.radius + largest_, [&](int first, int end) {
      for (int cell = first; cell < end; ++cell) {
        for (const Lobe& other : cells_[cell])
          found = found || norm(period_.shortest(sphere.position - other.centre)) <
                               sphere.radius + other.radius;
      }
    });
    return found;
  }

 private:
  Period period_;
  Lattice lattice_;
  std::vector<std::vector<Lobe>> cells_;
  double largest_ = 0;
};

Placer::Placer(const Scene& scene, const World& world, const Rules& on_host)
    : rules_(on_host),
      around_(world.on_host()),
      seed_(static_cast<std::uint64_t>(scene.run.seed)),
      lots_(scene.granular.lots) {
  for (Lot& lot : lots_) {
    lot.box = room_of(lot, scene.domain).shifted(-world.origin());
    for (Vec3& vertex : lot.mesh.vertices) vertex -= world.origin();
    solids_.push_back(lot.mesh.triangles.empty() ? CutSolid{} : solid_of(lot.mesh));
  }
}

void Placer::pack(Draws& draws, const Offer& offer) const {
  constexpr int kMostMisses = 30;
  const Box& box = draws.lot.box;
  Heap heap(box, draws.lot.largest(), rules_.period);
  Grain grain;
  for (int misses = 0; misses < kMostMisses; ++misses) {
    // One that finds no room is tried again, or the fines would be favoured.
    if (misses == 0) grain = draws.next();
    const std::vector<Ball> spheres = spheres_of(grain, rules_);
    const Box own = bounds_of(spheres);
    Box room{box.low - own.low, box.high - own.high};
    for (int axis = 0; axis < 2; ++axis) {
      const double period = rules_.period.length[axis];
      if (period > 0 && box.size()[axis] > period * (1 - 1e-9))
        room.low[axis] = -period, room.high[axis] = period;
    }
    if (rules_.is_planar) room.low.y = room.high.y = 0;
    const Vec3 best = lowest_place(heap, spheres, room, 1.5 * grain.ball.radius, draws.random);
    if (best.z > room.high.z + 1e-9 * grain.ball.radius) continue;
    misses = -1;
    grain.ball.position = rules_.period.wrapped(best);
    for (const Ball& sphere : spheres_of(grain, rules_)) heap.add(sphere);
    if (!offer(grain)) return;
  }
}

// One to each cell of a lattice, anywhere within it.
void Placer::scatter(Draws& draws, const Offer& offer) const {
  const Box& box = draws.lot.box;
  const double pitch = 1.05 * 2 * draws.lot.clump.reach * draws.lot.largest();
  std::int64_t cells[3];
  Vec3 edge;
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_flat = axis == 1 && rules_.is_planar;
    cells[axis] = is_flat ? 1 : static_cast<std::int64_t>(max(box.size()[axis] / pitch, 1.0));
    edge[axis] = box.size()[axis] / static_cast<double>(cells[axis]);
  }
  for (std::int64_t n = 0; n < cells[0] * cells[1] * cells[2]; ++n) {
    const std::int64_t row = n / cells[0], layer = row / cells[1];
    const Vec3 corner = box.low + each_product(edge, {static_cast<double>(n % cells[0]),
                                                      static_cast<double>(row % cells[1]),
                                                      static_cast<double>(layer)});
    Grain grain = draws.next();
    const Box own = bounds_of(spheres_of(grain, rules_));
    grain.ball.position = draws.random.in({corner - own.low, corner + edge - own.high});
    if (rules_.is_planar) grain.ball.position.y = 0;
    if (!offer(grain)) return;
  }
}

bool Placer::is_free(const Ball& sphere, const rigid::Blocks& blocks) const {
  const double radius = sphere.radius * (1 - 1e-6);
  if (!around_.terrain.empty() && around_.terrain.sound(sphere.position).distance < radius)
    return false;
  return std::ranges::none_of(blocks.all(), [&](const rigid::Block& block) {
    const Hull& hull = blocks.hulls()[block.shape];
    return !block.is_gone() &&
           norm(sphere.position - block.position) < hull.outer_radius + radius &&
           hull.clearance(block.pose().to_body(sphere.position)).distance < radius;
  });
}

std::vector<Grain> Placer::fill(int index, std::int64_t poured, const rigid::Blocks& blocks,
                                const Taken& taken) const {
  const Lot& lot = lots_[index];
  Draws draws(lot, index, rules_, scramble(scramble(scramble(seed_) + index) + poured));
  std::vector<Grain> grains;
  const Offer offer = [&](const Grain& grain) {
    const auto has_room = [&](const Ball& sphere) {
      return is_free(sphere, blocks) && !taken.meets(sphere);
    };
    if ((solids_[index].faces.empty() || solids_[index].contains(grain.ball.position)) &&
        std::ranges::all_of(spheres_of(grain, rules_), has_room))
      grains.push_back(grain);
    return !lot.count || poured + std::ssize(grains) < *lot.count;
  };
  lot.placing == Placing::kPacked ? pack(draws, offer) : scatter(draws, offer);
  return grains;
}

std::vector<Grain> Placer::pour(int lot, std::int64_t poured, const rigid::Blocks& blocks) const {
  return fill(lot, poured, blocks, {});
}

std::vector<Grain> Placer::at_start(const rigid::Blocks& blocks) const {
  std::vector<Grain> all;
  for (int index = static_cast<int>(lots_.size()) - 1; index >= 0; --index) {
    const Lot& lot = lots_[index];
    const bool is_poured = lot.placing == Placing::kPoured;
    const std::vector<Grain> grains =
        fill(index, 0, blocks, is_poured ? Taken() : Taken(all, rules_));
    if (grains.empty()) {
      throw bad_input(
          text("grains.", index,
               " has room for no grain: it lies under the terrain, in a block or in a later "
               "fill, or its grains are too large for it. Move it, or make them smaller"));
    }
    if (is_poured) continue;
    if (lot.count && std::ssize(grains) < *lot.count) {
      throw bad_input(text("grains.", index, ".count is ", *lot.count,
                           ", but the fill has room for ", grains.size(),
                           ". Enlarge it, or pour them"));
    }
    all.insert(all.begin(), grains.begin(), grains.end());
  }
  return all;
}

}  // namespace scree::grains
