// Which points of a scan are not rock or ground.
#pragma once

#include "scree/survey/cloud.hpp"
#include "scree/survey/crew.hpp"

namespace scree::survey {

// For each point, 1 if it is to go.
using Marks = std::vector<std::uint8_t>;

// Those that are `factor` times farther from their neighbours than these are from theirs. Being
// local, the test spares the sparse far end of a scan.
Marks find_outliers(const Cloud& cloud, double factor, const Crew& crew);

// Those among points that fill a volume, on the mean of the scales, unless they continue the ground
// beside them. With no scales, it chooses.
Marks find_vegetation(const Cloud& cloud, std::vector<double> scales, double scatter,
                      const Crew& crew);

Cloud without(Cloud cloud, const Marks& marks);

}  // namespace scree::survey
