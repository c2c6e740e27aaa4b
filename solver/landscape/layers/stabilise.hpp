// Lets rocks and sand slide until they stand at their angles of repose.
#pragma once

#include "scree/solver/landscape/layers/settings.hpp"
#include "scree/solver/landscape/layers/stacks.hpp"

namespace scree::land {

// Is called now and then, and may throw to give up.
using Pause = std::function<void()>;

Stacks stabilised(Stacks stacks, const Settings& settings, const Pause& pause = {});

// A stream of rocks or sand that falls from a point, until it is used up or has choked its cave.
struct Pouring {
  Stuff stuff;
  Vec3 position;
  double volume;
};

Stacks poured(const Stacks& stacks, const Settings& settings, const Pouring& pouring,
              const Pause& pause = {});

}  // namespace scree::land
