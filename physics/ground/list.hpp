// The ground laws that declare their own keys. To add one, follow crushing.hpp.
#pragma once

#include "scree/physics/ground/crushing.hpp"

namespace scree {

// They act in this order. With its defaults, each must do nothing.
using GroundLaws = LawSet<Crushing>;

}  // namespace scree
