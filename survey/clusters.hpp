// Change detection: the clusters of rock that were lost and gained between two scans.
#pragma once

#include "scree/survey/change_volume.hpp"
#include "scree/survey/m3c2.hpp"

namespace scree::survey {

struct Cluster {
  ChangeVolume body;
  Vec3 outward;  // the mean normal of the earlier surface
  std::vector<int> cores;
};

struct Change {
  io::ChangeSettings settings;  // with every length chosen
  double spacing = 0;           // m, of the sparser scan
  double rim = 0;               // m, the thickness at which a cluster ends
  Points own_cores;             // if they are not the points of the earlier scan
  std::span<const Vec3> cores;
  std::vector<M3c2Distance> distances;
  std::vector<Cluster> losses, gains;  // largest first

  double median_detection() const;
};

// Call these two in turn. The result must not outlive `before`. `error` is the registration's.
Change measure_change(const PointCloud& before, const PointCloud& after,
                      const io::ChangeSettings& settings, double error, const NormalGuide& guide,
                      const Workers& workers);
void find_clusters(const PointCloud& before, const PointCloud& after, const NormalGuide& guide,
                   const Workers& workers, Change& change);

// Refuses scans between which hardly any distance could be measured, and warns of those that differ
// everywhere.
void judge_distances(const Change& change, const Warn& warn);

// The earlier scan, with the later one's points where rock was lost.
PointCloud with_scars(const PointCloud& before, const PointCloud& after,
                      std::span<const Cluster> losses);

}  // namespace scree::survey
