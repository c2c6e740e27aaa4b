// The collision hulls of a scene's shapes, for the host and for kernels.
#pragma once

#include <span>

#include "scree/solver/device.hpp"
#include "scree/solver/geometry/shape.hpp"

namespace scree::rigid {

class Hulls {
 public:
  explicit Hulls(std::span<const Shape> shapes) {
    for (const Shape& shape : shapes) {
      append(vertices_, shape.hull.vertices);
      append(faces_, shape.hull.faces);
      append(edges_, shape.hull.edges);
      append(corners_, shape.hull.corners);
    }
    on_host_ = point_into(shapes, {vertices_.host.data(), faces_.host.data(), edges_.host.data(),
                                   corners_.host.data()});
    on_device_.host = point_into(shapes, {vertices_.to_device().data(), faces_.to_device().data(),
                                          edges_.to_device().data(), corners_.to_device().data()});
    on_device_.to_device();
  }
  Hulls(const Hulls&) = delete;
  Hulls& operator=(const Hulls&) = delete;

  const Hull& operator[](int shape) const { return on_host_[shape]; }
  const Hull* on_device() const { return on_device_.device().data(); }

 private:
  template <class T>
  static void append(Mirrored<T>& all, const std::vector<T>& more) {
    all.host.insert(all.host.end(), more.begin(), more.end());
  }

  static std::vector<Hull> point_into(std::span<const Shape> shapes, Hull next) {
    std::vector<Hull> hulls;
    for (const Shape& shape : shapes) {
      next.vertex_count = static_cast<int>(shape.hull.vertices.size());
      next.face_count = static_cast<int>(shape.hull.faces.size());
      next.edge_count = static_cast<int>(shape.hull.edges.size());
      next.rounding = shape.rounding;
      next.inner_radius = shape.inner_radius;
      next.outer_radius = shape.outer_radius;
      hulls.push_back(next);
      next.vertices += next.vertex_count;
      next.faces += next.face_count;
      next.edges += next.edge_count;
      next.corners += shape.hull.corners.size();
    }
    return hulls;
  }

  Mirrored<Vec3> vertices_;
  Mirrored<HullFace> faces_;
  Mirrored<HullEdge> edges_;
  Mirrored<int> corners_;
  std::vector<Hull> on_host_;
  Mirrored<Hull> on_device_;
};

}  // namespace scree::rigid
