#include "scree/solver/geometry/solid_cell.hpp"

#include <algorithm>

namespace scree {
namespace {

// Volumes that differ by a smaller share count as equal.
constexpr double kRoundOff = 1e-9;

// Unlike volume_of(), this accepts an empty cell.
double cell_volume(const ConvexPolyhedron& cell) {
  double sum = 0;
  for (const HullFace& face : cell.faces) {
    const auto corner = [&](int k) {
      return cell.vertices[cell.corners[face.first + k]] - cell.vertices[0];
    };
    for (int k = 2; k < face.count; ++k) sum += dot(corner(0), cross(corner(k - 1), corner(k)));
  }
  return sum / 6;
}

// The normals of the largest faces, and the 26 directions to a cube's faces, edges and corners.
std::vector<Vec3> likely_normals(const CutSolid& solid) {
  constexpr std::size_t kMostFaces = 48;
  std::vector<std::pair<double, std::size_t>> sizes;
  sizes.reserve(solid.faces.size());
  for (std::size_t f = 0; f < solid.faces.size(); ++f)
    sizes.emplace_back(-solid.faces[f].area(), f);
  std::ranges::sort(sizes);
  sizes.resize(min(sizes.size(), kMostFaces));
  std::vector<Vec3> normals;
  normals.reserve(sizes.size() + 26);
  for (const auto& [size, f] : sizes) normals.push_back(solid.faces[f].normal);
  for (const double x : {-1, 0, 1}) {
    for (const double y : {-1, 0, 1}) {
      for (const double z : {-1, 0, 1}) normals.push_back(unit(Vec3{x, y, z}));
    }
  }
  std::erase(normals, Vec3{});
  return normals;
}

}  // namespace

SolidCell::SolidCell(const Shape& mass) : cell_(mass.hull), volume_(mass.volume) {
  if (fabs(cell_volume(mass.hull) / mass.volume - 1) < kRoundOff) return;
  // A sphere's surface has facets, so it is scaled up to hold the true volume.
  TriangleMesh surface = mass.surface;
  const double scale = std::cbrt(mass.volume / solid_of(surface).volume());
  for (Vec3& vertex : surface.vertices) vertex = scale * vertex;
  cell_ = polyhedron_of(surface.bounds());
  solid_ = solid_of(surface);
  solid_->reflex_edges.clear();
  solid_->tolerance = kRoundOff * mass.outer_radius;
}

SolidCell::SolidCell(ConvexPolyhedron cell, std::optional<CutSolid> solid)
    : cell_(std::move(cell)), solid_(std::move(solid)), volume_(cell_volume(cell_)) {
  if (!solid_) return;
  const double held = solid_->volume();
  if (held > (1 - kRoundOff) * volume_) {
    solid_.reset();
  } else {
    volume_ = max(held, 0.0);
  }
}

double SolidCell::thickness() const {
  double area = solid_ ? 0 : surface_of(cell_).area();
  if (solid_) {
    for (const SolidFace& face : solid_->faces) area += face.area();
  }
  return area > 0 ? 2 * volume_ / area : 0;
}

std::vector<Vec3> SolidCell::corners() const {
  return solid_ ? solid_->vertices() : cell_.vertices;
}

bool SolidCell::contains(Vec3 point) const {
  return depth_in(cell_, point) > 0 && (!solid_ || solid_->contains(point));
}

std::optional<Vec3> SolidCell::random_point(RandomStream& random) const {
  constexpr int kMostTries = 10'000;
  const Box box = bounds_of(cell_.vertices);
  for (int tries = 0; tries < kMostTries; ++tries) {
    if (const Vec3 place = random.in(box); contains(place)) return place;
  }
  return std::nullopt;
}

SolidCell SolidCell::below(const Plane& plane) const {
  return {clipped(cell_, plane), solid_ ? std::optional(solid_->below(plane)) : std::nullopt};
}

SolidCell SolidCell::within(const ConvexPolyhedron& cell) const {
  std::optional<CutSolid> solid = solid_;
  for (const HullFace& face : cell.faces) {
    if (solid) solid = solid->below({face.offset * face.normal, face.normal});
  }
  return {cell, std::move(solid)};
}

// Chooses a few supporting planes of the solid, each cutting deepest into what is left of the cell.
std::vector<Plane> SolidCell::outer_planes() const {
  constexpr std::size_t kMostPlanes = 12;
  const std::vector<Vec3> points = corners();
  std::vector<Plane> candidates, chosen;
  for (const Vec3& normal : likely_normals(*solid_))
    candidates.push_back({support(points, normal) * normal, normal});
  const double shallowest = 0.03 * std::cbrt(volume_);
  for (ConvexPolyhedron left = cell_; chosen.size() < kMostPlanes && !left.faces.empty();) {
    const auto depth = [&](const Plane& plane) {
      return support(left.vertices, plane.normal) - dot(plane.normal, plane.point);
    };
    const Plane best = std::ranges::max(candidates, {}, depth);
    if (depth(best) < shallowest) break;
    chosen.push_back(best);
    left = clipped(left, best);
  }
  return chosen;
}

ConvexPolyhedron SolidCell::trimmed(std::span<const Plane> planes, double inward) const {
  ConvexPolyhedron left = cell_;
  for (const auto& [point, normal] : planes)
    left = clipped(left, {point - inward * normal, normal});
  return left;
}

double SolidCell::concavity() const {
  return solid_ ? cell_volume(trimmed(outer_planes(), 0)) / volume_ - 1 : 0;
}

// Bisection moves the outer planes in until the volume is right. Faces against neighbours stay.
Shape SolidCell::shape() const {
  if (!solid_) return shape_of_convex(cell_);
  const std::vector<Plane> planes = outer_planes();
  double inward = 0;
  for (int halving = 1; halving < 12 && !planes.empty(); ++halving) {
    const double farther = inward + std::ldexp(std::cbrt(volume_), -halving);
    if (cell_volume(trimmed(planes, farther)) >= volume_) inward = farther;
  }
  const Shape near = shape_of_convex(trimmed(planes, inward));
  Shape shape = scaled(near, std::cbrt(volume_ / near.volume));
  shape.given_centre = near.given_centre;
  return shape;
}

}  // namespace scree
