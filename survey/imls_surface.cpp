#include "scree/survey/imls_surface.hpp"

#include <memory>
#include <unordered_map>

#include "scree/survey/normal_orientation.hpp"
#include "scree/survey/plane_fit.hpp"

namespace scree::survey {
namespace {

constexpr int kForNormal = 14, kVotes = 7, kForHeight = 12;

struct Piece {
  Vec3 origin;
  Vec3 normals, places;  // sums
  double guided = 0, outward = 0, count = 0;

  // The normals of a closed surface cancel.
  bool is_closed() const { return norm(normals) < 0.1 * count; }
  double leaning() const {
    return is_closed() && fabs(guided) < 0.3 * count ? outward - dot(normals, places) / count
                                                     : guided;
  }
};

}  // namespace

ImlsSurface::ImlsSurface(Points points, const NormalGuide& guide, const Workers& workers,
                         const std::function<bool(Vec3)>& has_changed)
    : cloud_(std::move(points)), normals_(cloud_.size()) {
  std::vector<OrientationVote> votes(std::size_t{kVotes} * cloud_.size());
  const auto votes_of = [&](int i) {
    return std::span(votes).subspan(std::size_t{kVotes} * i, kVotes);
  };
  std::vector<std::uint8_t> is_changed(cloud_.size());
  workers.for_each<Neighbours>("Normals", cloud_.size(), [&](int i, Neighbours& found) {
    is_changed[i] = has_changed && has_changed(cloud_[i]);
    cloud_.nearest(cloud_[i], kForNormal, found);
    normals_[i] = fit_plane(cloud_, found).normal;
    // Every second neighbour votes, which reaches across small gaps.
    for (int k = 0; k < kVotes; ++k)
      votes_of(i)[k].b = found[min<std::size_t>(2 * k + 1, found.size() - 1)].index;
  });
  workers.for_each<Neighbours>("Sides", cloud_.size(), [&](int i, Neighbours& /*found*/) {
    for (OrientationVote& vote : votes_of(i))
      vote = vote_of(i, vote.b, cloud_[vote.b] - cloud_[i], normals_[i], normals_[vote.b]);
  });
  std::erase_if(
      votes, [&](const OrientationVote& vote) { return is_changed[vote.a] != is_changed[vote.b]; });
  follow(guide, orient_normals(std::move(votes), normals_));
}

void ImlsSurface::follow(const NormalGuide& guide, const std::vector<int>& piece) {
  std::unordered_map<int, Piece> pieces;
  for (int i = 0; i < cloud_.size(); ++i) {
    Piece& own = pieces.try_emplace(piece[i], Piece{cloud_[i]}).first->second;
    own.normals += normals_[i], own.places += cloud_[i] - own.origin, ++own.count;
    own.guided += dot(normals_[i], guide(cloud_[i]));
    own.outward += dot(normals_[i], cloud_[i] - own.origin);
  }
  for (int i = 0; i < cloud_.size(); ++i) {
    const Piece& own = pieces[piece[i]];
    if (own.leaning() < 0) normals_[i] = -normals_[i];
    if (!own.is_closed() && fabs(own.guided) < 0.1 * own.count) doubt_ += 1.0 / cloud_.size();
  }
}

ImlsSurface::Reading ImlsSurface::at(Vec3 place, Neighbours& scratch) const {
  cloud_.nearest(place, kForHeight + 1, scratch);
  if (scratch.size() < 3) return {kInfinity, kInfinity};
  // The farthest has no weight, so the height is continuous where it changes.
  const double rim = scratch.back().distance_squared * (1 + 1e-9);
  double weights = 0, heights = 0;
  Vec3 normals, ways;
  for (const auto [index, distance_squared] : scratch) {
    const double weight = square(rim - distance_squared);
    const Vec3 way = place - cloud_[index];
    weights += weight, heights += weight * dot(normals_[index], way);
    normals += weight * normals_[index], ways += weight * way;
  }
  if (!(weights > 0)) return {0, sqrt(scratch[2].distance_squared), unit(normals)};
  // Seen from a straight edge, the weighted mean of the points lies 32 / (35 pi) of their radius
  // off.
  const double aside = norm(across(ways / weights, unit(normals))) - 32 / (35 * kPi) * sqrt(rim);
  // The points' own planes lie outside a convex surface by as much as their mean lies inside it.
  return {0.5 * (heights + dot(unit(normals), ways)) / weights, sqrt(scratch[2].distance_squared),
          unit(normals), norm(normals) / weights, aside};
}

NormalGuide plain_guide(const io::AirSettings& air) {
  return [air](Vec3 place) {
    return unit(air.viewpoint ? *air.viewpoint - place : air.facing.value_or(Vec3{0, 0, 1}));
  };
}

void warn_of_doubt(const ImlsSurface& skin, const Warn& warn) {
  if (skin.doubt() < 0.2) return;
  warn(
      "the scan is so nearly upright that its air side is a guess, on which loss and gain depend. "
      "Give a `viewpoint` in front of it");
}

NormalGuide guide_along(const PointCloud& cloud, const io::AirSettings& air,
                        const Workers& workers) {
  if (air.facing) return plain_guide(air);
  constexpr double kMostPoints = 1e6;
  const double cell = cloud.spacing() * max(2.0, sqrt(cloud.size() / kMostPoints));
  const auto skin = std::make_shared<ImlsSurface>(
      voxel_downsampled(cloud.points(), cell, Thinning::kMean), plain_guide(air), workers);
  warn_of_doubt(*skin, workers.warn);
  return [skin](Vec3 place) { return skin->normal(skin->cloud().nearest(place).index); };
}

}  // namespace scree::survey
