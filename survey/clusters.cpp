#include "scree/survey/clusters.hpp"

#include <algorithm>
#include <queue>

#include "scree/solver/core/text.hpp"
#include "scree/survey/disjoint_sets.hpp"
#include "scree/survey/icp.hpp"

namespace scree::survey {
namespace {

// A body with less of its surface scanned is a guess, such as a shadow in one scan would give.
constexpr double kLeastSeen = 0.5;

constexpr double kReach = 2.5;  // spacings, within which core points hang together

double core_spacing(const Change& change) {
  return max(change.spacing, change.settings.core_spacing.value_or(0));
}

// A connected patch of core points whose distances have one sign.
struct CorePatch {
  std::vector<int> cores;
  double rough_volume = 0;  // m3
};

std::vector<CorePatch> find_core_patches(const Change& change, double sign) {
  std::vector<int> chosen;
  for (int i = 0; i < std::ssize(change.distances); ++i) {
    const M3c2Distance& distance = change.distances[i];
    if (distance.is_significant && sign * distance.value > *change.settings.least)
      chosen.push_back(i);
  }
  Points places(chosen.size());
  std::ranges::transform(chosen, places.begin(), [&](int i) { return change.cores[i]; });
  const PointCloud cloud(std::move(places));
  const double apart = core_spacing(change);
  DisjointSets groups(cloud.size());
  Neighbours found;
  std::vector<double> area(cloud.size());
  for (int i = 0; i < cloud.size(); ++i) {
    cloud.within(cloud[i], kReach * apart, found);
    for (const Neighbour& each : found) groups.join(i, each.index);
    area[i] = min(square(apart), kPi * square(kReach * apart) / static_cast<double>(found.size()));
  }
  std::vector<CorePatch> all(cloud.size());
  for (const int core : chosen) {
    const int place = cloud.nearest(change.cores[core]).index;
    CorePatch& own = all[groups.of(place)];
    own.cores.push_back(core);
    own.rough_volume += sign * change.distances[core].value * area[place];
  }
  std::erase_if(all, [&](const CorePatch& each) {
    return each.cores.size() < 4 || each.rough_volume < *change.settings.least_volume / 4;
  });
  std::ranges::stable_sort(all, std::greater(), &CorePatch::rough_volume);
  return all;
}

// Hysteresis thresholding (Canny 1986): what is found at `least` is followed down to the noise. A
// true rim tapers, so its area grows steadily as the threshold falls. An offset between the scans
// is a plateau, on which the area leaps, and the threshold then stays above that.
double rim_of(const Change& change, double sign, double noise) {
  constexpr int kLevels = 20;
  constexpr double kLeap = 2;
  const double least = *change.settings.least;
  Points places;
  std::vector<double> given;
  for (std::size_t i = 0; i < change.cores.size(); ++i) {
    if (const double depth = sign * change.distances[i].value; depth > noise / 2)
      places.push_back(change.cores[i]), given.push_back(depth);
  }
  const PointCloud cloud(places);
  std::vector<double> depths(cloud.size());
  for (std::size_t k = 0; k < places.size(); ++k) depths[cloud.nearest(places[k]).index] = given[k];

  std::priority_queue<std::pair<double, int>> front;
  std::vector<bool> is_met(cloud.size());
  const auto meet = [&](int i) {
    if (!is_met[i]) front.emplace(depths[i], i);
    is_met[i] = true;
  };
  for (const CorePatch& core_patch : find_core_patches(change, sign)) {
    for (const int core : core_patch.cores) meet(cloud.nearest(change.cores[core]).index);
  }
  Neighbours found;
  double area = 0;  // in core points
  for (int level = kLevels; level > 0; --level) {
    const double threshold = least * level / kLevels, before = area;
    for (; !front.empty() && front.top().first > threshold; ++area) {
      if (level < kLevels && area > kLeap * before)
        return min(threshold + least / kLevels + noise, least);
      cloud.within(cloud[front.top().second], kReach * core_spacing(change), found);
      front.pop();
      for (const Neighbour& each : found) meet(each.index);
    }
  }
  return noise;
}

// The seeds are both ends of each distance.
Points seeds_of(const CorePatch& core_patch, const Change& change) {
  Points seeds;
  for (const int core : core_patch.cores) {
    const M3c2Distance& distance = change.distances[core];
    seeds.push_back(change.cores[core]);
    seeds.push_back(change.cores[core] + distance.value * distance.normal());
  }
  return seeds;
}

// One volume may be reached from several patches, and must count only once.
bool is_known(const Points& points, const std::vector<Cluster>& clusters) {
  const Box box = bounds_of(points);
  return std::ranges::any_of(clusters, [&](const Cluster& known) {
    if (!box.meets(known.body.vertices.bounds().grown(known.body.reach))) return false;
    const auto on_it = std::ranges::count_if(points, [&](Vec3 p) { return known.body.touches(p); });
    return 2 * on_it > std::ssize(points);
  });
}

void add_members(Cluster& cluster, const std::vector<CorePatch>& core_patches,
                 const Change& change) {
  Vec3 normals;
  for (const CorePatch& core_patch : core_patches) {
    for (const int core : core_patch.cores) {
      if (!cluster.body.touches(change.cores[core])) continue;
      cluster.cores.push_back(core);
      normals += change.distances[core].normal();
    }
  }
  cluster.outward = unit(normals);
}

std::vector<Cluster> clusters_of(const Change& change, double sign,
                                 const ChangeVolumeSearch& search, const Workers& workers) {
  const std::vector<CorePatch> core_patches = find_core_patches(change, sign);
  const Workers quiet{workers.threads};
  std::vector<Cluster> clusters;
  for (std::size_t n = 0; n < core_patches.size(); ++n) {
    workers.progress(sign < 0 ? "Losses" : "Gains",
                     static_cast<double>(n) / static_cast<double>(core_patches.size()));
    const Points seeds = seeds_of(core_patches[n], change);
    if (is_known(seeds, clusters)) continue;
    for (ChangeVolume& body :
         change_volumes_at(seeds, core_patches[n].rough_volume, search, quiet)) {
      if (body.volume < *change.settings.least_volume || body.seen < kLeastSeen ||
          is_known(body.surface.vertices, clusters))
        continue;
      Cluster cluster{std::move(body)};
      add_members(cluster, core_patches, change);
      if (!cluster.cores.empty()) clusters.push_back(std::move(cluster));
    }
  }
  std::ranges::stable_sort(clusters, std::greater(), [](auto& each) { return each.body.volume; });
  return clusters;
}

}  // namespace

double Change::median_detection() const {
  std::vector<double> levels;
  for (const int i : spread_indices(static_cast<int>(distances.size()), 100'000))
    levels.push_back(distances[i].detection);
  return median(std::move(levels));
}

Change measure_change(const PointCloud& before, const PointCloud& after,
                      const io::ChangeSettings& settings, double error, const NormalGuide& guide,
                      const Workers& workers) {
  const double spacing = max(before.spacing(), after.spacing());
  Change change{settled(settings, spacing, error), spacing};
  if (settings.core_spacing)
    change.own_cores =
        voxel_downsampled(before.points(), *settings.core_spacing, Thinning::kCentral);
  change.cores = settings.core_spacing ? change.own_cores : before.points();
  change.distances = m3c2(change.cores, before, after, change.settings, guide, workers);
  if (settings.least) {
    change.rim = *settings.least;
    return change;
  }
  const double detection = change.median_detection();
  change.settings.least = std::fmax(spacing / 2, 3 * detection);
  const double noise = std::fmax(spacing / 10, detection);
  change.rim = max(rim_of(change, -1, noise), rim_of(change, 1, noise));
  return change;
}

void find_clusters(const PointCloud& before, const PointCloud& after, const NormalGuide& guide,
                   const Workers& workers, Change& change) {
  const double least = *change.settings.least;
  change.losses =
      clusters_of(change, -1, {before, after, guide, change.spacing, least, change.rim}, workers);
  change.gains =
      clusters_of(change, 1, {after, before, guide, change.spacing, least, change.rim}, workers);
}

void judge_distances(const Change& change, const Warn& warn) {
  double aimed = 0, matched = 0, changed = 0;
  for (const M3c2Distance& distance : change.distances) {
    aimed += distance.normal() != Vec3{}, matched += !std::isnan(distance.value);
    changed += fabs(distance.value) > *change.settings.least;
  }
  if (aimed < 0.1 * static_cast<double>(change.cores.size())) {
    throw bad_input(text("hardly a point has a normal, as they lie in lines or ", change.spacing,
                         " m apart. Widen change.normal_radii"));
  }
  if (matched < 0.01 * aimed)
    throw no_overlap("under 1 % of the cylinders meet the later one within change.depth");
  if (changed > 0.5 * matched)
    warn("over half of the surface has changed. Unless it really has, align the scans first");
}

PointCloud with_scars(const PointCloud& before, const PointCloud& after,
                      std::span<const Cluster> losses) {
  const auto is_on_loss = [&](Vec3 point) {
    return std::ranges::any_of(losses,
                               [&](const Cluster& loss) { return loss.body.touches(point); });
  };
  Points points;
  std::ranges::remove_copy_if(before.points(), std::back_inserter(points), is_on_loss);
  std::ranges::copy_if(after.points(), std::back_inserter(points), is_on_loss);
  return PointCloud(std::move(points));
}

}  // namespace scree::survey
