// The two ways in which work between points and nodes is dispatched to hardware.
//
// The work is written once, for a bin of any width. A CPU thread takes a whole batch, 16 points at
// a time across its vector lanes. A GPU team takes a batch in chunks, with a point to each thread.
#pragma once

#include "scree/solver/mpm/transfer/team_patch.hpp"

namespace scree::mpm {

enum class BatchFilter { kAll, kAwake, kSleepers };

// The base of every transfer between points and nodes. A transfer replaces g2p(), p2g() or both.
struct PatchWork {
  static constexpr int kMostFields = 2;
  // The number of its sources and of its targets. A transfer that has two says so again.
  static constexpr int kFields = 1;

  // G2P reads the sources, and P2G adds to the targets. Each is skipped if its first field is null.
  const Vec4* sources[kMostFields] = {};
  Vec4* targets[kMostFields] = {};
  // If it is given, this has a mark for each tile. Batches that reach no marked tile are skipped.
  const int* wanted = nullptr;
  BatchFilter filter = BatchFilter::kAll;
  // Whether a body uses tiles of its own where it meets another.
  bool by_body = false;

  SCREE_INLINE bool skips(const Batch& batch, const PatchTiles& tiles) const {
    if (filter == (batch.is_asleep() ? BatchFilter::kAwake : BatchFilter::kSleepers)) return true;
    if (!wanted) return false;
    bool reaches = false;
    for (const int tile : tiles.of)
      reaches = reaches || (tile != Grid::kAbsent && wanted[tile] != 0);
    return !reaches;
  }

  // What a thread records during G2P, and reports when it is done with a batch.
  template <int Lanes>
  struct BatchSummary {};

  template <class... Unused>
  SCREE_INLINE void g2p(Unused&&... /*bin, stencils, patch, notes*/) const {}
  template <class... Unused>
  SCREE_INLINE void p2g(Unused&&... /*bin, stencils, patch*/) const {}
  // A report may call once_for_batch(number, act). One of the batch's threads then calls act with
  // the largest of their numbers.
  template <class... Unused>
  SCREE_INLINE void report(Unused&&... /*notes, once_for_batch*/) const {}
};

// A transfer that prepares something for each patch has within(tiles), whose result does the P2G.
template <class Work>
SCREE_INLINE decltype(auto) p2g_work_of(const Work& work,
                                        [[maybe_unused]] const PatchTiles& tiles) {
  if constexpr (requires { work.within(tiles); }) {
    return work.within(tiles);
  } else {
    return work;
  }
}

// Does the work on the bin that starts at a batch's point `first`. The stencils are found anew for
// P2G, since G2P may have moved the points.
template <int Lanes, int WidthY, class Work, class P2gWork>
SCREE_INLINE void transfer_bin(const Work& work, const P2gWork& p2g_work, const Batch& batch,
                               const PatchTiles& tiles, int first, double per_cell,
                               const auto& sources, auto& targets, auto& summary) {
  const Bin<Lanes> bin{batch[first].first};
  if (work.sources[0]) {
    Stencils<Lanes> stencils;
    stencils.tiles = &tiles;
    stencils.template find<WidthY>(batch, first, per_cell);
    work.g2p(bin, stencils, sources, summary);
  }
  if (work.targets[0]) {
    Stencils<Lanes> stencils;
    stencils.tiles = &tiles;
    stencils.template find<WidthY>(batch, first, per_cell);
    p2g_work.p2g(bin, stencils, targets);
  }
}

// The batches of one pass.
struct PassView {
  int first;
  double per_cell;  // 1/m
  Array<Batch> batches;
  Array<PatchTiles> patches;
  Array<PatchTiles> node_patches;  // the tiles that are read and added to
};

// The dispatch for a CPU. Unless there is only one thread, the patches of a pass must not overlap.
template <class Work, int WidthY>
struct ThreadToBatch {
  Work work;
  PassView pass;

  void operator()(int index) const {
    const Batch batch = pass.batches(pass.first + index);
    const PatchTiles tiles = pass.patches(pass.first + index);
    if (work.skips(batch, tiles)) return;
    const PatchTiles nodes = pass.node_patches(pass.first + index);
    Patch<WidthY, Work::kFields> sources, targets;
    if (work.sources[0]) sources.load(work.sources, nodes);
    if (work.targets[0]) targets.clear();

    typename Work::template BatchSummary<kLanes> summary;
    const auto& p2g_work = p2g_work_of(work, tiles);
    for (int first = 0; first < batch.count; first += kLanes)
      transfer_bin<kLanes, WidthY>(work, p2g_work, batch, tiles, first, pass.per_cell, sources,
                                   targets, summary);
    work.report(summary, [](double number, const auto& act) { act(number); });

    if (work.targets[0]) targets.add_to(work.targets, nodes);
  }
};

template <class Work, int WidthY>
struct TeamToBatch {
  // Three teams on a multiprocessor leave a thread 168 registers. With four, a G2P of two fields
  // spills.
  using Policy = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<kTeamSize, 3>,
                                    Kokkos::Experimental::WorkItemProperty::HintLightWeight_t>;
  using Team = Policy::member_type;
  static constexpr int kScratchBytes = sizeof(TeamScratch) + alignof(TeamScratch);
  // A host promises only 32 kB at level 0.
  static constexpr int kScratchLevel =
      Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible ? 1 : 0;

  Work work;
  PassView pass;

  SCREE_INLINE void operator()(const Team& team) const {
    const Batch batch = pass.batches(pass.first + team.league_rank());
    const PatchTiles& tiles = pass.patches(pass.first + team.league_rank());
    if (batch.count == 0 || work.skips(batch, tiles)) return;
    TeamScratch& scratch = scratch_of(team);
    fetch_ahead(batch, team.team_rank());
    const PatchTiles& nodes = pass.node_patches(pass.first + team.league_rank());
    team_for(team, kPatchNodes, [&](int node) { scratch.prepare(node, nodes); });

    typename Work::template BatchSummary<1> summary;
    const auto& p2g_work = p2g_work_of(work, tiles);
    const int fields = Work::kFields;
    int flushed = 0;
    for (Chunk chunk{0, kStaged / fields}; chunk.first < batch.count;
         chunk.first += chunk.capacity) {
      team_for(team, min(batch.count - chunk.first, chunk.capacity), [&](int n) {
        const int p = chunk.first + n;
        fetch_ahead(batch, p + kTeamSize);
        TeamPatch<WidthY> patch(scratch, work.sources, chunk, p);
        transfer_bin<1, WidthY>(work, p2g_work, batch, tiles, p, pass.per_cell, patch, patch,
                                summary);
      });
      // The loop is rounded up to whole teams, so that every thread of a warp joins the shuffles.
      const int pairs = scratch.pair_count - flushed, size = team.team_size();
      const int items = fields * pairs * Vec4::kParts * HalfPair::kThreads;
      team_for(team, (items + size - 1) / size * size, [&](int item) {
        const int part = item / HalfPair::kThreads, nth = part / Vec4::kParts;
        const int field = nth < pairs ? 0 : 1;
        scratch.flush<WidthY>(chunk, flushed + nth - field * pairs, item % HalfPair::kThreads,
                              field, part % Vec4::kParts, item < items,
                              field == 0 ? work.targets[0] : work.targets[1]);
      });
      flushed += pairs;
    }
    work.report(summary, [&](double number, const auto& act) {
      team.team_reduce(Kokkos::Max<double>(number));
      if (team.team_rank() == 0) act(number);
    });
  }

  // Aligns Kokkos's pointer by adding to it, which lets the compiler see its address space.
  SCREE_INLINE TeamScratch& scratch_of(const Team& team) const {
    char* start = static_cast<char*>(team.team_scratch(int{kScratchLevel}).get_shmem(0));
    const auto padding = -reinterpret_cast<std::uintptr_t>(start) % alignof(TeamScratch);
    return *reinterpret_cast<TeamScratch*>(start + padding);
  }

  // Each thread of a bin prefetches one row. Most work reads none before the position.
  SCREE_INLINE void fetch_ahead(const Batch& batch, int point) const {
    const int lane = point % kLanes, row = kPosition + lane;
    if (point < batch.count && row < batch.rows) prefetch_on_device(&batch[point - lane][row]);
  }

  // Returns once the whole team has finished the loop.
  template <class Loop>
  SCREE_INLINE static void team_for(const Team& team, int count, const Loop& loop) {
    for (int index = team.team_rank(); index < count; index += team.team_size()) loop(index);
    team.team_barrier();
  }
};

template <int WidthY, class Work>
void launch(const Space& space, const char* label, bool in_teams, const PassView& pass, int count,
            const Work& work) {
  ++device_traffic.launches;
  if constexpr (kRunsOnHost) {
    if (!in_teams) {
      // The schedule is dynamic because batches at a surface are much smaller than those inside.
      using Policy = Kokkos::RangePolicy<Space, Kokkos::Schedule<Kokkos::Dynamic>>;
      Kokkos::parallel_for(label, Policy(space, 0, count).set_chunk_size(1),
                           ThreadToBatch<Work, WidthY>{work, pass});
      return;
    }
  }
  using Kernel = TeamToBatch<Work, WidthY>;
  typename Kernel::Policy teams(space, count, min(space.concurrency(), kTeamSize));
  teams.set_scratch_size(Kernel::kScratchLevel, Kokkos::PerTeam(Kernel::kScratchBytes));
  Kokkos::parallel_for(label, teams, Kernel{work, pass});
}

// Does the work on each batch of the pass.
template <class Work>
void for_batches(const Space& space, const char* label, const Points& points, const Grid& grid,
                 const Pass& pass, const Work& work) {
  const PassView view{pass.first, 1 / grid.spacing().cell, points.batches.device(), grid.patches(),
                      work.by_body ? grid.body_patches() : grid.patches()};
  if (grid.spacing().planar) {
    launch<1>(space, label, points.in_teams, view, pass.count, work);
  } else {
    launch<3>(space, label, points.in_teams, view, pass.count, work);
  }
}

}  // namespace scree::mpm
