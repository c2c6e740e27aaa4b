// Reads the scene's probes. Pressure and surface come from the points, as the grid would see them.
#pragma once

#include "scree/solver/mpm/points/points.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::water {

class Probes {
 public:
  Probes(const Scene& scene, const World& world, mpm::GridGeometry spacing);

  // Takes a force for each probe.
  void note_forces(std::span<const Vec3> forces) {
    for (std::size_t n = 0; n < forces.size(); ++n) probes_[n].force = forces[n];
  }
  // Collective. Returns three numbers for a force, and one for any other probe.
  std::vector<double> read(const Space& space, const mpm::Points& points,
                           const Communicator& ranks) const;

  void save(Snapshot& snapshot) const { snapshot.add_all<Sensor>("probes", probes_); }
  void restore(const SavedState& saved) { saved.restore_all<Sensor>("probes", probes_); }

 private:
  struct Sensor {
    ProbeQuantity quantity;
    Vec3 place;
    double room;  // the share of its surroundings that the boundary leaves free
    Vec3 force;   // N, in the last step

    static void serialize(auto& self, const auto& visit) { visit("forces", self.force); }
  };

  std::vector<Sensor> probes_;
  mpm::GridGeometry spacing_;
  Vec3 origin_, gravity_;
};

}  // namespace scree::water
