#include <algorithm>

#include "scree/survey/joints.hpp"

namespace scree::survey {
namespace {

constexpr int kFewestFacets = 3, kMostSets = 8;
// A set needs this share of all facets' weight. Less could be chance.
constexpr double kLeastShare = 0.04;

// Facets count by length and not by area, so that one wide floor does not outweigh many joints.
double weight_of(const JointFacet& facet) { return sqrt(facet.area); }

struct Peak {
  Vec3 normal;
  double density = 0;
};

// One step of mean shift on the sphere, among facets that have no set.
Peak shifted(Vec3 normal, const std::vector<JointFacet>& facets, double width) {
  Peak peak;
  for (const JointFacet& facet : facets) {
    if (facet.set >= 0) continue;
    const double cosine = dot(normal, facet.normal);
    const double weight = weight_of(facet) * exp((square(cosine) - 1) / (2 * square(width)));
    peak.normal += copysign(weight, cosine) * facet.normal, peak.density += weight;
  }
  return {unit(peak.normal), peak.density};
}

Vec3 densest_normal(const std::vector<JointFacet>& facets, double spread) {
  const double width = radians(spread) / 3;
  Peak best;
  for (const int i : spread_indices(static_cast<int>(facets.size()), 500)) {
    const Peak peak = shifted(facets[i].normal, facets, width);
    if (peak.density > best.density) best = peak;
  }
  for (int round = 0; round < 30; ++round) best = shifted(best.normal, facets, width);
  return best.normal;
}

// Only facets that lie beside each other are compared, as joints seldom run through a whole cliff.
double spacing_of(const std::vector<JointFacet>& members, Vec3 normal, double tolerance) {
  std::vector<double> steps;
  for (const int i : spread_indices(static_cast<int>(members.size()), 2000)) {
    double least = NAN;
    for (const JointFacet& other : members) {
      const Vec3 way = other.centre - members[i].centre;
      const double step = fabs(dot(way, normal)), aside = norm(across(way, normal));
      // Nearer than this, they may be two parts of one joint.
      const double same = 3 * tolerance + 0.05 * aside;
      if (step > same && aside < 1.5 * (members[i].radius + other.radius))
        least = std::fmin(least, step);
    }
    steps.push_back(least);
  }
  return median(std::move(steps));
}

}  // namespace

Attitude attitude_of(Vec3 normal) {
  if (normal.z < 0) normal = -normal;
  const double bearing = std::atan2(normal.x, normal.y) / radians(1);
  return {degrees_between(normal, {0, 0, 1}), bearing < 0 ? bearing + 360 : bearing};
}

double degrees_between(Vec3 normal, Vec3 other) {
  return std::atan2(norm(cross(normal, other)), fabs(dot(normal, other))) / radians(1);
}

std::vector<FacetSet> find_sets(JointFacets& facets) {
  double total = 0;
  for (const JointFacet& facet : facets.all) total += weight_of(facet);
  std::vector<FacetSet> sets;
  while (sets.size() < kMostSets) {
    FacetSet set{densest_normal(facets.all, facets.settings.spread)};
    const auto belongs = [&](const JointFacet& facet) {
      return facet.set < 0 && degrees_between(facet.normal, set.normal) < facets.settings.spread;
    };
    std::vector<JointFacet> members;
    std::ranges::copy_if(facets.all, std::back_inserter(members), belongs);
    double weight = 0;
    for (const JointFacet& facet : members) {
      weight += weight_of(facet), set.area += facet.area, ++set.facets;
      set.scatter += weight_of(facet) * square(degrees_between(facet.normal, set.normal));
    }
    if (set.facets < kFewestFacets || weight < kLeastShare * total) break;
    set.scatter = sqrt(set.scatter / weight);
    set.spacing = spacing_of(members, set.normal, *facets.settings.tolerance);
    for (JointFacet& facet : facets.all) {
      if (belongs(facet)) facet.set = static_cast<int>(sets.size());
    }
    sets.push_back(set);
  }
  return sets;
}

}  // namespace scree::survey
