#include "scree/io/case/ground_parts.hpp"

#include <functional>
#include <unordered_map>

namespace scree::io {
namespace {

// Hands the triangles of a surface to the pieces that their corners' marks name.
class Parts {
 public:
  Parts(const PlanGrid& grid, const TileMark* marks, std::size_t count, bool is_built)
      : grid_(grid), marks_(marks), pieces_(count, {.is_built = is_built}), numbers_(count) {}

  TileMark mark_at(Vec2 place) const {
    const int cell = grid_.cell_at(place);
    return cell < 0 ? 0 : marks_[cell];
  }

  // The corners are numbered as in the whole.
  void add(std::array<int, 3> corners, const std::function<Vec3(int)>& vertex) {
    TileMark mark = 0;
    for (const int corner : corners) mark = max(mark, mark_at(plan(vertex(corner))));
    TriangleMesh& mesh = pieces_[mark].mesh;
    for (int& corner : corners) {
      const auto [number, is_new] = numbers_[mark].try_emplace(corner, mesh.vertex_count());
      if (is_new) mesh.vertices.push_back(vertex(corner));
      corner = number->second;
    }
    mesh.triangles.push_back(corners);
  }

  std::vector<TerrainPiece> take() && { return std::move(pieces_); }

 private:
  PlanGrid grid_;
  const TileMark* marks_;
  std::vector<TerrainPiece> pieces_;
  std::vector<std::unordered_map<int, int>> numbers_;  // of the vertices, in each piece
};

HeightField first_part(const HeightField& whole, const Parts& parts, const Communicator& ranks) {
  const PlanGrid& grid = whole.grid();
  return HeightField(
      ranks.share_on_node(HeightField::bytes_for(grid.columns, grid.rows), [&](std::byte* bytes) {
        const std::span<double> heights = HeightField::heights_in(bytes, grid.columns, grid.rows);
        for (int cell = 0; cell < grid.size(); ++cell)
          heights[cell] = parts.mark_at(grid.centre(cell)) == 0 ? whole.heights()[cell] : NAN;
        HeightField::finish(bytes, grid);
      }));
}

// The facets that the whole has and its first part lacks.
void add_rest(const HeightField& whole, const HeightField& first, Parts& parts) {
  const Raster all = whole.view(), kept = first.view();
  const int columns = whole.grid().columns;
  const std::function<Vec3(int)> vertex = [&](int cell) {
    return all.vertex(cell % columns, cell / columns);
  };
  const auto add = [&](int f) {
    parts.add({all.cell_of(f, 0), all.cell_of(f, 1), all.cell_of(f, 2)}, vertex);
  };
  std::vector<int> facets, kept_facets;
  for (int row = 0; row + 1 < whole.grid().rows; ++row) {
    for (int column = 0; column + 1 < columns; ++column) {
      facets.clear(), kept_facets.clear();
      all.each_facet(column, row, [&](int f, const Triangle&) { facets.push_back(f); });
      kept.each_facet(column, row, [&](int f, const Triangle&) { kept_facets.push_back(f); });
      if (kept_facets.empty()) {
        std::ranges::for_each(facets, add);
      } else if (kept_facets.size() < facets.size()) {
        // The other half of the square, whichever diagonal the kept half has.
        add(kept_facets.front() ^ 2);
      }
    }
  }
}

}  // namespace

std::vector<TerrainPiece> parts_by_mark(const TerrainPiece& whole, const PlanGrid& grid,
                                        const TileMark* marks, std::size_t count,
                                        const Communicator& ranks) {
  Parts parts(grid, marks, count, whole.is_built);
  if (whole.heights.empty()) {
    const std::function<Vec3(int)> vertex = [&](int corner) { return whole.mesh.vertices[corner]; };
    for (const auto& corners : whole.mesh.triangles) parts.add(corners, vertex);
    return std::move(parts).take();
  }
  const HeightField first = first_part(whole.heights, parts, ranks);
  add_rest(whole.heights, first, parts);
  std::vector<TerrainPiece> pieces = std::move(parts).take();
  pieces.front().heights = first;
  return pieces;
}

}  // namespace scree::io
