// Estimates the memory of the hazard maps, which hold only the cells that blocks pass.
#pragma once

#include "scree/api/prepared_case.hpp"

namespace scree::api {

class MapMemory {
 public:
  // Makes a first estimate from how far the blocks could get.
  explicit MapMemory(const PreparedCase& prepared);

  // Replaces it by an estimate from a few trial runs, if those are quick. Not collective.
  void try_runs(const PreparedCase& prepared);

  double bytes(double runs) const;
  // An upper bound, for blocks that pass every cell.
  double most_bytes(double runs) const;

 private:
  struct Patch {
    double cells;
    double passages;  // of each cell in a run, on average
  };

  double cells_, blocks_;
  std::vector<Patch> patches_;
};

}  // namespace scree::api
