#include "scree/io/write/vtkhdf.hpp"

#include "scree/io/write/hdf5_file.hpp"

namespace scree::io {
namespace {

constexpr double kVtkTypes[] = {1, 3, 5};  // of each CellKind

struct Layout {
  Rows points, cells;
  int corners = 1;  // of a cell
};

std::int64_t file_bytes(const FieldSet& part, const Layout& layout) {
  constexpr std::int64_t kHeaders = 32768;
  std::int64_t components = 3;
  for (const FieldArray& array : part.point_data) components += array.components;
  return kHeaders + 8 * components * layout.points.total +
         (8 * (layout.corners + 1) + 1) * layout.cells.total;
}

std::vector<double> sequence(std::int64_t first, std::int64_t count, int stride) {
  std::vector<double> values(count);
  for (std::int64_t i = 0; i < count; ++i) values[i] = static_cast<double>((first + i) * stride);
  return values;
}

std::vector<double> connectivity(const FieldSet& part, std::int64_t first_point) {
  if (part.kind != CellKind::kTriangle) return sequence(first_point, part.point_count, 1);
  std::vector<double> corners;
  corners.reserve(3 * part.triangles.size());
  for (const auto& triangle : part.triangles) {
    for (const int corner : triangle) corners.push_back(static_cast<double>(first_point + corner));
  }
  return corners;
}

void write_counts(Hdf5File& out, const Layout& layout, bool first_rank) {
  const Rows row{0, first_rank ? 1 : 0, 1};
  const auto write = [&](const char* name, std::int64_t count) {
    out.add_dataset(name, Storage::kInt64, row, 1, sequence(count, row.count, 1));
  };
  write("VTKHDF/NumberOfPoints", layout.points.total);
  write("VTKHDF/NumberOfCells", layout.cells.total);
  write("VTKHDF/NumberOfConnectivityIds", layout.corners * layout.cells.total);
}

void write_cells(Hdf5File& out, const FieldSet& part, const Layout& layout, bool last_rank) {
  const auto [first, count, total] = layout.cells;
  const int corners = layout.corners;
  out.add_dataset("VTKHDF/Connectivity", Storage::kInt64,
                  {corners * first, corners * count, corners * total}, 1,
                  connectivity(part, layout.points.first));
  // Where each cell starts, and then where the last one ends.
  const Rows offsets{first, count + (last_rank ? 1 : 0), total + 1};
  out.add_dataset("VTKHDF/Offsets", Storage::kInt64, offsets, 1,
                  sequence(first, offsets.count, corners));
  const double type = kVtkTypes[static_cast<int>(part.kind)];
  out.add_dataset("VTKHDF/Types", Storage::kByte, layout.cells, 1, std::vector(count, type));
}

}  // namespace

void write_vtkhdf(const std::filesystem::path& file, const FieldSet& part,
                  const MpiCommunicator& ranks) {
  const int corners = static_cast<int>(part.kind) + 1;
  const std::int64_t cells =
      part.kind == CellKind::kTriangle ? std::ssize(part.triangles) : part.point_count / corners;
  const Layout layout{rows_in_rank_order(part.point_count, ranks), rows_in_rank_order(cells, ranks),
                      corners};

  Hdf5File out(file, file_bytes(part, layout), ranks);
  for (const char* group : {"VTKHDF", "VTKHDF/PointData", "VTKHDF/CellData", "VTKHDF/FieldData"}) {
    out.add_group(group);
  }
  out.add_attribute("VTKHDF", "Version", std::array{1, 0});
  out.add_attribute("VTKHDF", "Type", "UnstructuredGrid");
  for (const auto& [name, text] : part.attributes) out.add_attribute("/", name, text);
  write_counts(out, layout, ranks.rank() == 0);
  write_cells(out, part, layout, ranks.rank() == ranks.size() - 1);
  out.add_dataset("VTKHDF/Points", Storage::kDouble, layout.points, 3, part.positions());
  for (const FieldArray& array : part.point_data) {
    out.add_dataset("VTKHDF/PointData/" + array.name,
                    array.is_integer ? Storage::kInt64 : Storage::kDouble, layout.points,
                    array.components, array.fetch());
  }
  out.close();
}

}  // namespace scree::io
