// Picks places on the terrain within a source.
#pragma once

#include <memory>

#include "scree/solver/core/errors.hpp"
#include "scree/solver/driver/ensemble/draws.hpp"
#include "scree/solver/driver/ensemble/recipe.hpp"

namespace scree {

class World;

// About the world's origin.
struct SourcePoint {
  Vec3 point, normal;
};

class SourceSampler {
 public:
  virtual ~SourceSampler() = default;
  // Points are taken in turn, lines by their true length, and areas by their true area. Nothing, if
  // these draws miss the source; others must then be tried.
  virtual std::optional<SourcePoint> pick(std::int64_t turn, const FourDraws& draws) const = 0;
};

// A source that has no place on the terrain is bad input. The world outlives the sampler.
std::unique_ptr<SourceSampler> sampler_for(const Source& source, const World& world,
                                           const Warn& warn);

// Of parts with these running sums of weights: the one that a draw falls in, and where within it.
std::pair<int, double> part_drawn(std::span<const double> running_sums, double draw);

// For area_sampler.cpp and the other kinds to share.
std::unique_ptr<SourceSampler> area_sampler(const Source& source, const World& world,
                                            const Warn& warn);
Error empty_source(const Source& source, const World& world, bool meets_terrain);
// As "the terrain, which lies between ...".
std::string extent_text(const World& world);

}  // namespace scree
