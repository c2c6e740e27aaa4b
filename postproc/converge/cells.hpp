// The three cells on which a case is run, and the runs that they make of it.
#pragma once

#include "scree/io/case/case.hpp"
#include "scree/postproc/converge/richardson.hpp"

namespace scree::converge {

inline constexpr std::array<const char*, 3> kGridNames{"coarse", "medium", "fine"};

// Bad input, by the key that is the cause, if the case cannot be run on other cells and compared.
void require_refinable(const io::Case& input);

// One is the case's own, and `finer` of them are finer than that. Without a ratio they differ by
// about 1.5, and fit between the domain's walls if the case's cell does.
Triple cells_for(const io::Case& input, std::optional<double> ratio, int finer);

// What changes the case into its run on that cell, as "grid.cell=0.1".
std::vector<std::string> settings_for(const io::Case& input, double cell);

// The point-steps of the three runs, over those of the case as it is.
double relative_work(const io::Case& input, const Triple& cells);

struct Trial {
  std::vector<std::string> settings;  // all of them
  io::Case input;
};

struct Plan {
  Triple cells;
  std::array<Trial, 3> trials;
  double window = 0;  // s, over which the forces on blocks are averaged
};

}  // namespace scree::converge
