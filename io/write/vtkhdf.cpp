#include "scree/io/write/vtkhdf.hpp"

#include "scree/io/write/hdf5_file.hpp"
#include "scree/io/write/vtkhdf_partitions.hpp"

namespace scree::io {
namespace {

constexpr double kVtkTypes[] = {1, 3, 5};  // of each CellKind

struct Layout {
  Rows points, cells;
  int corners = 1;            // of a cell
  EvenPartitions partitions;  // of the cells
};

std::int64_t file_bytes(const FieldSet& part, const Layout& layout) {
  constexpr std::int64_t kHeaders = 32768, kOfPartition = 32;
  std::int64_t components = 3;
  for (const FieldArray& array : part.point_data) components += array.components;
  return kHeaders + kOfPartition * layout.partitions.count() +
         8 * components * layout.points.total + (8 * (layout.corners + 1) + 1) * layout.cells.total;
}

// Each partition numbers its points from 0. A mesh keeps one partition, as a cut would repeat the
// points along it, and programs take its connectivity for rows of the whole file.
EvenPartitions partitions_of(CellKind kind, std::int64_t cells) {
  return kind == CellKind::kVertex ? partitions_for_readers(cells) : EvenPartitions(cells, 1);
}

std::vector<double> connectivity(const FieldSet& part, const Layout& layout) {
  std::vector<double> corners;
  corners.reserve(layout.corners * layout.cells.count);
  const std::int64_t first = layout.points.first;
  if (part.kind == CellKind::kTriangle) {
    for (const auto& triangle : part.triangles) {
      for (const int corner : triangle) corners.push_back(static_cast<double>(first + corner));
    }
    return corners;
  }
  for (std::int64_t point = first; point < first + part.point_count; ++point) {
    const std::int64_t start =
        layout.partitions.start(layout.partitions.of(point / layout.corners));
    corners.push_back(static_cast<double>(point - layout.corners * start));
  }
  return corners;
}

void write_counts(Hdf5File& out, const Layout& layout, bool first_rank) {
  const std::int64_t count = layout.partitions.count();
  const Rows rows{0, first_rank ? count : 0, count};
  std::vector<double> points, cells, corners;
  for (std::int64_t p = 0; p < rows.count; ++p) {
    const auto size = static_cast<double>(layout.partitions.size(p));
    points.push_back(count == 1 ? static_cast<double>(layout.points.total) : size);
    cells.push_back(size);
    corners.push_back(layout.corners * size);
  }
  out.add_dataset("VTKHDF/NumberOfPoints", Storage::kInt64, rows, 1, points);
  out.add_dataset("VTKHDF/NumberOfCells", Storage::kInt64, rows, 1, cells);
  out.add_dataset("VTKHDF/NumberOfConnectivityIds", Storage::kInt64, rows, 1, corners);
}

// Each partition lists a 0, and then where each of its cells ends. The 0 is written by the rank
// that has the partition's first cell, but the first rank writes the first, as there may be no
// cell.
void write_offsets(Hdf5File& out, const Layout& layout, bool first_rank) {
  const auto [first, count, total] = layout.cells;
  const EvenPartitions& partitions = layout.partitions;
  std::vector<double> offsets(first_rank ? 1 : 0);
  for (std::int64_t cell = first; cell < first + count; ++cell) {
    const std::int64_t before = cell - partitions.start(partitions.of(cell));
    if (before == 0 && cell > 0) offsets.push_back(0);
    offsets.push_back(static_cast<double>(layout.corners * (before + 1)));
  }
  const std::int64_t zeros_before = first_rank ? 0 : first == 0 ? 1 : partitions.of(first - 1) + 1;
  out.add_dataset("VTKHDF/Offsets", Storage::kInt64,
                  {first + zeros_before, std::ssize(offsets), total + partitions.count()}, 1,
                  offsets);
}

void write_cells(Hdf5File& out, const FieldSet& part, const Layout& layout) {
  const auto [first, count, total] = layout.cells;
  const int corners = layout.corners;
  out.add_dataset("VTKHDF/Connectivity", Storage::kInt64,
                  {corners * first, corners * count, corners * total}, 1,
                  connectivity(part, layout));
  const double type = kVtkTypes[static_cast<int>(part.kind)];
  out.add_dataset("VTKHDF/Types", Storage::kByte, layout.cells, 1, std::vector(count, type));
}

}  // namespace

void write_vtkhdf(const std::filesystem::path& file, const FieldSet& part,
                  const MpiCommunicator& ranks) {
  const int corners = static_cast<int>(part.kind) + 1;
  const std::int64_t cells =
      part.kind == CellKind::kTriangle ? std::ssize(part.triangles) : part.point_count / corners;
  const Rows cell_rows = rows_in_rank_order(cells, ranks);
  const Layout layout{rows_in_rank_order(part.point_count, ranks), cell_rows, corners,
                      partitions_of(part.kind, cell_rows.total)};

  Hdf5File out(file, file_bytes(part, layout), ranks);
  for (const char* group : {"VTKHDF", "VTKHDF/PointData", "VTKHDF/CellData", "VTKHDF/FieldData"}) {
    out.add_group(group);
  }
  out.add_attribute("VTKHDF", "Version", std::array{1, 0});
  out.add_attribute("VTKHDF", "Type", "UnstructuredGrid");
  for (const auto& [name, text] : part.attributes) out.add_attribute("/", name, text);
  write_counts(out, layout, ranks.rank() == 0);
  write_offsets(out, layout, ranks.rank() == 0);
  write_cells(out, part, layout);
  out.add_dataset("VTKHDF/Points", Storage::kDouble, layout.points, 3, part.positions());
  for (const FieldArray& array : part.point_data) {
    out.add_dataset("VTKHDF/PointData/" + array.name,
                    array.is_integer ? Storage::kInt64 : Storage::kDouble, layout.points,
                    array.components, array.fetch());
  }
  out.close();
}

}  // namespace scree::io
