#include "scree/solver/dem/blocks/block_probes.hpp"

namespace scree::dem {
namespace {

// Turns static surfaces into the scene's numbers of structures.
struct Structures {
  const PieceGround* pieces;
  int first_fence, stems;

  SCREE_INLINE int of(int surface) const {
    if (surface >= 0) return pieces[surface].entry;
    if (surface <= kFirstFence) return first_fence + kFirstFence - surface;
    return surface == kStem ? stems : int{Probe::kNone};
  }
};

// What one block puts on a gauge. A block that hangs in a fence's net weighs on that.
SCREE_INLINE Vec3 reading_of(const BodyRef& body, const LoadGauge& gauge,
                             const Structures& structures, Vec3 gravity) {
  const Block& block = body.block;
  const Reactions& reactions = *body.reactions;
  const double slack = 1e-5 * body.hull.outer_radius;
  Vec3 sum;
  for (int n = 0; n < reactions.count; ++n) {
    const auto& [surface, place, impulse] = reactions.items[n];
    if (gauge.takes(structures.of(static_cast<int>(surface)), place, slack))
      sum -= gauge.reading(impulse, place) / reactions.dt;
  }
  if (block.is_held() && gauge.takes(structures.first_fence + block.held_by, block.position, slack))
    sum += gauge.reading({block.mass * gravity, {}}, block.position);
  return sum;
}

}  // namespace

void BlockProbes::begin_step(const Space& space, double dt, bool is_crowd) const {
  if (!set_.bodies.fields().reactions) return;
  const Bodies bodies = set_.bodies.view(Side::kDevice);
  parallel_for(
      space, "scree::dem::forget_reactions", set_.bodies.size(), KOKKOS_LAMBDA(int i) {
        if (!is_crowd || bodies.blocks[i].is_gone()) bodies.reactions[i].begin_step(dt);
      });
}

void BlockProbes::end_step(const Space& space, double time, double dt, const Communicator& owners) {
  // A thread sums so many blocks in turn, which gives the same bits on any number of threads.
  constexpr int kBatchSize = 64;
  if (!set_.bodies.fields().reactions) return;
  const Bodies bodies = set_.bodies.view(Side::kDevice);
  const int count = set_.bodies.size(), probes = size();
  const int items = probes * ((count + kBatchSize - 1) / kBatchSize);
  const LoadGauge* const all = gauges(Side::kDevice);
  const Structures structures{set_.world.terrain.pieces, first_fence_, stems_};
  const Vec3 gravity = set_.ground.apparent(set_.world.gravity, time, dt);
  const double bumps = set_.world.tallest_bump;
  Vec3* const sums = partial_sums_.resize(items).data();
  parallel_for(
      space, "scree::dem::sum_reactions", items, KOKKOS_LAMBDA(int item) {
        LoadGauge gauge = all[item % probes];
        // A box that holds the terrain holds the bumps on it too.
        gauge.box.high.z += bumps;
        const int first = item / probes * kBatchSize;
        sums[item] = {};
        for (int i = first; i < min(first + kBatchSize, count); ++i)
          sums[item] += reading_of(bodies[i], gauge, structures, gravity);
      });
  std::vector<Vec3> readings(probes);
  for (int item = 0; const Vec3 sum : partial_sums_.to_host(space))
    readings[item++ % probes] += sum;
  owners.allreduce({&readings.front().x, 3 * readings.size()}, Reduction::kSum);
  add_step(readings, time + dt, dt);
}

}  // namespace scree::dem
