#include "scree/solver/mpm/observers/samples.hpp"

#include <algorithm>

namespace scree::mpm {
namespace {

struct StressSum {
  Sym3 stress;
  double solid = 0, shear_rate = 0, volume = 0;
};

struct TracerState {
  Vec3 displacement, velocity;
  Sym3 stress;
  double plastic_strain = 0, found = 0;
};

struct Candidate {
  bool is_water = true;
  double distance = kInfinity, id = kInfinity;

  SCREE_INLINE bool operator<(const Candidate& other) const {
    if (is_water != other.is_water) return other.is_water;
    return distance != other.distance ? distance < other.distance : id < other.id;
  }
};

// Sums a struct of doubles over the batches and the ranks. The last is the weight of the others.
template <class Sum>
std::vector<double> weighted_mean(const Array<Sum>& parts, const Communicator& ranks) {
  std::vector<double> sums(kColumnsOf<Sum>);
  for (const Sum& part : copy_to_host(parts))
    std::ranges::transform(std::bit_cast<std::array<double, kColumnsOf<Sum>>>(part), sums,
                           sums.begin(), std::plus());
  ranks.allreduce(sums, Reduction::kSum);
  const double weight = sums.back();
  sums.pop_back();
  for (double& sum : sums) sum /= weight;
  return sums;
}

}  // namespace

std::vector<double> stress_in(const Space& space, const Points& points, GridGeometry spacing,
                              const Box& box, const Communicator& ranks) {
  const Array<Batch> batches = points.batches.device();
  const Array<PointMaterial> materials = points.materials.device();
  const Leapfrog leapfrog = points.leapfrog;
  Box within = box;
  if (spacing.planar) within.low.y = -kInfinity, within.high.y = kInfinity;
  const auto parts = uninitialised_array<StressSum>("scree::mpm::stress_sums", batches.size());
  parallel_for(
      space, "scree::mpm::sum_stress", points.batches.size(), KOKKOS_LAMBDA(int b) {
        const Batch batch = batches(b);
        const PointMaterial& material = materials(batch.material);
        StressSum sum;
        const Box reach = spacing.points_of(batch.tile).grown(2 * kDrift * spacing.cell);
        const bool may_meet = spacing.is_periodic() || within.meets(reach);
        for (int p = 0; may_meet && !material.is_water && p < batch.count; ++p) {
          if (!within.contains(leapfrog.position_of(batch[p]))) continue;
          const double volume = material.bulk_volume_of(batch[p]);
          const Sym3 rate = deviator(plus_transpose(batch[p].matrix(kAffine)));
          sum.stress = sum.stress + -volume * material.stress_of(batch[p]);
          sum.solid += material.packing * batch[p][kMass] / material.density;
          sum.shear_rate += volume * sqrt(0.5 * norm_squared(rate));
          sum.volume += volume;
        }
        parts(b) = sum;
      });
  std::vector<double> means = weighted_mean(parts, ranks);
  // An empty box bears no stress.
  std::ranges::replace_if(means, [](double mean) { return std::isnan(mean); }, 0);
  return means;
}

double nearest_point(const Space& space, const Points& points, Vec3 place,
                     const Communicator& ranks) {
  const Array<Batch> batches = points.batches.device();
  const Array<PointMaterial> materials = points.materials.device();
  const auto nearest = uninitialised_array<Candidate>("scree::mpm::nearest", batches.size());
  parallel_for(
      space, "scree::mpm::find_nearest", points.batches.size(), KOKKOS_LAMBDA(int b) {
        const Batch batch = batches(b);
        Candidate best;
        for (int p = 0; p < batch.count; ++p) {
          const Candidate next{materials(batch.material).is_water,
                               norm(batch[p].vector(kPosition) - place), batch[p][kId]};
          if (next < best) best = next;
        }
        nearest(b) = best;
      });
  const auto least = [](std::vector<Candidate> all) {
    all.emplace_back();
    return *std::ranges::min_element(all, std::less());
  };
  return least(ranks.allgather(std::vector{least(copy_to_host(nearest))})).id;
}

std::vector<double> tracer_state(const Space& space, const Points& points, double id,
                                 const Communicator& ranks) {
  const Array<PointMaterial> materials = points.materials.device();
  const Leapfrog leapfrog = points.leapfrog;
  const Array<TracerState> state("scree::mpm::tracer", 1);
  for_all_points(
      space, "scree::mpm::trace", points, KOKKOS_LAMBDA(Point point, int index) {
        if (point[kId] != id) return;
        const PointMaterial& material = materials(index);
        state(0) = {leapfrog.displacement_of(point, material.start_row), point.vector(kVelocity),
                    material.stress_of(point), point.or_zero(material.plastic_strain_row), 1};
      });
  return weighted_mean(state, ranks);
}

}  // namespace scree::mpm
