#include "scree/survey/change_volume.hpp"

#include <algorithm>
#include <memory>

#include "scree/solver/geometry/half_edges.hpp"
#include "scree/solver/geometry/repair.hpp"
#include "scree/solver/geometry/shape.hpp"
#include "scree/survey/marching_cubes.hpp"
#include "scree/survey/mesh_cleanup.hpp"
#include "scree/survey/winding_number.hpp"

namespace scree::survey {
namespace {

constexpr double kCellsAcross = 32;

struct Ball {
  Vec3 centre;
  double radius;

  double beyond(Vec3 place) const { return norm(place - centre) - radius; }
};

// An implicit function for what lies between the scans, within a ball. Near its points, a scan says
// which side is rock. In its shadows, the winding number of the changed points decides.
class ChangeField {
 public:
  ChangeField(const ChangeVolumeSearch& search, Ball ball, double cell, const Workers& workers)
      : search_(search),
        ball_(ball),
        cell_(cell),
        apart_(max(cell, search.spacing)),
        fuller_(points_near(search.fuller), search.guide, workers, far_from(search.emptier)),
        emptier_(points_near(search.emptier), search.guide, workers, far_from(search.fuller)),
        winding_number_(apart_ / 2) {
    add_changed(fuller_, emptier_, 1);
    add_changed(emptier_, fuller_, -1);
  }

  // The value is negative inside the changed volume.
  double level(Vec3 place, Neighbours& scratch) const {
    const auto fuller = reading(fuller_, place, scratch),
               emptier = reading(emptier_, place, scratch);
    const double level = std::max({fuller ? fuller->height : -kInfinity,
                                   emptier ? -emptier->height : -kInfinity, ball_.beyond(place)});
    if (fuller && emptier) {
      // If the scans face opposite ways, they are one surface whose side was mistaken in one.
      if (dot(fuller->normal, emptier->normal) < -0.9) return fabs(level);
      const Sheet sheet = sheet_of(*fuller, *emptier);
      const double within = std::max({fabs(sheet.height) - sheet.padded / 2, ball_.beyond(place),
                                      sheet.least - sheet.thickness});
      // Where both scans end, so does the body, unless that is a shadow which it encloses.
      const double beyond = min(fuller->beyond, emptier->beyond);
      return beyond > max(within, 0.0) ? max(within, min(beyond, unenclosed(place))) : within;
    }
    if (level >= 0) return level;
    if (!fuller && !emptier) return max(level, unenclosed(place));
    // On a scanned face the winding number is a half, and less at an edge. Both must be kept.
    return winding_number_.at(place) > 0.2 ? level : -level;
  }

  // Moves a vertex of the padded body back onto the true one.
  Vec3 unpadded(Vec3 vertex, Neighbours& scratch) const {
    const auto fuller = reading(fuller_, vertex, scratch),
               emptier = reading(emptier_, vertex, scratch);
    if (!fuller || !emptier) return vertex;
    const Sheet sheet = sheet_of(*fuller, *emptier);
    const double kept = max(sheet.thickness, search_.rim);
    if (!sheet.is_parallel || !(kept < sheet.padded)) return vertex;
    // Along this direction, the heights over both scans change alike.
    const Vec3 across =
        (fuller->normal + emptier->normal) / (1 + dot(fuller->normal, emptier->normal));
    return vertex + (kept / sheet.padded - 1) * sheet.height * across;
  }

 private:
  // What lies between the scans at a place that both have seen. Marching cubes would lose most of a
  // sheet that is under a cell thick, as a deposit's rim is. So it is marched with padding.
  struct Sheet {
    double height;             // m above its middle
    double thickness, padded;  // m
    double least;              // m, the thickness at which it ends
    bool is_parallel;
  };

  Sheet sheet_of(const ImlsSurface::Reading& fuller, const ImlsSurface::Reading& emptier) const {
    // Padding fades out as the normals part by 30 to 45 degrees, within a scan or between the two.
    // The foot of a wall is no sheet, and nor is the gap under a block.
    const double cosine =
        dot(fuller.normal, emptier.normal) * square(fuller.flatness * emptier.flatness);
    const double parallel = clamp((cosine - 0.71) / 0.16, 0.0, 1.0);
    const double thickness = emptier.height - fuller.height;
    return {(emptier.height + fuller.height) / 2, thickness, max(thickness, 2 * cell_ * parallel),
            std::lerp(search_.least, search_.rim, parallel), parallel > 0};
  }

  double unenclosed(Vec3 place) const { return 4 * apart_ * (0.5 - winding_number_.at(place)); }

  std::function<bool(Vec3)> far_from(const PointCloud& other) const {
    return [&other, reach = 1.5 * search_.spacing](Vec3 place) {
      return !other.any_within(place, reach);
    };
  }

  Points points_near(const PointCloud& cloud) const {
    Neighbours found;
    cloud.within(ball_.centre, ball_.radius + 6 * apart_, found);
    Points points(found.size());
    std::ranges::transform(found, points.begin(),
                           [&](Neighbour each) { return cloud[each.index]; });
    return voxel_downsampled(points, cell_, Thinning::kMean);
  }

  std::optional<ImlsSurface::Reading> reading(const ImlsSurface& skin, Vec3 place,
                                              Neighbours& scratch) const {
    if (!skin.cloud().any_within(place, 2 * apart_)) return std::nullopt;
    return skin.at(place, scratch);
  }

  void add_changed(const ImlsSurface& skin, const ImlsSurface& other, double sign) {
    constexpr int kNeighbours = 10;
    Neighbours found;
    for (int i = 0; i < skin.cloud().size(); ++i) {
      const Vec3 place = skin.cloud()[i];
      if (const auto there = reading(other, place, found);
          there && fabs(there->height) < search_.least)
        continue;
      skin.cloud().nearest(place, kNeighbours + 1, found);
      winding_number_.add(
          place, sign * kPi * found.back().distance_squared / kNeighbours * skin.normal(i));
    }
  }

  const ChangeVolumeSearch& search_;
  Ball ball_;
  double cell_, apart_;  // m
  ImlsSurface fuller_, emptier_;
  WindingNumber winding_number_;
};

struct Marched {
  std::unique_ptr<ChangeField> between;
  TriangleMesh padded;
};

// The ball is widened until it holds all that the seeds lead to.
Marched surface_at(const Points& seeds, double cell, const ChangeVolumeSearch& search,
                   const Workers& workers) {
  Box box = bounds_of(seeds);
  for (int round = 0;; ++round) {
    const Ball ball{box.centre(), 0.7 * norm(box.size()) + 4 * max(cell, search.spacing)};
    auto between = std::make_unique<ChangeField>(search, ball, cell, workers);
    TriangleMesh mesh = marching_cubes(
        [&](Vec3 place, Neighbours& scratch) { return between->level(place, scratch); }, cell,
        seeds, workers);
    const auto is_cut = [&](Vec3 vertex) {
      return ball.beyond(vertex) > -3 * max(cell, search.spacing);
    };
    if (round == 5 || std::ranges::none_of(mesh.vertices, is_cut))
      return {std::move(between), std::move(mesh)};
    box.include(mesh.bounds());
  }
}

// Where a body is thin, smoothing or unpadding can push one side through the other, and it could
// then not be cut. The vertices around such a place go halfway back to where marching cubes put
// them. After many rounds, all vertices do.
void remove_self_intersections(TriangleMesh& mesh, const Points& marched, double cell) {
  constexpr int kLocalRounds = 30, kRounds = 40;
  for (int round = 0; round < kRounds; ++round) {
    const PointCloud crossings(find_self_intersections(mesh));
    if (crossings.size() == 0) return;
    for (int v = 0; v < mesh.vertex_count(); ++v) {
      if (round >= kLocalRounds || crossings.any_within(mesh.vertices[v], 2 * cell))
        mesh.vertices[v] = (mesh.vertices[v] + marched[v]) / 2;
    }
  }
  mesh.vertices = marched;
}

double share_seen(const TriangleMesh& mesh, const ChangeVolumeSearch& search) {
  const auto seen = std::ranges::count_if(mesh.vertices, [&](Vec3 vertex) {
    return search.fuller.any_within(vertex, 1.5 * search.spacing) ||
           search.emptier.any_within(vertex, 1.5 * search.spacing);
  });
  return static_cast<double>(seen) / mesh.vertex_count();
}

}  // namespace

std::vector<ChangeVolume> change_volumes_at(const Points& seeds, double rough_volume,
                                            const ChangeVolumeSearch& search,
                                            const Workers& workers) {
  const double cell = max(search.spacing / 2, std::cbrt(rough_volume) / kCellsAcross);
  Marched found = surface_at(seeds, cell, search, workers);
  TriangleMesh& all = found.padded;
  mend_topology(all);

  std::vector<ChangeVolume> bodies;
  for (const auto& piece :
       connected_components(all, twin_half_edges(all), std::vector(all.triangles.size(), true))) {
    TriangleMesh surface = part_of(all, piece);
    const Points marched = surface.vertices;
    smooth_tangentially(surface);
    workers.for_each<Neighbours>(
        "Surface", surface.vertex_count(), [&](int v, Neighbours& scratch) {
          surface.vertices[v] = found.between->unpadded(surface.vertices[v], scratch);
        });
    // A hollow has a negative volume.
    if (volume_over(surface, [](Vec3) { return true; }) < pow(cell, 3)) continue;
    const MassProperties mass = mass_properties(surface);
    const double seen = share_seen(surface, search);
    remove_self_intersections(surface, marched, cell);
    PointCloud vertices(surface.vertices);
    bodies.push_back({std::move(surface), mass.volume, mass.centre, seen, std::move(vertices),
                      cell + search.spacing});
  }
  return bodies;
}

// Sums the signed prisms between each triangle and a level plane.
double volume_over(const TriangleMesh& closed, const std::function<bool(Vec3)>& holds) {
  const double level = closed.bounds().centre().z;
  double volume = 0;
  for (int t = 0; t < closed.triangle_count(); ++t) {
    const auto [a, b, c] = closed.triangles[t];
    const Vec3 centre = (closed.vertices[a] + closed.vertices[b] + closed.vertices[c]) / 3;
    if (holds(centre)) volume += (centre.z - level) * closed.area_vector(t).z;
  }
  return volume;
}

}  // namespace scree::survey
