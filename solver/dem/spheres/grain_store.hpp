// This rank's grains and their spheres.
#pragma once

#include "scree/solver/dem/spheres/index_list.hpp"
#include "scree/solver/dem/spheres/parameters.hpp"

namespace scree::grains {

// Without clumps, the grains are the spheres: both point to the same array.
struct StoreView {
  Parameters params;
  Sphere* grains;
  GrainExtras* extras;
  const int* first_spheres;  // of each grain, with clumps
  Sphere* spheres;           // this rank's own, and then the ghosts of others'
  FixedWrench* loads;        // on each sphere
  int grain_count, own_count, sphere_count;

  SCREE_INLINE int first_sphere(int grain) const {
    return params.has_clumps() ? first_spheres[grain] : grain;
  }
};

// The state is on the device. The host has it only after a call that says so.
class GrainStore {
 public:
  explicit GrainStore(const ParameterStore& params) : params_(params) {}

  void replace(const Space& space, const std::vector<Grain>& grains);
  // The grains that have not exited.
  std::vector<Grain> present(const Space& space);

  // The ghosts are then blank, and the spheres on the host.
  void make_room_for_ghosts(const Space& space, int count);

  // After any grain's state has changed. It also clears the loads.
  void refresh(const Space& space);
  // Brings the spheres of the clumps that are awake to where those are.
  void follow_clumps(const Space& space) const;
  const IndexList& awake() const { return awake_; }

  StoreView view() const { return view(Side::kDevice); }
  // Copies all but the loads there.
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
