#include "scree/solver/dem/bodies/hulls.hpp"

#include <map>

namespace scree::dem {
namespace {

int groups_of_four(int count) { return (count + kSimdWidth - 1) / kSimdWidth; }

void set_lane(SimdVec3& lanes, int lane, Vec3 vector) {
  lanes.x[lane] = vector.x;
  lanes.y[lane] = vector.y;
  lanes.z[lane] = vector.z;
}

}  // namespace

Hulls::Hulls(std::span<const Shape> shapes, std::span<const BlockRelease> blocks) {
  extend(shapes, blocks);
}

void Hulls::extend(std::span<const Shape> shapes, std::span<const BlockRelease> blocks) {
  std::map<std::pair<const Shape*, double>, int> known;
  for (const BlockRelease& block : blocks) {
    const auto [entry, is_new] = known.try_emplace({&block.shape_in(shapes), block.scale},
                                                   static_cast<int>(on_host_.size()));
    if (is_new) add(block.shape_in(shapes), block.scale);
    indices_.push_back(entry->second);
  }
  vertices_.to_device();
  faces_.to_device();
  edges_.to_device();
  corners_.to_device();
  vertex_lanes_.to_device();
  face_lanes_.to_device();
  on_device_.host = on_host_;
  point_into(Side::kHost, on_host_, on_host_.data());
  point_into(Side::kDevice, on_device_.host, on_device_.resize(on_host_.size()).data());
  on_device_.to_device();
}

void Hulls::add(const Shape& shape, double scale) {
  // A block in parts is only as stout as the stoutest of them.
  double inner_radius = shape.parts.empty() ? shape.inner_radius : 0;
  for (const ConvexPart& part : shape.parts) inner_radius = max(inner_radius, part.inner_radius);
  inner_radius = min(inner_radius, shape.inner_radius);
  add(shape.hull, scale,
      {.rounding = shape.rounding,
       .inner_radius = inner_radius,
       .outer_radius = shape.outer_radius,
       .part_count = static_cast<int>(shape.parts.size()),
       .thickness = scale * shape.thickness});
  for (const ConvexPart& part : shape.parts) {
    add(part.hull, scale,
        {.inner_radius = part.inner_radius,
         .outer_radius = part.outer_radius,
         .centre = part.centre});
  }
}

void Hulls::add(const ConvexPolyhedron& polyhedron, double scale, Hull measures) {
  Hull& hull = on_host_.emplace_back(measures);
  for (double* length : {&hull.rounding, &hull.inner_radius, &hull.outer_radius}) *length *= scale;
  hull.centre = scale * hull.centre;
  hull.swing = sqrt(max(square(hull.outer_radius) - square(hull.inner_radius), 0.0));
  hull.vertex_count = static_cast<int>(polyhedron.vertices.size());
  hull.face_count = static_cast<int>(polyhedron.faces.size());
  hull.edge_count = static_cast<int>(polyhedron.edges.size());

  for (const Vec3& vertex : polyhedron.vertices) vertices_.host.push_back(scale * vertex);
  for (const HullFace& face : polyhedron.faces)
    faces_.host.push_back({face.normal, scale * face.offset, face.first, face.count});
  edges_.host.insert(edges_.host.end(), polyhedron.edges.begin(), polyhedron.edges.end());
  corners_.host.insert(corners_.host.end(), polyhedron.corners.begin(), polyhedron.corners.end());

  for (int v = 0; v < kSimdWidth * groups_of_four(hull.vertex_count); ++v) {
    if (v % kSimdWidth == 0) vertex_lanes_.host.emplace_back();
    set_lane(vertex_lanes_.host.back(), v % kSimdWidth,
             scale * polyhedron.vertices[min(v, hull.vertex_count - 1)]);
  }
  for (int f = 0; f < kSimdWidth * groups_of_four(hull.face_count); ++f) {
    if (f % kSimdWidth == 0) face_lanes_.host.emplace_back();
    const HullFace& face = polyhedron.faces[min(f, hull.face_count - 1)];
    set_lane(face_lanes_.host.back().normal, f % kSimdWidth, face.normal);
    face_lanes_.host.back().origin_height[f % kSimdWidth] = -scale * face.offset;
  }
}

void Hulls::point_into(Side side, std::vector<Hull>& hulls, const Hull* first) const {
  Hull next{vertices_.data(side), faces_.data(side),        edges_.data(side),
            corners_.data(side),  vertex_lanes_.data(side), face_lanes_.data(side)};
  for (Hull& hull : hulls) {
    hull.vertices = std::exchange(next.vertices, next.vertices + hull.vertex_count);
    hull.faces = std::exchange(next.faces, next.faces + hull.face_count);
    hull.edges = std::exchange(next.edges, next.edges + hull.edge_count);
    // Each edge is a side of two faces.
    hull.corners = std::exchange(next.corners, next.corners + 2 * hull.edge_count);
    hull.vertex_lanes =
        std::exchange(next.vertex_lanes, next.vertex_lanes + groups_of_four(hull.vertex_count));
    hull.face_lanes =
        std::exchange(next.face_lanes, next.face_lanes + groups_of_four(hull.face_count));
    hull.parts = ++first;
  }
}

}  // namespace scree::dem
