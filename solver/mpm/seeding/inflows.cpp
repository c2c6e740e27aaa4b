#include "scree/solver/mpm/seeding/inflows.hpp"

#include <algorithm>

#include "scree/solver/terrain/solid.hpp"

namespace scree::mpm {

Inflows::Inflows(const Scene& scene, const World& world) {
  if (std::ranges::count(scene.fills, FillShape::kInflow, &Fill::shape) == 0) return;
  const FillLattices lattices(scene, world);
  const WorldView view = world.on_host();
  first_id_ = lattices.all().back().first_id + lattices.all().back().site_count();
  for (std::size_t f = 0; f < scene.fills.size(); ++f) {
    const FillLattice& lattice = lattices.all()[f];
    if (lattice.shape != FillShape::kInflow) continue;
    const int axis = main_axis(lattice.velocity), first = (axis + 1) % 3, second = (axis + 2) % 3;
    Inlet& inlet = inlets_.emplace_back(Inlet{lattice, scene.fills[f].until, axis});
    top_speed_ = max(top_speed_, norm(lattice.velocity));
    for (Vec3 index; index[first] < lattice.counts[first]; ++index[first]) {
      for (index[second] = 0; index[second] < lattice.counts[second]; ++index[second]) {
        Vec3 site = lattice.site(index);
        site[axis] = (lattice.velocity[axis] > 0 ? lattice.box.high : lattice.box.low)[axis];
        if (view.planar) site.y = 0;
        if (SolidGround(view, scene.grid.cell).signed_distance(site).distance > 0)
          inlet.sites.push_back(site);
      }
    }
  }
}

std::vector<NewPoint> Inflows::between(double from, double to, double lead) const {
  std::vector<NewPoint> new_points;
  for (int m = 0; m < std::ssize(inlets_); ++m) {
    const auto& [lattice, until, axis, sites] = inlets_[m];
    const double rate = fabs(lattice.velocity[axis]) / lattice.pitch[axis];
    const std::int64_t end = std::llround(min(to, until) * rate);
    for (std::int64_t layer = std::llround(min(from, until) * rate); layer < end; ++layer) {
      const double age = max(to - (layer + 0.5) / rate, 0.0);
      double number = layer * static_cast<double>(sites.size());
      for (const Vec3& site : sites) {
        const PointView<1> point =
            new_points.emplace_back(NewPoint{.material = lattice.material, .body = lattice.body})
                .point.view();
        point.set(kPosition, site + (age + lead) * lattice.velocity);
        point.set(kVelocity, lattice.velocity);
        point[kMass] = lattice.point_mass();
        point[kId] = first_id_ + number++ * static_cast<double>(inlets_.size()) + m;
        lattice.bulk.initialise(point, {});
      }
    }
  }
  return new_points;
}

}  // namespace scree::mpm
