// The memory of the hazard maps, which hold only the cells that blocks pass.
#pragma once

#include "scree/api/prepared_case.hpp"

namespace scree::api {

class MapMemory {
 public:
  // From how far the blocks could get.
  explicit MapMemory(const PreparedCase& prepared);

  // Takes where they do get from a few runs instead, if those are quick. Not collective.
  void try_runs(const PreparedCase& prepared);

  double bytes(double runs) const;
  // If blocks passed every cell.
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
