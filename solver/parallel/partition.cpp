#include "scree/solver/parallel/partition.hpp"

#include <algorithm>
#include <array>

namespace scree {
namespace {

// The cuts stay until the busiest rank has this many times the mean weight.
constexpr double kTolerated = 1.02;

// Calls is_beyond(index of a cut) from the root of the tree down, and returns the rank it leads to.
int descend(int rank_count, const auto& is_beyond) {
  int first = 0;
  while (rank_count > 1) {
    const int before = Communicator::size_of_first_half(rank_count);
    const bool goes_on = is_beyond(first + before - 1);
    first += goes_on ? before : 0;
    rank_count = goes_on ? rank_count - before : before;
  }
  return first;
}

// The range of the cells of a group of ranks, and how their weight is spread.
struct Spread {
  std::array<double, 6> bounds;  // the highest coordinates, and then minus the lowest
  std::array<double, 7> sums{};  // the first and the second moments, and then the weight

  // Collective.
  Spread(std::span<const WeightedCell> weights, const Communicator& group) {
    bounds.fill(-Bisection::kBias);
    for (const auto& [cell, weight] : weights) {
      for (int axis = 0; axis < 3; ++axis) {
        bounds[axis] = max<double>(bounds[axis], cell[axis]);
        bounds[3 + axis] = max<double>(bounds[3 + axis], -cell[axis]);
      }
    }
    group.allreduce(bounds, Reduction::kMax);
    for (const auto& [cell, weight] : weights) {
      for (int axis = 0; axis < 3; ++axis) {
        sums[axis] += weight * (cell[axis] - low(axis));
        sums[3 + axis] += weight * square(cell[axis] - low(axis));
      }
      sums.back() += weight;
    }
    group.allreduce(sums, Reduction::kSum);
  }

  int low(int axis) const { return static_cast<int>(-bounds[3 + axis]); }
  int high(int axis) const { return static_cast<int>(bounds[axis]); }
  double weight() const { return sums.back(); }
  double variance(int axis) const {
    return sums[3 + axis] / weight() - square(sums[axis] / weight());
  }
};

// Collective. Cuts across the axis of the widest spread, with about `share` of the weight before
// the cut. It finds each part of the key from histograms of the cells that tie so far.
Bisection find_cut(std::vector<WeightedCell> tied, double share, const Bisection* old,
                   const Communicator& group) {
  // Turning a cut moves half of the cells, so the variance must be this many times that of the old.
  constexpr double kTurningRatio = 2;
  constexpr int kMostBins = 256;
  const Spread spread(tied, group);
  if (spread.weight() == 0) return {};
  Vec3 variances{spread.variance(0), spread.variance(1), spread.variance(2)};
  if (old) variances[old->axis] *= kTurningRatio;
  Bisection cut{.axis = longest_axis(variances)};

  double wanted = share * spread.weight(), at_cut = spread.weight();
  for (int part = 0; part < 3; ++part) {
    const int axis = cut.axis_of_part(part);
    int low = spread.low(axis);
    for (int range = spread.high(axis) - low + 1; range > 1;) {
      const int width = (range + kMostBins - 1) / kMostBins;
      const auto bin_of = [&](const WeightedCell& item) { return (item.cell[axis] - low) / width; };
      std::vector<double> bins((range + width - 1) / width);
      for (const WeightedCell& item : tied) bins[bin_of(item)] += item.weight;
      group.allreduce(bins, Reduction::kSum);
      int bin = 0;
      while (bin + 1 < std::ssize(bins) && bins[bin] <= wanted) wanted -= bins[bin++];
      std::erase_if(tied, [&](const WeightedCell& item) { return bin_of(item) != bin; });
      at_cut = bins[bin], low += bin * width, range = width;
    }
    cut.key = cut.key << Bisection::kBits | static_cast<std::uint64_t>(low + Bisection::kBias);
  }
  if (wanted > at_cut / 2) ++cut.key;
  return cut;
}

}  // namespace

int Partition::owner(Cell cell) const {
  return descend(ranks_.size(), [&](int n) { return cuts_[n].is_before(cell); });
}

Subdomain Partition::subdomain() const {
  Subdomain own;
  descend(ranks_.size(), [&](int n) {
    const bool is_beyond = ranks_.rank() > n;
    own.beyond |= (is_beyond ? 1U : 0U) << own.count;
    own.cuts[own.count++] = cuts_[n];
    return is_beyond;
  });
  return own;
}

// Each half goes on by itself with its own cells, so only the last gather grows with the ranks.
void Partition::bisect(std::vector<WeightedCell> weights) {
  std::vector<Bisection> reported;
  for (const Communicator* group = &ranks_; group->size() > 1; group = &group->half()) {
    const int size = group->size(), rank = group->rank();
    const int before = Communicator::size_of_first_half(size);
    const Bisection* old = cuts_.empty() ? nullptr : &cuts_[ranks_.rank() - rank + before - 1];
    const Bisection cut = find_cut(weights, 1.0 * before / size, old, *group);
    if (rank == before) reported.push_back(cut);

    const int partner = rank < before ? before + rank % (size - before) : rank - before;
    std::vector<std::vector<WeightedCell>> outgoing(size);
    for (const WeightedCell& item : weights)
      outgoing[cut.is_before(item.cell) == (rank >= before) ? rank : partner].push_back(item);
    weights = joined(group->alltoall(outgoing));
  }
  cuts_ = ranks_.allgather(reported);
}

void Partition::divide(std::vector<WeightedCell> weights) {
  cuts_.clear();
  bisect(std::move(weights));
}

bool Partition::rebalance(std::vector<WeightedCell> weights) {
  if (ranks_.size() == 1) return false;
  if (!cuts_.empty()) {
    std::vector<std::vector<double>> owed(ranks_.size());
    for (const auto& [cell, weight] : weights) {
      std::vector<double>& to = owed[owner(cell)];
      to.resize(1);
      to[0] += weight;
    }
    double load = 0;
    for (const double weight : joined(ranks_.alltoall(owed))) load += weight;
    const double share = ranks_.sum(load) / ranks_.size();
    if (ranks_.max(load) <= kTolerated * share) return false;
  }
  bisect(std::move(weights));
  return true;
}

std::vector<double> Partition::cuts() const {
  std::vector<double> rows;
  for (const auto& [key, axis] : cuts_) {
    rows.insert(rows.end(), {static_cast<double>(axis), static_cast<double>(key >> 32),
                             static_cast<double>(key & 0xffffffff)});
  }
  return rows;
}

void Partition::set_cuts(std::span<const double> rows) {
  cuts_.clear();
  for (std::size_t at = 0; at < rows.size(); at += kCutColumns) {
    cuts_.push_back(
        {static_cast<std::uint64_t>(rows[at + 1]) << 32 | static_cast<std::uint64_t>(rows[at + 2]),
         clamp(static_cast<int>(rows[at]), 0, 2)});
  }
}

}  // namespace scree
