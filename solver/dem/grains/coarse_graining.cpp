// Coarse graining: continuum fields from grains. The stress has a part from the contacts (Weber
// 1966) and a kinetic part from the motion about the mean.
#include <array>
#include <map>

#include "scree/solver/dem/grains/assembly.hpp"

namespace scree::grains {
namespace {

// All members are doubles, so that the ranks can add them up.
struct Sums {
  double volume = 0, mass = 0;
  Vec3 momentum;
  Sym3 moment;  // the contact moments and the flux of momentum

  void add(const GrainRecord& grain, double weight) {
    *this += {weight * grain.volume, weight * grain.mass, weight * grain.mass * grain.velocity,
              weight * (grain.moment + grain.mass * upper(outer(grain.velocity, grain.velocity)))};
  }
  void operator+=(const Sums& other) {
    volume += other.volume, mass += other.mass, momentum += other.momentum;
    moment = moment + other.moment;
  }
  Vec3 velocity() const { return mass > 0 ? momentum / mass : Vec3{}; }
  Sym3 stress(double room) const {
    return 1 / room * (moment - upper(outer(momentum, velocity())));
  }
};

using Index = std::array<std::int64_t, 3>;

}  // namespace

std::vector<double> Assembly::stress_in(const Box& box,
                                        const std::vector<GrainRecord>& grains) const {
  struct {
    Sums sums;
    double height = 0, height_squared = 0;  // these and the drift are weighted by mass
    Vec3 drift;
  } all;
  for (const GrainRecord& grain : grains) {
    if (!box.contains(grain.position)) continue;
    const double height = grain.position.z - box.centre().z;
    all.sums.add(grain, 1);
    all.height += grain.mass * height, all.height_squared += grain.mass * square(height);
    all.drift += grain.mass * height * grain.velocity;
  }
  ranks_.allreduce({reinterpret_cast<double*>(&all), kColumnsOf<decltype(all)>}, Reduction::kSum);
  // The shear rate is the slope of a least-squares line through the horizontal velocity against the
  // height. The mean flow that it describes is no part of the stress.
  const double spread =
      all.sums.mass > 0 ? all.height_squared - square(all.height) / all.sums.mass : 0;
  Vec3 shear = spread > 1e-9 * all.height_squared
                   ? (all.drift - all.height * all.sums.velocity()) / spread
                   : Vec3{};
  shear.z = 0;
  const Sym3 stress =
      all.sums.stress(box.volume()) - spread / box.volume() * upper(outer(shear, shear));
  return {stress.xx,
          stress.yy,
          stress.zz,
          stress.xy,
          stress.xz,
          stress.yz,
          all.sums.volume / box.volume(),
          norm(shear)};
}

Vec3 Assembly::cell_edges() const {
  const Parameters& params = params_.on_host();
  Vec3 edge = uniform(scene_.granular.settings.cell.value_or(4 * scales_.mean));
  for (int axis = 0; axis < 2; ++axis) {
    if (const double length = params.period.length[axis]; length > 0)
      edge[axis] = length / max(std::round(length / edge[axis]), 1.0);
  }
  if (params.is_planar) edge.y = scene_.domain->box.size().y;
  return edge;
}

// Averages with linear weights onto nodes at the centres of the cells. Only the nodes that have
// grains nearby are returned.
std::vector<CellRecord> Assembly::cells() {
  const Parameters& params = params_.on_host();
  const Vec3 edge = cell_edges(), low = origin_ - Vec3{0, params.is_planar ? edge.y / 2 : 0, 0};
  const Picture shown = picture();
  std::map<Index, Sums> nodes;
  for (const GrainRecord& grain : shown.grains) {
    for (int corner = 0; corner < 8; ++corner) {
      Index index{};
      double weight = 1;
      for (int axis = 0; axis < 3; ++axis) {
        const double place = axis == 1 && params.is_planar
                                 ? 0
                                 : (grain.position[axis] - low[axis]) / edge[axis] - 0.5;
        double node = floor(place) + (corner >> axis & 1);
        weight *= 1 - fabs(place - node);
        if (const double count = std::round(params.period.length[axis] / edge[axis]); count > 0)
          node -= count * floor(node / count);
        index[axis] = static_cast<std::int64_t>(node);
      }
      if (weight > 0) nodes[index].add(grain, weight);
    }
  }
  struct Share {
    Index index;
    Sums sums;
  };
  std::vector<std::vector<Share>> outgoing(ranks_.size());
  for (const auto& [index, sums] : std::exchange(nodes, {})) {
    const auto patch = static_cast<std::uint64_t>((index[0] >> 3) + 31 * (index[1] >> 3));
    outgoing[patch % ranks_.size()].push_back({index, sums});
  }
  for (const auto& [index, sums] : joined(ranks_.alltoall(outgoing))) nodes[index] += sums;

  const double room = edge.x * edge.y * edge.z;
  std::vector<CellRecord> records;
  records.reserve(nodes.size());
  for (const auto& [index, sums] : nodes) {
    Vec3 position = low;
    for (int axis = 0; axis < 3; ++axis)
      position[axis] += (static_cast<double>(index[axis]) + 0.5) * edge[axis];
    const Sym3 stress = sums.stress(room);
    records.push_back({position, sums.velocity(), sums.volume / room, trace(stress) / 3, stress});
  }
  return records;
}

}  // namespace scree::grains
