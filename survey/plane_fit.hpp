// The least-squares plane through some points, by principal component analysis.
#pragma once

#include "scree/physics/tensor.hpp"
#include "scree/survey/point_cloud.hpp"

namespace scree::survey {

struct PlaneFit {
  Vec3 centre;
  Vec3 normal;    // to either side; zero if the points span no plane
  Vec3 variance;  // m2, least first, and so along the normal first
  int count = 0;

  double height(Vec3 point) const { return dot(normal, point - centre); }
  // 1 for a disc, and 0 for a line or a ball.
  double planarity() const { return variance.z > 0 ? (variance.y - variance.x) / variance.z : 0; }
  // 0 for a plane, and 1/3 for a ball.
  double scatter() const {
    return variance.z > 0 ? variance.x / (variance.x + variance.y + variance.z) : 0;
  }
};

// The moments are summed about a nearby origin, so that large coordinates cost no digits.
class Moments {
 public:
  explicit Moments(Vec3 origin) : origin_(origin) {}

  // Multiplying by `counts` is quicker than a branch in the caller.
  void add(Vec3 point, bool counts = true) {
    const Vec3 way = static_cast<double>(counts) * (point - origin_);
    first_ += way;
    second_ = second_ + upper(outer(way, way));
    count_ += counts;
  }
  PlaneFit fit() const;

 private:
  Vec3 origin_, first_;
  Sym3 second_;
  int count_ = 0;
};

PlaneFit fit_plane(const PointCloud& cloud, const Neighbours& some);

// The usual distance of points from the plane of their neighbours: the noise, on smooth rock.
double roughness_of(const PointCloud& cloud);

}  // namespace scree::survey
