// The constraints of one step of a crowd, sorted by graph colouring. No moving block is twice in a
// colour, so one kernel can solve a whole colour in parallel.
#pragma once

#include "scree/solver/dem/constraints/contact_constraint.hpp"
#include "scree/solver/dem/crowd/colouring.hpp"
#include "scree/solver/dem/crowd/crowd_view.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::dem::crowd {

// A point may approach by its gap within the step, which makes the contact speculative.
struct SpeculativeContact : ContactConstraint {
  double gap;
};

// That as it lies in memory. The arm of b follows from that of a, so that rounding cannot add any
// angular momentum.
struct PackedContact {
  Vec3f arm_a, normal, impulse, response;
  float min_normal_impulse, friction, restitution, normal_mass, tangent_mass, gap;
};

// It holds the relative motion at zero, up to a limit on its force and on its torque.
struct BondConstraint {
  Vec3 arm_a, arm_b, impulse, moment;
  Vec3 error;  // how far its ends have drifted apart, beyond what it has yielded
  Sym3 mass, inertia;
  double max_impulse, max_moment;
  Wrench noted;  // what its block's reactions already hold of it
};

struct ConstraintView {
  ManifoldConstraint* manifolds;
  PackedContact* rows;
  RollingConstraint* rolling;  // one for each manifold
  BondConstraint* bonds;
  int count;
  bool prefetches;

  SCREE_INLINE const ManifoldConstraint& ahead_of(int m) const {
    return manifolds[min(m + 12, count - 1)];
  }
  SCREE_INLINE SpeculativeContact row(const ManifoldConstraint& c, int r) const {
    const PackedContact& p = rows[c.first_row + r];
    return {{p.arm_a, p.arm_a + c.offset, p.normal, p.impulse, p.min_normal_impulse, p.friction,
             p.restitution, p.normal_mass, p.tangent_mass, p.response},
            p.gap};
  }
  SCREE_INLINE void set_row(const ManifoldConstraint& c, int r,
                            const SpeculativeContact& row) const {
    const auto narrow = [](double value) { return static_cast<float>(value); };
    rows[c.first_row + r] = {row.arm_a,
                             row.normal,
                             row.impulse,
                             row.response,
                             narrow(row.min_normal_impulse),
                             narrow(row.friction),
                             narrow(row.restitution),
                             narrow(row.normal_mass),
                             narrow(row.tangent_mass),
                             narrow(row.gap)};
  }
};

SCREE_INLINE double approach_at_start(const CrowdView& view, const ManifoldConstraint& c,
                                      const SpeculativeContact& row) {
  return -dot(row.relative_velocity(view.frames[c.a].start, view.frames[c.b].start), row.normal);
}

class Constraints {
 public:
  // Finds and colours the listed blocks' manifolds that can act. `body_count` includes the ghosts.
  void build(const Space& space, const CrowdView& view, const Array<int>& list, int body_count,
             bool colours_in_parallel);
  // Computes the rows, with the impulses that the contacts' last forces would give.
  void prepare(const Space& space, const CrowdView& view, const WorldView& world) const;
  // Hands the forces back to the manifolds, for the next warm start.
  void store_forces(const Space& space, const CrowdView& view) const;
  // After that, at the end of the solve: takes impacts out of those forces, and lets bonds yield.
  void finish(const Space& space, const CrowdView& view, const WorldView& world,
              bool is_first_step) const;

  ConstraintView view() const {
    constexpr int kFitInCache = 4000;
    return {sorted_.data(), rows_.data(),  rolling_.data(),
            bonds_.data(),  found_.size(), kRunsOnHost && found_.size() > kFitInCache};
  }
  int start(int colour) const { return colouring_.start(colour); }

 private:
  Collection<ManifoldConstraint> found_;
  Colouring colouring_;
  Array<ManifoldConstraint> sorted_;
  Array<PackedContact> rows_;
  Array<RollingConstraint> rolling_;
  Array<BondConstraint> bonds_;
};

}  // namespace scree::dem::crowd
