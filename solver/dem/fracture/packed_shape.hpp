// A shape as a list of numbers, which gives back the same bits. The order is part of the formats of
// checkpoints and deposits.
#pragma once

#include "scree/solver/geometry/shape.hpp"

namespace scree {

void pack(const Shape& shape, std::vector<double>& values);
// Takes it off the front. Numbers that are no shape are bad input.
Shape unpack_shape(std::span<const double>& values);

}  // namespace scree
