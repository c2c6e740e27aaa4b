#include "scree/solver/dem/crowd/colouring.hpp"

#include "scree/physics/noise.hpp"

namespace scree::dem::crowd {
namespace {

constexpr int kOverflow = Colouring::kOverflow;
constexpr signed char kUncoloured = -1;

struct Graph {
  const ManifoldConstraint* constraints;
  int count;
  Colouring::Palette* palettes;
  signed char* colours;

  // Takes the lowest colour that is free at both ends. No other thread may work on those blocks.
  SCREE_INLINE void colour(int m) const {
    const ManifoldConstraint& c = constraints[m];
    if (c.b == kGround) {
      colours[m] = Colouring::kGroundColour;
      palettes[c.a].has_ground = true;
      return;
    }
    const std::uint64_t taken = palettes[c.a].taken | palettes[c.b].taken;
    int lowest = 0;
    while (lowest < kOverflow && (taken >> lowest & 1) == 1) ++lowest;
    colours[m] = static_cast<signed char>(lowest);
    if (c.moves_a) palettes[c.a].taken |= std::uint64_t{1} << lowest;
    if (c.moves_b) palettes[c.b].taken |= std::uint64_t{1} << lowest;
  }

  // A block in the overflow may have several constraints there.
  SCREE_INLINE bool has_several(int block) const {
    const auto [taken, has_ground] = palettes[block];
    return (taken & (taken - 1)) != 0 || (taken != 0 && has_ground) || taken >> kOverflow != 0;
  }
};

void colour_greedily(const Space& space, const Graph& graph) {
  parallel_for(
      space, "scree::dem::crowd::colour_greedily", 1, KOKKOS_LAMBDA(int) {
        for (int m = 0; m < graph.count; ++m) graph.colour(m);
      });
}

// A later round outbids all earlier ones, so the bids need no clearing.
SCREE_INLINE std::uint64_t bid_of(int m, int round) {
  const std::uint64_t name = std::uint64_t{1} * (round + 1) << 56 | static_cast<unsigned>(m);
  return name | splitmix64(name) >> 40 << 32;
}

// In each round, a constraint takes a colour if it has made the highest random bid at both its
// blocks (Jones and Plassmann 1993). The others bid for the next round. `bids` has two for each
// block.
void colour_in_rounds(const Space& space, const Graph& graph, const Array<std::uint64_t>& bids) {
  constexpr int kMostRounds = 128, kTestEvery = 8;
  fill_array(space, bids, 0);
  fill_array(space, Array<signed char>(graph.colours, graph.count), +kUncoloured);
  for (int round = 0; round < kMostRounds; ++round) {
    parallel_for(
        space, "scree::dem::crowd::colour_round", graph.count, KOKKOS_LAMBDA(int m) {
          if (graph.colours[m] != kUncoloured) return;
          const ManifoldConstraint& c = graph.constraints[m];
          const int now = round % 2, last = 1 - now;
          const std::uint64_t bid = bid_of(m, round - 1);
          if (c.b == kGround || (round > 0 && (!c.moves_a || bids(2 * c.a + last) == bid) &&
                                 (!c.moves_b || bids(2 * c.b + last) == bid))) {
            graph.colour(m);
            return;
          }
          if (c.moves_a) Kokkos::atomic_fetch_max(&bids(2 * c.a + now), bid_of(m, round));
          if (c.moves_b) Kokkos::atomic_fetch_max(&bids(2 * c.b + now), bid_of(m, round));
        });
    if ((round + 1) % kTestEvery != 0) continue;
    const bool is_last = round + 1 == kMostRounds;
    const std::int64_t left = parallel_reduce(
        space, "scree::dem::crowd::count_uncoloured", graph.count,
        KOKKOS_LAMBDA(int m, std::int64_t& sum) {
          if (graph.colours[m] != kUncoloured) return;
          ++sum;
          if (!is_last) return;
          const ManifoldConstraint& c = graph.constraints[m];
          constexpr std::uint64_t kBit = std::uint64_t{1} << kOverflow;
          graph.colours[m] = kOverflow;
          if (c.moves_a) Kokkos::atomic_fetch_or(&graph.palettes[c.a].taken, +kBit);
          if (c.moves_b) Kokkos::atomic_fetch_or(&graph.palettes[c.b].taken, +kBit);
        });
    if (left == 0) return;
  }
}

}  // namespace

// A stable counting sort, in which each thread takes a chunk of the constraints.
void Colouring::sort(const Space& space, const Array<ManifoldConstraint>& found, int body_count,
                     bool in_parallel, const Array<ManifoldConstraint>& sorted) {
  const int count = static_cast<int>(found.size());
  starts_.host.assign(kColours + 1, 0);
  if (count == 0) return;
  const auto palettes = reserve_view(palettes_, "scree::dem::crowd::palettes", body_count);
  fill_array(space, palettes, {});
  const Graph graph{found.data(), count, palettes.data(),
                    reserve_view(colours_, "scree::dem::crowd::colours", count).data()};
  if (in_parallel)
    colour_in_rounds(space, graph,
                     reserve_view(bids_, "scree::dem::crowd::bids", 2UL * body_count));
  else
    colour_greedily(space, graph);

  const int size = kRunsOnHost ? 4096 : 64, chunks = (count + size - 1) / size;
  const auto counts =
      reserve_view(counts_, "scree::dem::crowd::colour_counts", kColours * chunks + 1);
  parallel_for(
      space, "scree::dem::crowd::count_colours", chunks, KOKKOS_LAMBDA(int chunk) {
        for (int colour = 0; colour < kColours; ++colour) counts(colour * chunks + chunk) = 0;
        for (int m = chunk * size; m < min((chunk + 1) * size, count); ++m)
          ++counts(graph.colours[m] * chunks + chunk);
      });
  exclusive_scan(space, counts.data(), kColours * chunks);
  const Array<int> starts = starts_.resize(kColours + 1);
  parallel_for(
      space, "scree::dem::crowd::find_colour_starts", kColours + 1,
      KOKKOS_LAMBDA(int colour) { starts(colour) = counts(colour * chunks); });
  parallel_for(
      space, "scree::dem::crowd::sort_by_colour", chunks, KOKKOS_LAMBDA(int chunk) {
        for (int m = chunk * size; m < min((chunk + 1) * size, count); ++m) {
          ManifoldConstraint& c = sorted(counts(graph.colours[m] * chunks + chunk)++) = found(m);
          c.is_isolated = !graph.has_several(c.a) && (c.b == kGround || !graph.has_several(c.b));
        }
      });
  starts_.to_host(space);
}

}  // namespace scree::dem::crowd
