#include "scree/solver/dem/spheres/supply.hpp"

namespace scree::grains {
namespace {

std::int64_t count_in(const Space& space, const StoreView& store, const Box& box) {
  return sum_over(
      space, "scree::grains::count_in_spout", store.own_count,
      KOKKOS_LAMBDA(int n, std::int64_t& count) {
        const Ball& sphere = store.spheres[n];
        const Vec3 place =
            box.centre() + store.rules.period.shortest(sphere.position - box.centre());
        if (!sphere.is_gone() && box.distance_squared(place) < square(sphere.radius)) ++count;
      });
}

// Adds to the count, the mass and the water.
void mark_gone(const Space& space, const StoreView& store, const Box& bounds,
               std::int64_t* leaving) {
  for_each(
      space, "scree::grains::let_out", store.grain_count, KOKKOS_LAMBDA(int n) {
        const Rules& rules = store.rules;
        Ball& grain = store.grains[n];
        if (!grain.is_awake() || bounds.contains(grain.position)) return;
        grain.state = State::kGone;
        rules.add(leaving[0], std::int64_t{1});
        if (rules.kind(grain).is_free()) rules.add(leaving[1], rules.mass.count(grain.mass));
        rules.add(leaving[2], rules.mass.count(kWaterDensity * grain.water));
      });
}

}  // namespace

Supply::Supply(const Scene& scene, const Scales& scales, const World& world, const Rules& on_host,
               const Ranks& ranks)
    : rules_(on_host),
      ranks_(ranks),
      placer_(scene, world, on_host),
      poured_(scene.granular.lots.size()) {
  const Surroundings around = world.on_host();
  bounds_ = around.open;
  // What leaves at once from a hole in the terrain would hold up nothing behind it.
  constexpr double kDrop = 5;  // grains
  if (bounds_.low.z == -kInfinity) bounds_.low.z = around.abyss() - kDrop * scales.widest;
}

void Supply::number(std::vector<Grain>& grains) {
  for (Grain& grain : grains) grain.ball.id = rules_.most_lobes * placed_++;
}

std::vector<Grain> Supply::at_start(const rigid::Blocks& blocks) {
  std::vector<Grain> grains = placer_.at_start(blocks);
  number(grains);
  return grains;
}

bool Supply::is_pouring() const {
  for (std::size_t n = 0; n < poured_.size(); ++n) {
    if (is_pouring(n)) return true;
  }
  return false;
}

bool Supply::is_pouring(std::size_t lot) const {
  const Lot& given = placer_.lots()[lot];
  return given.placing == Placing::kPoured && poured_[lot] < static_cast<double>(*given.count);
}

std::vector<Grain> Supply::pour(const Space& space, const StoreView& store,
                                const rigid::Blocks& blocks) {
  // One lot at a time, since their boxes may overlap.
  for (std::size_t lot = 0; lot < poured_.size(); ++lot) {
    if (!is_pouring(lot) || ranks_.any(count_in(space, store, placer_.lots()[lot].box) > 0))
      continue;
    std::vector<Grain> grains =
        placer_.pour(static_cast<int>(lot), static_cast<std::int64_t>(poured_[lot]), blocks);
    if (grains.empty()) continue;
    poured_[lot] += static_cast<double>(grains.size());
    number(grains);
    return grains;
  }
  return {};
}

bool Supply::let_out(const Space& space, const StoreView& store) {
  if (bounds_ == kAllSpace) return false;
  leaving_.host.assign(3, 0);
  mark_gone(space, store, bounds_, leaving_.to_device().data());
  const std::vector<std::int64_t>& own = leaving_.to_host(space);
  std::array sums{static_cast<double>(own[0]), rules_.mass.value(own[1]),
                  rules_.mass.value(own[2])};
  ranks_.reduce(sums, Reduction::kSum);
  losses_ = {losses_.count + sums[0], losses_.mass + sums[1], losses_.water + sums[2]};
  return sums[0] > 0;
}

void Supply::save(Snapshot& snapshot) const {
  snapshot.add("grain_supply/placed", 1, {1.0 * placed_});
  snapshot.add("grain_supply/poured", 1, poured_);
  snapshot.add_one("grain_supply/lost", losses_);
}

void Supply::restore(const Saved& saved) {
  placed_ = static_cast<int>(saved.read_all("grain_supply/placed").at(0));
  poured_ = saved.read("grain_supply/poured", 1, std::array{RowRange{0, std::ssize(poured_)}});
  saved.restore_one("grain_supply/lost", losses_);
}

}  // namespace scree::grains
