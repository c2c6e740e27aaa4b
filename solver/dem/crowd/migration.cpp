// Which rank has which of a crowd's blocks, and how they get there: also from a checkpoint.
#include <algorithm>

#include "scree/solver/dem/crowd/crowd.hpp"
#include "scree/solver/parallel/bisection.hpp"

namespace scree::crowd {
namespace {

struct Migrant {
  int id, stir, load;
  Block block;
};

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

}  // namespace

// Before any has an owner, every rank knows them all.
std::vector<int> Crowd::divided() const {
  // Against the rest of an awake block's step.
  constexpr double kAsleep = 0.02, kRow = 0.4;
  std::vector<WeightedPoint> burdens(set_.blocks.size());
  if (!is_divided()) return std::vector<int>(burdens.size());
  for (int id = 0; id < set_.blocks.size(); ++id) {
    if (!owners_.empty() && !owns(id)) continue;
    const Block& block = set_.blocks.host[id];
    const bool is_awake = stores_.wake_levels.host[id] > 0 && !block.is_gone();
    burdens[id] = {block.position, set_.hulls[block.shape].outer_radius, is_awake ? 1 : kAsleep,
                   is_awake ? kRow * loads_[id] : 0};
  }
  if (!owners_.empty()) {
    ranks_.allreduce(
        {reinterpret_cast<double*>(burdens.data()), kColumnsOf<WeightedPoint> * burdens.size()},
        Reduction::kSum);
  }
  return recursive_bisection(burdens, ranks_.size());
}

void Crowd::deal(const Space& space) {
  if (!is_divided()) return;
  const std::vector<int> next = divided();
  std::vector<std::vector<int>> leaving(ranks_.size());
  for (int id = 0; id < set_.blocks.size(); ++id) {
    if (owns(id) && next[id] != ranks_.rank()) leaving[next[id]].push_back(id);
  }
  std::vector<std::vector<Migrant>> blocks(ranks_.size());
  std::vector<std::vector<MigrationBuffer::Owner>> owners;
  std::vector<std::vector<PairManifold>> pairs;
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    for (const int id : leaving[rank])
      blocks[rank].push_back({id, stores_.wake_levels.host[id], loads_[id], set_.blocks.host[id]});
    MigrationBuffer luggage = stores_.pack(space, leaving[rank]);
    owners.push_back(std::move(luggage.owners));
    pairs.push_back(std::move(luggage.pairs));
  }
  for (const auto& [id, stir, load, block] : joined(ranks_.alltoall(blocks))) {
    set_.blocks.host[id] = block;
    stores_.wake_levels.host[id] = stir, loads_[id] = load, is_news_[id] = 1;
  }
  stores_.unpack(space, {joined(ranks_.alltoall(owners)), joined(ranks_.alltoall(pairs))});
  owners_ = next;
  list_own();
}

void Crowd::list_own() {
  own_.clear();
  for (int id = 0; id < set_.blocks.size(); ++id) {
    if (owns(id) && !set_.blocks.host[id].is_gone()) own_.push_back(id);
  }
  is_stale_ = true;
}

void Crowd::add_pieces(std::span<const int> parents) {
  stores_.ensure_capacity(Space(), 0);
  for (const int parent : parents) {
    // A fixed piece is stirred once too, to wake what lay on the whole.
    stores_.wake_levels.host[owners_.size()] = kFast;
    owners_.push_back(owners_[parent]);
  }
  loads_.resize(owners_.size());
  is_news_.resize(owners_.size());
  at_rest_ = false;
  list_own();
}

void Crowd::rouse(std::span<const int> ids, std::span<const Vec3> places) {
  // A stem is upright, so what leans on it lies within its widest diameter of there in plan.
  const double reach = 2 * set_.around.map_features.stem_grid.widest;
  bool any_woken = false;
  const auto wake_block = [&](int id) {
    is_news_[id] = 1;
    if (set_.blocks.host[id].is_gone()) return;
    stores_.wake_levels.host[id] = kFast;
    set_.blocks.host[id].calm = 0;
    any_woken = true;
  };
  for (const int id : ids) wake_block(id);
  for (const Vec3 place : places) {
    for (const int id : own_) {
      const Block& block = set_.blocks.host[id];
      if (!block.is_fixed &&
          norm(plan(block.position - place)) < reach + set_.hulls[block.shape].outer_radius)
        wake_block(id);
    }
  }
  if (!ids.empty()) list_own();
  if (ranks_.any(any_woken)) any_present_ = true, at_rest_ = false;
}

void Crowd::gather() {
  std::vector<Migrant> news;
  for (int id = 0; id < set_.blocks.size(); ++id) {
    // The loads of those that were stepped elsewhere, or not at all, are spent too.
    set_.blocks.host[id].load = {};
    if (std::exchange(is_news_[id], 0) != 0 && owns(id) && is_divided())
      news.push_back({id, 0, 0, set_.blocks.host[id]});
  }
  for (const Migrant& traveller : ranks_.allgather(news))
    set_.blocks.host[traveller.id] = traveller.block;
}

void Crowd::save(Snapshot& snapshot) const {
  snapshot.add_one("crowd", SavedCrowd{steps_, ranks_.sum(static_cast<double>(block_steps_)),
                                       ranks_.size(), at_rest_});
  std::vector<double> places(3 * owners_.size());
  for (int id = 0; id < set_.blocks.size(); ++id) {
    if (!owns(id)) continue;
    const auto row = places.begin() + 3 * std::ptrdiff_t{id};
    row[0] = owners_[id], row[1] = stores_.wake_levels.host[id], row[2] = loads_[id];
  }
  ranks_.allreduce(places, Reduction::kSum);
  snapshot.add("crowd/owner_stir_load", 3, std::move(places));
  const MigrationBuffer luggage = stores_.pack(Space(), own_);
  snapshot.add_all<MigrationBuffer::Owner>("footings", luggage.owners, true);
  snapshot.add_all<PairManifold>("pairs", luggage.pairs, true);
}

void Crowd::restore(const SavedState& saved) {
  const Space space;
  stores_.ensure_capacity(space, 0);
  loads_.resize(set_.blocks.size());
  is_news_.resize(set_.blocks.size());
  // It may be from before there were crowds.
  SavedCrowd head;
  owners_.clear();
  if (saved.rows("crowd/steps") > 0) {
    saved.restore_one("crowd", head);
    const std::vector<double> places = saved.read_all("crowd/owner_stir_load", 3);
    for (std::size_t id = 0; id < loads_.size(); ++id) {
      if (head.ranks == ranks_.size()) owners_.push_back(static_cast<int>(places.at(3 * id)));
      stores_.wake_levels.host[id] = static_cast<int>(places.at(3 * id + 1));
      loads_[id] = static_cast<int>(places.at(3 * id + 2));
    }
  }
  steps_ = head.steps, at_rest_ = head.at_rest;
  block_steps_ = ranks_.rank() == 0 ? static_cast<std::int64_t>(head.block_steps) : 0;
  any_present_ = !std::ranges::all_of(set_.blocks.host, &Block::is_gone);
  if (owners_.empty()) owners_ = divided();
  list_own();

  MigrationBuffer all{std::vector<MigrationBuffer::Owner>(saved.rows("footings/id")),
                      std::vector<PairManifold>(saved.rows("pairs/other"))},
      own;
  saved.restore_all<MigrationBuffer::Owner>("footings", all.owners);
  saved.restore_all<PairManifold>("pairs", all.pairs);
  auto pairs = all.pairs.begin();
  for (const MigrationBuffer::Owner& owner : all.owners) {
    const auto first = std::exchange(pairs, pairs + owner.pair_count);
    if (!owns(owner.id)) continue;
    own.owners.push_back(owner);
    own.pairs.insert(own.pairs.end(), first, pairs);
  }
  stores_.unpack(space, own);
}

}  // namespace scree::crowd
