#include "scree/postproc/converge/bed.hpp"

namespace scree::converge {
namespace {

// With so many directions, a distance to a plane is found to 0.2 %.
constexpr int kRays = 2000;
// These only have to notice that a sphere has entered. Its deepest place follows from the way out.
constexpr int kPlacesOnSphere = 200;

// Evenly spread on a circle in x and z, or else the axes and a Fibonacci lattice on the sphere.
std::vector<Vec3> directions(int count, bool is_planar) {
  std::vector<Vec3> all;
  if (!is_planar) all = {{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
  for (int n = 0; n < count; ++n) {
    const double turn = 2 * kPi * n / (is_planar ? count : std::numbers::phi);
    const double z = 1 - (2 * n + 1.0) / count, across = sqrt(1 - z * z);
    all.push_back(is_planar ? Vec3{sin(turn), 0, cos(turn)}
                            : Vec3{across * cos(turn), across * sin(turn), z});
  }
  return all;
}

bool is_solid(const mpm::FillLattice& fill) {
  return !fill.bulk.is_water && fill.shape != FillShape::kInflow;
}

}  // namespace

Bed::Bed(const Scene& scene, const World& world)
    : scene_(scene),
      origin_(world.origin()),
      world_(world.on_host()),
      fills_(scene, world),
      rays_(directions(kRays, world_.planar)),
      sphere_(directions(kPlacesOnSphere, world_.planar)) {}

bool Bed::exists() const {
  return !scene_.mantle.empty() || std::ranges::any_of(fills_.all(), is_solid);
}

// A lattice has a layer as steps, which would differ from one cell to the next.
bool Bed::holds(const mpm::FillLattice& fill, Vec3 place) const {
  if (fill.shape != FillShape::kLayer) return fill.holds(place);
  double thickness = 0;
  fill.each_interval(place, [&](double bottom, double top) { thickness = top - bottom; });
  if (thickness == 0) return false;
  const double ground = world_.ground_below({place.x, place.y, fill.box.high.z + scene_.grid.cell});
  return place.z >= ground && place.z < ground + thickness;
}

bool Bed::is_in_solid_fill(Vec3 place) const {
  for (std::size_t f = scene_.fills.size(); f-- > 0;) {
    const mpm::FillLattice& fill = fills_.all()[f];
    if (fill.shape != FillShape::kLevel && holds(fill, place)) return is_solid(fill);
  }
  return false;
}

bool Bed::is_ground(Vec3 place) const {
  return !world_.closed.contains(place) || world_.terrain.signed_distance(place).distance < 0;
}

void Bed::sound(Vec3 place, Penetration& found) const {
  if (world_.planar) place.y = 0;
  const Mantle& mantle = scene_.mantle;
  const bool has_layer =
      !mantle.empty() && mantle.material_at(plan(place + origin_)) != Mantle::kNone;
  if (!(is_in_solid_fill(place) ? has_layer || !is_ground(place) : has_layer && is_ground(place)))
    return;
  const auto gets_out = [&](Vec3 way, double length) { return is_free(place + length * way); };
  const auto is_near = [&](Vec3 way) { return gets_out(way, found.depth); };
  if (is_near(found.way_out) || std::ranges::any_of(rays_, is_near)) return;

  Penetration nearest{max(found.depth, scene_.grid.cell)};
  for (int n = 0; n < 60 && !gets_out(nearest.way_out, nearest.depth); ++n) nearest.depth *= 2;
  const auto shorten = [&](Vec3 way) {
    if (!gets_out(way, nearest.depth * (1 - 1e-9))) return;
    nearest.way_out = way;
    for (double low = found.depth; nearest.depth - low > 1e-11 * max(nearest.depth, 1.0);) {
      const double middle = (low + nearest.depth) / 2;
      (gets_out(way, middle) ? nearest.depth : low) = middle;
    }
  };
  // The earlier way is mostly the best, and then no other needs a search.
  shorten(found.way_out);
  for (const Vec3 way : rays_) shorten(way);
  found = nearest;
}

Penetration Bed::deepest(const BlockRecord& block, Penetration earlier) const {
  const Shape& shape = block.release->shape_in(scene_.shapes);
  const Pose pose{block.position - origin_, rotation_matrix(block.orientation)};
  const double scale = block.release->scale, radius = scale * shape.rounding;
  if (radius > 0) {
    sound(pose.position - radius * earlier.way_out, earlier);
    for (const Vec3 way : sphere_) sound(pose.position + radius * way, earlier);
    sound(pose.position - radius * earlier.way_out, earlier);
    return earlier;
  }
  const ConvexPolyhedron& hull = shape.hull;
  for (const Vec3 vertex : hull.vertices) sound(pose.to_world(scale * vertex), earlier);
  // A face may press on a heap that is narrower than itself. A concave block has no such faces.
  if (!shape.parts.empty()) return earlier;
  for (const HullFace& face : hull.faces) {
    Vec3 sum;
    for (const int corner : hull.corners_of(face)) sum += hull.vertices[corner];
    sound(pose.to_world(scale / face.count * sum), earlier);
  }
  return earlier;
}

}  // namespace scree::converge
