#include "scree/solver/mpm/fills.hpp"

#include "scree/solver/errors.hpp"
#include "scree/solver/text.hpp"

namespace scree::mpm {

std::vector<Lattice> lattices_of(const Scene& scene, Vec3 origin) {
  const bool planar = scene.domain && scene.domain->plane_strain;
  Box room = scene.domain ? scene.domain->box.shifted(-origin) : kAllSpace;
  room.high.z = kInfinity;

  std::vector<Lattice> lattices;
  double first_id = 0;
  for (const Fill& fill : scene.fills) {
    Lattice lattice{fill.box.shifted(-origin)};
    if (planar) {
      lattice.foot.low.y = -kInfinity;
      lattice.foot.high.y = kInfinity;
    }
    lattice.box = intersection(lattice.foot, room);
    if (lattice.box.volume() <= 0) {
      throw bad_input(text("fill.", lattices.size(),
                           ".box lies outside domain.box. Move it, or widen the domain"));
    }
    // Half the grid's reach, which leaves the points room to travel.
    const double reach = 0.5 * kFarthestTile * kTileEdge * scene.grid.cell;
    if (const Box grid = Box{{}, {}}.grown(reach);
        !grid.contains(lattice.box.low) || !grid.contains(lattice.box.high)) {
      throw bad_input(text("fill.", lattices.size(), ".box reaches more than ", reach,
                           " m from the first fill's corner, which is too many cells. Check its "
                           "coordinates, or widen grid.cell"));
    }
    lattice.side_rise = fill.side_slope ? tan(radians(*fill.side_slope)) : kInfinity;
    for (int axis = 0; axis < 3; ++axis) {
      const double length = lattice.box.size()[axis];
      const double sites =
          std::round(length / scene.grid.cell * static_cast<double>(scene.grid.points_per_edge));
      lattice.counts[axis] = planar && axis == 1 ? 1 : max(sites, 1.0);
      lattice.pitch[axis] = length / lattice.counts[axis];
    }
    lattice.first_id = first_id;
    first_id += lattice.site_count();
    lattice.material = fill.material;
    lattice.bulk = bulk_of(scene.materials[fill.material]);
    lattice.velocity = fill.velocity;
    lattices.push_back(lattice);
  }
  return lattices;
}

std::vector<double> estimate_points(const Scene& scene, const World& world) {
  constexpr int kSamples = 8192;
  // Multiples of these, modulo one, spread evenly over a cube.
  const Vec3 stride{std::numbers::sqrt2, std::numbers::sqrt3, sqrt(5.0)};
  const std::vector<Lattice> lattices = lattices_of(scene, world.origin());
  const Fills fills{lattices.data(), static_cast<int>(lattices.size()), world.on_host(),
                    scene.grid.cell};

  std::vector<double> points;
  for (int f = 0; f < fills.count; ++f) {
    int kept = 0;
    for (int sample = 1; sample <= kSamples; ++sample) {
      Vec3 index;
      for (int axis = 0; axis < 3; ++axis) {
        index[axis] = floor(std::fmod(sample * stride[axis], 1.0) * lattices[f].counts[axis]);
      }
      const Vec3 site = lattices[f].site(index);
      if (fills.holder(site) == f && fills.around.terrain.sound(site).distance > 0) ++kept;
    }
    points.push_back(lattices[f].site_count() * kept / kSamples);
  }
  return points;
}

}  // namespace scree::mpm
