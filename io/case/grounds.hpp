// What a case's grounds take from their presets, and the checks of their values.
#pragma once

#include "scree/io/case/case.hpp"

namespace scree::io {

// The key and the name of each use of a ground.
std::vector<std::pair<std::string, std::string>> ground_references(const Case& input);

// Settles what depends on which keys the case gives, and adds the grounds that it may leave out.
void complete_grounds(Case& input);
// Adds those of the latter that are in use, and drops those that no longer are.
void link_implicit_grounds(Case& input);

void check_grounds(const Case& input);

// Gives a loaded scene the values that the case's grounds have since been changed to.
void renew_grounds(const Case& input, Scene& scene);

}  // namespace scree::io
