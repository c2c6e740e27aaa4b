// Reads the scene's probes. Pressure and surface come from the points, as the grid would see them.
#pragma once

#include "scree/solver/mpm/water/node_sums.hpp"

namespace scree::water {

class Probes {
 public:
  Probes(const Scene& scene, const World& world, mpm::GridGeometry spacing);

  // For each probe, the box of the nodes that can act on it. It is empty unless that is of a force.
  Array<Box> reaches() const { return reaches_.device(); }

  // Takes each probe's force in this step, as the water's solver has found it.
  void note_forces(std::vector<Vec3> forces) { step_forces_ = std::move(forces); }
  // Collective. Without water, this finds those forces from the momenta, before the grid update.
  void find_forces(const Space& space, const mpm::Grid& grid, const Communicator& ranks, double dt);
  // Collective. Adds the points' contacts with the terrain to the forces of the step that ends at
  // this time, and those to the mean forces.
  void end_step(const Space& space, const mpm::Points& points, const Communicator& ranks,
                double time, double dt);

  // Collective. Returns three numbers for a force, and one for any other probe.
  std::vector<double> read(const Space& space, const mpm::Points& points,
                           const Communicator& ranks) const;

  void save(Snapshot& snapshot) const { snapshot.add_all<Sensor>("probes", probes_); }
  void restore(const SavedState& saved) { saved.restore_all<Sensor>("probes", probes_); }

 private:
  struct Sensor {
    ProbeQuantity quantity;
    Vec3 place;
    double room;      // the share of its surroundings that the boundary leaves free
    Vec3 force;       // N, the mean since the last row
    double span = 0;  // s, over which the next step continues that mean
    double row = 0;   // the number of the last row that was due

    static void serialize(auto& self, const auto& visit) {
      visit("forces", self.force);
      visit("spans", self.span, kMayBeAbsent);
      visit("rows", self.row, kMayBeAbsent);
    }
  };

  std::vector<Sensor> probes_;
  mpm::GridGeometry spacing_;
  Vec3 origin_, gravity_;
  double interval_;  // s, between rows
  DualArray<Box> reaches_;
  BoxForces sums_;
  std::vector<Vec3> step_forces_;
};

}  // namespace scree::water
