#include "scree/solver/dem/crowd/sleep.hpp"

namespace scree::dem::crowd {
namespace {

// The level that a block's own motion calls for. A fixed block has no rest time while it is driven.
SCREE_INLINE int own_level(const Block& block) {
  constexpr double kFastSpeed = 0.05;  // m/s
  if (block.is_fixed) return block.rest_time == 0 ? kFastLevel : 0;
  if (has_rested(block.rest_time)) return 0;
  return norm_squared(block.velocity) > square(kFastSpeed) ? kFastLevel : kSlowLevel;
}

// A block that is awake already passes a rise on in the next step, unless the rise is great.
SCREE_INLINE bool rises(const CrowdView& view, int i) {
  constexpr int kGreatRise = 8;
  const int level = view.wake_levels[i];
  return view.incoming_levels[i] > max(level, 0) + (level > kFringe ? kGreatRise : 0) &&
         view.spheres[i].size < kInfinity;
}

}  // namespace

void wake_moving_blocks(const Space& space, const CrowdView& view, bool may_sleep) {
  parallel_for(
      space, "scree::dem::crowd::wake_moving_blocks", view.own_count, KOKKOS_LAMBDA(int i) {
        const Block& block = view.bodies.blocks[i];
        const bool stays_awake = !block.is_fixed && (!may_sleep || block.is_loaded());
        int& level = view.wake_levels[i];
        level = block.is_gone() ? kGone
                                : max(max(level, own_level(block)), stays_awake ? kSlowLevel : 0);
        view.incoming_levels[i] = 0;
      });
}

void list_awake(const Space& space, const CrowdView& view, int body_count, Collection<int>& list) {
  list.collect(
      space, "scree::dem::crowd::list_awake", body_count,
      KOKKOS_LAMBDA(int i, const Appender<int>& append) {
        if (i >= view.own_count || view.wake_levels[i] > 0) append(i);
      });
}

void wake_neighbours(const Space& space, const CrowdView& view, int body_count,
                     Collection<int>& risen) {
  const Array<int> own = risen.collect(
      space, "scree::dem::crowd::list_risen", view.own_count,
      KOKKOS_LAMBDA(int i, const Appender<int>& append) {
        if (rises(view, i)) append(i);
      });
  const int own_risen = risen.size();
  parallel_for(
      space, "scree::dem::crowd::wake_neighbours", own_risen + body_count - view.own_count,
      KOKKOS_LAMBDA(int n) {
        const int i = n < own_risen ? own(n) : view.own_count + n - own_risen;
        if (rises(view, i)) view.wake_levels[i] = view.incoming_levels[i];
      });
}

// A level falls by one at most, so that each block passes through the fringe. There its frame is
// updated once more, and then stays valid while it sleeps.
std::int64_t update_wake_levels(const Space& space, const CrowdView& view, const Array<int>& list,
                                bool may_sleep) {
  return parallel_reduce(
      space, "scree::dem::crowd::update_wake_levels", static_cast<int>(list.size()),
      KOKKOS_LAMBDA(int n, std::int64_t& moving) {
        const int i = list(n);
        Block& block = view.bodies.blocks[i];
        int& level = view.wake_levels[i];
        level = block.is_fixed ? own_level(block)
                               : max(max(own_level(block), view.incoming_levels[i]), level - 1);
        moving += level > kFringe;
        if (!block.is_fixed && level <= kFringe && may_sleep && !block.exited)
          block.velocity = block.angular_momentum = {};
        // Debris counts as released once it has moved by its own radius.
        if (!block.is_released)
          block.is_released =
              norm(block.position - view.bodies.tracks[i].start) > view.spheres[i].size;
        if (block.is_gone()) level = kGone;
      });
}

BlockCounts count_blocks(const Space& space, const CrowdView& view) {
  // One sum carries both counts, each in 32 bits.
  const std::int64_t both = parallel_reduce(
      space, "scree::dem::crowd::count_blocks", view.own_count,
      KOKKOS_LAMBDA(int i, std::int64_t& sum) {
        const int level = view.wake_levels[i];
        sum += level != kGone;
        if (level > 0 && !has_rested(view.bodies.blocks[i].rest_time)) sum += std::int64_t{1} << 32;
      });
  return {static_cast<double>(both & 0xffffffff), static_cast<double>(both >> 32)};
}

}  // namespace scree::dem::crowd
