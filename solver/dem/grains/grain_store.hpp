// The arrays of this rank's grains and their spheres.
#pragma once

#include "scree/solver/dem/grains/index_list.hpp"
#include "scree/solver/dem/grains/parameters.hpp"

namespace scree::grains {

// Without clumps, the grains are the spheres, and both pointers lead to the same array.
struct StoreView {
  Parameters params;
  Sphere* grains;
  GrainExtras* extras;
  const int* first_spheres;  // of each grain, with clumps
  Sphere* spheres;           // this rank's own, and then the ghosts
  FixedWrench* loads;        // on each sphere
  int grain_count, own_count, sphere_count;

  SCREE_INLINE int first_sphere(int grain) const {
    return params.has_clumps() ? first_spheres[grain] : grain;
  }
};

// The state lives on the device. The host has it only after a call that says so.
class GrainStore {
 public:
  explicit GrainStore(const ParameterStore& params) : params_(params) {}

  void replace(const Space& space, const std::vector<Grain>& grains);
  // Copies the grains that have not exited to the host.
  std::vector<Grain> present(const Space& space);

  // The ghosts are blank until a halo exchange fills them.
  void make_room_for_ghosts(const Space& space, int count);

  // Call this after any grain has fallen asleep, woken or exited. It also clears the loads.
  void refresh(const Space& space);
  // Moves the pebbles of the awake clumps to where those now are.
  void follow_clumps(const Space& space) const;
  const IndexList& awake() const { return awake_; }

  StoreView view() const { return view(Side::kDevice); }
  // Copies everything but the loads to the host.
  StoreView on_host(const Space& space);

 private:
  StoreView view(Side side) const;

  const ParameterStore& params_;
  DualArray<Sphere> clumps_, spheres_;
  DualArray<GrainExtras> extras_;
  DualArray<int> first_spheres_;
  Array<FixedWrench> loads_;
  IndexList awake_;
  int own_count_ = 0;
};

}  // namespace scree::grains
