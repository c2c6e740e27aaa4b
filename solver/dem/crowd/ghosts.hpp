// The blocks that several ranks hold: each rank has ghosts of the others' blocks near its own.
#pragma once

#include "scree/solver/dem/crowd/constraints.hpp"
#include "scree/solver/parallel/communicator.hpp"

namespace scree::crowd {

// Every call is collective, and works on the host's copies.
class Ghosts {
 public:
  Ghosts(const Communicator& ranks, const std::vector<int>& owners)
      : ranks_(ranks), owners_(owners) {}

  const std::vector<int>& ghosts() const { return ghosts_; }

  // Brings the ghosts' motion, ball and stir.
  void find_ghosts(std::span<const int> own, std::span<Block> blocks,
                   std::span<BoundingSphere> balls, std::span<int> wake_levels);
  // Gives all holders the greatest of their values.
  void take_greatest(std::span<int> values);
  // Gives the ghosts their owners' motion.
  void follow_owners(std::span<SolverBody> movers);

  // Each rank solves its own links, with a share of the mass of a block that others push too
  // (Tonge, Benevolenski and Voroshilov 2012). The mean of their velocities keeps momentum.
  void split_masses(std::span<const ManifoldConstraint> links, std::span<SolverBody> movers);
  void average(std::span<SolverBody> movers, std::span<int> changed);

 private:
  // Blocks, and for each the ranks whose value is wanted, in order.
  struct Pattern {
    std::vector<int> ids, starts;
    std::vector<RemoteIndex> sources;
    std::unique_ptr<StarForest> fetch;

    void clear() { ids.clear(), sources.clear(), starts = {0}; }
    void close(int id) { ids.push_back(id), starts.push_back(static_cast<int>(sources.size())); }
  };

  // Calls take(id, items, their sources) with what offer(id) gave on each of those.
  template <class Item>
  void swap(const Pattern& pattern, const auto& offer, const auto& take);

  const Communicator& ranks_;
  const std::vector<int>& owners_;
  std::vector<int> ghosts_;
  Pattern holders_, pushers_;
  std::vector<double> offered_, fetched_;
  std::vector<char> is_pushed_;
};

}  // namespace scree::crowd
