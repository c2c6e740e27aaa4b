// The impact law (constraints/impact_law.hpp) as kernels over a crowd's constraints. It acts after
// the speculative contacts have closed their gaps, and the solver iterates between these calls.
#pragma once

#include "scree/solver/dem/constraints/impact_law.hpp"
#include "scree/solver/dem/crowd/constraints.hpp"

namespace scree::dem::crowd {

// All sums are over this rank's constraints.
class Impacts {
 public:
  // Closes the gaps of the points that were struck. Returns the number of their manifolds.
  std::int64_t begin_compression(const Space& space, const CrowdView& view,
                                 const Constraints& constraints, Vec3 gravity);

  struct Compression {
    double absorbed = 0;    // J
    double rebounding = 0;  // the number of manifolds
  };
  Compression begin_restitution(const Space& space, const CrowdView& view,
                                const Constraints& constraints);
  // What restitution has added so far. It leaves out bonds and rolling, which only absorb energy.
  static EnergyChange restitution_energy(const Space& space, const CrowdView& view,
                                         const Constraints& constraints);

  // Appends an event for each block of each impact that is faster than `slowest`. `scale` is the
  // share of the restitution's impulses that was kept.
  void report(const Space& space, const CrowdView& view, const Constraints& constraints,
              double time, double slowest, double scale, std::vector<Event>& events);

  // It is set for the manifolds that were struck.
  struct Record {
    double approach, absorbed;  // m/s, and J in compression
    Vec3 point;
  };

 private:
  Array<Record> records_;
  Collection<Event> events_;
};

}  // namespace scree::dem::crowd
