#include "scree/survey/surface.hpp"

#include <algorithm>

#include "scree/solver/core/text.hpp"
#include "scree/solver/geometry/topology.hpp"
#include "scree/survey/march.hpp"
#include "scree/survey/mend.hpp"

namespace scree::survey {
namespace {

// Marching cubes give about three triangles to the square of a cell.
constexpr double kTrianglesToASquare = 3;
constexpr double kUsualTriangles = 1e6, kMostTriangles = 5e7;
// Smaller islands are stray points. In squares of the gap.
constexpr double kLeastPiece = 30;

std::vector<bool> unsupported_triangles(const TriangleMesh& mesh, const Skin& skin, double gap,
                                        const Crew& crew) {
  std::vector<std::uint8_t> is_far(mesh.vertices.size());
  crew.for_each<Neighbours>("Trimming", mesh.vertex_count(), [&](int v, Neighbours& scratch) {
    is_far[v] = skin.at(mesh.vertices[v], scratch).support > gap;
  });
  std::vector<bool> chosen(mesh.triangles.size());
  for (int t = 0; t < mesh.triangle_count(); ++t)
    chosen[t] = std::ranges::any_of(mesh.triangles[t], [&](int v) { return is_far[v] != 0; });
  return chosen;
}

// The surface has gone on beyond the points. Where it closed a hole it stays, and elsewhere it
// goes.
TriangleMesh trimmed(const TriangleMesh& mesh, const std::vector<bool>& unsupported,
                     const io::MeshSettings& settings) {
  const std::vector<int> twins = twin_sides(mesh);
  const auto is_on_rim = [&](int t) {
    return std::ranges::count(std::span(twins).subspan(std::size_t{3} * t, 3), kOpenSide) > 0;
  };
  std::vector<bool> is_kept(mesh.triangles.size(), true);
  for (const std::vector<int>& piece : pieces_of(mesh, twins, unsupported)) {
    if (*settings.holes > 0 && std::ranges::none_of(piece, is_on_rim)) continue;
    for (const int t : piece) is_kept[t] = false;
  }
  std::vector<int> kept;
  for (const std::vector<int>& piece : pieces_of(mesh, twins, is_kept)) {
    if (area_of(mesh, piece) >= kLeastPiece * square(*settings.gap))
      kept.insert(kept.end(), piece.begin(), piece.end());
  }
  return part_of(mesh, kept);
}

}  // namespace

io::MeshSettings settled(io::MeshSettings settings, const Cloud& cloud) {
  const double spacing = cloud.spacing(), area = cloud.size() * square(spacing);
  const auto cell_for = [&](double triangles) {
    return sqrt(kTrianglesToASquare * area / triangles);
  };
  const double cell = settings.cell.value_or(max(3 * spacing, cell_for(kUsualTriangles)));
  if (cell < cell_for(kMostTriangles)) {
    throw bad_input(text("mesh.cell of ", cell, " m would give over 50 million triangles. Make it ",
                         1.01 * cell_for(kMostTriangles), " m or more, or crop the cloud"));
  }
  return {cell, settings.gap.value_or(max(cell, 2.5 * spacing)),
          settings.holes.value_or(10 * cell)};
}

TriangleMesh mesh_surface(const Cloud& cloud, const io::MeshSettings& settled, const Guide& guide,
                          const Crew& crew) {
  const double cell = *settled.cell, gap = *settled.gap;
  const Skin skin(thinned(cloud.points(), min(cell, gap) / 2, Thinning::kMean), guide, crew);
  warn_of_doubt(skin, crew.warn);
  // A cube's corners are up to its diagonal from the surface.
  const double reach =
      std::hypot(max(gap, *settled.holes / 2 + gap / 2), std::numbers::sqrt3 * cell);
  const auto level = [&](Vec3 place, Neighbours& scratch) -> double {
    const Skin::Reading reading = skin.at(place, scratch);
    return reading.support <= reach ? reading.height : NAN;
  };
  TriangleMesh mesh = march(level, cell, skin.cloud().points(), crew);
  mesh = trimmed(mesh, unsupported_triangles(mesh, skin, gap, crew), settled);
  if (mesh.triangles.empty()) {
    throw bad_input(text("the cloud makes no surface with mesh.cell ", cell, " m and mesh.gap ",
                         gap, " m. Its points are ", cloud.spacing(), " m apart, and it spans ",
                         norm(cloud.bounds().size()), " m. Choose lengths between those"));
  }
  mend_topology(mesh);
  even_out(mesh);
  return mesh;
}

}  // namespace scree::survey
