// The two ways in which work between points and nodes is mapped to hardware.
//
// The work is written once, for a bin of any width. A CPU thread takes a whole batch, 16 points at
// a time across its vector lanes. A GPU team takes a batch with a point to each thread, and shares
// the batch's patch in scratch memory.
#pragma once

#include "scree/solver/mpm/patch.hpp"

namespace scree::mpm {

enum class Whom { kAll, kAwake, kSleepers };

// What a kind of work derives from. It replaces the functions that it needs.
struct PatchWork {
  static constexpr int kMostFields = 2;

  // The nodes that it reads and adds to. Without the first of either, that half is skipped.
  const Quad* sources[kMostFields] = {};
  Quad* targets[kMostFields] = {};
  // If given, a mark for each tile of nodes. Batches that reach no marked one are skipped.
  const int* wanted = nullptr;
  Whom whom = Whom::kAll;

  SCREE_INLINE bool skips(const Batch& batch, const PatchTiles& tiles) const {
    if (whom == (batch.is_asleep() ? Whom::kAwake : Whom::kSleepers)) return true;
    if (!wanted) return false;
    bool reaches = false;
    for (const int tile : tiles.of)
      reaches = reaches || (tile != Grid::kAbsent && wanted[tile] != 0);
    return !reaches;
  }

  // What a thread notices while it gathers, and reports when it is done with a batch.
  template <int Lanes>
  struct Notes {};

  template <class... Unused>
  SCREE_INLINE void gather(Unused&&... /*bin, count, tile, patches, notes*/) const {}
  template <class... Unused>
  SCREE_INLINE void scatter(Unused&&... /*bin, count, tile, patches*/) const {}
  template <class Unused>
  SCREE_INLINE void report(const Unused& /*notes*/) const {}
};

// A kind of work that prepares something for each patch leaves the scatter to its within(tiles).
template <class Work>
SCREE_INLINE decltype(auto) scatterer_of(const Work& work,
                                         [[maybe_unused]] const PatchTiles& tiles) {
  if constexpr (requires { work.within(tiles); }) {
    return work.within(tiles);
  } else {
    return work;
  }
}

// The batches of one pass.
struct PassView {
  int first;
  Array<Bin> bins;
  Array<Batch> batches;
  Array<PatchTiles> patches;
};

// Needs passes whose patches do not overlap, or one thread.
template <class Work, int Layers>
struct ThreadToBatch {
  Work work;
  PassView pass;

  void operator()(int index) const {
    const Batch batch = pass.batches(pass.first + index);
    const PatchTiles tiles = pass.patches(pass.first + index);
    if (work.skips(batch, tiles)) return;
    Patch<Layers> sources[Work::kMostFields], targets[Work::kMostFields];
    for (int f = 0; f < Work::kMostFields; ++f) {
      if (work.sources[f]) sources[f].load(work.sources[f], tiles);
      if (work.targets[f]) targets[f].clear();
    }

    typename Work::template Notes<kLanes> notes;
    const auto& scatterer = scatterer_of(work, tiles);
    for (int done = 0; done < batch.count; done += kLanes) {
      Bin& bin = pass.bins(batch.bin_of(done));
      const int count = min(batch.count - done, int{kLanes});
      if (work.sources[0]) work.gather(bin, count, batch.tile, sources, notes);
      if (work.targets[0]) scatterer.scatter(bin, count, batch.tile, targets);
    }
    work.report(notes);

    for (int f = 0; f < Work::kMostFields; ++f) {
      if (work.targets[f]) targets[f].add_to(work.targets[f], tiles);
    }
  }
};

// Gathers and scatters in turn, so that the same scratch memory serves both.
template <class Work, int Layers>
struct TeamToBatch {
  using Policy = Kokkos::TeamPolicy<Space>;
  using Team = Policy::member_type;
  using Shared = Patch<Layers>;

  Work work;
  PassView pass;

  SCREE_INLINE int patch_bytes() const {
    return (work.sources[1] || work.targets[1] ? 2 : 1) * static_cast<int>(sizeof(Shared));
  }
  int scratch_bytes() const { return patch_bytes() + static_cast<int>(alignof(Shared)); }

  SCREE_FUNCTION void operator()(const Team& team) const {
    auto* patches = static_cast<Shared*>(
        team.team_scratch(0).get_shmem_aligned(patch_bytes(), alignof(Shared)));
    const int batch = pass.first + team.league_rank();
    if (work.skips(pass.batches(batch), pass.patches(batch))) return;
    if (work.sources[0]) gather(team, pass.batches(batch), pass.patches(batch), patches);
    if (work.targets[0]) scatter(team, pass.batches(batch), pass.patches(batch), patches);
  }

  SCREE_INLINE void gather(const Team& team, const Batch batch, const PatchTiles& tiles,
                           Shared* patches) const {
    together(team, Shared::kNodes, [&](int node) {
      const int place = Shared::place_of(node, tiles);
      for (int f = 0; f < Work::kMostFields && place != Grid::kAbsent; ++f) {
        if (work.sources[f]) patches[f][node] = work.sources[f][place];
      }
    });
    typename Work::template Notes<1> notes;
    together(team, batch.count, [&](int p) {
      BinOf<1> point = point_of(batch, p);
      work.gather(point, 1, batch.tile, patches, notes);
      Bin& bin = pass.bins(batch.bin_of(p));
      for (int row = 0; row < kRows; ++row) bin.rows[row][p % kLanes] = point.rows[row][0];
    });
    work.report(notes);
  }

  SCREE_INLINE void scatter(const Team& team, const Batch batch, const PatchTiles& tiles,
                            Shared* patches) const {
    together(team, Shared::kNodes, [&](int node) {
      for (int f = 0; f < Work::kMostFields; ++f) {
        if (work.targets[f]) patches[f][node] = Quad{};
      }
    });
    const auto& scatterer = scatterer_of(work, tiles);
    together(team, batch.count,
             [&](int p) { scatterer.scatter(point_of(batch, p), 1, batch.tile, patches); });
    together(team, Shared::kNodes, [&](int node) {
      const int place = Shared::place_of(node, tiles);
      for (int f = 0; f < Work::kMostFields && place != Grid::kAbsent; ++f) {
        if (work.targets[f]) add_atomically(work.targets[f][place], patches[f][node]);
      }
    });
  }

  SCREE_INLINE BinOf<1> point_of(const Batch& batch, int p) const {
    const Bin& bin = pass.bins(batch.bin_of(p));
    BinOf<1> point;
    for (int row = 0; row < kRows; ++row) point.rows[row][0] = bin.rows[row][p % kLanes];
    return point;
  }

  // Returns once the whole team has finished the loop.
  template <class Body>
  SCREE_INLINE static void together(const Team& team, int count, const Body& body) {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, count), body);
    team.team_barrier();
  }
};

template <int Layers, class Work>
void launch(const Space& space, const char* label, bool in_teams, const PassView& pass, int count,
            const Work& work) {
  if constexpr (kRunsOnHost) {
    if (!in_teams) {
      // Batches at a surface are much smaller than those inside.
      using Policy = Kokkos::RangePolicy<Space, Kokkos::Schedule<Kokkos::Dynamic>>;
      Kokkos::parallel_for(label, Policy(space, 0, count).set_chunk_size(1),
                           ThreadToBatch<Work, Layers>{work, pass});
      return;
    }
  }
  // A quarter of the points of a full tile.
  constexpr int kLargestTeam = 128;
  using Kernel = TeamToBatch<Work, Layers>;
  const Kernel kernel{work, pass};
  const auto teams_of = [&](int size) {
    return typename Kernel::Policy(space, count, size)
        .set_scratch_size(0, Kokkos::PerTeam(kernel.scratch_bytes()));
  };
  const int size = min(teams_of(1).team_size_max(kernel, Kokkos::ParallelForTag{}), kLargestTeam);
  Kokkos::parallel_for(label, teams_of(size), kernel);
}

// Does the work on each batch of the pass.
template <class Work>
void for_batches(const Space& space, const char* label, const Points& points, const Grid& grid,
                 const Pass& pass, const Work& work) {
  const PassView view{pass.first, points.bins, points.batches.device(), grid.patches()};
  if (grid.spacing().planar) {
    launch<1>(space, label, points.in_teams, view, pass.count, work);
  } else {
    launch<3>(space, label, points.in_teams, view, pass.count, work);
  }
}

}  // namespace scree::mpm
