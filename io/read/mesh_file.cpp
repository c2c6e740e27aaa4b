#include "scree/io/read/mesh_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <span>

#include "scree/solver/geometry/repair.hpp"

namespace scree::io::reading {
namespace {

// The default of printf and of C++ streams. Numbers with fewer digits were typed, and are exact.
constexpr int kDefaultDigits = 6;

// Metres. Single precision stays within this up to 32 km from the origin.
constexpr double kCoarsestResolution = 2e-3;

struct Spelling {
  int significant_digits = 0;
  bool has_exponent = false;
};

Spelling spelling_of(std::string_view number) {
  // An exponent is a letter, a sign and at most three digits.
  constexpr std::size_t kLongestExponent = 5;
  const std::size_t size = number.size();
  for (std::size_t k = size - min(size, kLongestExponent); k < number.size(); ++k) {
    if (number[k] > '9') number = number.substr(0, k);
  }
  const bool has_exponent = number.size() < size;
  while (!number.empty() && number.front() < '1') number.remove_prefix(1);
  const bool has_point = number.find('.') != std::string_view::npos;
  return {static_cast<int>(number.size()) - has_point, has_exponent};
}

// Numbers that went through single precision stay multiples of its step, however they are stored
// afterwards. Round numbers are too, but only a rounded one needs the last bit.
bool shows_step(const std::vector<Vec3>& vertices, int axis, double step) {
  const auto all_multiples_of = [&](double unit) {
    return std::ranges::all_of(vertices,
                               [&](Vec3 v) { return floor(v[axis] / unit) == v[axis] / unit; });
  };
  return all_multiples_of(step) && !all_multiples_of(2 * step);
}

}  // namespace

double MeshFile::coordinate(std::string_view word, const Lines& lines) {
  if (word.empty()) throw lines.fault("a coordinate is missing; give x, y and z");
  const std::optional<double> value = to_real(word);
  if (!value || !is_coordinate(*value)) {
    throw lines.fault(
        fmt::format("{} is not a coordinate; write a finite number of metres, such as -1234.5",
                    in_quotes(word)));
  }
  const auto [digits, has_exponent] = spelling_of(word);
  if (has_exponent) {
    fraction_digits_ = std::max({fraction_digits_, digits, kDefaultDigits});
  } else {
    int& most = *value == floor(*value) ? whole_digits_ : fraction_digits_;
    most = max(most, digits);
  }
  return *value;
}

void MeshFile::take_vertex(std::string_view& words, const Lines& lines) {
  Vec3& vertex = vertices.emplace_back();
  for (int axis = 0; axis < 3; ++axis) vertex[axis] = coordinate(take_word(words), lines);
}

void MeshFile::add_vertex(Vec3 vertex) {
  vertices.push_back(vertex);
  if (!is_place(vertex)) {
    throw bad_input(fmt::format(
        "vertex {} is at ({}, {}, {}), which is no place; remove it, or export the file again",
        vertices.size(), vertex.x, vertex.y, vertex.z));
  }
}

void MeshFile::add_class(double value) {
  const bool fits = value >= 0 && value <= UINT8_MAX && value == floor(value);
  has_odd_class = has_odd_class || !fits;
  classes.push_back(fits ? static_cast<std::uint8_t>(value) : 0);
}

void MeshFile::add_corner(std::int64_t vertex) {
  corners_.push_back(static_cast<int>(clamp<std::int64_t>(vertex, INT_MIN, INT_MAX)));
}

std::size_t MeshFile::unused_vertices() const {
  std::vector<bool> used(vertices.size());
  for (const std::size_t corner : corners_) {
    if (corner < used.size()) used[corner] = true;
  }
  return std::count(used.begin(), used.end(), false);
}

double MeshFile::resolution() const {
  double largest = 0;
  int largest_axis = 0;
  for (const Vec3& vertex : vertices) {
    for (int axis = 0; axis < 3; ++axis) {
      if (fabs(vertex[axis]) <= largest) continue;
      largest = fabs(vertex[axis]);
      largest_axis = axis;
    }
  }
  if (largest < 1) return 0;
  double step = std::ldexp(double{std::numeric_limits<float>::epsilon()}, std::ilogb(largest));
  if (!single_precision && !shows_step(vertices, largest_axis, step)) step = 0;
  if (fraction_digits_ < max(kDefaultDigits, whole_digits_)) return step;
  return max(step, std::pow(10.0, floor(std::log10(largest)) + 1 - fraction_digits_));
}

void MeshFile::warn_if_coarse(const Warn& warn) const {
  const double step = resolution();
  if (step <= kCoarsestResolution) return;
  warn(
      fmt::format("the file's precision is too coarse for its coordinates, which it holds only "
                  "to {:.2g} m; export it in double precision, or about a local origin",
                  step));
}

TriangleMesh MeshFile::triangulated() && {
  TriangleMesh mesh{std::move(vertices), {}};
  std::size_t start = 0;
  for (std::size_t face = 0; face < face_ends_.size(); start = face_ends_[face++]) {
    const auto corners = std::span(corners_).subspan(start, face_ends_[face] - start);
    for (const int corner : corners) {
      if (corner >= 0 && corner < mesh.vertex_count()) continue;
      throw bad_input(fmt::format(
          "face {} names vertex index {}, out of range for {} vertices; export the file again",
          face + 1, corner, mesh.vertex_count()));
    }
    add_polygon(mesh, corners);
  }
  return mesh;
}

}  // namespace scree::io::reading
