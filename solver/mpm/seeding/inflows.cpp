#include "scree/solver/mpm/seeding/inflows.hpp"

#include <algorithm>

#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/terrain/solid.hpp"

namespace scree::mpm {

Inlet::Inlet(const Scene& scene, int fill, const FillLattice& lattice, const World& world)
    : fill_(&scene.fills[fill]), lattice_(lattice), face_{main_axis(lattice.velocity)} {
  // No flow on a slope is faster, in m/s.
  constexpr double kFastest = 100;
  const WorldView view = world.on_host();
  const int axis = face_.axis, first = (axis + 1) % 3, second = (axis + 2) % 3;
  const double level = (lattice.velocity[axis] > 0 ? lattice.box.high : lattice.box.low)[axis];
  for (Vec3 index; index[first] < lattice.counts[first]; ++index[first]) {
    for (index[second] = 0; index[second] < lattice.counts[second]; ++index[second]) {
      Vec3 site = lattice.site(index);
      site[axis] = level;
      if (view.planar) site.y = 0;
      if (SolidGround(view, scene.grid.cell).signed_distance(site).distance > 0)
        sites_.push_back(site);
    }
  }
  if (sites_.empty()) {
    throw bad_input(text(scene.fill_key(fill), ".box has its outlet under the terrain. Raise it"));
  }
  const double area =
      static_cast<double>(sites_.size()) * lattice.pitch[first] * lattice.pitch[second];
  share_face(scene, view, level, area);
  if (fill_->hydrograph.empty()) return;
  const double peak = fill_->hydrograph.peak();
  lattice_.velocity = peak / (area * fabs(lattice.velocity[axis])) * lattice.velocity;
  if (norm(lattice_.velocity) > kFastest) {
    throw bad_input(text(scene.fill_key(fill), ".hydrograph peaks at ", peak,
                         " m3/s, which would leave the ", area, " m2 of its outlet at ",
                         norm(lattice_.velocity), " m/s. Enlarge its box, or check its unit"));
  }
}

// Each row of nodes takes the part of the face that is nearest to it, and clear of the terrain.
void Inlet::share_face(const Scene& scene, const WorldView& world, double level, double area) {
  constexpr int kSamples = 8;  // along each side of that part
  const double cell = scene.grid.cell;
  const int axis = face_.axis, first = (axis + 1) % 3, second = (axis + 2) % 3;
  Box face = lattice_.box;
  face.low[axis] = face.high[axis] = level;
  if (world.planar) face.low.y = face.high.y = 0;
  for (int a = 0; a < 3; ++a) {
    face_.first[a] = floor(face.low[a] / cell + 0.5);
    face_.counts[a] = floor(face.high[a] / cell + 0.5) - face_.first[a] + 1;
  }
  const SolidGround ground(world, cell);
  const auto clear_part = [&](Vec3 index) {
    const Vec3 node = cell * (face_.first + index);
    const Vec3 low = each_max(face.low, node - uniform(cell / 2));
    Vec3 size = each_min(face.high, node + uniform(cell / 2)) - low;
    int clear = 0;
    for (int n = 0; n < kSamples * kSamples; ++n) {
      const auto [i, j] = std::div(n, kSamples);
      Vec3 place = low;
      place[first] += (i + 0.5) / kSamples * size[first];
      place[second] += (j + 0.5) / kSamples * size[second];
      clear += ground.signed_distance(place).distance > 0 ? 1 : 0;
    }
    if (world.planar) size.y = 1;
    return max(clear * size[first] * size[second], 0.0);
  };
  double sum = 0;
  for (Vec3 index; index.x < face_.counts.x; ++index.x) {
    for (index.y = 0; index.y < face_.counts.y; ++index.y) {
      for (index.z = 0; index.z < face_.counts.z; ++index.z)
        sum += shares_.host.emplace_back(clear_part(index));
    }
  }
  const double cell_face = cell * (world.planar ? scene.domain->box.size().y : cell);
  for (double& share : shares_.host) share *= sum > 0 ? area / (cell_face * sum) : 0;
  shares_.to_device();
}

FaceShares Inlet::face() const {
  FaceShares face = face_;
  face.shares = shares_.data(Side::kDevice);
  return face;
}

double Inlet::flowing_time(double time) const {
  const Hydrograph& flow = fill_->hydrograph;
  const double end = min(time, fill_->until);
  return flow.empty() ? end : flow.volume(end) / flow.peak();
}

double Inlet::speed_share(double from, double to) const {
  if (fill_->hydrograph.empty()) return from < fill_->until ? 1 : 0;
  return (flowing_time(to) - flowing_time(from)) / (to - from);
}

Inflows::Inflows(const Scene& scene, const World& world) {
  if (std::ranges::count(scene.fills, FillShape::kInflow, &Fill::shape) == 0) return;
  const FillLattices lattices(scene, world);
  first_id_ = lattices.all().back().first_id + lattices.all().back().site_count();
  for (int f = 0; f < std::ssize(lattices.all()); ++f) {
    const FillLattice& lattice = lattices.all()[f];
    if (lattice.shape != FillShape::kInflow) continue;
    const Inlet& inlet = inlets_.emplace_back(scene, lattice.fill_of(f), lattice, world);
    top_speed_ = max(top_speed_, norm(inlet.lattice().velocity));
  }
}

std::vector<NewPoint> Inflows::between(double from, double to, double lead) const {
  std::vector<NewPoint> new_points;
  for (int m = 0; m < std::ssize(inlets_); ++m) {
    const Inlet& inlet = inlets_[m];
    const FillLattice& lattice = inlet.lattice();
    const double rate = inlet.layers_per_second(), share = inlet.speed_share(from, to);
    const double flowed = inlet.flowing_time(to);
    const std::int64_t end = std::llround(flowed * rate);
    for (std::int64_t layer = std::llround(inlet.flowing_time(from) * rate); layer < end; ++layer) {
      const double age = max(flowed - (layer + 0.5) / rate, 0.0);
      double number = layer * static_cast<double>(inlet.sites().size());
      for (const Vec3& site : inlet.sites()) {
        const PointView<1> point =
            new_points.emplace_back(NewPoint{.material = lattice.material, .body = lattice.body})
                .point.view();
        point.set(kPosition, site + (age + share * lead) * lattice.velocity);
        point.set(kVelocity, share * lattice.velocity);
        point[kMass] = lattice.point_mass();
        point[kId] = first_id_ + number++ * static_cast<double>(inlets_.size()) + m;
        lattice.bulk.initialise(point, {});
        if (const int row = lattice.bulk.saturation_row; row != kNoRow)
          point[row] = lattice.saturation;
      }
    }
  }
  return new_points;
}

}  // namespace scree::mpm
