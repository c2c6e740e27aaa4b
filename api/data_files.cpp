#include "scree/api/data_files.hpp"

#include "scree/solver/core/errors.hpp"

namespace scree::api {

namespace fs = std::filesystem;

// An installed program has its own copy, wherever it is moved. One in the build tree has none.
fs::path data_file(const fs::path& name) {
  std::error_code ignored;
  const fs::path program = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  const fs::path installed = (program / SCREE_DATA_FROM_PROGRAM / name).lexically_normal();
  for (const fs::path& path : {installed, fs::path(SCREE_SOURCE) / name}) {
    if (fs::exists(path, ignored)) return path;
  }
  throw bad_input(installed.string() + ": this part of Scree is missing. Install Scree again.");
}

}  // namespace scree::api
