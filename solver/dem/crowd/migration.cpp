// Which rank holds which of a crowd's blocks, and how they get there, also from a checkpoint.
#include "scree/solver/parallel/migration.hpp"

#include <algorithm>
#include <numeric>

#include "scree/solver/dem/crowd/crowd.hpp"
#include "scree/solver/dem/crowd/sleep.hpp"
#include "scree/solver/parallel/morton.hpp"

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

// Sends each row to its destination, and leaves the rows that stay or arrive sorted by id. If every
// rank has all rows already, the others are only dropped.
template <class T>
void move_rows(const Communicator& ranks, bool is_replicated, std::vector<T>& rows,
               const std::vector<int>& ids, const std::vector<int>& destinations) {
  std::vector<T> arrivals;
  std::vector<std::pair<int, std::size_t>> order;  // Arrivals are numbered after the rows.
  for (std::size_t n = 0; n < rows.size(); ++n) {
    if (destinations[n] == ranks.rank()) order.emplace_back(ids[n], n);
  }
  if (!is_replicated) {
    const Migration migration(ranks, destinations);
    arrivals = migration.send(rows);
    const auto stayers = std::ssize(order);
    for (std::size_t n = rows.size(); const int id : migration.send(ids))
      order.emplace_back(id, n++);
    std::sort(order.begin() + stayers, order.end());
    std::ranges::inplace_merge(order, order.begin() + stayers);
  }
  std::vector<T> sorted;
  sorted.reserve(order.size());
  for (const auto& [id, n] : order)
    sorted.push_back(n < rows.size() ? rows[n] : arrivals[n - rows.size()]);
  rows = std::move(sorted);
}

}  // namespace

// A block that the crowd has not seen yet gets a state, and a manifold with the ground.
CrowdTables Crowd::pack() const {
  CrowdTables tables;
  const std::vector<CrowdState> states = copy_to_host(states_);
  const std::vector<int> levels = copy_to_host(wake_levels_);
  const std::span blocks = set_.bodies.blocks();
  tables.states.reserve(blocks.size());
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    // Even a fixed piece is woken once, so that it wakes what lay on the block that broke.
    CrowdState state{.wake_level = is_started_ ? kFastLevel : 0};
    if (i < states.size()) state = states[i], state.wake_level = levels[i];
    state.owner = ranks_.rank();
    tables.states.push_back({blocks[i].id, state});
  }
  if (is_started_) manifolds_.pack(tables);
  auto anchor = anchors_.begin();
  for (const Block& block : blocks.subspan(states.size())) {
    const bool is_anchored = anchor != anchors_.end() && anchor->id == block.id;
    tables.manifolds.push_back({block.id, {.bond = is_anchored ? 0 : -1}});
    if (is_anchored) tables.bonds.push_back(*anchor++);
  }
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
  Kokkos::deep_copy(incoming_levels_, 0);
  anchors_ = {};
  is_started_ = is_stale_ = true;
}

void Crowd::rebalance(const Space& space) {
  if (is_started_ && ranks_.size() == 1 && !manifolds_.is_fragmented(space)) return;
  // The constraints are made anew in each step, and their memory can hold the tables meanwhile.
  if (ranks_.size() == 1) constraints_ = {};
  CrowdTables tables = pack();
  const std::vector<int> owners = choose_owners(tables);
  distribute(std::move(tables), owners);
}

std::vector<int> Crowd::choose_owners(const CrowdTables& tables) {
  // The work for a block that sleeps, for one that is awake, and for each of its contact points.
  constexpr double kAsleep = 1, kAwake = 50, kPoint = 20;
  std::vector<WeightedKey> weights;
  for (std::size_t i = 0; const Block& block : set_.bodies.blocks()) {
    const CrowdState& state = tables.states[i++].item;
    const bool is_awake = state.wake_level > 0 || (!is_started_ && !has_rested(block.rest_time));
    weights.push_back({morton_key(block.position, partition_cell_),
                       is_awake ? kAwake + kPoint * state.cost : kAsleep});
  }
  if (is_started_)
    partition_.rebalance(weights);
  else
    partition_.divide(weights);
  std::vector<int> owners(weights.size());
  std::ranges::transform(weights, owners.begin(),
                         [&](auto& item) { return partition_.owner(item.key); });
  return owners;
}

// `owners` has the new rank of each block in the store.
void Crowd::distribute(CrowdTables tables, std::span<const int> owners) {
  if (ranks_.size() > 1) {
    std::vector<int> ids, destinations(owners.begin(), owners.end());
    for (const Block& block : set_.bodies.blocks()) ids.push_back(block.id);
    tables.each([&](const char*, auto& table) {
      std::vector<int> row_ids, row_destinations;
      for (std::size_t i = 0; const auto& row : table) {
        while (ids.at(i) != row.id) ++i;
        row_ids.push_back(row.id), row_destinations.push_back(owners[i]);
      }
      move_rows(ranks_, !is_started_, table, row_ids, row_destinations);
    });
    set_.bodies.each_field(
        [&](auto& field) { move_rows(ranks_, !is_started_, field, ids, destinations); });
  }
  unpack(tables);
}

void Crowd::save(Snapshot& snapshot) const {
  snapshot.add_one("crowd", SavedCrowd{steps_, ranks_.sum(static_cast<double>(block_steps_)),
                                       ranks_.size(), at_rest_});
  if (!is_started_) return;
  if (ranks_.size() > 1) snapshot.add("crowd/cuts", 2, partition_.cuts());
  pack().each([&]<class Row>(const char* name, const std::vector<Row>& table) {
    snapshot.add_all<Row>(name, table, true);
  });
}

void Crowd::restore(const SavedState& saved) {
  SavedCrowd head;
  saved.restore_one("crowd", head);
  steps_ = head.steps;
  block_steps_ = ranks_.rank() == 0 ? static_cast<std::int64_t>(head.block_steps) : 0;
  CrowdTables tables = read_crowd_tables(saved);
  if (tables.states.empty()) return;
  tables.each([](const char*, auto& table) {
    std::ranges::stable_sort(table, {}, [](const auto& row) { return row.id; });
  });

  std::vector<int> owners;
  // On the same ranks each block goes back to its owner, so that the run keeps its bits.
  if (head.ranks == ranks_.size() && saved.rows("crowd/cuts") > 0) {
    partition_.set_cuts(saved.read_all("crowd/cuts", 2));
    for (const auto& state : tables.states) owners.push_back(state.item.owner);
  } else {
    owners = choose_owners(tables);
  }
  distribute(std::move(tables), owners);
  any_present_ = ranks_.any(!std::ranges::all_of(set_.bodies.blocks(), &Block::is_gone));
  at_rest_ = head.at_rest;
}

}  // namespace scree::dem::crowd
