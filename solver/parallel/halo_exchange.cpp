#include "scree/solver/parallel/halo_exchange.hpp"

#include <algorithm>

namespace scree {
namespace {

// A claim as its home sees it. Its number on the claimant is also its slot in that rank's outbox.
struct Request {
  struct Name {
    std::uint64_t key;
    int part;

    auto operator<=>(const Name&) const = default;
  };

  Name key;
  RemoteIndex claim;
  bool offers, wants;
};

// Tells a claimant of one copy that it will receive, or else that its own is wanted.
struct Reply {
  static constexpr int kIsWanted = -1;  // in place of the source's rank

  int claim;
  RemoteIndex source;
};

// The replies to one claim lie together, in the order of their sources' ranks.
std::vector<std::vector<Reply>> match(std::vector<Request> requests, int rank_count) {
  std::ranges::stable_sort(requests, {}, &Request::key);
  std::vector<std::vector<Reply>> replies(rank_count);
  for (auto next = requests.begin(); next != requests.end();) {
    const auto claimants = std::ranges::equal_range(requests, next->key, {}, &Request::key);
    next = claimants.end();
    for (const Request& own : claimants) {
      std::vector<Reply>& to = replies[own.claim.rank];
      bool is_wanted = false;
      for (const Request& other : claimants) {
        if (other.claim.rank == own.claim.rank) continue;
        if (own.wants && other.offers) to.push_back({own.claim.index, other.claim});
        is_wanted = is_wanted || (own.offers && other.wants);
      }
      if (is_wanted) to.push_back({own.claim.index, {Reply::kIsWanted, 0}});
    }
  }
  return replies;
}

}  // namespace

int HaloExchange::connect_ghosts(const Communicator& ranks,
                                 const std::vector<std::vector<int>>& sends, int first_ghost) {
  if (ranks.size() == 1) return 0;
  senders_.host.clear(), receivers_.host.clear(), sources_.clear();
  std::vector<std::vector<RemoteIndex>> slots(ranks.size());
  for (int rank = 0; rank < ranks.size(); ++rank) {
    for (const int item : sends[rank]) {
      slots[rank].push_back({ranks.rank(), senders_.size()});
      senders_.host.push_back({item, senders_.size()});
    }
  }
  for (const RemoteIndex& source : joined(ranks.alltoall(slots)))
    add_copy(first_ghost + receivers_.size(), source, ranks.rank());
  finish_connecting(ranks, senders_.size());
  return receivers_.size();
}

int HaloExchange::connect(const Communicator& ranks, std::span<Claim> claims, int first_ghost) {
  if (ranks.size() == 1) return 0;
  senders_.host.clear(), receivers_.host.clear(), sources_.clear();
  std::vector<std::vector<Request>> requests(ranks.size());
  for (int n = 0; const Claim& claim : claims) {
    requests[claim.home].push_back(
        {{claim.key, claim.part}, {ranks.rank(), n++}, claim.offers, claim.wants});
  }
  const auto replies = match(joined(ranks.alltoall(requests)), ranks.size());
  int ghosts = 0;
  for (const auto& [claim, source] : joined(ranks.alltoall(replies))) {
    int& item = claims[claim].item;
    if (item == Claim::kNewGhost) item = first_ghost + ghosts++;
    if (source.rank == Reply::kIsWanted)
      senders_.host.push_back({item, claim});
    else
      add_copy(item, source, ranks.rank());
  }
  finish_connecting(ranks, static_cast<int>(claims.size()));
  return ghosts;
}

void HaloExchange::connect_to(const Communicator& ranks, std::span<const RemoteIndex> wanted,
                              int first_ghost) {
  if (ranks.size() == 1) return;
  senders_.host.clear(), receivers_.host.clear(), sources_.clear();
  std::vector<std::vector<int>> requests(ranks.size()), slots(ranks.size());
  for (const auto& [rank, index] : wanted) requests[rank].push_back(index);
  for (int rank = 0; const std::vector<int>& items : ranks.alltoall(requests)) {
    if (!items.empty()) slots[rank] = {senders_.size()};
    for (const int item : items) senders_.host.push_back({item, senders_.size()});
    ++rank;
  }
  slots = ranks.alltoall(slots);
  for (const auto& [rank, index] : wanted)
    add_copy(first_ghost + receivers_.size(), {rank, slots[rank][0]++}, ranks.rank());
  finish_connecting(ranks, senders_.size());
}

void HaloExchange::send(const Space& space, int doubles_in_item) {
  const Side side = forest_->takes_device_memory() ? Side::kDevice : Side::kHost;
  if (side == Side::kHost) outbox_.to_host(space);
  if (side == Side::kDevice) fence(space);
  forest_->begin(reinterpret_cast<const double*>(outbox_.data(side)),
                 reinterpret_cast<double*>(const_cast<CacheLine*>(inbox_.data(side))),
                 doubles_in_item);
}

const HaloExchange::CacheLine* HaloExchange::receive() {
  forest_->end();
  if (!forest_->takes_device_memory()) return inbox_.to_device().data();
  fence_all_streams();
  return inbox_.data(Side::kDevice);
}

void HaloExchange::add_copy(int item, RemoteIndex source, int own_rank) {
  std::vector<Receiver>& all = receivers_.host;
  if (all.empty() || all.back().item != item)
    all.push_back({item, static_cast<int>(sources_.size()), 0, 0});
  ++all.back().count;
  if (source.rank < own_rank) ++all.back().from_lower_ranks;
  sources_.push_back(source);
}

void HaloExchange::finish_connecting(const Communicator& ranks, int slots) {
  slots_ = slots;
  senders_.to_device(), receivers_.to_device();
  forest_ = ranks.make_star_forest(sources_, slots);
}

}  // namespace scree
