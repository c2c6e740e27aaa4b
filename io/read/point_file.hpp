// Material points with their state: a file of points that a run has written, or a table in text.
// It needs no MPI. A fault is bad input that names the file.
#pragma once

#include <filesystem>
#include <memory>

#include "scree/solver/scene/point_table.hpp"

namespace scree::io {

// An array that points may have. One of 3 numbers is a vector, one of 6 a symmetric tensor, and one
// of 9 a matrix.
struct PointArray {
  std::string name;
  int size = 1;
  std::string unit;  // that a table's heading is converted to; empty if it has none
};

// All the numbers are finite. The material of a table's point is an index into `materials`.
class PointFile {
 public:
  // Any array but the `known` ones is refused, and so is a file without `position`.
  PointFile(std::filesystem::path file, const std::vector<PointArray>& known);

  const std::filesystem::path& path() const { return file_; }
  bool is_table() const;
  // Its arrays, with the width of their rows and the function that reads them all.
  const PointTable& rows() const { return rows_; }
  // The names in a table's column `material`, as far as it has been read.
  const std::vector<std::string>& materials() const { return *materials_; }

 private:
  std::filesystem::path file_;
  std::shared_ptr<std::vector<std::string>> materials_;
  PointTable rows_;
};

namespace reading {

inline constexpr std::size_t kPointsInPiece = 16384;

// Its messages leave the file's name to the caller.
PointTable open_point_table(const std::filesystem::path& file, const std::vector<PointArray>& known,
                            const std::shared_ptr<std::vector<std::string>>& materials);

}  // namespace reading
}  // namespace scree::io
