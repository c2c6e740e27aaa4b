// Points with normals into the air, and the smooth surface through them.
#pragma once

#include "scree/io/case/survey_settings.hpp"
#include "scree/survey/point_cloud.hpp"
#include "scree/survey/workers.hpp"

namespace scree::survey {

// Roughly which way the air is from a place on the surface.
using NormalGuide = std::function<Vec3(Vec3)>;

class ImlsSurface {
 public:
  // Neighbours' normals agree, and each connected piece follows the guide on the whole. A closed
  // one faces outward. With another scan, what has changed makes pieces of its own: where the
  // ground is seen to go on under a block, their normals cannot all agree.
  ImlsSurface(Points points, const NormalGuide& guide, const Workers& workers,
              const std::function<bool(Vec3)>& has_changed = {});

  const PointCloud& cloud() const { return cloud_; }
  Vec3 normal(int index) const { return normals_[index]; }
  // Of the points, the share in pieces of which the guide could hardly tell the side.
  double doubt() const { return doubt_; }

  struct Reading {
    double height;   // m above the surface, and negative in the rock
    double support;  // m to the third nearest point
    Vec3 normal;
    double flatness = 0;  // the length of the points' mean normal: 1 on a plane
    double beyond = 0;    // positive past the edge of the scan, and about in m
  };
  // By implicit moving least squares. Beyond the points, the surface goes on along their planes.
  Reading at(Vec3 place, Neighbours& scratch) const;

 private:
  void follow(const NormalGuide& guide, const std::vector<int>& piece);

  PointCloud cloud_;
  std::vector<Vec3> normals_;
  double doubt_ = 0;
};

// From the settings alone.
NormalGuide plain_guide(const io::AirSettings& air);
// Says so if the skin's side is in doubt.
void warn_of_doubt(const ImlsSurface& skin, const Warn& warn);
// From the cloud's own surface, so that it holds under overhangs too, unless `facing` is set.
NormalGuide guide_along(const PointCloud& cloud, const io::AirSettings& air,
                        const Workers& workers);

}  // namespace scree::survey
