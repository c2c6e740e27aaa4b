#include "scree/io/write/geometry_files.hpp"

#include <fmt/format.h>

#include <bit>

#include "scree/io/write/number_cell.hpp"
#include "scree/io/write/text_file.hpp"

namespace scree::io {
namespace {

template <class T>
void add_bytes(std::string& bytes, const T& value) {
  bytes.append(std::bit_cast<std::array<char, sizeof(T)>>(value).data(), sizeof(T));
}

// add(k, bytes) appends record k.
template <class Add>
void write_records(TextFile& file, std::size_t count, const Add& add) {
  constexpr std::size_t kBatch = 1 << 20;
  std::string bytes;
  for (std::size_t k = 0; k < count; ++k) {
    add(k, bytes);
    if (bytes.size() < kBatch && k + 1 < count) continue;
    file.append(bytes);
    bytes.clear();
  }
}

std::string ply_start(std::size_t vertices, const std::string& label) {
  return fmt::format(
      "ply\nformat binary_{}_endian 1.0\n{}element vertex {}\n"
      "property double x\nproperty double y\nproperty double z\n",
      std::endian::native == std::endian::little ? "little" : "big",
      label.empty() ? "" : "comment " + label + "\n", vertices);
}

void write_csv(TextFile& file, std::span<const Vec3> points, std::span<const CloudColumn> columns) {
  file.append("x,y,z");
  for (const CloudColumn& column : columns) file.append("," + column.name);
  file.append("\n");
  write_records(file, points.size(), [&](std::size_t k, std::string& text) {
    const auto end = std::back_inserter(text);
    fmt::format_to(end, "{},{},{}", points[k].x, points[k].y, points[k].z);
    for (const CloudColumn& column : columns) text.append(",").append(number_cell(column.at(k)));
    text += '\n';
  });
}

void write_ply(TextFile& file, std::span<const Vec3> points, std::span<const CloudColumn> columns,
               const std::string& label) {
  std::string header = ply_start(points.size(), label);
  for (const CloudColumn& column : columns) {
    const bool is_normal = column.name == "nx" || column.name == "ny" || column.name == "nz";
    header += fmt::format("property float {}{}\n", is_normal ? "" : "scalar_", column.name);
  }
  file.append(header + "end_header\n");
  write_records(file, points.size(), [&](std::size_t k, std::string& bytes) {
    add_bytes(bytes, points[k]);
    for (const CloudColumn& column : columns) add_bytes(bytes, column.at(k));
  });
}

}  // namespace

void write_cloud(const std::filesystem::path& file, std::span<const Vec3> points,
                 std::span<const CloudColumn> columns, const std::string& label) {
  TextFile out(file);
  file.extension() == ".csv" ? write_csv(out, points, columns)
                             : write_ply(out, points, columns, label);
  out.close();
}

void write_mesh(const std::filesystem::path& file, const TriangleMesh& mesh,
                const std::string& label) {
  TextFile out(file);
  out.append(fmt::format("{}element face {}\nproperty list uchar int vertex_indices\nend_header\n",
                         ply_start(mesh.vertices.size(), label), mesh.triangles.size()));
  write_records(out, mesh.vertices.size(),
                [&](std::size_t k, std::string& bytes) { add_bytes(bytes, mesh.vertices[k]); });
  write_records(out, mesh.triangles.size(), [&](std::size_t k, std::string& bytes) {
    bytes += '\3';
    add_bytes(bytes, mesh.triangles[k]);
  });
  out.close();
}

}  // namespace scree::io
