#include "scree/solver/geometry/mass_properties.hpp"

#include "scree/solver/core/errors.hpp"

namespace scree {

// Sums the signed tetrahedra between each triangle and a point near the mesh. About a map's
// origin, the second moments would cancel to nothing.
MassProperties mass_properties(const TriangleMesh& closed) {
  const Box bounds = closed.bounds();
  const Vec3 origin = bounds.centre();
  double volume = 0;
  Vec3 first_moment;
  Mat3 second_moment;
  for (const auto& [i, j, k] : closed.triangles) {
    const Vec3 a = closed.vertices[i] - origin;
    const Vec3 b = closed.vertices[j] - origin;
    const Vec3 c = closed.vertices[k] - origin;
    const Vec3 sum = a + b + c;
    const double part = dot(a, cross(b, c)) / 6;
    volume += part;
    first_moment += (part / 4) * sum;
    second_moment =
        second_moment + (part / 20) * (outer(a, a) + outer(b, b) + outer(c, c) + outer(sum, sum));
  }
  const double round_off = 1e-14 * std::pow(norm(bounds.size()), 3);
  if (!(volume > round_off)) {
    throw bad_input("the surface holds no volume; give a closed surface that is not flat");
  }
  const Vec3 centre = first_moment / volume;
  const Mat3 spread = second_moment - volume * outer(centre, centre);
  return {volume, origin + centre, trace(spread) * identity() - spread};
}

}  // namespace scree
