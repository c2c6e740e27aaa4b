#include "scree/io/read/projection.hpp"

#include <fmt/format.h>

#include <memory>

#include "scree/io/read/gdal.hpp"

namespace scree::io::reading {
namespace {

using Transformation = std::unique_ptr<OGRCoordinateTransformation>;

// This changes a slope by at most 0.3 degrees. A UTM zone stays within a tenth of it.
constexpr double kMostScaleError = 0.01;

Transformation between(const OGRSpatialReference& from, const OGRSpatialReference& to) {
  const OGRSpatialReference source = in_plan(from), target = in_plan(to);
  return Transformation(OGRCreateCoordinateTransformation(&source, &target));
}

// How far the axes of Tissot's indicatrix are from 1. Infinite off the projection's map.
double scale_error(const OGRSpatialReference& system, OGRCoordinateTransformation& to_angles,
                   Vec2 place) {
  constexpr double kStep = 10;  // m on the map
  const double step = kStep / system.GetLinearUnits(), radians = system.GetAngularUnits();
  const double flatness = square(system.GetSemiMinor() / system.GetSemiMajor());
  std::array<Vec3, 3> on_ellipsoid;
  for (int k = 0; Vec2 at : {place, place + Vec2{step, 0}, place + Vec2{0, step}}) {
    if (!to_angles.Transform(1, &at.x, &at.y)) return kInfinity;
    const double longitude = radians * at.x, latitude = radians * at.y;
    const double radius = system.GetSemiMajor() / sqrt(1 - (1 - flatness) * square(sin(latitude)));
    on_ellipsoid[k++] = radius * Vec3{cos(latitude) * cos(longitude),
                                      cos(latitude) * sin(longitude), flatness * sin(latitude)};
  }
  const Vec3 u = (on_ellipsoid[1] - on_ellipsoid[0]) / kStep,
             v = (on_ellipsoid[2] - on_ellipsoid[0]) / kStep;
  // The eigenvalues of the metric are the squares of the ground's lengths for a metre of the map.
  const double mean = 0.5 * (dot(u, u) + dot(v, v)),
               spread = std::hypot(0.5 * (dot(u, u) - dot(v, v)), dot(u, v));
  if (!(mean > spread)) return kInfinity;
  return max(fabs(1 / sqrt(mean + spread) - 1), fabs(1 / sqrt(mean - spread) - 1));
}

}  // namespace

std::optional<std::string> distortion_in(const OGRSpatialReference& system, const Box& extent) {
  if (!system.IsProjected()) return std::nullopt;
  OGRSpatialReference angles;
  angles.CopyGeogCSFrom(&system);
  const Transformation to_angles = between(system, angles);
  // PROJ cannot invert a few local grids, and those are made to be true at their sites.
  if (!to_angles) return std::nullopt;
  double error = 0;
  for (const double x : {extent.low.x, extent.high.x}) {
    for (const double y : {extent.low.y, extent.high.y})
      error = max(error, scale_error(system, *to_angles, {x, y}));
  }
  if (error <= kMostScaleError) return std::nullopt;
  if (std::isinf(error)) return "a projection that has no place for these coordinates";
  return fmt::format(
      "a projection whose scale is {:.3g} % off at this site, where {:g} % is allowed", 100 * error,
      100 * kMostScaleError);
}

bool measures_depth(const OGRSpatialReference& system) {
  OGRAxisOrientation way = OAO_Up;
  if (system.IsVertical()) system.GetAxis("VERT_CS", 0, &way);
  if (system.GetAxesCount() == 3) system.GetAxis(nullptr, 2, &way);
  return way == OAO_Down;
}

void require_same_system(const Georeference& own, const Georeference& others, Vec2 point,
                         const std::string& other) {
  constexpr double kSamePlace = 0.01;  // m
  bool is_same = fabs(own.unit / others.unit - 1) < 1e-9;
  if (is_same && !own.crs.empty() && !others.crs.empty() && own.crs != others.crs) {
    // One system has many spellings, so they are compared by what they do.
    const auto from = try_parse_crs(own.crs), to = try_parse_crs(others.crs);
    const Transformation way = from && to ? between(*from, *to) : nullptr;
    Vec2 moved = (1 / own.unit) * point;
    is_same =
        way && way->Transform(1, &moved.x, &moved.y) && norm(own.unit * moved - point) < kSamePlace;
  }
  if (is_same) return;
  throw bad_input(fmt::format(
      "the raster is in {}, but {} in {}; reproject it (gdalwarp -t_srs), or set the crs key",
      name_of(own), other, name_of(others)));
}

std::string name_of(const Georeference& place) {
  const auto system = place.crs.empty() ? std::nullopt : try_parse_crs(place.crs);
  return system && system->GetName() ? system->GetName() : "local metres";
}

}  // namespace scree::io::reading
