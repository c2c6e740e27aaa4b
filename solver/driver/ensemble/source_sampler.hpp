// Picks places on the terrain within a source.
#pragma once

#include <functional>

#include "scree/solver/core/errors.hpp"
#include "scree/solver/driver/ensemble/draws.hpp"
#include "scree/solver/driver/ensemble/recipe.hpp"

namespace scree {

class World;

// A point on the terrain, relative to the world's origin.
struct SourcePoint {
  Vec3 point, normal;
};

// Picks from points in turn, from lines by their true length, and from areas by their true area. It
// returns nothing if the draws miss the source, and the caller then tries others.
using SourceSampler =
    std::function<std::optional<SourcePoint>(std::int64_t turn, const FourDraws& draws)>;

// A source that has no place on the terrain is bad input. The world must outlive the sampler.
SourceSampler sampler_for(const Source& source, const World& world, const Warn& warn);

// For messages: "the terrain, which lies between ...".
std::string extent_text(const World& world);

}  // namespace scree
