// Serialises a shape as a list of numbers, from which it is restored to the bit. Their order is
// part of the formats of checkpoints and deposits.
#pragma once

#include "scree/solver/geometry/shape.hpp"

namespace scree {

void pack(const Shape& shape, std::vector<double>& values);
// Takes one shape off the front of the values. Numbers that form no valid shape are bad input.
Shape unpack_shape(std::span<const double>& values);

}  // namespace scree
