// Which rank holds which of a crowd's blocks, and how they get there, also from a checkpoint.
#include "scree/solver/parallel/migration.hpp"

#include <algorithm>

#include "scree/solver/dem/crowd/crowd.hpp"

namespace scree::dem::crowd {
namespace {

struct SavedCrowd {
  std::int64_t steps = 0;
  double block_steps = 0;
  int ranks = 0;
  bool at_rest = false;

  static void serialize(auto& self, const auto& visit) {
    visit("steps", self.steps);
    visit("block_steps", self.block_steps);
    visit("ranks", self.ranks);
    visit("at_rest", self.at_rest);
  }
};

// Sends each row to its destination, and leaves the rows that stay or arrive sorted by id.
template <class T>
void move_rows(const Communicator& ranks, std::vector<T>& rows, const std::vector<int>& ids,
               const std::vector<int>& destinations) {
  std::vector<std::pair<int, std::size_t>> order;  // Arrivals are numbered after the rows.
  for (std::size_t n = 0; n < rows.size(); ++n) {
    if (destinations[n] == ranks.rank()) order.emplace_back(ids[n], n);
  }
  const Migration migration(ranks, destinations);
  const std::vector<T> arrivals = migration.send(rows);
  const auto stayers = std::ssize(order);
  for (std::size_t n = rows.size(); const int id : migration.send(ids)) order.emplace_back(id, n++);
  std::sort(order.begin() + stayers, order.end());
  std::ranges::inplace_merge(order, order.begin() + stayers);
  std::vector<T> sorted;
  // Ghosts can then follow without a copy. The spare room costs no memory until it is used.
  sorted.reserve(order.size() + order.size() / 2);
  for (const auto& [id, n] : order)
    sorted.push_back(n < rows.size() ? rows[n] : arrivals[n - rows.size()]);
  rows = std::move(sorted);
}

// On as many ranks as wrote the checkpoint, each block goes back to its owner, so that the run
// keeps its bits.
bool keeps_owners(const SavedState& saved, const Communicator& ranks) {
  return saved.rows(Decomposition::kSavedCuts) > 0 &&
         saved.read_all("crowd/ranks").at(0) == ranks.size();
}

}  // namespace

// A block that the crowd has not seen yet gets a state, and a manifold with the ground.
CrowdTables Crowd::pack(int new_wake_level) const {
  CrowdTables tables;
  const std::vector<CrowdState> states = copy_to_host(states_);
  const std::vector<int> levels = copy_to_host(wake_levels_);
  const std::span blocks = set_.bodies.blocks();
  tables.states.reserve(blocks.size());
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    CrowdState state{.wake_level = new_wake_level};
    if (i < states.size()) state = states[i], state.wake_level = levels[i];
    state.owner = ranks_.rank();
    tables.states.push_back({blocks[i].id, state});
  }
  if (!states.empty()) manifolds_.pack(tables);
  for (const Block& block : blocks.subspan(states.size())) tables.manifolds.push_back({block.id});
  return tables;
}

void Crowd::unpack(const CrowdTables& tables) {
  manifolds_.unpack(tables);
  std::vector<CrowdState> states;
  std::vector<int> levels;
  for (const auto& [id, state] : tables.states)
    states.push_back(state), levels.push_back(state.wake_level);
  states_ = copy_to_device("scree::dem::crowd::states", states);
  reserve(set_.bodies.size());
  levels.resize(wake_levels_.size());
  wake_levels_ = copy_to_device("scree::dem::crowd::wake_levels", levels);
  fill_array(Space(), incoming_levels_, 0);
  is_stale_ = true;
}

// Ghosts follow from where the blocks are, so a few may stay on the wrong side of a cut.
void Crowd::rebalance(const Space& space) {
  constexpr double kMostStrays = 0.02;  // of a rank's blocks
  bool migrates = false;
  std::vector<int> owners;
  if (ranks_.size() > 1) {
    owners = choose_owners();
    const auto stayers = static_cast<double>(std::ranges::count(owners, ranks_.rank()));
    migrates = ranks_.any(stayers < (1 - kMostStrays) * static_cast<double>(owners.size()));
  }
  is_balanced_ = true;
  if (!migrates && !manifolds_.is_fragmented(space)) return;
  release_scratch();
  if (!migrates) {
    manifolds_.compact(space);
    return;
  }
  CrowdTables tables = pack();
  manifolds_ = {};
  migrate(tables, owners);
  unpack(tables);
}

std::vector<int> Crowd::choose_owners() {
  // The work for a block that sleeps, for one that is awake, and for each of its contact points.
  constexpr double kAsleep = 1, kAwake = 50, kPoint = 20;
  constexpr int kDivideEvery = 128;  // steps
  const std::vector<CrowdState> states = copy_to_host(states_);
  const std::vector<int> levels = copy_to_host(wake_levels_);
  std::vector<Workload> work;
  work.reserve(states.size());
  for (std::size_t i = 0; const Block& block : set_.bodies.blocks()) {
    work.push_back(levels[i] > 0 ? Workload{block.position, kAwake, kPoint * states[i].cost}
                                 : Workload{block.position, kAsleep, 0});
    ++i;
  }
  if (!is_balanced_ || steps_ % kDivideEvery == 0)
    decomposition_.divide(work);
  else
    decomposition_.rebalance(work);
  std::vector<int> owners(work.size());
  std::ranges::transform(work, owners.begin(), [&](const Workload& block) {
    return decomposition_.owner(block.position);
  });
  return owners;
}

// `owners` has the new rank of each block in the store.
void Crowd::migrate(CrowdTables& tables, std::span<const int> owners) {
  std::vector<int> ids, destinations(owners.begin(), owners.end());
  for (const Block& block : set_.bodies.blocks()) ids.push_back(block.id);
  tables.each([&](const char*, auto& table) {
    std::vector<int> row_ids, row_destinations;
    for (std::size_t i = 0; const auto& row : table) {
      while (ids.at(i) != row.id) ++i;
      row_ids.push_back(row.id), row_destinations.push_back(owners[i]);
    }
    move_rows(ranks_, table, row_ids, row_destinations);
  });
  set_.bodies.each_field([&](auto& field) { move_rows(ranks_, field, ids, destinations); });
}

void Crowd::save(Snapshot& snapshot) {
  snapshot.add_one("crowd", SavedCrowd{steps_, ranks_.sum(static_cast<double>(block_steps_)),
                                       ranks_.size(), at_rest_});
  if (ranks_.size() > 1 && is_balanced_) decomposition_.save(snapshot);
  release_scratch();
  const auto tables = std::make_shared<CrowdTables>(pack());
  tables->each([&]<class Row>(const char* name, const std::vector<Row>& table) {
    snapshot.add_lazily<Row>(name, table, true, tables);
  });
}

std::vector<bool> Crowd::own_blocks(std::size_t count, const Communicator& ranks,
                                    const SavedState* saved) {
  std::vector<bool> is_own(count);
  if (saved && keeps_owners(*saved, ranks)) {
    const std::vector<double> ids = saved->read_all("crowd/states/id"),
                              owners = saved->read_all("crowd/states/owner");
    for (std::size_t row = 0; row < ids.size(); ++row)
      is_own.at(static_cast<std::size_t>(ids[row])) = owners.at(row) == ranks.rank();
  } else {
    for (std::size_t id = 0; id < count; ++id)
      is_own[id] = std::cmp_equal(id * ranks.size() / count, ranks.rank());
  }
  return is_own;
}

void Crowd::restore(const SavedState& saved, const std::vector<bool>& is_own) {
  SavedCrowd head;
  saved.restore_one("crowd", head);
  steps_ = head.steps;
  block_steps_ = ranks_.rank() == 0 ? static_cast<std::int64_t>(head.block_steps) : 0;
  is_balanced_ = keeps_owners(saved, ranks_);
  if (is_balanced_) decomposition_.restore(saved);
  unpack(read_crowd_tables(saved, is_own));
  any_present_ = ranks_.any(!std::ranges::all_of(set_.bodies.blocks(), &Block::is_gone));
  at_rest_ = head.at_rest;
}

}  // namespace scree::dem::crowd
