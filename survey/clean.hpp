// Finds the points of a scan that are not rock or ground.
#pragma once

#include "scree/survey/point_cloud.hpp"
#include "scree/survey/workers.hpp"

namespace scree::survey {

// For each point, 1 if it is to go.
using RejectMask = std::vector<std::uint8_t>;

// An outlier is `factor` times farther from its neighbours than those are from theirs. Since the
// test is local, it spares the sparse far end of a scan.
RejectMask find_outliers(const PointCloud& cloud, double factor, const Workers& workers);

// Vegetation is where points scatter in three dimensions, on average over the scales, unless they
// continue the ground beside them. If no scales are given, they follow from the spacing.
RejectMask find_vegetation(const PointCloud& cloud, std::vector<double> scales, double scatter,
                           const Workers& workers);

PointCloud without(PointCloud cloud, const RejectMask& marks);

}  // namespace scree::survey
