#include "scree/io/write/folder_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <thread>

#include "scree/solver/core/errors.hpp"

namespace scree::io {

FolderLock::FolderLock(const std::filesystem::path& folder)
    : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  // A run that was killed a moment ago may not be gone yet.
  constexpr int kTries = 100;
  for (int tries = 0; tries < kTries; ++tries) {
    if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
  }
  close(descriptor_);
  throw bad_input(folder.string() +
                  ": another run is writing here. Stop it, or choose another folder with -o.");
}

FolderLock::~FolderLock() {
  if (descriptor_ >= 0) close(descriptor_);
}

}  // namespace scree::io
