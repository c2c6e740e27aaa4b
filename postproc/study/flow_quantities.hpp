// What a study can measure of a flow of points or grains: its record, and its loads on blocks.
#pragma once

#include "scree/postproc/study/quantities.hpp"

namespace scree::study {

void add_flow_quantities(const io::Case& input, std::vector<Quantity>& all);

}  // namespace scree::study
