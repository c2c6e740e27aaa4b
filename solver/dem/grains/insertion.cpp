#include "scree/solver/dem/grains/insertion.hpp"

namespace scree::grains {
namespace {

std::int64_t count_in(const Space& space, const StoreView& store, const Box& box) {
  return parallel_reduce(
      space, "scree::grains::count_in_box", store.own_count,
      KOKKOS_LAMBDA(int n, std::int64_t& count) {
        const Sphere& sphere = store.spheres[n];
        const Vec3 place =
            box.centre() + store.params.period.minimum_image(sphere.position - box.centre());
        if (!sphere.is_gone() && box.distance_squared(place) < square(sphere.radius)) ++count;
      });
}

// Marks the grains outside the bounds, and adds their count, mass and water to `leaving`.
void mark_gone(const Space& space, const StoreView& store, const Box& bounds,
               std::int64_t* leaving) {
  parallel_for(
      space, "scree::grains::remove_exited", store.grain_count, KOKKOS_LAMBDA(int n) {
        const Parameters& params = store.params;
        Sphere& grain = store.grains[n];
        if (!grain.is_awake() || bounds.contains(grain.position)) return;
        grain.state = State::kGone;
        params.add(leaving[0], std::int64_t{1});
        if (params.species_of(grain).is_free())
          params.add(leaving[1], params.mass.count(grain.mass));
        params.add(leaving[2], params.mass.count(kWaterDensity * grain.water));
      });
}

}  // namespace

Insertion::Insertion(const Scene& scene, const Scales& scales, const World& world,
                     const Parameters& on_host, const Communicator& ranks)
    : params_(on_host),
      ranks_(ranks),
      around_(world.on_host()),
      with_barriers_(world.on_host(TerrainLevel::kForSolids).terrain),
      seed_(static_cast<std::uint64_t>(scene.run.seed)),
      populations_(scene.granular.populations),
      bounds_(around_.open),
      poured_(populations_.size()) {
  for (Population& population : populations_) {
    population.box = room_of(population, scene.domain).shifted(-world.origin());
    for (Vec3& vertex : population.mesh.vertices) vertex -= world.origin();
    solids_.push_back(population.mesh.triangles.empty() ? CutSolid{} : solid_of(population.mesh));
  }
  // A grain that vanished as soon as it entered a hole in the terrain would hold up nothing behind
  // it, so it may fall a little first.
  constexpr double kDrop = 5;  // grain widths
  if (bounds_.low.z == -kInfinity) bounds_.low.z = around_.exit_height() - kDrop * scales.widest;
}

void Insertion::number(std::vector<Grain>& grains) {
  for (Grain& grain : grains) grain.sphere.id = params_.max_pebbles * placed_++;
}

bool Insertion::is_pouring() const {
  for (std::size_t n = 0; n < poured_.size(); ++n) {
    if (is_pouring(n)) return true;
  }
  return false;
}

bool Insertion::is_pouring(std::size_t n) const {
  const Population& given = populations_[n];
  return given.placing == Placing::kPoured && poured_[n] < static_cast<double>(*given.count);
}

std::vector<Grain> Insertion::pour(const Space& space, const StoreView& store,
                                   const dem::Blocks& blocks) {
  // Only one population is poured at a time, because their boxes may overlap.
  for (std::size_t n = 0; n < poured_.size(); ++n) {
    if (!is_pouring(n) || ranks_.any(count_in(space, store, populations_[n].box) > 0)) continue;
    std::vector<Grain> grains =
        fill(static_cast<int>(n), static_cast<std::int64_t>(poured_[n]), blocks);
    if (grains.empty()) continue;
    poured_[n] += static_cast<double>(grains.size());
    number(grains);
    return grains;
  }
  return {};
}

bool Insertion::remove_exited(const Space& space, const StoreView& store) {
  if (bounds_ == kAllSpace) return false;
  leaving_.host.assign(3, 0);
  mark_gone(space, store, bounds_, leaving_.to_device().data());
  const std::vector<std::int64_t>& own = leaving_.to_host(space);
  std::array sums{static_cast<double>(own[0]), params_.mass.value(own[1]),
                  params_.mass.value(own[2])};
  ranks_.allreduce(sums, Reduction::kSum);
  exited_ = {exited_.count + sums[0], exited_.mass + sums[1], exited_.water + sums[2]};
  return sums[0] > 0;
}

void Insertion::save(Snapshot& snapshot) const {
  snapshot.add("grain_supply/placed", 1, {1.0 * placed_});
  snapshot.add("grain_supply/poured", 1, poured_);
  snapshot.add_one("grain_supply/lost", exited_);
}

void Insertion::restore(const SavedState& saved) {
  placed_ = static_cast<int>(saved.read_all("grain_supply/placed").at(0));
  poured_ = saved.read("grain_supply/poured", 1, std::array{RowRange{0, std::ssize(poured_)}});
  saved.restore_one("grain_supply/lost", exited_);
}

}  // namespace scree::grains
