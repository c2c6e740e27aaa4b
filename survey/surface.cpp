#include "scree/survey/surface.hpp"

#include <algorithm>

#include "scree/solver/core/text.hpp"
#include "scree/solver/geometry/half_edges.hpp"
#include "scree/survey/marching_cubes.hpp"
#include "scree/survey/mesh_cleanup.hpp"

namespace scree::survey {
namespace {

// Marching cubes give about three triangles to the square of a cell.
constexpr double kTrianglesToASquare = 3;
constexpr double kUsualTriangles = 1e6, kMostTriangles = 5e7;
// An island under this many squares of the gap is taken for stray points.
constexpr double kLeastPiece = 30;

std::vector<bool> unsupported_triangles(const TriangleMesh& mesh, const ImlsSurface& skin,
                                        double gap, const Workers& workers) {
  std::vector<std::uint8_t> is_far(mesh.vertices.size());
  workers.for_each<Neighbours>("Trimming", mesh.vertex_count(), [&](int v, Neighbours& scratch) {
    is_far[v] = skin.at(mesh.vertices[v], scratch).support > gap;
  });
  std::vector<bool> chosen(mesh.triangles.size());
  for (int t = 0; t < mesh.triangle_count(); ++t)
    chosen[t] = std::ranges::any_of(mesh.triangles[t], [&](int v) { return is_far[v] != 0; });
  return chosen;
}

// The implicit surface goes on beyond the points. Such parts are kept only where they close a hole.
TriangleMesh trimmed(const TriangleMesh& mesh, const std::vector<bool>& unsupported,
                     const io::MeshSettings& settings) {
  const std::vector<int> twins = twin_half_edges(mesh);
  const auto is_on_rim = [&](int t) {
    return std::ranges::count(std::span(twins).subspan(std::size_t{3} * t, 3), kBoundaryEdge) > 0;
  };
  std::vector<bool> is_kept(mesh.triangles.size(), true);
  for (const std::vector<int>& piece : connected_components(mesh, twins, unsupported)) {
    if (*settings.holes > 0 && std::ranges::none_of(piece, is_on_rim)) continue;
    for (const int t : piece) is_kept[t] = false;
  }
  std::vector<int> kept;
  for (const std::vector<int>& piece : connected_components(mesh, twins, is_kept)) {
    if (area_of(mesh, piece) >= kLeastPiece * square(*settings.gap))
      kept.insert(kept.end(), piece.begin(), piece.end());
  }
  return part_of(mesh, kept);
}

}  // namespace

io::MeshSettings settled(io::MeshSettings settings, const PointCloud& cloud) {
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

TriangleMesh mesh_surface(const PointCloud& cloud, const io::MeshSettings& settled,
                          const NormalGuide& guide, const Workers& workers) {
  const double cell = *settled.cell, gap = *settled.gap;
  const ImlsSurface skin(voxel_downsampled(cloud.points(), min(cell, gap) / 2, Thinning::kMean),
                         guide, workers);
  warn_of_doubt(skin, workers.warn);
  // A cube's corners are up to its diagonal from the surface.
  const double reach =
      std::hypot(max(gap, *settled.holes / 2 + gap / 2), std::numbers::sqrt3 * cell);
  const auto level = [&](Vec3 place, Neighbours& scratch) -> double {
    const ImlsSurface::Reading reading = skin.at(place, scratch);
    return reading.support <= reach ? reading.height : NAN;
  };
  TriangleMesh mesh = marching_cubes(level, cell, skin.cloud().points(), workers);
  mesh = trimmed(mesh, unsupported_triangles(mesh, skin, gap, workers), settled);
  if (mesh.triangles.empty()) {
    throw bad_input(text("the cloud makes no surface with mesh.cell ", cell, " m and mesh.gap ",
                         gap, " m. Its points are ", cloud.spacing(), " m apart, and it spans ",
                         norm(cloud.bounds().size()), " m. Choose lengths between those"));
  }
  mend_topology(mesh);
  smooth_tangentially(mesh);
  return mesh;
}

}  // namespace scree::survey
