#include "scree/solver/dem/crowd/narrow_phase.hpp"

namespace scree::crowd {
namespace {

// One block's pairs, while they are checked against its neighbours.
class PairList {
 public:
  SCREE_INLINE PairList(const View& view, int id)
      : view_(view), id_(id), old_count_(view.companies[id].pair_count), count_(old_count_) {
    for (int slot = 0; slot < old_count_; ++slot) pair(slot).is_near = false;
  }
  SCREE_INLINE int count() const { return count_; }

  SCREE_INLINE void note(int other) {
    const BodyFrame &first = view_.stances[id_], &second = view_.stances[other];
    const int ours = part_count(*first.hull), theirs = part_count(*second.hull);
    if (ours * theirs == 1) {
      note(other, 0);
      return;
    }
    const double travel = view_.balls[id_].radius - first.hull->outer_radius +
                          view_.balls[other].radius - second.hull->outer_radius;
    for (int parts = 0; parts < ours * theirs; ++parts) {
      const Hull &a = part_of(*first.hull, parts / theirs),
                 &b = part_of(*second.hull, parts % theirs);
      if (norm_squared(first.pose.to_world(a.centre) - second.pose.to_world(b.centre)) <=
          square(a.outer_radius + b.outer_radius + travel))
        note(other, parts);
    }
  }

  SCREE_INLINE void drop_the_far() {
    for (int slot = old_count_ - 1; slot >= 0; --slot) {
      if (!pair(slot).is_near && slot < --count_) pair(slot) = pair(count_);
    }
    view_.companies[id_].pair_count = count_;
  }

 private:
  SCREE_INLINE PairManifold& pair(int slot) const { return view_.pair(id_, slot); }

  SCREE_INLINE void note(int other, int parts) {
    for (int slot = 0; slot < old_count_; ++slot) {
      if (pair(slot).other != other || pair(slot).parts != parts) continue;
      pair(slot).is_near = true;
      return;
    }
    int slot = count_++;
    if (slot >= view_.slots) return;
    PairManifold& fresh = pair(slot);
    fresh.count = 0, fresh.reach = 0, fresh.normal_force = 0, fresh.normal = {};
    fresh.is_near = true, fresh.is_bonded = false;
    // New ones go by id, so that the tree's order leaves no trace.
    for (; slot > old_count_ && pair(slot - 1).other > other; --slot)
      pair(slot).other = pair(slot - 1).other, pair(slot).parts = pair(slot - 1).parts;
    pair(slot).other = other, pair(slot).parts = parts;
  }

  const View& view_;
  int id_, old_count_, count_;
};

}  // namespace

void broad_phase(const Space& space, const View& view, const Array<int>& ids,
                 const DynamicBvhView& own, const DynamicBvhView& ghosts, int* heard, int* wanted) {
  parallel_for(
      space, "scree::crowd::broad_phase", static_cast<int>(ids.size()), KOKKOS_LAMBDA(int i) {
        const int id = ids(i), told = view.wake_levels[id] - 1;
        const BoundingSphere ball = view.balls[id];
        const int ahead = ids(min(i + 1, static_cast<int>(ids.size()) - 1));
        for (int slot = 0; kRunsOnHost && slot < view.companies[ahead].pair_count; ++slot)
          prefetch(&view.pair(ahead, slot));
        PairList list(view, id);
        bool is_lone = true;
        for (int tree = 0; tree < 2; ++tree) {
          (tree == 0 ? own : ghosts).each_candidate(ball.box(), [&](int other) {
            const BoundingSphere& next = view.balls[other];
            if (other == id ||
                norm_squared(next.centre - ball.centre) > square(next.radius + ball.radius))
              return;
            is_lone = false;
            raise_to(heard[other], told);
            if (ball.size < next.size ||
                (ball.size == next.size && ball.size < kInfinity && id < other))
              list.note(other);
          });
        }
        view.companies[id].is_lone = is_lone;
        if (list.count() > view.slots)
          raise_to(*wanted, list.count());
        else
          list.drop_the_far();
      });
}

}  // namespace scree::crowd
