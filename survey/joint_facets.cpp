#include <algorithm>
#include <numeric>

#include "scree/physics/noise.hpp"
#include "scree/survey/joints.hpp"
#include "scree/survey/plane_fit.hpp"

namespace scree::survey {
namespace {

constexpr int kLinks = 12, kAroundSeed = 30, kTries = 24;
constexpr double kMostWorkingPoints = 1e6;
// A point's own normal is within 30 degrees of its facet's.
constexpr double kLeastCosine = 0.866;

PointCloud working_cloud(const PointCloud& scan, const Box& box) {
  Points points;
  std::ranges::copy_if(scan.points(), std::back_inserter(points),
                       [&](Vec3 point) { return box.empty() || box.contains(point); });
  if (points.size() < kAroundSeed)
    throw bad_input("joints.box holds hardly a point of the scan. Move or widen it");
  if (const double excess = static_cast<double>(points.size()) / kMostWorkingPoints; excess > 1)
    points = voxel_downsampled(points, 1.2 * sqrt(excess) * scan.spacing(), Thinning::kCentral);
  return PointCloud(std::move(points));
}

class FacetFinder {
 public:
  FacetFinder(JointFacets& facets, const Workers& workers)
      : facets_(facets), cloud_(facets.cloud), sites_(cloud_.size()), visit_(cloud_.size()) {
    facets_.of_point.assign(cloud_.size(), -1);
    workers.for_each<Neighbours>("Normals", cloud_.size(), [&](int i, Neighbours& found) {
      cloud_.nearest(cloud_[i], kLinks + 1, found);
      const PlaneFit fit = fit_plane(cloud_, found);
      sites_[i] = {fit.normal, fit.scatter(), kPi * found.back().distance_squared / kLinks};
      for (int k = 0; k < kLinks; ++k) sites_[i].links[k] = found[k + 1].index;
    });
  }

  // Region growing, from the flattest seeds on. Points that a failed plane covered seed no other.
  void find(const Workers& workers) {
    std::vector<int> seeds(cloud_.size());
    std::iota(seeds.begin(), seeds.end(), 0);
    std::ranges::stable_sort(seeds, {}, [&](int i) { return sites_[i].scatter; });
    for (int n = 0; n < cloud_.size(); ++n) {
      if (n % 1024 == 0) workers.progress("Planes", 1.0 * n / cloud_.size());
      if (visit_[seeds[n]] == 0) try_seed(seeds[n]);
    }
  }

 private:
  struct Site {
    Vec3 normal;
    double scatter, area;
    std::array<int, kLinks> links{};
  };

  bool fits(int point, const PlaneFit& plane) const {
    return facets_.of_point[point] < 0 &&
           fabs(plane.height(cloud_[point])) < *facets_.settings.tolerance &&
           fabs(dot(sites_[point].normal, plane.normal)) > kLeastCosine;
  }

  PlaneFit best_plane_near(int seed) {
    cloud_.nearest(cloud_[seed], kAroundSeed, found_);
    RandomStream random(seed);
    const auto draw = [&] {
      return cloud_[found_[static_cast<int>(random.next() * kAroundSeed)].index];
    };
    PlaneFit best;
    for (int n = 0; n < kTries; ++n) {
      const Vec3 a = draw(), b = draw(), c = draw();
      PlaneFit plane{a, unit(cross(b - a, c - a))};
      if (!fits(seed, plane)) continue;
      for (const Neighbour& each : found_) plane.count += fits(each.index, plane);
      if (plane.count > best.count) best = plane;
    }
    return best;
  }

  std::vector<int> grown(int seed, const PlaneFit& plane) {
    std::vector<int> members{seed};
    visit_[seed] = ++visits_;
    for (std::size_t k = 0; k < members.size(); ++k) {
      for (const int next : sites_[members[k]].links) {
        if (visit_[next] == visits_ || !fits(next, plane)) continue;
        visit_[next] = visits_;
        members.push_back(next);
      }
    }
    return members;
  }

  void try_seed(int seed) {
    PlaneFit plane = best_plane_near(seed);
    if (plane.count < kAroundSeed / 3) return;
    std::vector<int> members;
    for (std::size_t before = 0; members.empty() || 20 * members.size() > 21 * before;) {
      before = members.size();
      members = grown(seed, plane);
      Moments moments(cloud_[seed]);
      for (const int member : members) moments.add(cloud_[member]);
      plane = moments.fit();
    }
    double area = 0;
    for (const int member : members) area += sites_[member].area;
    // A strip along an edge has no plane of its own.
    const bool is_strip = plane.variance.y < 0.7 * area / static_cast<double>(members.size());
    if (area < *facets_.settings.least_area || members.size() < kLinks || is_strip) return;
    for (const int member : members)
      facets_.of_point[member] = static_cast<int>(facets_.all.size());
    facets_.all.push_back({plane.centre, plane.normal.z < 0 ? -plane.normal : plane.normal, area,
                           2 * sqrt(plane.variance.z), sqrt(plane.variance.x)});
  }

  JointFacets& facets_;
  const PointCloud& cloud_;
  std::vector<Site> sites_;
  std::vector<int> visit_;  // the last growth that reached each point
  int visits_ = 0;
  Neighbours found_;
};

}  // namespace

JointFacets find_facets(const PointCloud& scan, const io::JointSettings& settings,
                        const Workers& workers) {
  JointFacets facets{.settings = settings, .cloud = working_cloud(scan, settings.box)};
  const double spacing = facets.cloud.spacing();
  if (!settings.tolerance)
    facets.settings.tolerance = max(3 * roughness_of(facets.cloud), spacing / 20);
  if (!settings.least_area) facets.settings.least_area = 30 * square(spacing);
  FacetFinder(facets, workers).find(workers);
  return facets;
}

}  // namespace scree::survey
