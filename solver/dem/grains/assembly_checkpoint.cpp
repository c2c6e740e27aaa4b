// Saves and restores an Assembly. At a restart each rank takes an equal slice of the grains, and a
// migration then sends them to their owners, so the number of ranks may change.
#include "scree/solver/dem/grains/assembly.hpp"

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

void Assembly::save(Snapshot& snapshot) {
  const std::vector<Grain> grains = store_.present(space_);
  std::vector<double> sleeps;
  sleeps.reserve(grains.size());
  for (const Grain& grain : grains) sleeps.push_back(grain.sphere.is_awake() ? 0 : 1);
  snapshot.add_all<Grain>("grains", grains, true);
  snapshot.add("grains/is_asleep", 1, std::move(sleeps), true);

  store_history();
  const std::vector<bool> is_own = marks_of(grains, params_.on_host(), insertion_.placed());
  const auto add = [&](const char* group, std::vector<ContactHistory> histories) {
    std::erase_if(histories, [&](const ContactHistory& saved) {
      return !is_own[saved.first / scales_.max_pebbles];
    });
    snapshot.add_all<ContactHistory>(group, histories, true);
  };
  add("grain_pairs", pairs_.histories().on_host());
  add("grain_walls", walls_.histories().on_host());

  snapshot.add_one("assembly", *this);
  snapshot.add("assembly/grain_steps", 1, {ranks_.sum(static_cast<double>(grain_steps_))});
  insertion_.save(snapshot);
  meters_.save(space_, snapshot);
  walls_.probes().save(snapshot);
  sleep_.save(space_, snapshot);
}

void Assembly::restore(const SavedState& saved, double last_dt) {
  time_ = clock_.time();
  saved.restore_one("assembly", *this);
  if (ranks_.rank() == 0)
    grain_steps_ = static_cast<std::int64_t>(saved.read_all("assembly/grain_steps").at(0));
  insertion_.restore(saved);
  meters_.restore(saved, time_, last_dt);
  walls_.probes().restore(saved);
  sleep_.restore(saved);

  const std::vector<Grain> all = all_of<Grain>(saved, "grains", "id");
  const std::vector<double> sleeps = saved.read_all("grains/is_asleep");
  const std::size_t rank = ranks_.rank(), ranks = ranks_.size();
  std::vector<Grain> grains;
  for (std::size_t n = all.size() * rank / ranks; n < all.size() * (rank + 1) / ranks; ++n)
    grains.emplace_back(all[n]).sphere.state = sleeps.at(n) == 1 ? State::kAsleep : State::kAwake;
  const std::vector<bool> is_own = marks_of(grains, params_.on_host(), insertion_.placed());
  const auto owns = [&](int id) { return is_own.at(id / scales_.max_pebbles); };
  auto pairs = all_of<ContactHistory>(saved, "grain_pairs", "first");
  auto walls = all_of<ContactHistory>(saved, "grain_walls", "first");
  std::erase_if(pairs, [&](const auto& pair) { return !owns(pair.first) && !owns(pair.second); });
  std::erase_if(walls, [&](const auto& wall) { return !owns(wall.first); });
  pairs_.histories().replace(space_, std::move(pairs));
  walls_.histories().replace(space_, std::move(walls));
  walls_.update_bodies(blocks_, scales_.step);
  distribute(std::move(grains));
}

}  // namespace scree::grains
