// An Assembly in a checkpoint.
#include "scree/solver/dem/spheres/parts.hpp"

namespace scree::grains {
namespace {

template <class Item>
std::vector<Item> all_of(const Saved& saved, const std::string& group, const char* field) {
  std::vector<Item> items(saved.rows(group + "/" + field));
  saved.restore_all<Item>(group, items);
  return items;
}

// By their numbers.
std::vector<bool> marks_of(const std::vector<Grain>& grains, const Rules& rules, int placed) {
  std::vector<bool> marks(placed);
  for (const Grain& grain : grains) marks.at(rules.number(grain.ball)) = true;
  return marks;
}

}  // namespace

void Assembly::save(Snapshot& snapshot) const {
  Parts& p = *parts_;
  std::vector<Grain> grains = p.store.all(p.space);
  std::erase_if(grains, [](const Grain& grain) { return grain.ball.is_gone(); });
  std::vector<double> sleeps;
  sleeps.reserve(grains.size());
  for (const Grain& grain : grains) sleeps.push_back(grain.ball.is_awake() ? 0 : 1);
  snapshot.add_all<Grain>("grains", grains, true);
  snapshot.add("grains/is_asleep", 1, std::move(sleeps), true);

  p.remember();
  const std::vector<bool> is_own = marks_of(grains, p.rules.on_host(), p.supply.placed());
  const auto add = [&](const char* group, std::vector<Memory> memories) {
    std::erase_if(memories, [&](const Memory& memory) {
      return !is_own[memory.first / p.scales.most_lobes];
    });
    snapshot.add_all<Memory>(group, memories, true);
  };
  add("grain_pairs", p.pairs.memories().on_host());
  add("grain_walls", p.walls.memories().on_host());

  snapshot.add_one("assembly", p);
  snapshot.add("assembly/grain_steps", 1, {p.ranks.sum(static_cast<double>(p.grain_steps))});
  p.supply.save(snapshot);
  p.gates.save(p.space, snapshot);
  p.sleep.save(p.space, snapshot);
}

void Assembly::restore(const Saved& saved, double time, double last_step) {
  Parts& p = *parts_;
  p.time = time;
  saved.restore_one("assembly", p);
  if (p.ranks.rank() == 0)
    p.grain_steps = static_cast<std::int64_t>(saved.read_all("assembly/grain_steps").at(0));
  p.supply.restore(saved);
  p.gates.restore(saved, time, last_step);
  p.sleep.restore(saved);

  Holding holding;
  const std::vector<Grain> grains = all_of<Grain>(saved, "grains", "id");
  const std::vector<double> sleeps = saved.read_all("grains/is_asleep");
  const std::size_t rank = p.ranks.rank(), ranks = p.ranks.size();
  for (std::size_t n = grains.size() * rank / ranks; n < grains.size() * (rank + 1) / ranks; ++n)
    holding.grains.emplace_back(grains[n]).ball.state =
        sleeps.at(n) == 1 ? State::kAsleep : State::kAwake;
  const std::vector<bool> is_own = marks_of(holding.grains, p.rules.on_host(), p.supply.placed());
  const auto owns = [&](int id) { return is_own.at(id / p.scales.most_lobes); };
  holding.pairs = all_of<Memory>(saved, "grain_pairs", "first");
  holding.walls = all_of<Memory>(saved, "grain_walls", "first");
  std::erase_if(holding.pairs,
                [&](const Memory& pair) { return !owns(pair.first) && !owns(pair.second); });
  std::erase_if(holding.walls, [&](const Memory& wall) { return !owns(wall.first); });
  p.walls.see(p.blocks, p.scales.step);
  p.hold(std::move(holding));
}

}  // namespace scree::grains
