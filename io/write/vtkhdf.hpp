// VTKHDF 1.0, the version that ParaView 5.11 reads: an unstructured grid in one partition.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "scree/solver/parallel/mpi_communicator.hpp"

namespace scree::io {

// An array is fetched when its turn comes, so that only one is in memory at a time.
struct GridArray {
  std::string name;
  int components = 1;
  bool is_integer = false;  // stored as integers
  std::function<std::vector<double>()> fetch;
};

enum class CellKind { kVertex, kLine, kTriangle };

// One rank's share of a grid. All ranks give the same kind and arrays, even with no points.
struct GridPart {
  // A vertex for each point, a line for each two, or the triangles below.
  CellKind kind = CellKind::kVertex;
  std::int64_t point_count = 0;
  std::function<std::vector<double>()> positions;
  std::vector<std::array<int, 3>> triangles;
  std::vector<GridArray> point_data;
  std::vector<std::pair<const char*, std::string>> attributes;  // of the file's root
};

// Collective.
void write_vtkhdf(const std::filesystem::path& file, const GridPart& part,
                  const MpiCommunicator& ranks);

}  // namespace scree::io
