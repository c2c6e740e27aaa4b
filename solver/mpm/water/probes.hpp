// Reads the scene's probes. Pressure and surface come from the points, as the grid would see them.
#pragma once

#include "scree/solver/core/saved_state.hpp"
#include "scree/solver/mpm/points/points.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::water {

class Probes {
 public:
  Probes(const Scene& scene, const World& world, mpm::GridGeometry spacing);

  // Takes a force for each probe.
  void note_forces(std::vector<Vec3> forces) { forces_ = std::move(forces); }
  // Collective. Returns three numbers for a force, and one for any other probe.
  std::vector<double> read(const Space& space, const mpm::Points& points,
                           const Communicator& ranks) const;

  void save(Snapshot& snapshot) const;
  void restore(const SavedState& saved);

 private:
  struct Sensor {
    ProbeQuantity quantity;
    Vec3 place;
    double room;  // the share of its surroundings that the boundary leaves free
  };

  std::vector<Sensor> probes_;
  std::vector<Vec3> forces_;
  mpm::GridGeometry spacing_;
  Vec3 origin_, gravity_;
};

}  // namespace scree::water
