// Saves and restores an Assembly. At a restart each rank takes an equal slice of the grains, and a
// migration then sends them to their owners, so the number of ranks may change.
#include "scree/solver/dem/grains/assembly_state.hpp"

namespace scree::grains {
namespace {

template <class Item>
std::vector<Item> all_of(const SavedState& saved, const std::string& group, const char* field) {
  std::vector<Item> items(saved.rows(group + "/" + field));
  saved.restore_all<Item>(group, items);
  return items;
}

// Flags the numbers of these grains among all that have been placed.
std::vector<bool> marks_of(const std::vector<Grain>& grains, const Parameters& params, int placed) {
  std::vector<bool> marks(placed);
  for (const Grain& grain : grains) marks.at(params.number(grain.sphere)) = true;
  return marks;
}

}  // namespace

void Assembly::save(Snapshot& snapshot) const {
  AssemblyState& p = *state_;
  const std::vector<Grain> grains = p.store.present(p.space);
  std::vector<double> sleeps;
  sleeps.reserve(grains.size());
  for (const Grain& grain : grains) sleeps.push_back(grain.sphere.is_awake() ? 0 : 1);
  snapshot.add_all<Grain>("grains", grains, true);
  snapshot.add("grains/is_asleep", 1, std::move(sleeps), true);

  p.store_history();
  const std::vector<bool> is_own = marks_of(grains, p.params.on_host(), p.insertion.placed());
  const auto add = [&](const char* group, std::vector<ContactHistory> histories) {
    std::erase_if(histories, [&](const ContactHistory& saved) {
      return !is_own[saved.first / p.scales.max_pebbles];
    });
    snapshot.add_all<ContactHistory>(group, histories, true);
  };
  add("grain_pairs", p.pairs.histories().on_host());
  add("grain_walls", p.walls.histories().on_host());

  snapshot.add_one("assembly", p);
  snapshot.add("assembly/grain_steps", 1, {p.ranks.sum(static_cast<double>(p.grain_steps))});
  p.insertion.save(snapshot);
  p.meters.save(p.space, snapshot);
  p.sleep.save(p.space, snapshot);
}

void Assembly::restore(const SavedState& saved, double time, double last_dt) {
  AssemblyState& p = *state_;
  p.time = time;
  saved.restore_one("assembly", p);
  if (p.ranks.rank() == 0)
    p.grain_steps = static_cast<std::int64_t>(saved.read_all("assembly/grain_steps").at(0));
  p.insertion.restore(saved);
  p.meters.restore(saved, time, last_dt);
  p.sleep.restore(saved);

  const std::vector<Grain> all = all_of<Grain>(saved, "grains", "id");
  const std::vector<double> sleeps = saved.read_all("grains/is_asleep");
  const std::size_t rank = p.ranks.rank(), ranks = p.ranks.size();
  std::vector<Grain> grains;
  for (std::size_t n = all.size() * rank / ranks; n < all.size() * (rank + 1) / ranks; ++n)
    grains.emplace_back(all[n]).sphere.state = sleeps.at(n) == 1 ? State::kAsleep : State::kAwake;
  const std::vector<bool> is_own = marks_of(grains, p.params.on_host(), p.insertion.placed());
  const auto owns = [&](int id) { return is_own.at(id / p.scales.max_pebbles); };
  auto pairs = all_of<ContactHistory>(saved, "grain_pairs", "first");
  auto walls = all_of<ContactHistory>(saved, "grain_walls", "first");
  std::erase_if(pairs, [&](const auto& pair) { return !owns(pair.first) && !owns(pair.second); });
  std::erase_if(walls, [&](const auto& wall) { return !owns(wall.first); });
  p.pairs.histories().replace(p.space, std::move(pairs));
  p.walls.histories().replace(p.space, std::move(walls));
  p.walls.update_bodies(p.blocks, p.scales.step);
  p.distribute(std::move(grains));
}

}  // namespace scree::grains
