// The kernels that find a crowd's contacts. Each works on the blocks in `ids`.
#pragma once

#include "scree/solver/dem/crowd/state.hpp"
#include "scree/solver/geometry/dynamic_bvh.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::crowd {

// Brings each block's pairs up to date, and raises `heard` of its neighbours to its stir less one.
// A block that needs more slots than there are keeps its pairs, and raises `wanted` to that number.
void broad_phase(const Space& space, const View& view, const Array<int>& ids,
                 const DynamicBvhView& own, const DynamicBvhView& ghosts, int* heard, int* wanted);

// Find the spots that may close in the step, if the blocks keep the motion of their Movers.
void collide_pairs(const Space& space, const View& view, const Array<int>& ids);
void collide_ground(const Space& space, const View& view, const Array<int>& ids,
                    const WorldView& around, bool is_second_look);

// Bonds the pairs that touch, if both have a bond.
void make_bonds(const Space& space, const View& view, const Array<int>& ids);

// At their spots, as the blocks now lie, over the cube root of the smaller one's volume.
double deepest_overlap(const Space& space, const View& view, const Array<int>& ids);

SCREE_INLINE int part_count(const Hull& hull) { return max(hull.part_count, 1); }
SCREE_INLINE const Hull& part_of(const Hull& hull, int part) {
  const Hull* parts = hull.part_count == 0 ? &hull : hull.parts;
  return parts[part];
}

// A lone block that is fast is not solved with the crowd, but followed exactly.
SCREE_INLINE bool flies_alone(const View& view, int id) {
  constexpr double kFast = 0.2;  // m/s
  return view.companies[id].is_lone && !view.footings[id].anchor.strength.holds() &&
         norm_squared(view.stances[id].start.velocity) > square(kFast);
}

}  // namespace scree::crowd
