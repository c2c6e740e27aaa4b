#include "scree/io/read/cloud_file.hpp"

#include <fmt/format.h>

#include "scree/io/read/degrees.hpp"
#include "scree/io/read/las.hpp"
#include "scree/io/read/mesh_file.hpp"
#include "scree/io/read/naming_file.hpp"

namespace scree::io {
namespace {

using namespace reading;

void warn_of_shift(const std::vector<std::string>& remarks, const Warn& warn) {
  for (const std::string& remark : remarks) {
    const std::string words = lower_case(remark);
    if (words.find("shift") == std::string::npos && words.find("offset") == std::string::npos)
      continue;
    warn(fmt::format(
        "the header says {}, but no shift or offset is applied; if the points need one, give it "
        "as the survey's `shift`",
        in_quotes(remark, 100)));
    return;
  }
}

CloudFile cloud_of(MeshFile file, const Warn& warn) {
  if (file.vertices.empty()) throw bad_input("the file holds no points; check its format");
  refuse_unnamed_degrees(extent_of(file.vertices));
  file.warn_if_coarse(warn);
  warn_of_shift(file.remarks, warn);
  if (!file.classes.empty() &&
      (file.has_odd_class || file.classes.size() != file.vertices.size())) {
    warn("the classes are ignored, as not every point has a whole number from 0 to 255");
    file.classes = {};
  }
  return {std::move(file.vertices), std::move(file.classes)};
}

}  // namespace

CloudFile read_cloud(const std::filesystem::path& file, const Warn& warn) {
  return naming_file(file, warn, [&](const Warn& named) {
    const std::string extension = extension_of(file);
    if (extension == ".las") return parse_las(file, named);
    if (extension == ".ply") return cloud_of(parse_ply(file, Faces::kSkip), named);
    if (names_point_rows(extension)) return cloud_of(parse_points(file), named);
    if (extension == ".laz") throw compressed_las();
    if (extension == ".e57") {
      throw bad_input(
          "E57 is not read; export the scan as LAS or PLY, or convert it with `pdal translate "
          "IN.e57 OUT.ply --writers.ply.storage_mode=\"little endian\"`");
    }
    throw bad_input(
        "the extension names no known format of point cloud; give .las, .ply or text (.xyz, .txt, "
        ".csv, .tsv, .pts, .asc)");
  });
}

}  // namespace scree::io
