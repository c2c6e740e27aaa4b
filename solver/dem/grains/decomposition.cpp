// The domain decomposition of the grains. Each rank owns a part of space, and has
// ghosts of the spheres near it. Both ranks of a pair compute it alike, so no force is sent back.
#include <algorithm>
#include <unordered_map>

#include "scree/solver/dem/grains/assembly.hpp"
#include "scree/solver/parallel/migration.hpp"
#include "scree/solver/parallel/morton.hpp"

namespace scree::grains {
namespace {

// In the order of the curve, neighbours in space are neighbours in memory.
std::vector<Grain> sorted_along_curve(const std::vector<Grain>& grains, double cell) {
  std::vector<std::pair<std::uint64_t, int>> order(grains.size());
  for (int n = 0; n < std::ssize(grains); ++n)
    order[n] = {morton_key(grains[n].sphere.position, cell), n};
  std::ranges::sort(order);
  std::vector<Grain> sorted;
  sorted.reserve(grains.size());
  for (const auto& [key, n] : order) sorted.push_back(grains[n]);
  return sorted;
}

}  // namespace

// Balances the work, and moves grains and their histories to their owners.
void Assembly::migrate(std::vector<Grain>& grains) {
  const Parameters& params = params_.on_host();
  // A sleeper still costs something, because it is listed and takes part in the slow updates.
  constexpr double kAwakeWork = 7, kAsleepWork = 1;
  std::vector<WeightedCell> weights;
  for (const auto& [grain, extras] : grains) {
    const double work = grain.is_awake() ? kAwakeWork : kAsleepWork;
    weights.push_back(
        {cell_at(grain.position, scales_.mean), work * params.species_of(grain).pebbles});
  }
  partition_.rebalance(weights);

  std::vector<int> owners;
  std::unordered_map<int, int> leavers;  // the new owners, by the grains' numbers
  for (std::size_t n = 0; n < weights.size(); ++n) {
    owners.push_back(partition_.owner(weights[n].cell));
    if (owners[n] != ranks_.rank()) leavers[params.number(grains[n].sphere)] = owners[n];
  }
  const std::vector<Grain> arrivals = Migration(ranks_, owners).send(grains);
  std::erase_if(grains,
                [&](const Grain& grain) { return leavers.contains(params.number(grain.sphere)); });
  grains.insert(grains.end(), arrivals.begin(), arrivals.end());

  // A copy of each history follows either of its spheres. Those left behind do no harm.
  const auto follow = [&](HistoryTable& table,
                          std::initializer_list<int ContactHistory::*> spheres) {
    std::vector<ContactHistory> histories = table.on_host();
    for (const auto sphere : spheres) {
      owners.clear();
      for (const ContactHistory& history : histories) {
        const auto leaver = leavers.find(history.*sphere / params.max_pebbles);
        owners.push_back(leaver == leavers.end() ? ranks_.rank() : leaver->second);
      }
      const std::vector<ContactHistory> copies = Migration(ranks_, owners).send(histories);
      histories.insert(histories.end(), copies.begin(), copies.end());
    }
    table.replace(space_, std::move(histories));
  };
  follow(pairs_.histories(), {&ContactHistory::first, &ContactHistory::second});
  follow(walls_.histories(), {&ContactHistory::first});
}

void Assembly::distribute(std::vector<Grain> grains) {
  if (ranks_.size() > 1) migrate(grains);
  grains = sorted_along_curve(grains, scales_.mean);
  store_.replace(space_, grains);
  lists_ = 0;
  build_lists();
}

void Assembly::find_ghosts() {
  if (ranks_.size() == 1) return;
  const StoreView held = store_.on_host(space_);
  // The boxes of two spheres meet if the Verlet list could hold their pair.
  const double margin = (held.params.gap + held.params.verlet_skin) / 2;
  std::vector<Box> boxes(held.own_count);
  for (int n = 0; n < held.own_count; ++n) {
    const Sphere& sphere = held.spheres[n];
    if (!sphere.is_gone())
      boxes[n] = Box{sphere.position, sphere.position}.grown(sphere.radius + margin);
  }
  const auto sends = ghost_search_.find(boxes, boxes, held.params.period.length);
  store_.make_room_for_ghosts(space_, halo_.connect_ghosts(ranks_, sends, held.own_count));
  update_ghosts();
}

}  // namespace scree::grains
