// What was lost and gained between two scans.
#pragma once

#include "scree/survey/body.hpp"
#include "scree/survey/m3c2.hpp"

namespace scree::survey {

struct Cluster {
  Body body;
  Vec3 outward;  // the mean normal of the earlier surface
  std::vector<int> cores;
};

struct Change {
  io::ChangeSettings settings;  // with every length chosen
  double spacing = 0;           // m, of the sparser scan
  double rim = 0;               // m, the thickness at which a cluster ends
  Points own_cores;             // if they are not the points of the earlier scan
  std::span<const Vec3> cores;
  std::vector<Distance> distances;
  std::vector<Cluster> losses, gains;  // largest first

  double median_detection() const;
};

// The two halves. The change lasts as long as `before`. `error` is that of the registration.
Change measure_change(const Cloud& before, const Cloud& after, const io::ChangeSettings& settings,
                      double error, const Guide& guide, const Crew& crew);
void find_clusters(const Cloud& before, const Cloud& after, const Guide& guide, const Crew& crew,
                   Change& change);

// Refuses scans that have hardly a distance between them, and warns of those that differ
// everywhere.
void judge_distances(const Change& change, const Warn& warn);

// The earlier scan, but the later one where rock was lost.
Cloud with_scars(const Cloud& before, const Cloud& after, std::span<const Cluster> losses);

}  // namespace scree::survey
