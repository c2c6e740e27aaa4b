// A counting sort that also carries points between ranks. Kernels touch the points; the host only
// plans where each group of them goes.
#include <algorithm>

#include "scree/solver/mpm/points/points.hpp"
#include "scree/solver/parallel/migration.hpp"

namespace scree::mpm {
namespace {

// A point stays in its tile, goes to one of the 26 around it, or exits.
constexpr int kMoves = 28, kExit = kMoves - 1;
// A point's target is a slot, the outbox entry kFirstPosted - target, or nowhere.
constexpr int kNowhere = -1, kFirstPosted = -2;
// The GPU threads that share a batch.
constexpr int kBatchLanes = 128;

SCREE_INLINE int move_of(Tile step) {
  return clamp(step.x + 1, 0, 2) * 9 + clamp(step.y + 1, 0, 2) * 3 + clamp(step.z + 1, 0, 2);
}
Tile step_of(int move) { return {move / 9 - 1, move / 3 % 3 - 1, move % 3 - 1}; }

// For each move out of a batch: first how many points make it, then the first one's target.
struct Moves {
  int of[kMoves];
  double exited_mass;
};

// The first so many items of a buffer, which grows if it must.
template <class T>
Array<T> part_of(Array<T>& buffer, const char* label, int count) {
  ensure_capacity(buffer, label, count);
  return Array<T>(buffer.data(), count);
}

// Leaves each point's move in `targets`.
void count_moves(const Space& space, const Points& points, GridGeometry spacing, Box keep,
                 const Array<Moves>& moves, const Array<int>& targets) {
  const Array<Batch> batches = points.batches.device();
  Kokkos::deep_copy(space, targets, int{kNowhere});
  parallel_for_lanes<kBatchLanes>(
      space, "scree::mpm::find_moves", points.batches.size(), KOKKOS_LAMBDA(int b, Lane lane) {
        const Batch batch = batches(b);
        for (const int p : lane.of(batch.count)) {
          const Vec3 position = batch[p].vector(kPosition);
          targets(batch.first_bin * kLanes + p) =
              keep.contains(position) ? move_of(spacing.tile_of_point(position) - batch.tile)
                                      : kExit;
        }
      });
  parallel_for(
      space, "scree::mpm::count_moves", points.batches.size(), KOKKOS_LAMBDA(int b) {
        const Batch batch = batches(b);
        const int* move = targets.data() + batch.first_bin * kLanes;
        Moves counted{};
        for (int p = 0; p < batch.count; ++p) {
          ++counted.of[move[p]];
          if (move[p] == kExit) counted.exited_mass += batch[p][kMass];
        }
        moves(b) = counted;
      });
}

// Turns each point's move into its target, and copies out those that leave the rank.
void assign_targets(const Space& space, const Array<Batch>& batches, const Array<Moves>& moves,
                    const Array<int>& targets, const Array<PointRows>& outbox) {
  parallel_for(
      space, "scree::mpm::assign_targets", static_cast<int>(batches.size()), KOKKOS_LAMBDA(int b) {
        const Batch batch = batches(b);
        Moves next = moves(b);
        for (int p = 0; p < batch.count; ++p) {
          int& target = targets(batch.first_bin * kLanes + p);
          int& free = next.of[target];
          target = free;
          if (free >= 0) ++free;
          if (target > kFirstPosted) continue;
          --free;
          for (int row = 0; row < batch.rows; ++row)
            outbox(kFirstPosted - target).rows[row] = batch[p][row];
        }
      });
}

struct Arrivals {
  DualArray<PointRows> points;
  DualArray<int> slots;
};

// Which of its tile's cells a point is in, along a Morton curve.
SCREE_INLINE int cell_in_tile(Vec3 position, double cell) {
  int index = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const int along = static_cast<int>(floor(position[axis] / cell - kSortedFrom));
    index = 2 * index + (along & 1) + 4 * (along & 2);
  }
  return index;
}

// Changes the targets so that each batch will be in the order of its cells. A team's P2G then finds
// few cells in a chunk, and so makes few atomic additions.
void order_by_cell(const Space& space, const Array<Batch>& from, const Array<int>& targets,
                   const Array<PointRows>& inbox, const Array<int>& slots, const Points& points,
                   double cell, Array<int>& buffer) {
  // For each slot: first its point's cell, and then the slot that the point is to have instead.
  const Array<int> order = part_of(buffer, "scree::mpm::order", points.bin_count * kLanes);
  const Array<Batch> batches = points.batches.device();
  const int old_slots = static_cast<int>(targets.size()), arrivals = static_cast<int>(slots.size());
  parallel_for_lanes<kBatchLanes>(
      space, "scree::mpm::find_cells", static_cast<int>(from.size()),
      KOKKOS_LAMBDA(int b, Lane lane) {
        for (const int p : lane.of(from(b).count)) {
          const int target = targets(from(b).first_bin * kLanes + p);
          if (target >= 0) order(target) = cell_in_tile(from(b)[p].vector(kPosition), cell);
        }
      });
  parallel_for(
      space, "scree::mpm::find_arrivals_cells", arrivals,
      KOKKOS_LAMBDA(int n) { order(slots(n)) = cell_in_tile(inbox(n).position(), cell); });
  parallel_for(
      space, "scree::mpm::order_by_cell", points.batches.size(), KOKKOS_LAMBDA(int b) {
        const int first = batches(b).first_bin * kLanes, end = first + batches(b).count;
        int next[kTileNodes] = {};
        for (int slot = first; slot < end; ++slot) ++next[order(slot)];
        for (int c = 0, before = first; c < kTileNodes; ++c) {
          before += next[c];
          next[c] = before - next[c];
        }
        for (int slot = first; slot < end; ++slot) order(slot) = next[order(slot)]++;
      });
  parallel_for(
      space, "scree::mpm::retarget", old_slots + arrivals, KOKKOS_LAMBDA(int n) {
        int& target = n < old_slots ? targets(n) : slots(n - old_slots);
        if (target >= 0) target = order(target);
      });
}

// Moves one material's points a row at a time, so that sorting needs no second copy of them. The
// two pools may be the same memory. `moved` has a number for each slot, and is zero in spare ones.
void move_rows(const Space& space, const BinPool& from, const BinPool& to, int rows,
               const Array<int>& targets, const Array<PointRows>& inbox, const Array<int>& slots,
               const Array<double>& moved) {
  const int* const own_targets = targets.data() + from.first_bin * kLanes;
  const int first_slot = to.first_bin * kLanes;
  const std::size_t bin_size = std::size_t{kLanes} * rows;
  for (int row = 0; row < rows && to.bin_count > 0; ++row) {
    const double* const source = from.values.data();
    double* const destination = to.values.data();
    parallel_for_lanes<kLanes>(
        space, "scree::mpm::move_row", from.bin_count, KOKKOS_LAMBDA(int b, Lane lanes) {
          for (const int lane : lanes.of(kLanes)) {
            const int target = own_targets[b * kLanes + lane];
            if (target >= 0) moved(target) = source[b * bin_size + row * kLanes + lane];
          }
        });
    parallel_for(
        space, "scree::mpm::receive_row", static_cast<int>(slots.size()),
        KOKKOS_LAMBDA(int p) { moved(slots(p)) = inbox(p).rows[row]; });
    parallel_for_lanes<kLanes>(
        space, "scree::mpm::store_row", to.bin_count, KOKKOS_LAMBDA(int b, Lane lanes) {
          for (const int lane : lanes.of(kLanes))
            destination[b * bin_size + row * kLanes + lane] = moved(first_slot + b * kLanes + lane);
        });
  }
  space.fence();
}

// The groups of points that make the same move out of the same batch.
struct Groups {
  std::vector<Batch> batches;      // with the tile that each is bound for
  std::vector<int*> first_target;  // where in Moves its first target is due

  void add(const Batch& batch, int* due) {
    batches.push_back(batch);
    first_target.push_back(due);
  }
};

Groups find_groups(std::span<const Batch> batches, std::span<Moves> moves, Exited& exited) {
  Groups groups;
  for (std::size_t b = 0; b < batches.size(); ++b) {
    for (int move = 0; move < kExit; ++move) {
      int& count = moves[b].of[move];
      if (count > 0)
        groups.add({batches[b].tile + step_of(move), batches[b].material, count, 0,
                    batches[b].quiet_steps, batches[b].body},
                   &count);
    }
    exited.count += std::exchange(moves[b].of[kExit], kNowhere);
    exited.mass += moves[b].exited_mass;
  }
  return groups;
}

// Plans the migration of the groups that other ranks now own, and gives them their places in the
// outbox. Leaves the rest in `groups`, followed by those that arrive.
Migration plan_migration(Groups& groups, const Partition& partition, const Communicator& ranks) {
  const Groups all = std::exchange(groups, {});
  std::vector<int> owners, counts;
  for (std::size_t g = 0; g < all.batches.size(); ++g) {
    owners.push_back(partition.owner(all.batches[g].tile.key()));
    counts.push_back(all.batches[g].count);
    if (owners[g] == ranks.rank()) groups.add(all.batches[g], all.first_target[g]);
  }
  Migration migration(ranks, owners, counts);
  for (int n = 0; const int g : migration.leavers())
    *all.first_target[g] = kFirstPosted - migration.outbox_starts()[n++];
  for (const Batch& group : migration.send(all.batches)) groups.batches.push_back(group);
  return migration;
}

Batch group_of(const NewPoint& new_point, GridGeometry spacing) {
  return {spacing.tile_of_point(new_point.point.position()),
          new_point.material,
          1,
          0,
          new_point.quiet_steps,
          new_point.body};
}

// Appends the groups of the additions that this rank owns, and returns their points.
std::vector<PointRows> take_own(const Additions& additions, GridGeometry spacing,
                                const Partition& partition, int rank, std::vector<Batch>& groups) {
  const auto take = [&](const Batch& group) {
    const bool is_own = partition.owner(group.tile.key()) == rank;
    if (is_own) groups.push_back(group);
    return is_own;
  };
  std::ranges::for_each(additions.empty_batches, take);
  std::vector<PointRows> points;
  for (const NewPoint& new_point : additions.new_points) {
    if (take(group_of(new_point, spacing))) points.push_back(new_point.point);
  }
  return points;
}

}  // namespace

struct SortBuffers {
  DualArray<Moves> moves;
  DualArray<Batch> old_batches;
  Array<int> targets, order;
  Array<double> moved_row;
};

Exited sort(const Space& space, Points& points, GridGeometry spacing, const Box& keep,
            const Additions& additions, Partition& partition, const Communicator& ranks) {
  const auto buffers = points.sort_buffers ? points.sort_buffers : std::make_shared<SortBuffers>();
  if (!kRunsOnHost) points.sort_buffers = buffers;
  DualArray<Moves>& moves = buffers->moves;
  const auto targets = part_of(buffers->targets, "scree::mpm::targets", points.bin_count * kLanes);
  count_moves(space, points, spacing, keep, moves.resize(points.batches.size()), targets);
  Exited exited;
  Groups here = find_groups(points.batches.host, moves.to_host(space), exited);

  std::vector<Batch> weighed = here.batches;
  for (std::size_t n = ranks.rank(); n < additions.new_points.size(); n += ranks.size())
    weighed.push_back(group_of(additions.new_points[n], spacing));
  partition.rebalance(weights_of(weighed));
  const Migration migration = plan_migration(here, partition, ranks);
  const std::vector<PointRows> own_new_points =
      take_own(additions, spacing, partition, ranks.rank(), here.batches);

  const std::vector<BinPool> old_pools = points.pools;
  std::swap(buffers->old_batches, points.batches);
  const std::vector<int> slots = points.arrange(here.batches, partition);
  Arrivals arrivals;
  for (std::size_t g = 0; g < slots.size(); ++g) {
    if (g < here.first_target.size()) {
      *here.first_target[g] = slots[g];
    } else {
      for (int p = 0; p < here.batches[g].count; ++p) arrivals.slots.host.push_back(slots[g] + p);
    }
  }

  DualArray<PointRows> outbox;
  assign_targets(space, buffers->old_batches.device(), moves.to_device(), targets,
                 outbox.resize(migration.outbox_starts().back()));
  arrivals.points = migration.send(space, std::move(outbox));
  arrivals.points.host.insert(arrivals.points.host.end(), own_new_points.begin(),
                              own_new_points.end());

  const Array<PointRows> inbox = arrivals.points.to_device();
  const Array<int> arrival_slots = arrivals.slots.to_device();
  if (points.in_teams || !kRunsOnHost)
    order_by_cell(space, buffers->old_batches.device(), targets, inbox, arrival_slots, points,
                  spacing.cell, buffers->order);
  const auto moved = part_of(buffers->moved_row, "scree::mpm::moved", points.bin_count * kLanes);
  Kokkos::deep_copy(space, moved, 0.0);
  for (int m = 0; m < points.materials.size(); ++m) {
    move_rows(space, old_pools[m], points.pools[m], points.materials.host[m].rows, targets, inbox,
              arrival_slots, moved);
  }
  return exited;
}

}  // namespace scree::mpm
