#pragma once

#include <hdf5.h>

#include <utility>

namespace scree::io {

// Owns an HDF5 object of any kind.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  ~Handle() { close(); }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  operator hid_t() const { return id_; }
  bool close() { return id_ < 0 || H5Idec_ref(std::exchange(id_, H5I_INVALID_HID)) >= 0; }

 private:
  hid_t id_;
};

// Properties with which to open or create a file from one process. Parallel file systems often have
// no locks, and HDF5 forgives only ENOSYS, where Cray's DVS gives errno 524.
inline Handle access_without_locks() {
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_file_locking(access, false, true);
  return Handle(access);
}

}  // namespace scree::io
