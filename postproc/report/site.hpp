// The terrain and what is drawn on it, read again from the case's files. It needs Kokkos.
#pragma once

#include "scree/io/case/loaded_case.hpp"
#include "scree/postproc/report/folder.hpp"
#include "scree/solver/terrain/terrain.hpp"

namespace scree::report {

// A straight, upright plane. Stations count from its origin.
struct SectionLine {
  Vec2 origin, along{1, 0};

  double station(Vec2 place) const { return dot(place - origin, along); }
  double offset(Vec2 place) const { return cross(along, place - origin); }
  Vec2 place(double station) const { return origin + station * along; }
  // Two places as (station, z), or none if the plane misses it.
  Curve cut(const std::array<Vec3, 3>& triangle) const;
};

class Site {
 public:
  // Leaves out, with a warning, the files that have gone.
  explicit Site(const Folder& folder);

  const io::LoadedCase& model() const { return model_; }
  const Scene& scene() const { return model_.scene; }
  // Of the terrain and the domain.
  const Box& bounds() const { return bounds_; }
  // With no terrain from a file, the ground is much the same at every y.
  bool is_profile() const { return is_profile_; }

  // The highest ground, or NaN.
  double top(Vec2 place) const;
  // From the nearest terrain. Without any, its distance is infinite.
  SignedDistance signed_distance(Vec3 point) const {
    return surface_.signed_distance(point - origin_);
  }
  // Between two stations: the lowest `ground`, and the `outline` of all the terrain as segments,
  // with overhangs and roofs.
  Json cut(const SectionLine& line, double from, double to) const;

 private:
  double terrain_below(Vec3 point) const;
  double floor_at(Vec2 place) const;

  io::LoadedCase model_;
  Box bounds_;
  Vec3 origin_;
  Terrain terrain_;
  TerrainView surface_;
  bool is_profile_;
};

}  // namespace scree::report
