// A smooth surface through points with oriented normals, by implicit moving least squares (IMLS).
#pragma once

#include "scree/io/case/survey_settings.hpp"
#include "scree/survey/point_cloud.hpp"
#include "scree/survey/workers.hpp"

namespace scree::survey {

// Gives the rough direction of the air from a place on the surface.
using NormalGuide = std::function<Vec3(Vec3)>;

class ImlsSurface {
 public:
  // Orients the normals so that neighbours agree, and each connected piece mostly follows the
  // guide. A closed piece faces outward. Points that have changed form pieces of their own, because
  // where the ground is seen to go on under a block, the normals cannot all agree.
  ImlsSurface(Points points, const NormalGuide& guide, const Workers& workers,
              const std::function<bool(Vec3)>& has_changed = {});

  const PointCloud& cloud() const { return cloud_; }
  Vec3 normal(int index) const { return normals_[index]; }
  // The share of the points that lie in pieces whose side the guide could hardly tell.
  double doubt() const { return doubt_; }

  struct Reading {
    double height;   // m above the surface, and negative in the rock
    double support;  // m to the third nearest point
    Vec3 normal;
    double flatness = 0;  // the length of the points' mean normal: 1 on a plane
    double beyond = 0;    // positive past the edge of the scan, and about in m
  };
  // Beyond the points, the surface goes on along their planes.
  Reading at(Vec3 place, Neighbours& scratch) const;

 private:
  void follow(const NormalGuide& guide, const std::vector<int>& piece);

  PointCloud cloud_;
  std::vector<Vec3> normals_;
  double doubt_ = 0;
};

// This guide follows from the settings alone.
NormalGuide plain_guide(const io::AirSettings& air);
// Warns if the side of the air is in doubt.
void warn_of_doubt(const ImlsSurface& skin, const Warn& warn);
// This guide follows the cloud's own surface, even under overhangs, unless `facing` is set.
NormalGuide guide_along(const PointCloud& cloud, const io::AirSettings& air,
                        const Workers& workers);

}  // namespace scree::survey
