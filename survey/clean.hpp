// Which points of a scan are not rock or ground.
#pragma once

#include "scree/survey/point_cloud.hpp"
#include "scree/survey/workers.hpp"

namespace scree::survey {

// For each point, 1 if it is to go.
using RejectMask = std::vector<std::uint8_t>;

// Those that are `factor` times farther from their neighbours than these are from theirs. Being
// local, the test spares the sparse far end of a scan.
RejectMask find_outliers(const PointCloud& cloud, double factor, const Workers& workers);

// Those among points that fill a volume, on the mean of the scales, unless they continue the ground
// beside them. With no scales, it chooses.
RejectMask find_vegetation(const PointCloud& cloud, std::vector<double> scales, double scatter,
                           const Workers& workers);

PointCloud without(PointCloud cloud, const RejectMask& marks);

}  // namespace scree::survey
