// One HDF5 file that all ranks write. Every call is collective, and fails on all ranks or on none.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "scree/io/write/hdf5_handle.hpp"
#include "scree/solver/parallel/mpi_communicator.hpp"

namespace scree::io {

// The rows of a dataset that are this rank's.
struct Rows {
  std::int64_t first = 0, count = 0, total = 0;
};

// Collective. Lays the ranks' rows end to end.
Rows rows_in_rank_order(std::int64_t count, const Communicator& ranks);

enum class Storage { kDouble, kInt64, kByte };

class Hdf5File {
 public:
  // `bytes` is at least the size that the file will have.
  Hdf5File(std::filesystem::path file, std::int64_t bytes, const MpiCommunicator& ranks);

  // Datasets make the groups in their names by themselves.
  void add_group(const std::string& name);
  void add_attribute(const std::string& owner, const char* name, std::span<const int> values);
  void add_attribute(const std::string& owner, const char* name, std::string_view text);
  // With one column, the dataset has one dimension.
  void add_dataset(const std::string& name, Storage storage, Rows rows, int columns,
                   std::span<const double> values);
  // Waits until the data of every rank is on the disk.
  void flush();
  void close();

 private:
  hid_t create(std::int64_t bytes) const;
  void add_attribute(const std::string& owner, const char* name, hid_t type, hid_t space,
                     const void* values);
  void check(bool fine, std::string_view action) const;

  std::filesystem::path path_;
  const MpiCommunicator& ranks_;
  Handle file_;
};

}  // namespace scree::io
