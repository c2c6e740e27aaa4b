#include "scree/solver/dem/crowd/ghosts.hpp"

#include <algorithm>

namespace scree::dem::crowd {
namespace {

struct GhostBlock {
  Block block;
  int wake_level;
};

// What one rank's constraints have done to a block.
struct Share {
  Twist twist;
  Vec3 shift;
  double changed = kUnchanged;

  SCREE_INLINE void operator+=(const Share& other) {
    twist.velocity += other.twist.velocity, twist.spin += other.twist.spin;
    shift += other.shift, changed = max(changed, other.changed);
  }
};

SCREE_INLINE Share share_of(const CrowdView& view, int i) {
  return {view.solver_bodies[i], view.solver_bodies[i].shift, static_cast<double>(view.changed[i])};
}

}  // namespace

void Ghosts::find(std::span<const BoundingSphere> spheres, std::span<const int> wake_levels) {
  extents_.clear(), reaches_.clear(), ids_.clear();
  for (std::size_t i = 0; i < spheres.size(); ++i) {
    extents_.push_back(wake_levels[i] == kGone ? Box{} : spheres[i].box());
    // A fixed block that stands still needs no ghosts, however large it is.
    const bool is_still = spheres[i].size == kInfinity && wake_levels[i] == 0;
    reaches_.push_back(is_still ? Box{} : extents_.back());
    ids_.push_back(spheres[i].id);
  }
  halo_.connect(extents_, ids_, reaches_);
  std::vector<Claim> claims = halo_.claims();
  among_holders_.connect(ranks_, claims);
}

void Ghosts::fetch(const Space& space, const CrowdView& view) {
  halo_.from_owners().begin<GhostBlock>(
      space, 1,
      KOKKOS_LAMBDA(int i, int) { return GhostBlock{view.bodies.blocks[i], view.wake_levels[i]}; });
  halo_.from_owners().end<GhostBlock>(
      space, KOKKOS_LAMBDA(int i, int, const Copies<GhostBlock>& owner) {
        view.bodies.blocks[i] = owner[0].block;
        view.wake_levels[i] = owner[0].wake_level, view.incoming_levels[i] = 0;
      });
}

void Ghosts::share_incoming_levels(const Space& space, const CrowdView& view) {
  int* const levels = view.incoming_levels;
  among_holders_.begin<std::int64_t>(space, 1, KOKKOS_LAMBDA(int i, int) { return levels[i]; });
  among_holders_.end<std::int64_t>(
      space, KOKKOS_LAMBDA(int i, int, const Copies<std::int64_t>& others) {
        for (int n = 0; n < others.count; ++n)
          levels[i] = max(levels[i], static_cast<int>(others[n]));
      });
}

void Ghosts::update_velocities(const Space& space, const CrowdView& view) {
  CrowdBody* const bodies = view.solver_bodies;
  halo_.from_owners().begin<Twist>(
      space, 1, KOKKOS_LAMBDA(int i, int) { return bodies[i].twist(); });
  halo_.from_owners().end<Twist>(
      space,
      KOKKOS_LAMBDA(int i, int, const Copies<Twist>& owner) { bodies[i].twist() = owner[0]; });
}

void Ghosts::split_masses(const Space& space, const CrowdView& view,
                          const Constraints& constraints) {
  if (ranks_.size() == 1) return;
  const Array<char> is_pushed = is_pushed_.zeroed(space, view.own_count + count());
  const ConstraintView all = constraints.view();
  parallel_for(
      space, "scree::dem::crowd::mark_pushed", all.count, KOKKOS_LAMBDA(int m) {
        const ManifoldConstraint& c = all.manifolds[m];
        if (c.moves_a) is_pushed(c.a) = 1;
        if (c.moves_b) is_pushed(c.b) = 1;
      });
  is_pushed_.to_host(space);
  // Only the ranks that push a block, and its owner, need its velocity.
  std::vector<Claim> claims;
  for (Claim claim : halo_.claims()) {
    claim.offers = is_pushed_.host[claim.item] != 0;
    if (claim.offers || claim.item < view.own_count) claims.push_back(claim);
  }
  from_pushers_.connect(ranks_, claims);

  // A block's mass is split among this rank and those that send it a copy.
  splits_.host.clear();
  for (const Claim& claim : halo_.claims()) splits_.host.push_back({claim.item, 1});
  for (const auto& receiver : from_pushers_.receivers()) {
    std::ranges::lower_bound(splits_.host, receiver.item, {}, &Split::index)->copies =
        receiver.count + is_pushed_.host[receiver.item];
  }
  const Array<Split> splits = splits_.to_device();
  parallel_for(
      space, "scree::dem::crowd::split_masses", splits_.size(),
      KOKKOS_LAMBDA(int n) { view.solver_bodies[splits(n).index].copies = splits(n).copies; });
}

void Ghosts::average(const Space& space, const CrowdView& view) {
  const char* const is_pushed = is_pushed_.data(Side::kDevice);
  from_pushers_.begin<Share>(space, 1, KOKKOS_LAMBDA(int i, int) { return share_of(view, i); });
  from_pushers_.end<Share>(
      space, KOKKOS_LAMBDA(int i, int, const Copies<Share>& others) {
        const Share sum = others.sum_with(is_pushed[i] ? share_of(view, i) : Share{});
        CrowdBody& body = view.solver_bodies[i];
        const double copies = body.copies;
        body.twist() = {sum.twist.velocity / copies, sum.twist.spin / copies};
        body.shift = sum.shift / copies, view.changed[i] = static_cast<int>(sum.changed);
      });
}

}  // namespace scree::dem::crowd
