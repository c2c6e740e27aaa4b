#include "scree/io/write/hdf5_file.hpp"

#include <fmt/format.h>

#include <utility>

#include "scree/io/write/text_file.hpp"

namespace scree::io {
namespace {

hid_t stored_type(Storage storage) {
  if (storage == Storage::kDouble) return H5T_IEEE_F64LE;
  return storage == Storage::kInt64 ? H5T_STD_I64LE : H5T_STD_U8LE;
}

}  // namespace

Rows rows_in_rank_order(std::int64_t count, const Communicator& ranks) {
  const auto own = static_cast<double>(count);
  return {static_cast<std::int64_t>(ranks.exclusive_sum(own)), count,
          static_cast<std::int64_t>(ranks.sum(own))};
}

Hdf5File::Hdf5File(std::filesystem::path file, std::int64_t bytes, const MpiCommunicator& ranks)
    : path_(std::move(file)), ranks_(ranks), file_(create(bytes)) {
  check(file_ >= 0, "create the file");
}

hid_t Hdf5File::create(std::int64_t bytes) const {
  // MPI-IO reports a refusal or a full disk without its cause, and HDF5 may then leave some ranks
  // waiting for others. A trial by one rank meets both beforehand.
  on_first_rank(ranks_, [&] { try_space(path_, bytes); });
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  check(H5Pset_fapl_mpio(access, ranks_.communicator(), MPI_INFO_NULL) >= 0, "start MPI-IO");
  // From the format of HDF5 1.8 on, the file's own structures have checksums.
  H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
  return H5Fcreate(path_.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access);
}

void Hdf5File::add_group(const std::string& name) {
  const Handle group(H5Gcreate2(file_, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  check(group >= 0, "add " + name);
}

void Hdf5File::add_attribute(const std::string& owner, const char* name,
                             std::span<const int> values) {
  const hsize_t size = values.size();
  add_attribute(owner, name, H5T_NATIVE_INT, Handle(H5Screate_simple(1, &size, nullptr)),
                values.data());
}

void Hdf5File::add_attribute(const std::string& owner, const char* name, std::string_view text) {
  // Without a closing NUL, which ParaView 5.11 would take for part of the text.
  const Handle type(H5Tcopy(H5T_C_S1));
  H5Tset_size(type, text.size());
  H5Tset_strpad(type, H5T_STR_NULLPAD);
  add_attribute(owner, name, type, Handle(H5Screate(H5S_SCALAR)), std::string(text).c_str());
}

void Hdf5File::add_attribute(const std::string& owner, const char* name, hid_t type, hid_t space,
                             const void* values) {
  const Handle object(H5Oopen(file_, owner.c_str(), H5P_DEFAULT));
  const Handle attribute(H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(attribute, type, values) >= 0, fmt::format("add {}", name));
}

void Hdf5File::add_dataset(const std::string& name, Storage storage, Rows rows, int columns,
                           std::span<const double> values) {
  if (std::ssize(values) != rows.count * columns) throw std::length_error(name + " is ragged");
  const int dimensions = columns == 1 ? 1 : 2;
  const auto width = static_cast<hsize_t>(columns);
  const hsize_t whole[] = {static_cast<hsize_t>(rows.total), width};
  const hsize_t start[] = {static_cast<hsize_t>(rows.first), 0};
  const hsize_t count[] = {static_cast<hsize_t>(rows.count), width};

  const Handle space(H5Screate_simple(dimensions, whole, nullptr));
  const Handle link(H5Pcreate(H5P_LINK_CREATE));
  H5Pset_create_intermediate_group(link, 1);
  const Handle dataset(
      H5Dcreate2(file_, name.c_str(), stored_type(storage), space, link, H5P_DEFAULT, H5P_DEFAULT));
  check(dataset >= 0, "add " + name);

  // Each rank's rows are one run of bytes, so independent writes lose little to collective ones.
  // They need no gathering buffers, and a rank that fails keeps no other waiting.
  const Handle memory(H5Screate_simple(dimensions, count, nullptr));
  check(values.empty() ||
            (H5Sselect_hyperslab(space, H5S_SELECT_SET, start, nullptr, count, nullptr) >= 0 &&
             H5Dwrite(dataset, H5T_NATIVE_DOUBLE, memory, space, H5P_DEFAULT, values.data()) >= 0),
        "fill " + name);
}

void Hdf5File::flush() { check(H5Fflush(file_, H5F_SCOPE_GLOBAL) >= 0, "flush the file"); }

void Hdf5File::close() { check(file_.close(), "finish the file"); }

void Hdf5File::check(bool fine, std::string_view action) const {
  if (ranks_.any(!fine)) throw write_failure(path_, fmt::format("HDF5 could not {}", action));
}

}  // namespace scree::io
