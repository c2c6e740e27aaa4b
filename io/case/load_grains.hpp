#pragma once

#include "scree/io/case/grain_case.hpp"

namespace scree::io {

std::vector<grains::Sieve> grading_of(const GrainsEntry& entry);

}  // namespace scree::io
