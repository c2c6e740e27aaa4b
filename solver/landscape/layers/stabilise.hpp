// Talus: lets rocks and sand slide until they stand at their angles of repose, after the
// stabilisation of Peytavie et al. (2009).
#pragma once

#include "scree/solver/landscape/layers/layer_stacks.hpp"
#include "scree/solver/landscape/layers/settings.hpp"

namespace scree::landscape {

// This is called now and then, and may throw to give up.
using Poll = std::function<void()>;

LayerStacks stabilised(LayerStacks stacks, const Settings& settings, const Poll& poll = {});

// A stream of rocks or sand that falls from a point, until it is used up or has choked its cave.
struct Pouring {
  LayerMaterial material;
  Vec3 position;
  double volume;
};

LayerStacks poured(const LayerStacks& stacks, const Settings& settings, const Pouring& pouring,
                   const Poll& poll = {});

}  // namespace scree::landscape
