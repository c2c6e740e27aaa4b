#include "scree/solver/geometry/height_field.hpp"

namespace scree {
namespace {

// Above this level, tiles are too large beside a block for their discs to be worth finding.
constexpr int kLastLevelWithDiscs = 3;
constexpr float kFloatInfinity = std::numeric_limits<float>::infinity();

float rounded_up(double value) { return std::nextafter(static_cast<float>(value), kFloatInfinity); }

template <class Visit>
void each_vertex(const Raster& raster, const Raster::Window& window, const Visit& visit) {
  for (int row = window.row; row <= window.end_row; ++row) {
    for (int column = window.column; column <= window.end_column; ++column) {
      if (const Vec3 vertex = raster.vertex(column, row); !std::isnan(vertex.z)) visit(vertex);
    }
  }
}

RasterTile tile_around(const Raster& raster, const Raster::Window& w) {
  Box box;
  each_vertex(raster, w, [&](Vec3 vertex) { box.include(vertex); });
  if (box.empty()) return {kFloatInfinity, -kFloatInfinity};

  Vec3 normal =
      unit(cross(raster.vertex(w.end_column, w.end_row) - raster.vertex(w.column, w.row),
                 raster.vertex(w.column, w.end_row) - raster.vertex(w.end_column, w.row)));
  normal = std::isnan(norm(normal)) ? Vec3{0, 0, 1} : copysign(1.0, normal.z) * normal;
  const Vec3 middle = at_height(raster.middle(w), box.centre().z);
  const BoundingDisc disc =
      bounding_disc(middle, normal, [&](const auto& visit) { each_vertex(raster, w, visit); });

  // The stored disc is centred over the tile and rounded to floats, so it must grow a little.
  const auto height = static_cast<float>(middle.z + dot(disc.centre - middle, normal) / normal.z);
  const Vec3 shift = at_height(plan(middle), height) - disc.centre;
  const double rounding = 1e-6 * (disc.radius + disc.thickness);
  return {
      -rounded_up(-box.low.z),
      rounded_up(box.high.z),
      height,
      {static_cast<float>(normal.x), static_cast<float>(normal.y), static_cast<float>(normal.z)},
      rounded_up(disc.radius + norm(across(shift, normal)) + rounding),
      rounded_up(disc.thickness + fabs(dot(shift, normal)) + rounding)};
}

RasterTile tile_over_children(const Raster& raster, const RasterTile* tiles, int level, int i,
                              int j) {
  RasterTile tile{kFloatInfinity, -kFloatInfinity, 0, {0, 0, 1}, kFloatInfinity, 0};
  for (int b = 2 * j; b < min(2 * j + 2, raster.down(level - 1)); ++b) {
    for (int a = 2 * i; a < min(2 * i + 2, raster.across(level - 1)); ++a) {
      const RasterTile& child = tiles[raster.tile_index(level - 1, a, b)];
      tile.low = min(tile.low, child.low);
      tile.high = max(tile.high, child.high);
    }
  }
  return tile;
}

}  // namespace

std::size_t HeightField::bytes_for(int columns, int rows) {
  const Raster layout({.columns = columns, .rows = rows}, nullptr, nullptr, {});
  return sizeof(Header) + sizeof(double) * columns * rows +
         sizeof(RasterTile) * layout.tile_count();
}

std::span<double> HeightField::heights_in(std::byte* bytes, int columns, int rows) {
  return {reinterpret_cast<double*>(bytes + sizeof(Header)),
          static_cast<std::size_t>(columns) * rows};
}

std::int64_t HeightField::finish(std::byte* bytes, const PlanGrid& grid) {
  const std::span<double> heights = heights_in(bytes, grid.columns, grid.rows);
  auto* tiles = reinterpret_cast<RasterTile*>(heights.data() + heights.size());
  const Raster raster(grid, heights.data(), tiles, {});
  Header& header = *new (bytes) Header{grid, {}, 0, static_cast<std::size_t>(raster.tile_count())};
  each_vertex(raster, raster.whole(), [&](Vec3 vertex) { header.bounds.include(vertex); });
  raster.each_facet(raster.whole(), [&](int, const Triangle&) { ++header.triangle_count; });

  for (int level = 0; level < raster.levels(); ++level) {
    for (int j = 0; j < raster.down(level); ++j) {
      for (int i = 0; i < raster.across(level); ++i) {
        tiles[raster.tile_index(level, i, j)] =
            level <= kLastLevelWithDiscs ? tile_around(raster, raster.window(level, i, j))
                                         : tile_over_children(raster, tiles, level, i, j);
      }
    }
  }
  return header.triangle_count;
}

TriangleMesh HeightField::triangulated() const {
  const Raster raster = view();
  TriangleMesh mesh;
  mesh.vertices.reserve(grid().size());
  for (int cell = 0; cell < grid().size(); ++cell)
    mesh.vertices.push_back(raster.vertex(cell % grid().columns, cell / grid().columns));
  mesh.triangles.reserve(triangle_count());
  raster.each_facet(raster.whole(), [&](int f, const Triangle& /*facet*/) {
    mesh.triangles.push_back({raster.cell_of(f, 0), raster.cell_of(f, 1), raster.cell_of(f, 2)});
  });
  drop_unused_vertices(mesh);
  return mesh;
}

}  // namespace scree
