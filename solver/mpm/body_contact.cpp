#include "scree/solver/mpm/body_contact.hpp"

#include "scree/physics/contact/coulomb.hpp"
#include "scree/solver/mpm/seeding/bodies.hpp"
#include "scree/solver/mpm/transfer/auxiliary.hpp"

namespace scree::mpm {
namespace {

// What a node sees of one body. Lengths are in cells.
struct BodyAtNode {
  double volume;
  Vec3 centroid;  // from the node

  SCREE_INLINE explicit BodyAtNode(const Vec4& moments)
      : volume(moments.scalar()), centroid(moments.vector() / moments.scalar()) {}

  // This is 1 for a plane face, and less for a corner. The exponential is a fit to the volume of a
  // half-space that has this centroid.
  SCREE_INLINE double flatness() const {
    const double offset = norm(centroid);
    return min(volume * exp(offset * (1.05 + 1.7 * offset)), 1.0);
  }
};

// The normal from b to a. Each body's centroid suggests one, and so does the line between them. The
// one that parts the centroids most wins, but a face counts for more than a corner. A corner that
// slides over a face then does not dig in.
SCREE_FUNCTION Vec3 contact_normal(const BodyAtNode& a, const BodyAtNode& b) {
  // The line counts for less the more the two differ, or the tail of a thin flow would sink into
  // its bed.
  constexpr double kFlatnessOfLine = 0.75, kUnlike = 0.9;
  const Vec3 apart = a.centroid - b.centroid;
  // The high power chooses, but smoothly enough that round-off cannot.
  const auto weighted = [&](Vec3 way, double flatness) {
    const Vec3 normal = way / max(norm(way), 1e-9);
    return pow(max(flatness * dot(normal, apart), 0.0), 32) * normal;
  };
  const double of_a = a.flatness(), of_b = b.flatness();
  return unit(weighted(a.centroid, of_a) + weighted(-b.centroid, of_b) +
              weighted(apart, kFlatnessOfLine * (1 - kUnlike * fabs(of_a - of_b))));
}

// The change in the velocity of a relative to b. Sharing a node is not yet contact: the centroids
// must be as near as those of two half-spaces that touch (after Nairn 2013).
SCREE_FUNCTION Vec3 contact_change(const BodyAtNode& a, const BodyAtNode& b, Vec3 relative,
                                   double friction) {
  // Bodies whose centroids are this near have mixed, and move as one.
  constexpr double kMixed = 0.3;
  // Two half-spaces that meet at the node have their centroids 13/16 of a cell apart. The rest
  // allows for the spacing of the points, and the logarithm is a fit for faces off the node.
  constexpr double kTouching = 0.92, kOffNode = 0.138;
  // Corners that pass each other are near along the normal, but far apart in all.
  constexpr double kDiagonal = 0.95;
  const Vec3 apart = a.centroid - b.centroid;
  if (norm(apart) < kMixed) return -relative;
  const Vec3 normal = contact_normal(a, b);
  const double balance = 4 * a.volume * b.volume / square(a.volume + b.volume);
  if (max(dot(apart, normal), kDiagonal * norm(apart)) > kTouching - kOffNode * log(balance))
    return {};
  return coulomb_change(relative, normal, friction);
}

struct InterfaceNodes {
  Array<Vec4> nodes, moments;
  Array<Interface> interfaces;
  Array<int> bodies;
  Array<double> frictions;
  Boundary boundary;

  // Returns the mass and the momentum of all bodies at a node.
  SCREE_INLINE Vec4 sum(const Interface& at, int node) const {
    Vec4 all{};
    for (int n = 0; n < at.count; ++n) all += nodes((at.first + n) * kTileNodes + node);
    return all;
  }

  // The tiles a and b hold velocities and masses. The impulses are opposite, so momentum is kept.
  SCREE_FUNCTION void collide(int a, int b, int node) const {
    Vec4 &one = nodes(a * kTileNodes + node), &other = nodes(b * kTileNodes + node);
    if (one.scalar() <= 0 || other.scalar() <= 0) return;
    const auto common = static_cast<int>(boundary.tiles.size());
    const Vec3 change =
        contact_change(BodyAtNode(moments(a * kTileNodes + node)),
                       BodyAtNode(moments(b * kTileNodes + node)), one.vector() - other.vector(),
                       min(frictions(bodies(a - common)), frictions(bodies(b - common))));
    const double share = other.scalar() / (one.scalar() + other.scalar());
    one += vec4(share * change, 0);
    other += vec4((share - 1) * change, 0);
  }

  SCREE_FUNCTION void part(const Interface& at, int node) const {
    const Vec4 all = sum(at, node), common = nodes(at.tile * kTileNodes + node);
    if (all.scalar() <= 0) return;
    const Vec3 gained = common.vector() - all.vector() / all.scalar();
    const int end = at.first + at.count;
    for (int tile = at.first; tile < end; ++tile) {
      Vec4& own = nodes(tile * kTileNodes + node);
      if (own.scalar() > 0) own = vec4(own.vector() / own.scalar() + gained, own.scalar());
    }
    for (int a = at.first; a < end; ++a) {
      for (int b = at.first; b < a; ++b) collide(a, b, node);
    }
    // With water, the common node's scalar is the saturation.
    for (int tile = at.first; tile < end; ++tile) {
      Vec4& own = nodes(tile * kTileNodes + node);
      own = vec4(boundary.constrain(at.tile, node, own.vector()), common.scalar());
    }
  }
};

}  // namespace

BodyContact::BodyContact(const Scene& scene, const World& world) {
  if (may_have_bodies(scene)) frictions_.host = FillLattices(scene, world).frictions();
  frictions_.to_device();
}

void BodyContact::join_momenta(const Space& space, const Grid& grid) {
  if (grid.bodies().count() == 0) return;
  const InterfaceNodes all{.nodes = grid.momenta().with_forces,
                           .interfaces = grid.bodies().interfaces()};
  parallel_for_lanes<kTileNodes>(
      space, "scree::mpm::join_momenta", static_cast<int>(all.interfaces.size()),
      KOKKOS_LAMBDA(int n, Lane lane) {
        for (const int node : lane.of(kTileNodes))
          all.nodes(all.interfaces(n).tile * kTileNodes + node) = all.sum(all.interfaces(n), node);
      });
}

void BodyContact::part_velocities(const Space& space, const Points& points, Grid& grid) const {
  if (body_count() < 2) return;
  const InterfaceNodes all{grid.velocities().with_forces, find_body_moments(space, points, grid),
                           grid.bodies().interfaces(),    grid.bodies().bodies(),
                           frictions_.device(),           grid.boundary()};
  parallel_for_lanes<kTileNodes>(
      space, "scree::mpm::part_velocities", static_cast<int>(all.interfaces.size()),
      KOKKOS_LAMBDA(int n, Lane lane) {
        for (const int node : lane.of(kTileNodes)) all.part(all.interfaces(n), node);
      });
}

}  // namespace scree::mpm
