// Finds the planar facets of a scan, and the joint sets that they form.
#pragma once

#include "scree/io/case/survey_settings.hpp"
#include "scree/survey/point_cloud.hpp"
#include "scree/survey/workers.hpp"

namespace scree::survey {

struct Attitude {
  double dip, dip_direction;  // degrees; the second is clockwise from +y
};
Attitude attitude_of(Vec3 normal);

// The angle between two planes, from 0 to 90 degrees.
double degrees_between(Vec3 normal, Vec3 other);

struct JointFacet {
  Vec3 centre, normal;
  double area = 0;    // m2
  double radius = 0;  // m, about as far as its points reach
  double rms = 0;     // m
  int set = -1;
};

struct JointFacets {
  io::JointSettings settings;  // with every length chosen
  std::vector<JointFacet> all;
  PointCloud cloud;           // thinned, if the scan is large
  std::vector<int> of_point;  // -1 for none
};

// RANSAC (Fischler and Bolles 1981) finds a plane near each seed, which then grows by region.
JointFacets find_facets(const PointCloud& scan, const io::JointSettings& settings,
                        const Workers& workers);

struct FacetSet {
  Vec3 normal;
  double spacing = NAN;  // m; the median from a facet to the next parallel one beside it
  double scatter = 0;    // degrees, RMS
  double area = 0;       // m2
  int facets = 0;
};

// Returns the sets, the best supported first, and tells each facet its set.
std::vector<FacetSet> find_sets(JointFacets& facets);

}  // namespace scree::survey
