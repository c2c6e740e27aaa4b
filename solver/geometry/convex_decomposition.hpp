// What a scanned rock collides as. Its mass and its surface stay as they are.
#pragma once

#include "scree/solver/geometry/shape.hpp"

namespace scree {

// Cuts the solid by planes into at most that many pieces, whose hulls cover it without gaps. It
// stops once they hold under 2 % too much. If the hull is that good, or no cuts help, or the rock
// may have only one part, `parts` is left empty.
Shape with_convex_decomposition(Shape shape, int most_parts);

// Leaves the hull, or each part, at most that many corners (8 if fewer are asked for), and the
// volume that it had. A part may gain up to 6 % more, to keep its seams shut. With parts, `hull`
// becomes their hull, of any number of corners. Call it after `with_convex_decomposition`.
Shape with_simplified_hulls(Shape shape, int most_corners);

// The volume of the hull, or of all parts, over the solid's, less 1.
double hull_excess(const Shape& shape);

}  // namespace scree
