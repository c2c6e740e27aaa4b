#include "scree/solver/driver/modules.hpp"

#include <algorithm>

#include "scree/solver/coupling/grain_drag.hpp"
#include "scree/solver/coupling/point_module.hpp"
#include "scree/solver/dem/blocks/block_module.hpp"
#include "scree/solver/dem/grains/grain_module.hpp"

namespace scree {

// Register a module here, after any that it couples to.
std::vector<ModuleType> module_types() {
  return {dem::block_module(), coupling::point_module(), grains::grain_module(),
          coupling::grain_drag_module()};
}

std::vector<ModuleType> module_types(const Scene& scene) {
  std::vector<ModuleType> types = module_types();
  std::erase_if(types, [&](const ModuleType& type) { return !type.is_needed(scene); });
  return types;
}

// The blocks' module is always needed.
bool has_only_blocks(const Scene& scene) { return module_types(scene).size() == 1; }

std::vector<Channel> empty_channels(const Scene& scene) {
  std::vector<Channel> channels;
  for (const ModuleType& type : module_types()) {
    for (Channel& channel : type.empty_channels(scene)) {
      if (std::ranges::count(channels, channel.name, &Channel::name) == 0)
        channels.push_back(std::move(channel));
    }
  }
  return channels;
}

}  // namespace scree
