#include "scree/solver/dem/spheres/border.hpp"

#include <algorithm>
#include <unordered_map>

#include "scree/solver/core/saved.hpp"
#include "scree/solver/mpm/tile.hpp"
#include "scree/solver/parallel/regions.hpp"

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

void Border::sort(std::vector<Grain>& grains) const {
  std::vector<std::pair<mpm::TileKey, int>> order(grains.size());
  for (int n = 0; n < std::ssize(grains); ++n) {
    const auto cell = [&](int axis) {
      constexpr double kFarthest = mpm::kFarthestTile;
      return static_cast<int>(
          clamp(floor(grains[n].ball.position[axis] / scales_.mean), -kFarthest, kFarthest));
    };
    order[n] = {mpm::Tile{cell(0), cell(1), cell(2)}.key(), n};
  }
  std::ranges::sort(order);
  std::vector<Grain> sorted;
  sorted.reserve(grains.size());
  for (const auto& [key, n] : order) sorted.push_back(grains[n]);
  grains = std::move(sorted);
}

// From a sample, which is even since the grains are nearly in order.
std::vector<Box> Border::regions(const std::vector<Grain>& grains) const {
  constexpr std::size_t kSamples = 1000;
  const std::size_t stride = grains.size() / kSamples + 1;
  std::vector<Burden> burdens;
  for (std::size_t n = 0; n < grains.size(); n += stride) {
    const Ball& grain = grains[n].ball;
    const double work = static_cast<double>(stride) * rules_.kind(grain).lobes;
    burdens.push_back(
        {grain.position, scales_.mean, grain.is_awake() ? work : kSleepersWork * work});
  }
  burdens = ranks_.gather(burdens);
  const std::vector<int> owners = divide_by_place(burdens, ranks_.size());
  std::vector<Box> boxes(ranks_.size());
  for (std::size_t n = 0; n < owners.size(); ++n) boxes[owners[n]].include(burdens[n].place);
  return boxes;
}

void Border::deal(Holding& holding) {
  if (ranks_.size() > 1) {
    const std::vector<Box> boxes = regions(holding.grains);
    const int own = ranks_.rank();
    middle_ = boxes[own].empty() ? Vec3{} : boxes[own].centre();
    std::vector<std::vector<Grain>> grains(ranks_.size());
    std::unordered_map<int, int> leavers;
    for (const Grain& grain : holding.grains) {
      const int owner = nearest(boxes, grain.ball.position, own);
      grains[owner].push_back(grain);
      if (owner != own) leavers[rules_.number(grain.ball)] = owner;
    }
    holding.grains = joined(ranks_.exchange(grains));

    const auto send = [&](std::vector<Memory>& memories, bool are_pairs) {
      std::vector<std::vector<Memory>> outgoing(ranks_.size());
      for (const Memory& memory : memories) {
        for (const int id : {memory.first, are_pairs ? memory.second : -1}) {
          const auto leaver = id < 0 ? leavers.end() : leavers.find(id / rules_.most_lobes);
          if (leaver != leavers.end()) outgoing[leaver->second].push_back(memory);
        }
      }
      const std::vector<Memory> incoming = joined(ranks_.exchange(outgoing));
      memories.insert(memories.end(), incoming.begin(), incoming.end());
    };
    send(holding.pairs, true);
    send(holding.walls, false);
  }
  sort(holding.grains);
}

void Border::find_ghosts(const Space& space, Store& store) {
  if (ranks_.size() == 1) return;
  const StoreView held = store.on_host(space);
  const std::span spheres(held.spheres, held.own_count);
  // Seen from the region's middle, a grain that has gone round a period is still next to it.
  Box own;
  for (const Ball& sphere : spheres) {
    if (!sphere.is_gone()) own.include(middle_ + rules_.period.shortest(sphere.position - middle_));
  }
  const std::vector<Box> boxes = ranks_.gather(std::vector{own});
  const double reach = scales_.coarsest + rules_.gap + rules_.skin;
  const auto is_near = [&](const Box& box, Vec3 place, Vec3 slack) {
    const Vec3 half = 0.5 * box.size() + slack + uniform(reach);
    return !box.empty() && Box{-half, half}.contains(rules_.period.shortest(place - box.centre()));
  };
  std::vector<std::vector<Address>> offers(ranks_.size());
  for (int rank = 0; rank < ranks_.size() && !own.empty(); ++rank) {
    if (rank == ranks_.rank() || !is_near(boxes[rank], own.centre(), 0.5 * own.size())) continue;
    for (int n = 0; n < held.own_count; ++n) {
      if (!spheres[n].is_gone() && is_near(boxes[rank], spheres[n].position, {}))
        offers[rank].push_back({ranks_.rank(), n});
    }
  }
  const std::vector<Address> ghosts = joined(ranks_.exchange(offers));
  fetch_ = ranks_.plan_fetch(ghosts, held.own_count);
  store.make_room_for_ghosts(space, static_cast<int>(ghosts.size()));
  update_ghosts(space, store);
}

void Border::update_ghosts(const Space& space, Store& store) {
  if (!fetch_) return;
  Ball* const spheres = store.spheres().to_host(space).data();
  fetch_->begin(reinterpret_cast<const double*>(spheres),
                reinterpret_cast<double*>(spheres + store.view().own_count), kColumnsOf<Ball>);
  fetch_->end();
  store.spheres().to_device();
}

}  // namespace scree::grains
