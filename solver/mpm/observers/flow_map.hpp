// The greatest depth, speed and pressure of a flow in each cell of the map, and its deposit.
//
// The points are summed over each cell's column, as a depth-averaged model would have them. Each
// point is spread over a square of one grid cell, so that their spacing leaves no pattern.
#pragma once

#include <unordered_map>

#include "scree/solver/mpm/grid/grid.hpp"
#include "scree/solver/mpm/observers/amount.hpp"

namespace scree::mpm {

// A volume in m3 that a layer has gained at a place.
struct LayerGain {
  Vec2 place;
  double volume;
};

// In quanta. The momentum's is a quantum of mass at 1 m/s.
struct ColumnSum {
  std::int64_t volume = 0, mass = 0, momentum[3] = {};
};

struct CellSum {
  int cell;
  ColumnSum sum;
};

// Every call is collective.
class FlowMap {
 public:
  FlowMap(const Space& space, const Scene& scene, Vec3 origin, GridGeometry spacing,
          const Communicator& ranks);

  // The edge of its cells, in m.
  double cell() const { return sqrt(area_); }
  void sample(const Points& points, const Grid& grid, double time);
  // The first rank gets the cells of the scene's map. Every rank is given the same gains.
  std::vector<FlowCell> cells(const Points& points, const Grid& grid,
                              std::span<const LayerGain> gains);

  void save(Snapshot& snapshot) const;
  void restore(const SavedState& saved);

  // Returns this rank's sums of the flow, or of all loose solids. It is public because nvcc allows
  // no kernel in a private function.
  std::vector<CellSum> sum_columns(const Points& points, const Grid& grid, bool of_solids);

 private:
  void find_patches(const Points& points);
  int owner_of(int cell) const { return cell / 64 % ranks_.size(); }
  // Hands each cell's sums to its owner, and adds them up there.
  std::vector<CellSum> at_owners(std::vector<CellSum> sums) const;

  Space space_;
  const Communicator& ranks_;
  GridGeometry spacing_;
  Quanta quanta_;
  // A map that is much finer than the grid is sampled on cells of several of its own.
  PlanGrid fine_, grid_;
  int coarsening_;
  double area_, least_depth_;
  Vec2 half_width_;  // of a point's square, in cells

  // Only the square patches of cells that this rank's points reach have sums.
  std::int64_t version_ = -1;  // of the grid that they were found for
  DualArray<int> patches_;     // their numbers on the map, ascending
  Array<ColumnSum> sums_;
  Collection<CellSum> found_;
  std::unordered_map<int, FlowCell> records_;  // of the cells that this rank owns
};

}  // namespace scree::mpm
