// Keeps a second run out of a folder, such as a requeued job whose first try still lives.
#pragma once

#include <filesystem>

namespace scree::io {

// The system lets go when the process ends, however it ends. Where there is no such folder, or its
// file system has no locks, this does nothing.
class FolderLock {
 public:
  // Bad input if another process holds the folder.
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_;
};

}  // namespace scree::io
