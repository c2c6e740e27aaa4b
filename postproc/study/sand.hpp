// The continuum that matches a case's grains, as they shear along x.
#pragma once

#include "scree/postproc/study/outcome.hpp"

namespace scree::study {

// From the columns of a probe of stress. The angle is that of Mohr's circle in x and z, in degrees.
double friction_angle_of(const Values& stress);
double inertial_number_of(const Values& stress, const Scene& scene);

// The results that a study with a `material` needs. A case that cannot give them is bad input.
std::vector<std::string> results_for_sand(const io::Study& study, const io::Case& input);
// A table for a case file, unless no sample has sheared.
std::optional<std::string> sand_table(const Plan& plan, const Outcome& outcome);

}  // namespace scree::study
