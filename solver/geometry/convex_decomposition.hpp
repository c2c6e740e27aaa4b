// Approximate convex decomposition and hull simplification, which decide what a scanned rock
// collides as. Its mass and its displayed surface do not change.
#pragma once

#include "scree/solver/geometry/shape.hpp"

namespace scree {

// Cuts the solid by planes into at most `most_parts` pieces, whose hulls cover it without gaps. It
// stops once they hold under 2 % too much. `parts` stays empty if the single hull is that good, if
// no cut helps, or if only one part is allowed.
Shape with_convex_decomposition(Shape shape, int most_parts);

// Reduces the hull, or each part, to at most `most_corners` (no fewer than 8), and keeps its
// volume. A part may gain up to 6 %, to keep its seams shut. With parts, `hull` becomes their
// common hull, of any number of corners. Call this after with_convex_decomposition().
Shape with_simplified_hulls(Shape shape, int most_corners);

// The share by which the volume of the hull, or of all parts, exceeds that of the solid.
double hull_excess(const Shape& shape);

}  // namespace scree
