#include "scree/solver/dem/crowd/ghosts.hpp"

#include <algorithm>

namespace scree::crowd {
namespace {

struct Ghost {
  int id, stir;
  bool is_released;
  BoundingSphere ball;
  Vec3 velocity, angular_momentum;
  Quaternion orientation;
};

struct Share {
  Twist twist;
  Vec3 shift;
  double changed;
};

// Each rank's. A fixed block that stands still needs no ghosts, however large it is.
std::vector<Box> regions_of(std::span<const int> own, std::span<const BoundingSphere> balls,
                            std::span<const int> wake_levels, const Communicator& ranks) {
  Box region;
  for (const int id : own) {
    if (balls[id].size < kInfinity || wake_levels[id] > 0) region.include(balls[id].box());
  }
  std::vector<Box> regions(ranks.size(), {uniform(kInfinity), uniform(kInfinity)});
  regions[ranks.rank()] = {region.low, -region.high};
  ranks.allreduce({reinterpret_cast<double*>(regions.data()), 6 * regions.size()}, Reduction::kMin);
  for (Box& box : regions) box.high = -box.high;
  return regions;
}

}  // namespace

template <class Item>
void Ghosts::swap(const Pattern& pattern, const auto& offer, const auto& take) {
  constexpr int kWidth = kColumnsOf<Item>;
  offered_.resize(max(offered_.size(), kWidth * owners_.size()));
  fetched_.resize(max(fetched_.size(), kWidth * pattern.sources.size()));
  for (const int id : pattern.ids) reinterpret_cast<Item*>(offered_.data())[id] = offer(id);
  pattern.fetch->begin(offered_.data(), fetched_.data(), kWidth);
  pattern.fetch->end();
  for (std::size_t i = 0; i < pattern.ids.size(); ++i) {
    const std::size_t first = pattern.starts[i], count = pattern.starts[i + 1] - first;
    take(pattern.ids[i], std::span(reinterpret_cast<const Item*>(fetched_.data()) + first, count),
         std::span(pattern.sources).subspan(first, count));
  }
}

void Ghosts::find_ghosts(std::span<const int> own, std::span<Block> blocks,
                         std::span<BoundingSphere> balls, std::span<int> wake_levels) {
  const std::vector<Box> regions = regions_of(own, balls, wake_levels, ranks_);
  std::vector<std::vector<Ghost>> outgoing(ranks_.size());
  holders_.clear();
  const auto add_holders = [&](int id) {
    const std::size_t before = holders_.sources.size();
    for (int rank = 0; rank < ranks_.size(); ++rank) {
      if (rank == owners_[id] || regions[rank].meets(balls[id].box()))
        holders_.sources.push_back({rank, id});
    }
    const std::size_t count = holders_.sources.size() - before;
    count > 1 ? holders_.close(id) : holders_.sources.pop_back();
    return std::span(holders_.sources).subspan(before);
  };
  for (const int id : own) {
    const Block& block = blocks[id];
    for (const RemoteIndex& holder : add_holders(id)) {
      if (holder.rank == ranks_.rank()) continue;
      outgoing[holder.rank].push_back({id, wake_levels[id], block.is_released, balls[id],
                                       block.velocity, block.angular_momentum, block.orientation});
    }
  }
  ghosts_.clear();
  for (const Ghost& ghost : joined(ranks_.alltoall(outgoing))) {
    Block& block = blocks[ghost.id];
    block.position = ghost.ball.centre, block.orientation = ghost.orientation;
    block.velocity = ghost.velocity, block.angular_momentum = ghost.angular_momentum;
    block.is_released = ghost.is_released;
    balls[ghost.id] = ghost.ball, wake_levels[ghost.id] = ghost.stir;
    ghosts_.push_back(ghost.id);
    add_holders(ghost.id);
  }
  holders_.fetch = ranks_.make_star_forest(holders_.sources, static_cast<int>(owners_.size()));
}

void Ghosts::take_greatest(std::span<int> values) {
  swap<double>(
      holders_, [&](int id) { return values[id]; },
      [&](int id, auto all, auto) { values[id] = static_cast<int>(std::ranges::max(all)); });
}

void Ghosts::follow_owners(std::span<SolverBody> movers) {
  swap<Twist>(
      holders_, [&](int id) { return movers[id].twist; },
      [&](int id, auto all, auto from) {
        movers[id].twist =
            all[std::ranges::find(from, owners_[id], &RemoteIndex::rank) - from.begin()];
      });
}

void Ghosts::split_masses(std::span<const ManifoldConstraint> links, std::span<SolverBody> movers) {
  is_pushed_.assign(owners_.size(), 0);
  for (const ManifoldConstraint& link : links) {
    is_pushed_[link.first] = 1;
    if (link.second != kGround) is_pushed_[link.second] = 1;
  }
  pushers_.clear();
  swap<double>(
      holders_, [&](int id) { return is_pushed_[id] && movers[id].moves(); },
      [&](int id, auto pushes, auto from) {
        const auto count = static_cast<int>(std::ranges::count(pushes, 1.0));
        movers[id].copies = max(count, 1);
        const bool is_ours = owners_[id] == ranks_.rank();
        // Only those that push it, and its owner, need its velocity.
        if (count == 0 || (is_ours ? count == 1 && is_pushed_[id] : !is_pushed_[id])) return;
        for (std::size_t h = 0; h < from.size(); ++h) {
          if (pushes[h] == 1) pushers_.sources.push_back(from[h]);
        }
        pushers_.close(id);
      });
  pushers_.fetch = ranks_.make_star_forest(pushers_.sources, static_cast<int>(owners_.size()));
}

void Ghosts::average(std::span<SolverBody> movers, std::span<int> changed) {
  swap<Share>(
      pushers_,
      [&](int id) {
        return Share{movers[id].twist, movers[id].shift, static_cast<double>(changed[id])};
      },
      [&](int id, auto shares, auto) {
        Share sum{.changed = kUnchanged};
        for (const Share& share : shares) {
          sum.twist.velocity += share.twist.velocity, sum.twist.spin += share.twist.spin;
          sum.shift += share.shift, sum.changed = max(sum.changed, share.changed);
        }
        const auto count = static_cast<double>(shares.size());
        SolverBody& mover = movers[id];
        mover.twist = {sum.twist.velocity / count, sum.twist.spin / count};
        mover.shift = sum.shift / count, changed[id] = static_cast<int>(sum.changed);
      });
}

}  // namespace scree::crowd
