#include "scree/io/read/point_file.hpp"

#include <fmt/format.h>

#include <cmath>

#include "scree/io/read/naming_file.hpp"
#include "scree/io/write/hdf5_handle.hpp"

namespace scree::io {
namespace {

using std::filesystem::path;

Error damaged_points() {
  return bad_input(
      "it is cut off, damaged, or no file of points; name the final/points.hdf of an earlier run");
}

Handle open_frame(const path& file) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return Handle(H5Fopen(file.c_str(), H5F_ACC_RDONLY, access_without_locks()));
}

std::string dataset_of(const std::string& array) {
  return array == "position" ? "VTKHDF/Points" : "VTKHDF/PointData/" + array;
}

// The rows and the columns of an array.
std::array<hsize_t, 2> extent_of(hid_t frame, const std::string& array) {
  const Handle dataset(H5Dopen2(frame, dataset_of(array).c_str(), H5P_DEFAULT));
  const Handle space(H5Dget_space(dataset));
  const int rank = H5Sget_simple_extent_ndims(space);
  if (rank != 1 && rank != 2) throw damaged_points();
  std::array<hsize_t, 2> extent{0, 1};
  H5Sget_simple_extent_dims(space, extent.data(), nullptr);
  return extent;
}

std::vector<std::string> array_names(hid_t frame) {
  const Handle group(H5Gopen2(frame, "VTKHDF/PointData", H5P_DEFAULT));
  std::vector<std::string> names{"position"};
  const auto add = [](hid_t /*group*/, const char* name, const H5L_info_t* /*info*/, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return herr_t{0};
  };
  if (H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names) < 0)
    throw damaged_points();
  return names;
}

// Fills the array's columns of `rows`, which start at the file's row `first`.
void read_array(hid_t frame, const PointTable::Array& array, hsize_t first, int width,
                std::vector<double>& rows) {
  const Handle dataset(H5Dopen2(frame, dataset_of(array.name).c_str(), H5P_DEFAULT));
  const Handle in_file(H5Dget_space(dataset));
  const hsize_t start[] = {first, 0},
                count[] = {rows.size() / width, static_cast<hsize_t>(array.size)};
  const Handle in_memory(H5Screate_simple(H5Sget_simple_extent_ndims(in_file), count, nullptr));
  std::vector<double> values(count[0] * count[1]);
  if (H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start, nullptr, count, nullptr) < 0 ||
      H5Dread(dataset, H5T_NATIVE_DOUBLE, in_memory, in_file, H5P_DEFAULT, values.data()) < 0)
    throw damaged_points();
  for (std::size_t n = 0; n < values.size(); ++n) {
    if (!std::isfinite(values[n])) {
      throw bad_input(fmt::format("point {} has a `{}` of {}; take an earlier frame",
                                  first + n / array.size, array.name, values[n]));
    }
    rows[n / array.size * width + array.first + n % array.size] = values[n];
  }
}

PointTable open_point_frame(const path& file, const std::vector<PointArray>& known) {
  const Handle frame = open_frame(file);
  const hsize_t count = extent_of(frame, "position")[0];
  const std::vector<std::string> names = array_names(frame);
  if (std::ranges::count(names, "mass") == 0) throw damaged_points();
  PointTable table{.width = 0};
  for (const std::string& name : names) {
    const auto wanted = std::ranges::find(known, name, &PointArray::name);
    if (wanted == known.end()) {
      throw bad_input(fmt::format(
          "its array {} is none that material points have, and would be ignored; remove it",
          reading::in_quotes(name)));
    }
    if (extent_of(frame, name) != std::array{count, static_cast<hsize_t>(wanted->size)})
      throw damaged_points();
    table.arrays.push_back({name, table.width, wanted->size});
    table.width += wanted->size;
  }
  table.each_piece = [file, count, layout = table](const PointTable::Visit& visit) {
    const Handle source = open_frame(file);
    std::vector<double> rows;
    for (hsize_t first = 0; first < count; first += reading::kPointsInPiece) {
      rows.resize(std::min<hsize_t>(reading::kPointsInPiece, count - first) * layout.width);
      for (const PointTable::Array& array : layout.arrays)
        read_array(source, array, first, layout.width, rows);
      visit(rows);
    }
  };
  return table;
}

}  // namespace

PointFile::PointFile(std::filesystem::path file, const std::vector<PointArray>& known)
    : file_(std::move(file)), materials_(std::make_shared<std::vector<std::string>>()) {
  rows_ = reading::naming_file(file_, {}, [&](const Warn& /*named*/) {
    return is_table() ? reading::open_point_table(file_, known, materials_)
                      : open_point_frame(file_, known);
  });
  rows_.file = file_.string();
  rows_.each_piece = [name = file_, read = rows_.each_piece](const PointTable::Visit& visit) {
    reading::naming_file(name, {}, [&](const Warn& /*named*/) { read(visit); });
  };
}

bool PointFile::is_table() const {
  const std::string extension = reading::extension_of(file_);
  return extension != ".hdf" && extension != ".vtkhdf" && extension != ".h5";
}

}  // namespace scree::io
