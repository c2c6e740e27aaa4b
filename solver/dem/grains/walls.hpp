// The neighbour list between spheres and walls: the terrain with its fences and stems, the domain's
// faces and the blocks.
#pragma once

#include "scree/solver/dem/blocks/blocks.hpp"
#include "scree/solver/dem/grains/contact_history.hpp"
#include "scree/solver/dem/grains/grain_store.hpp"
#include "scree/solver/dem/grains/wall_law.hpp"
#include "scree/solver/dem/observers/load_probes.hpp"

namespace scree::grains {

// Adds the grains' loads on static walls to the probes' sums, in fixed point.
struct ProbeSums {
  const dem::LoadGauge* gauges;
  int count;
  double length;  // m, by which a moment is divided to fit the unit of force
  FixedVec3* sums;

  SCREE_INLINE void add(const Parameters& params, const WallsView& walls, const Sphere& sphere,
                        const ContactForce& effect, const WallContact& wall) const {
    if (count == 0 || (wall.body != kGround && !walls.bodies[wall.body].is_fixed)) return;
    const int structure = wall.facet >= 0 ? walls.terrain.entry(wall.facet) : int{Probe::kNone};
    add_load(params, structure, sphere, effect);
  }

 private:
  // It is kept out of the wall's kernel, which most cases run without any probe.
  SCREE_OUTLINED void add_load(const Parameters& params, int structure, const Sphere& sphere,
                               const ContactForce effect) const {
    const Vec3 place = sphere.position - effect.arm * effect.normal;
    for (int n = 0; n < count; ++n) {
      if (!gauges[n].takes(structure, place, 1e-6 * sphere.radius)) continue;
      const Vec3 reading = gauges[n].reading({-effect.force, -effect.rolling_resistance}, place);
      const FixedVec3 more = params.force.count(gauges[n].is_moment ? reading / length : reading);
      params.add(sums[n].x, more.x), params.add(sums[n].y, more.y), params.add(sums[n].z, more.z);
    }
  }
};

class Walls {
 public:
  Walls(const Scene& scene, const Scales& scales, const World& world);

  // Takes the blocks as they will be half a step later, which centres their loads in time.
  void update_bodies(const dem::Blocks& blocks, double dt);
  // A bound on how far any point of a block has moved since the last build, in m.
  double travel() const;

  // These work as in VerletList.
  void store_history(const Space& space, const StoreView& store, int ids);
  HistoryTable& histories() { return histories_; }
  void build(const Space& space, const StoreView& store);
  void skip_sleepers(const Space& space, const StoreView& store);
  void add_forces(const Space& space, const StoreView& store, double dt, int* crushed);

  // Collective. Adds the reactions from the last add_forces() to the blocks' loads.
  void load_blocks(const Space& space, const Parameters& params, const Communicator& ranks,
                   dem::Blocks& blocks);
  // Collective. Adds them to the probes too, with those of the sleepers, for the step that ends at
  // this time.
  void load_probes(const Space& space, const Parameters& params, const Communicator& ranks,
                   double time, double dt);
  dem::LoadProbes& probes() { return probes_; }

  WallsView view() const;

 private:
  WorldView around_;
  dem::LoadProbes probes_;
  double probe_length_;
  DualArray<FixedVec3> active_sums_, skipped_sums_;  // for each probe
  DualArray<WallBody> bodies_;
  std::vector<WallBody> listed_bodies_;
  // Both parts are in units of force: the torque is over the block's reach.
  DualArray<FixedWrench> body_loads_;
  HistoryTable histories_;
  Array<int> starts_, candidates_;
  Array<WallManifold> manifolds_;
  IndexList near_, active_;
};

}  // namespace scree::grains
