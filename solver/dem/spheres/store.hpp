// This rank's grains and their spheres.
#pragma once

#include "scree/solver/dem/spheres/rules.hpp"
#include "scree/solver/dem/spheres/selection.hpp"

namespace scree::grains {

// Without clumps, the grains are the spheres: both point to the same array.
struct StoreView {
  Rules rules;
  Ball* grains;
  Stance* stances;
  const int* first_spheres;  // of each grain, with clumps
  Ball* spheres;             // this rank's own, and then the ghosts of others'
  Load* loads;               // on each sphere
  int grain_count, own_count, sphere_count;

  SCREE_INLINE int first_sphere(int grain) const {
    return rules.has_clumps() ? first_spheres[grain] : grain;
  }
};

// The state is on the device. The host has it only after a call that says so.
class Store {
 public:
  explicit Store(const Rulebook& rules) : rules_(rules) {}

  void replace(const Space& space, const std::vector<Grain>& grains);
  // Those that are gone too.
  std::vector<Grain> all(const Space& space);

  // The ghosts are then blank, and the spheres on the host.
  void make_room_for_ghosts(const Space& space, int count);
  Mirrored<Ball>& spheres() { return spheres_; }

  // After any grain's state has changed. It also clears the loads.
  void refresh(const Space& space);
  // Brings the spheres of the clumps that are awake to where those are.
  void follow_clumps(const Space& space) const;
  const Selection& awake() const { return awake_; }

  StoreView view() const { return view(Side::kDevice); }
  // Copies all but the loads there.
  StoreView on_host(const Space& space);

 private:
  StoreView view(Side side) const;

  const Rulebook& rules_;
  Mirrored<Ball> clumps_, spheres_;
  Mirrored<Stance> stances_;
  Mirrored<int> first_spheres_;
  Array<Load> loads_;
  Selection awake_;
  int own_count_ = 0;
};

}  // namespace scree::grains
