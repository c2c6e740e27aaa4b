#include "scree/solver/dem/crowd/broad_phase.hpp"

namespace scree::dem::crowd {
namespace {

// Matches one block's manifolds with the neighbours that it has now.
class PairList {
 public:
  SCREE_INLINE PairList(const CrowdView& view, int a)
      : view_(view), a_(a), range_(view.manifolds.ranges[a]), count_(range_.count) {
    for (int n = 1; n < range_.count; ++n) at(n).b = kUnmatched;
  }

  SCREE_INLINE void add(int b) {
    const BodyFrame &first = view_.frames[a_], &second = view_.frames[b];
    const int ours = part_count(*first.hull), theirs = part_count(*second.hull);
    if (ours * theirs == 1) {
      add(b, 0);
      return;
    }
    const double travel = view_.spheres[a_].radius - first.hull->outer_radius +
                          view_.spheres[b].radius - second.hull->outer_radius;
    for (int parts = 0; parts < ours * theirs; ++parts) {
      const Hull &one = part_of(*first.hull, parts / theirs),
                 &other = part_of(*second.hull, parts % theirs);
      if (norm_squared(first.pose.to_world(one.centre) - second.pose.to_world(other.centre)) <=
          square(one.outer_radius + other.outer_radius + travel))
        add(b, parts);
    }
  }

  SCREE_INLINE bool fits() const { return count_ <= range_.capacity; }
  // Moves the old manifolds to a place with room for the new ones. Returns false if there is none.
  SCREE_INLINE bool grow() {
    const int first = view_.manifolds.pool.allocate(count_);
    if (first < 0) return false;
    for (int n = 0; n < range_.count; ++n) view_.manifolds.pool[first + n] = at(n);
    range_.first = first, range_.capacity = count_;
    return true;
  }
  SCREE_INLINE void drop_unmatched() {
    for (int n = range_.count - 1; n > 0; --n) {
      if (at(n).b == kUnmatched && n < --count_) at(n) = at(count_);
    }
    range_.count = count_;
  }

 private:
  static constexpr int kUnmatched = -2;

  SCREE_INLINE ContactManifold& at(int n) const { return view_.manifolds.pool[range_.first + n]; }

  SCREE_INLINE void add(int b, int parts) {
    const int id = view_.spheres[b].id;
    for (int n = 1; n < range_.count; ++n) {
      if (at(n).other != id || at(n).parts != parts) continue;
      at(n).b = b;
      return;
    }
    int n = count_++;
    if (n >= range_.capacity) return;
    // New ones are sorted by id, so that no result depends on the order within the tree.
    for (; n > range_.count && at(n - 1).other > id; --n) at(n) = at(n - 1);
    at(n) = {.other = id, .parts = parts, .b = b};
  }

  const CrowdView& view_;
  int a_;
  ManifoldRange& range_;
  int count_;
};

SCREE_INLINE void find_neighbours(const CrowdView& view, int a, const DynamicBvhView& own,
                                  const DynamicBvhView& ghosts, PairList& pairs) {
  const BoundingSphere sphere = view.spheres[a];
  const int level = view.wake_levels[a] - 1;
  Surroundings& near = view.surroundings[a];
  int count = 0;
  // Candidates are sifted without a branch, which could not be predicted.
  constexpr int kRoom = 32;
  int overlapping[kRoom], found = 0;
  const auto flush = [&] {
    for (int n = 0; n < found; ++n) {
      const int b = overlapping[n];
      if (b == a || view.wake_levels[b] == kGone) continue;
      if (count < Surroundings::kListed) near.neighbours[count] = b;
      ++count;
      raise_to(view.incoming_levels[b], level);
      const BoundingSphere& next = view.spheres[b];
      if (sphere.size < next.size ||
          (sphere.size == next.size && sphere.size < kInfinity && sphere.id < next.id))
        pairs.add(b);
    }
    found = 0;
  };
  for (int tree = 0; tree < 2; ++tree) {
    (tree == 0 ? own : ghosts).each_candidate(sphere.box(), [&](int b) {
      const BoundingSphere& next = view.spheres[b];
      overlapping[found] = b;
      found += norm_squared(next.centre - sphere.centre) <= square(next.radius + sphere.radius);
      if (found == kRoom) flush();
    });
  }
  flush();
  near.neighbour_count = count;
}

// Searches breadth first from a free block. A fixed block joins an island, but does not extend it.
// The result is empty if the island is too large, or has a block that this rank does not move.
SCREE_INLINE SmallIsland island_around(const CrowdView& view, int start, int max_members) {
  SmallIsland island{1, {start}};
  for (int m = 0; m < island.count; ++m) {
    const int i = island.members[m];
    if (view.spheres[i].size == kInfinity) continue;
    if (i >= view.own_count || view.wake_levels[i] <= kFringe) return {};
    const Surroundings& near = view.surroundings[i];
    if (near.neighbour_count >= max_members) return {};
    for (int n = 0; n < near.neighbour_count; ++n) {
      int known = 0;
      while (known < island.count && island.members[known] != near.neighbours[n]) ++known;
      if (known < island.count) continue;
      if (island.count == max_members) return {};
      island.members[island.count++] = near.neighbours[n];
    }
  }
  return island;
}

// A few blocks in flight need their exact times of impact. A heavy block on light ones needs more
// iterations than a crowd has, or it never stops rocking. Islands have no bonds and no driven
// blocks.
SCREE_INLINE bool needs_island_solver(const CrowdView& view, const SmallIsland& island) {
  constexpr double kFast = 0.2;  // m/s
  bool is_fast = false, has_persistent_contact = false;
  double lightest = kInfinity, heaviest = 0;
  for (int m = 0; m < island.count; ++m) {
    const int i = island.members[m];
    const Block& block = view.bodies.blocks[i];
    if (block.is_fixed && block.rest_time == 0) return false;
    if (block.is_fixed) continue;
    is_fast = is_fast || norm_squared(block.velocity) > square(kFast);
    lightest = min(lightest, block.mass), heaviest = max(heaviest, block.mass);
    for (int n = 0; n < view.manifolds.count(i); ++n) {
      const ContactManifold& manifold = view.manifolds.of(i, n);
      if (manifold.bond >= 0) return false;
      has_persistent_contact = has_persistent_contact || (n > 0 && manifold.normal_force > 0);
    }
  }
  return heaviest > kStiffMassRatio * lightest ||
         (is_fast && !has_persistent_contact && island.count <= kMaxInFlight);
}

// Puts the free blocks first, and sorts each kind by id.
SCREE_INLINE void sort_members(const CrowdView& view, SmallIsland& island) {
  const auto key = [&](int i) {
    return view.spheres[i].id + (view.spheres[i].size == kInfinity ? 1e10 : 0);
  };
  for (int m = 1; m < island.count; ++m) {
    const int member = island.members[m];
    int n = m;
    for (; n > 0 && key(island.members[n - 1]) > key(member); --n)
      island.members[n] = island.members[n - 1];
    island.members[n] = member;
  }
}

}  // namespace

void broad_phase(const Space& space, const CrowdView& view, const Array<int>& list,
                 const DynamicBvhView& own, const DynamicBvhView& ghosts) {
  for_blocks(
      space, "scree::dem::crowd::broad_phase", list, KOKKOS_LAMBDA(int a) {
        for (;;) {
          PairList pairs(view, a);
          find_neighbours(view, a, own, ghosts, pairs);
          if (pairs.fits()) {
            pairs.drop_unmatched();
            return;
          }
          if (!pairs.grow()) return;
        }
      });
}

void find_small_islands(const Space& space, const CrowdView& view, const Array<int>& list,
                        int max_members, Collection<SmallIsland>& islands) {
  islands.collect(
      space, "scree::dem::crowd::find_small_islands", static_cast<int>(list.size()),
      KOKKOS_LAMBDA(int n, const Appender<SmallIsland>& append) {
        const int i = list(n);
        SmallIsland island;
        if (view.spheres[i].size < kInfinity) island = island_around(view, i, max_members);
        if (!needs_island_solver(view, island)) island.count = 0;
        view.surroundings[i].in_small_island = island.count > 0;
        sort_members(view, island);
        if (island.count > 0 && island.members[0] == i) append(island);
      });
}

}  // namespace scree::dem::crowd
