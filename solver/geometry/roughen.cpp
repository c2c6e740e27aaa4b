#include <algorithm>
#include <string>
#include <unordered_map>

#include "scree/physics/noise.hpp"
#include "scree/solver/core/errors.hpp"
#include "scree/solver/geometry/primitives.hpp"

namespace scree {
namespace {

constexpr double kEdgesPerWavelength = 4;
constexpr int kMostMillionTriangles = 20;

// Cuts each triangle into rows parallel to its shortest side, so that a long thin triangle becomes
// one strip. Neighbours share the points of their common edge, and so leave no T-junction.
class Subdivider {
 public:
  Subdivider(const TriangleMesh& coarse, double spacing)
      : coarse_(coarse), spacing_(spacing), fine_{coarse.vertices, {}} {}

  double expected_triangles() const {
    double count = 0;
    for (const auto& triangle : coarse_.triangles) {
      const auto [apex, b, c] = apex_first(triangle);
      count += max(segments(apex, b), segments(apex, c)) * segments(b, c);
    }
    return count;
  }

  TriangleMesh divide() && {
    for (const auto& triangle : coarse_.triangles) divide_triangle(apex_first(triangle));
    return std::move(fine_);
  }

 private:
  using Row = std::vector<int>;

  double length(int a, int b) const { return norm(fine_.vertices[b] - fine_.vertices[a]); }
  double segments(int a, int b) const { return max(1.0, std::ceil(length(a, b) / spacing_)); }

  // The apex is the corner opposite the shortest side.
  std::array<int, 3> apex_first(std::array<int, 3> t) const {
    const std::array opposite{length(t[1], t[2]), length(t[2], t[0]), length(t[0], t[1])};
    std::ranges::rotate(t, t.begin() + (std::ranges::min_element(opposite) - opposite.begin()));
    return t;
  }

  Row new_row(int from, int to) {
    const int count = static_cast<int>(segments(from, to));
    const Vec3 start = fine_.vertices[from], span = fine_.vertices[to] - start;
    Row row{from};
    for (int k = 1; k < count; ++k) {
      row.push_back(fine_.vertex_count());
      fine_.vertices.push_back(start + (static_cast<double>(k) / count) * span);
    }
    row.push_back(to);
    return row;
  }

  Row shared_row(int from, int to) {
    const int low = min(from, to), high = max(from, to);
    if (segments(low, high) == 1) return {from, to};
    Row& known = edge_rows_[(std::int64_t{low} << 32) + high];
    if (known.empty()) known = new_row(low, high);
    return from == low ? known : Row(known.rbegin(), known.rend());
  }

  // Joins two rows by a strip of triangles, always advancing along the row that lags.
  void stitch(std::span<const int> upper, std::span<const int> lower) {
    if (upper.front() == lower.front()) {
      fine_.triangles.push_back({upper[0], lower[1], upper[1]});
      upper = upper.subspan(1);
      lower = lower.subspan(1);
    } else if (const int tip = upper.back(); tip == lower.back()) {
      upper = upper.first(upper.size() - 1);
      lower = lower.first(lower.size() - 1);
      fine_.triangles.push_back({upper.back(), lower.back(), tip});
    }
    const std::size_t m = upper.size() - 1, n = lower.size() - 1;
    for (std::size_t i = 0, j = 0; i < m || j < n;) {
      const int a = upper[i], b = lower[j];
      const bool lower_lags = i == m || (j < n && (j + 1) * m <= (i + 1) * n);
      const int c = lower_lags ? lower[++j] : upper[++i];
      fine_.triangles.push_back({a, b, c});
    }
  }

  void divide_triangle(std::array<int, 3> triangle) {
    const auto [apex, b, c] = triangle;
    const Row left = shared_row(apex, b), right = shared_row(apex, c);
    const std::size_t rows = max(left.size(), right.size()) - 1;
    Row upper{apex};
    for (std::size_t r = 1; r <= rows; ++r) {
      // Rounded up, so that no row starts at the apex. Two rows may share an end.
      const auto end_on = [&](const Row& side) {
        return side[(r * (side.size() - 1) + rows - 1) / rows];
      };
      Row lower = r == rows ? shared_row(b, c) : new_row(end_on(left), end_on(right));
      stitch(upper, lower);
      upper = std::move(lower);
    }
  }

  const TriangleMesh& coarse_;
  double spacing_;
  TriangleMesh fine_;
  std::unordered_map<std::int64_t, Row> edge_rows_;
};

}  // namespace

TriangleMesh roughen(const TriangleMesh& mesh, double height, double wavelength,
                     std::int64_t seed) {
  if (!std::isfinite(height + wavelength) || height < 0 || wavelength <= 0) {
    throw bad_input("roughness needs a positive wavelength and a height that is not negative");
  }
  if (height == 0) return mesh;
  Subdivider subdivider(mesh, wavelength / kEdgesPerWavelength);
  if (subdivider.expected_triangles() > 1e6 * kMostMillionTriangles) {
    throw bad_input("roughness this fine needs more than " + std::to_string(kMostMillionTriangles) +
                    " million triangles; use a longer wavelength or a smaller terrain");
  }
  TriangleMesh rough = std::move(subdivider).divide();
  // A bump spans two cells of the noise. As the lift depends on x and y alone, pieces that met
  // still meet, and an overhang cannot be pushed through the ground beneath it.
  const double cell = wavelength / 2;
  for (Vec3& vertex : rough.vertices) {
    vertex.z += height * value_noise({vertex.x / cell, vertex.y / cell}, seed).value;
  }
  return rough;
}

}  // namespace scree
