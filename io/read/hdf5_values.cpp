#include "scree/io/read/hdf5_values.hpp"

#include <utility>

#include "scree/io/write/hdf5_handle.hpp"
#include "scree/solver/core/errors.hpp"

namespace scree::io::reading {

void require_whole(bool holds, const std::filesystem::path& file) {
  if (!holds) throw bad_input(file.string() + " is cut off or damaged");
}

std::vector<double> read_dataset(const std::filesystem::path& file, const std::string& name) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Handle source(H5Fopen(file.c_str(), H5F_ACC_RDONLY, access_without_locks()));
  const Handle dataset(H5Dopen2(source, name.c_str(), H5P_DEFAULT));
  const hssize_t count = H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset)));
  // Frames are not compressed, so a value takes at least a byte.
  std::error_code ignored;
  require_whole(count >= 0 && std::cmp_less_equal(count, file_size(file, ignored)), file);
  std::vector<double> values(count);
  require_whole(count == 0 || H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT,
                                      values.data()) >= 0,
                file);
  return values;
}

std::vector<Vec3> read_places(const std::filesystem::path& file) {
  const std::vector<double> values = read_dataset(file, "VTKHDF/Points");
  std::vector<Vec3> places(values.size() / 3);
  for (std::size_t n = 0; n < places.size(); ++n)
    places[n] = {values[3 * n], values[3 * n + 1], values[3 * n + 2]};
  return places;
}

TriangleMesh read_triangles(const std::filesystem::path& file) {
  TriangleMesh mesh{read_places(file)};
  const std::vector<double> corners = read_dataset(file, "VTKHDF/Connectivity");
  require_whole(corners.size() % 3 == 0, file);
  mesh.triangles.resize(corners.size() / 3);
  for (std::size_t n = 0; n < corners.size(); ++n) {
    require_whole(corners[n] >= 0 && corners[n] < mesh.vertex_count(), file);
    mesh.triangles[n / 3][n % 3] = static_cast<int>(corners[n]);
  }
  return mesh;
}

std::string read_text_attribute(const std::filesystem::path& file, const char* name) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Handle source(H5Fopen(file.c_str(), H5F_ACC_RDONLY, access_without_locks()));
  const Handle attribute(H5Aopen(source, name, H5P_DEFAULT));
  const Handle type(H5Aget_type(attribute));
  if (attribute < 0 || H5Tget_class(type) != H5T_STRING || H5Tis_variable_str(type) != 0) return "";
  std::string text(H5Aget_storage_size(attribute), ' ');
  return H5Aread(attribute, type, text.data()) >= 0 ? text : "";
}

}  // namespace scree::io::reading
