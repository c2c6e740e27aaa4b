// What a file of faces or points holds, before any repair, and the parser for each format.
#pragma once

#include <vector>

#include "scree/io/read/text.hpp"
#include "scree/solver/geometry/triangle_mesh.hpp"

namespace scree::io::reading {

// Beyond this, a coordinate is a mark for missing data or a misread. Metres.
inline constexpr double kLargestCoordinate = 1e9;

inline bool is_coordinate(double value) { return fabs(value) <= kLargestCoordinate; }
inline bool is_place(Vec3 v) {
  return is_coordinate(v.x) && is_coordinate(v.y) && is_coordinate(v.z);
}

class MeshFile {
 public:
  std::vector<Vec3> vertices;
  bool single_precision = false;
  std::vector<std::uint8_t> classes;  // of the vertices that have one
  bool has_odd_class = false;         // that is no LAS class
  std::vector<std::string> remarks;   // the titles and comments above the data

  // Parses a coordinate, and notes how many digits the file spends on it.
  double coordinate(std::string_view word, const Lines& lines);
  // Adds a vertex from the next three words.
  void take_vertex(std::string_view& words, const Lines& lines);
  // Adds a vertex that was stored in binary.
  void add_vertex(Vec3 vertex);
  void add_class(double value);

  // A face is its corners in turn, counted from 0. They may name vertices that come later.
  void add_corner(std::int64_t vertex);
  void end_face() { face_ends_.push_back(corners_.size()); }
  bool has_faces() const { return !face_ends_.empty(); }
  std::size_t unused_vertices() const;

  void warn_if_coarse(const Warn& warn) const;

  TriangleMesh triangulated() &&;

 private:
  // The step, in metres, in which the file could store its largest coordinate; 0 if there is no
  // sign of one.
  double resolution() const;

  std::vector<int> corners_;
  std::vector<std::size_t> face_ends_;
  int fraction_digits_ = 0;  // the most significant digits in a number that has a fraction
  int whole_digits_ = 0;     // and in one that has none
};

enum class Faces { kKeep, kSkip };

MeshFile parse_obj(std::string bytes, const Warn& warn);
MeshFile parse_ply(const std::filesystem::path& file, Faces faces);
MeshFile parse_stl(std::string bytes);
MeshFile parse_vtp(const std::string& bytes);
MeshFile parse_points(const std::filesystem::path& file);
// Whether parse_points reads files of this extension, which is in lower case.
bool names_point_rows(std::string_view extension);

}  // namespace scree::io::reading
