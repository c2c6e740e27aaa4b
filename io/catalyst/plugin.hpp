// Finds and loads the Catalyst plug-in. Both throw bad input, and neither is collective.
#pragma once

#include <filesystem>
#include <memory>

#include "scree/io/catalyst/adaptor.hpp"

namespace scree::io::insitu {

std::filesystem::path find_plugin();
std::unique_ptr<Adaptor> load_plugin(const std::filesystem::path& plugin);

}  // namespace scree::io::insitu
