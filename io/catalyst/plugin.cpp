#include "scree/io/catalyst/plugin.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>

#include "scree/solver/core/errors.hpp"

namespace scree::io::insitu {
namespace {

namespace fs = std::filesystem;

constexpr const char* kOverride = "SCREE_CATALYST_PLUGIN";
constexpr const char* kFileName = SCREE_PLUGIN_FILE;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

// A program in the build tree takes that tree's plug-in, not an older one that is installed.
std::vector<fs::path> folders_to_search() {
  std::error_code ignored;
  const fs::path program = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  return {(program / SCREE_PLUGINS_FROM_PROGRAM).lexically_normal(),
          (program / "../lib/scree").lexically_normal(), SCREE_PLUGINS_INSTALLED,
          SCREE_PLUGINS_BUILT};
}

}  // namespace

fs::path find_plugin() {
  if (const char* chosen = std::getenv(kOverride); chosen != nullptr && *chosen != '\0') {
    if (is_file(chosen)) return fs::absolute(chosen);
    throw bad_input(
        fmt::format("{}: there is no Catalyst plug-in here. Set {} to the file {}, or "
                    "unset it.",
                    chosen, kOverride, kFileName));
  }
  const std::vector<fs::path> folders = folders_to_search();
  for (const fs::path& folder : folders) {
    if (is_file(folder / kFileName)) return folder / kFileName;
  }
  throw bad_input(fmt::format(
      "{}: the Catalyst plug-in is missing. Build Scree with ParaView installed, set {} to the "
      "file, or run with --set 'catalyst.scripts=[]'.",
      (folders.front() / kFileName).string(), kOverride));
}

std::unique_ptr<Adaptor> load_plugin(const fs::path& plugin) {
  // Global, because Python's extension modules expect to find Python already loaded. It is never
  // closed, because neither Python nor ParaView can be unloaded.
  void* library = dlopen(plugin.c_str(), RTLD_LAZY | RTLD_GLOBAL);
  void* make = library == nullptr ? nullptr : dlsym(library, kMakeAdaptor);
  if (make == nullptr) {
    throw bad_input(
        fmt::format("{}: cannot load the Catalyst plug-in ({}). Build it with this "
                    "Scree, against the ParaView that is installed.",
                    plugin.string(), dlerror()));
  }
  try {
    return std::unique_ptr<Adaptor>(reinterpret_cast<MakeAdaptor*>(make)());
  } catch (const std::runtime_error& error) {
    throw bad_input(fmt::format("{}: {}", plugin.string(), error.what()));
  }
}

}  // namespace scree::io::insitu
