#include "scree/io/write/path_grid.hpp"

namespace scree::io {
namespace {

constexpr double kVtkPolyLine = 4;
constexpr std::size_t kPointsAtOnce = 1 << 15;

hid_t create_file(const Draft& draft, std::int64_t paths, std::int64_t points) {
  constexpr std::int64_t kHeaders = 32768, kPathBytes = 3 * 8 + 1, kPointBytes = 8 * 8;
  // HDF5 does not recover from a file that it cannot finish.
  try_space(draft.path(), kHeaders + kPathBytes * paths + kPointBytes * points);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return H5Fcreate(draft.path().c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access_without_locks());
}

bool add_attribute(hid_t owner, const char* name, hid_t type, hid_t space, const void* values) {
  const Handle attribute(H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
  return H5Awrite(attribute, type, values) >= 0;
}

}  // namespace

PathGrid::PathGrid(const std::filesystem::path& file, std::int64_t paths, std::int64_t points)
    : draft_(file), file_(create_file(draft_, paths, points)) {
  add_header(paths, points);
  places_ = &add_array("VTKHDF/Points", H5T_IEEE_F64LE, points, 3);
  corners_ = &add_array("VTKHDF/Connectivity", H5T_STD_I64LE, points);
  offsets_ = &add_array("VTKHDF/Offsets", H5T_STD_I64LE, paths + 1);
  types_ = &add_array("VTKHDF/Types", H5T_STD_U8LE, paths);
  run_ = &add_array("VTKHDF/CellData/run", H5T_STD_I64LE, paths);
  id_ = &add_array("VTKHDF/CellData/id", H5T_STD_I64LE, paths);
  speed_ = &add_array("VTKHDF/PointData/speed", H5T_IEEE_F64LE, points);
  spin_ = &add_array("VTKHDF/PointData/spin", H5T_IEEE_F64LE, points);
  height_ = &add_array("VTKHDF/PointData/height", H5T_IEEE_F64LE, points);
  time_ = &add_array("VTKHDF/PointData/time", H5T_IEEE_F64LE, points);
  offsets_->waiting = {0};
}

void PathGrid::add_header(std::int64_t paths, std::int64_t points) {
  for (const char* name : {"VTKHDF", "VTKHDF/PointData", "VTKHDF/CellData", "VTKHDF/FieldData"})
    check(Handle(H5Gcreate2(file_, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)) >= 0);
  const Handle root(H5Gopen2(file_, "VTKHDF", H5P_DEFAULT));

  constexpr int kVersion[] = {1, 0};
  constexpr hsize_t kTwo = 2;
  check(add_attribute(root, "Version", H5T_NATIVE_INT, Handle(H5Screate_simple(1, &kTwo, nullptr)),
                      kVersion));
  // Without a closing NUL, which ParaView 5.11 would take for part of the text.
  const std::string kind = "UnstructuredGrid";
  const Handle text(H5Tcopy(H5T_C_S1));
  H5Tset_size(text, kind.size());
  H5Tset_strpad(text, H5T_STR_NULLPAD);
  check(add_attribute(root, "Type", text, Handle(H5Screate(H5S_SCALAR)), kind.c_str()));

  const auto add_count = [&](const char* name, std::int64_t count) {
    add_array(name, H5T_STD_I64LE, 1).waiting = {static_cast<double>(count)};
  };
  add_count("VTKHDF/NumberOfPoints", points);
  add_count("VTKHDF/NumberOfCells", paths);
  add_count("VTKHDF/NumberOfConnectivityIds", points);
}

PathGrid::Array& PathGrid::add_array(const char* name, hid_t type, std::int64_t rows,
                                     hsize_t columns) {
  const hsize_t size[] = {static_cast<hsize_t>(rows), columns};
  const Handle space(H5Screate_simple(columns == 1 ? 1 : 2, size, nullptr));
  const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_obj_track_times(creation, false);
  Array& array = arrays_.emplace_back(
      H5Dcreate2(file_, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT), columns);
  check(array.dataset >= 0);
  return array;
}

void PathGrid::add(const Path& path) {
  for (const Vec3 place : path.places) {
    places_->waiting.insert(places_->waiting.end(), {place.x, place.y, place.z});
    corners_->waiting.push_back(static_cast<double>(points_++));
  }
  offsets_->waiting.push_back(static_cast<double>(points_));
  types_->waiting.push_back(kVtkPolyLine);
  run_->waiting.push_back(static_cast<double>(path.run));
  id_->waiting.push_back(static_cast<double>(path.id));
  for (const auto& [array, values] : {std::pair{speed_, &path.speed},
                                      {spin_, &path.spin},
                                      {height_, &path.height},
                                      {time_, &path.time}}) {
    array->waiting.insert(array->waiting.end(), values->begin(), values->end());
  }
  if (corners_->waiting.size() >= kPointsAtOnce) write_waiting();
}

void PathGrid::write_waiting() {
  for (Array& array : arrays_) {
    if (array.waiting.empty()) continue;
    const hsize_t start[] = {array.written, 0};
    const hsize_t count[] = {array.waiting.size() / array.columns, array.columns};
    const Handle space(H5Dget_space(array.dataset));
    const Handle memory(H5Screate_simple(array.columns == 1 ? 1 : 2, count, nullptr));
    check(H5Sselect_hyperslab(space, H5S_SELECT_SET, start, nullptr, count, nullptr) >= 0 &&
          H5Dwrite(array.dataset, H5T_NATIVE_DOUBLE, memory, space, H5P_DEFAULT,
                   array.waiting.data()) >= 0);
    array.written += count[0];
    array.waiting.clear();
  }
}

void PathGrid::publish() {
  write_waiting();
  for (Array& array : arrays_) check(array.dataset.close());
  check(file_.close());
  draft_.publish();
}

void PathGrid::check(bool fine) const {
  if (!fine) throw draft_.failure("HDF5 could not fill the file");
}

}  // namespace scree::io
