#include "scree/solver/dem/spheres/decomposition.hpp"

#include <algorithm>
#include <unordered_map>

#include "scree/solver/core/saved_state.hpp"
#include "scree/solver/parallel/bisection.hpp"
#include "scree/solver/parallel/morton.hpp"

namespace scree::grains {
namespace {

// A sleeper is still listed and audited.
constexpr double kSleepersWork = 0.15;

int nearest(const std::vector<Box>& regions, Vec3 place, int likeliest) {
  if (regions[likeliest].contains(place)) return likeliest;
  const auto distance = [&](const Box& box) { return box.distance_squared(place); };
  return static_cast<int>(std::ranges::min_element(regions, {}, distance) - regions.begin());
}

}  // namespace

void Decomposition::sort(std::vector<Grain>& grains) const {
  std::vector<std::pair<std::uint64_t, int>> order(grains.size());
  for (int n = 0; n < std::ssize(grains); ++n) {
    const auto cell = [&](int axis) {
      constexpr double kFarthest = kFarthestMortonCell;
      return static_cast<int>(
          clamp(floor(grains[n].sphere.position[axis] / scales_.mean), -kFarthest, kFarthest));
    };
    order[n] = {morton_key(cell(0), cell(1), cell(2)), n};
  }
  std::ranges::sort(order);
  std::vector<Grain> sorted;
  sorted.reserve(grains.size());
  for (const auto& [key, n] : order) sorted.push_back(grains[n]);
  grains = std::move(sorted);
}

// From a sample, which is even since the grains are nearly in order.
std::vector<Box> Decomposition::regions(const std::vector<Grain>& grains) const {
  constexpr std::size_t kSamples = 1000;
  const std::size_t stride = grains.size() / kSamples + 1;
  std::vector<WeightedPoint> samples;
  for (std::size_t n = 0; n < grains.size(); n += stride) {
    const Sphere& grain = grains[n].sphere;
    const double work = static_cast<double>(stride) * params_.species_of(grain).pebbles;
    samples.push_back(
        {grain.position, scales_.mean, grain.is_awake() ? work : kSleepersWork * work});
  }
  samples = ranks_.allgather(samples);
  const std::vector<int> owners = recursive_bisection(samples, ranks_.size());
  std::vector<Box> boxes(ranks_.size());
  for (std::size_t n = 0; n < owners.size(); ++n) boxes[owners[n]].include(samples[n].position);
  return boxes;
}

void Decomposition::migrate(LocalState& local) {
  if (ranks_.size() > 1) {
    const std::vector<Box> boxes = regions(local.grains);
    const int own = ranks_.rank();
    middle_ = boxes[own].empty() ? Vec3{} : boxes[own].centre();
    std::vector<std::vector<Grain>> grains(ranks_.size());
    std::unordered_map<int, int> leavers;
    for (const Grain& grain : local.grains) {
      const int owner = nearest(boxes, grain.sphere.position, own);
      grains[owner].push_back(grain);
      if (owner != own) leavers[params_.number(grain.sphere)] = owner;
    }
    local.grains = joined(ranks_.alltoall(grains));

    const auto send = [&](std::vector<ContactHistory>& histories, bool are_pairs) {
      std::vector<std::vector<ContactHistory>> outgoing(ranks_.size());
      for (const ContactHistory& saved : histories) {
        for (const int id : {saved.first, are_pairs ? saved.second : -1}) {
          const auto leaver = id < 0 ? leavers.end() : leavers.find(id / params_.max_pebbles);
          if (leaver != leavers.end()) outgoing[leaver->second].push_back(saved);
        }
      }
      const std::vector<ContactHistory> incoming = joined(ranks_.alltoall(outgoing));
      histories.insert(histories.end(), incoming.begin(), incoming.end());
    };
    send(local.pairs, true);
    send(local.walls, false);
  }
  sort(local.grains);
}

void Decomposition::find_ghosts(const Space& space, GrainStore& store) {
  if (ranks_.size() == 1) return;
  const StoreView held = store.on_host(space);
  const std::span spheres(held.spheres, held.own_count);
  // Seen from the region's middle, a grain that has gone round a period is still next to it.
  Box own;
  for (const Sphere& sphere : spheres) {
    if (!sphere.is_gone())
      own.include(middle_ + params_.period.minimum_image(sphere.position - middle_));
  }
  const std::vector<Box> boxes = ranks_.allgather(std::vector{own});
  const double reach = scales_.coarsest + params_.gap + params_.skin;
  const auto is_near = [&](const Box& box, Vec3 place, Vec3 slack) {
    const Vec3 half = 0.5 * box.size() + slack + uniform(reach);
    return !box.empty() &&
           Box{-half, half}.contains(params_.period.minimum_image(place - box.centre()));
  };
  std::vector<std::vector<RemoteIndex>> offers(ranks_.size());
  for (int rank = 0; rank < ranks_.size() && !own.empty(); ++rank) {
    if (rank == ranks_.rank() || !is_near(boxes[rank], own.centre(), 0.5 * own.size())) continue;
    for (int n = 0; n < held.own_count; ++n) {
      if (!spheres[n].is_gone() && is_near(boxes[rank], spheres[n].position, {}))
        offers[rank].push_back({ranks_.rank(), n});
    }
  }
  const std::vector<RemoteIndex> ghosts = joined(ranks_.alltoall(offers));
  fetch_ = ranks_.make_star_forest(ghosts, held.own_count);
  store.make_room_for_ghosts(space, static_cast<int>(ghosts.size()));
  update_ghosts(space, store);
}

void Decomposition::update_ghosts(const Space& space, GrainStore& store) {
  if (!fetch_) return;
  Sphere* const spheres = store.spheres().to_host(space).data();
  fetch_->begin(reinterpret_cast<const double*>(spheres),
                reinterpret_cast<double*>(spheres + store.view().own_count), kColumnsOf<Sphere>);
  fetch_->end();
  store.spheres().to_device();
}

}  // namespace scree::grains
