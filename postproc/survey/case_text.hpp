// The case in which a surveyed rock falls again.
#pragma once

#include "scree/io/case/survey.hpp"
#include "scree/survey/clusters.hpp"
#include "scree/survey/joints.hpp"

namespace scree::survey {

// The three best supported that have a spacing, as the value of a block's `cut.sets`. Empty if
// none.
std::string cutter_sets(std::span<const FacetSet> sets);

// It names terrain.ply and rock.ply beside it.
std::string case_text(const io::Survey& input, const Cluster& rock, std::vector<FacetSet> sets,
                      double terrain_cell, const Warn& warn);

}  // namespace scree::survey
