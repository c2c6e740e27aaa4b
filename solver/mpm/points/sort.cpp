// A counting sort that also carries points between ranks. It runs in kernels. With several ranks,
// the host plans which groups of points leave.
#include "scree/solver/mpm/points/points.hpp"
#include "scree/solver/parallel/migration.hpp"

namespace scree::mpm {
namespace {

// A point stays in its tile, goes to one of the 26 around it, or exits.
constexpr int kMoves = 28, kExit = kMoves - 1;
// A point's target is a slot, the outbox entry kFirstPosted - target, or nowhere.
constexpr int kNowhere = -1, kFirstPosted = -2;

SCREE_INLINE int move_of(Tile step) {
  return clamp(step.x + 1, 0, 2) * 9 + clamp(step.y + 1, 0, 2) * 3 + clamp(step.z + 1, 0, 2);
}
SCREE_INLINE Tile step_of(int move) { return {move / 9 - 1, move / 3 % 3 - 1, move % 3 - 1}; }

// For each move out of a batch: first how many points make it, then the first one's target.
struct Moves {
  int of[kMoves];
  double exited_mass;
};

// Leaves each point's move in `targets`.
void count_moves(const Space& space, const Points& points, GridGeometry spacing,
                 const SortRequest& request, const Array<Moves>& moves, const Array<int>& targets) {
  const Array<Batch> batches = points.batches.device();
  const Array<PointMaterial> materials = points.materials.device();
  const Keep keep = request.keep;
  const bool moves_points = request.moves_points;
  fill_array(space, targets, int{kNowhere});
  parallel_for_lanes<kBatchLanes>(
      space, "scree::mpm::find_moves", points.batches.size(), KOKKOS_LAMBDA(int b, Lane lane) {
        const Batch batch = batches(b);
        for (const int p : lane.of(batch.count)) {
          int& move = targets(batch.first_bin * kLanes + p) = move_of({});
          if (!moves_points) continue;
          const Vec3 position = batch[p].vector(kPosition);
          move = keep.box.contains(position) && !keep.has_fallen_off(position)
                     ? move_of(spacing.tile_of_point(position) - batch.tile)
                     : kExit;
          if (move == kExit || !spacing.is_periodic()) continue;
          materials(batch.material)
              .shift(batch[p], spacing.shift_into_period(batch.tile + step_of(move)));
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
  const Array<int> order =
      reserve_view(buffer, "scree::mpm::order", std::size_t{kLanes} * points.bin_count);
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
}

// A group is the points that make the same move out of the same batch.
struct Origin {
  int batch, move;
};

// Lists the groups, and counts the points that exit.
Array<Origin> find_groups(const Space& space, const Array<Moves>& moves,
                          Collection<Origin>& origins, SortOutcome& outcome) {
  const int count = static_cast<int>(moves.size());
  parallel_reduce_to(
      space, "scree::mpm::count_exits", count,
      KOKKOS_LAMBDA(int b, double& points, double& mass) {
        points += moves(b).of[kExit], mass += moves(b).exited_mass;
        moves(b).of[kExit] = kNowhere;
      },
      outcome.exited, outcome.exited_mass);
  return origins.collect(
      space, "scree::mpm::find_groups", count,
      KOKKOS_LAMBDA(int b, const Appender<Origin>& append) {
        for (int move = 0; move < kExit; ++move) {
          if (moves(b).of[move] > 0) append({b, move});
        }
      });
}

// Describes each group as a batch, with the tile that it is bound for. The others follow them.
Array<Batch> describe_groups(const Space& space, const Array<Batch>& batches,
                             const Array<Moves>& moves, const Array<Origin>& origins,
                             std::span<const Batch> others, GridGeometry spacing,
                             Array<Batch>& buffer) {
  const Array<Batch> groups =
      reserve_view(buffer, "scree::mpm::groups", origins.size() + others.size());
  parallel_for(
      space, "scree::mpm::describe_groups", static_cast<int>(origins.size()), KOKKOS_LAMBDA(int g) {
        const Origin from = origins(g);
        Batch& group = groups(g) = batches(from.batch);
        group.tile = spacing.in_period(group.tile + step_of(from.move));
        group.count = moves(from.batch).of[from.move];
      });
  upload(space, others.data(), groups.data() + origins.size(), others.size());
  return groups;
}

Batch group_of(const NewPoint& new_point, GridGeometry spacing) {
  return {spacing.tile_of_point(new_point.point.position()),
          new_point.material,
          1,
          0,
          new_point.quiet_steps,
          new_point.body};
}

// A group that goes to another rank, and the target of its first point.
struct Leaver {
  int group, target;
};

// What leaves this rank, and what joins it from other ranks or from the request.
struct Exchange {
  bool have_cuts_moved;
  Migration migration;
  std::vector<Leaver> leavers;
  std::vector<Batch> joining;
  std::vector<PointRows> new_points;  // of the last of those groups
};

// Collective. `groups` are this rank's, and may be left out if it is the only one.
Exchange plan_exchange(std::vector<Batch> groups, const SortRequest& request, GridGeometry spacing,
                       Partition& partition, const Communicator& ranks) {
  const int own_groups = static_cast<int>(groups.size());
  std::vector<Batch> weighed = groups;
  for (std::size_t n = ranks.rank(); n < request.new_points.size(); n += ranks.size())
    weighed.push_back(group_of(request.new_points[n], spacing));
  const bool have_cuts_moved = partition.rebalance(weights_of(weighed));

  groups.insert(groups.end(), request.empty_batches.begin(), request.empty_batches.end());
  std::vector<int> owners, counts;
  for (const Batch& group : groups)
    owners.push_back(partition.owner(group.tile.cell())), counts.push_back(group.count);
  Exchange exchange{have_cuts_moved, {ranks, owners, counts}};
  const Migration& migration = exchange.migration;
  for (int n = 0; const int g : migration.leavers()) {
    const int posted = migration.outbox_starts()[n++];
    if (g < own_groups) exchange.leavers.push_back({g, kFirstPosted - posted});
  }
  exchange.joining = migration.send(groups);
  for (std::size_t g = own_groups; g < groups.size(); ++g) {
    if (owners[g] == ranks.rank()) exchange.joining.push_back(groups[g]);
  }
  for (const NewPoint& new_point : request.new_points) {
    const Batch group = group_of(new_point, spacing);
    if (partition.owner(group.tile.cell()) != ranks.rank()) continue;
    exchange.joining.push_back(group);
    exchange.new_points.push_back(new_point.point);
  }
  return exchange;
}

// Takes the leavers out of the groups, and gives them their targets in place of slots.
void post_leavers(const Space& space, const Array<Leaver>& leavers, const Array<Batch>& groups,
                  const Array<int>& slots) {
  parallel_for(
      space, "scree::mpm::post_leavers", static_cast<int>(leavers.size()), KOKKOS_LAMBDA(int n) {
        groups(leavers(n).group).count = -1;
        slots(leavers(n).group) = leavers(n).target;
      });
}

// Hands the groups' slots to the moves that they came from, and to each point that joins.
void hand_out_slots(const Space& space, const Array<Batch>& groups, const Array<int>& slots,
                    const Array<Origin>& origins, const Array<Moves>& moves,
                    const Array<int>& slots_of_joining) {
  const int own = static_cast<int>(origins.size());
  parallel_for(
      space, "scree::mpm::aim_moves", own,
      KOKKOS_LAMBDA(int g) { moves(origins(g).batch).of[origins(g).move] = slots(g); });
  parallel_scan(
      space, "scree::mpm::aim_arrivals", static_cast<int>(groups.size()) - own,
      KOKKOS_LAMBDA(int n, int& before, bool is_final) {
        const int count = groups(own + n).count;
        for (int p = 0; is_final && p < count; ++p)
          slots_of_joining(before + p) = slots(own + n) + p;
        before += count;
      });
}

}  // namespace

Drift measure_drift(const Space& space, const Points& points, GridGeometry spacing,
                    const Keep& keep) {
  const Array<Batch> batches = points.batches.device();
  const Keep kept = keep;
  double farthest = 0, outside = 0;
  // On a GPU a thread takes one lane of each bin, so that neighbouring threads read together.
  constexpr int kShares = kRunsOnHost ? 1 : kLanes;
  parallel_reduce_to(
      space, "scree::mpm::measure_drift", points.batches.size() * kShares,
      KOKKOS_LAMBDA(int n, double& most, double& left) {
        const Batch batch = batches(n / kShares);
        Box bounds;
        for (int p = n % kShares; p < batch.count; p += kShares) {
          bounds.include(batch[p].vector(kPosition));
          left += kept.has_fallen_off(batch[p].vector(kPosition)) ? 1 : 0;
        }
        if (bounds.empty()) return;
        left += kept.box.contains(bounds.low) && kept.box.contains(bounds.high) ? 0 : 1;
        if (spacing.tile_of_point(bounds.low) == batch.tile &&
            spacing.tile_of_point(bounds.high) == batch.tile)
          return;
        const Box own = spacing.points_of(batch.tile);
        const Vec3 beyond = each_max(own.low - bounds.low, bounds.high - own.high) / spacing.cell;
        most = max(most, max(beyond[longest_axis(beyond)], 1e-9));
      },
      Kokkos::Max<double>(farthest), outside);
  return {max(farthest, 0.0), outside > 0};
}

struct SortBuffers {
  Array<Moves> moves;
  Collection<Origin> origins;
  Array<Batch> groups;
  DeviceArray<Batch> old_batches;
  DualArray<Leaver> leavers;
  Array<int> targets, order, slots, slots_of_joining;
  Array<double> moved_row;
};

SortOutcome sort(const Space& space, Points& points, GridGeometry spacing,
                 const SortRequest& request, Partition& partition, const Communicator& ranks) {
  const auto kept = points.sort_buffers ? points.sort_buffers : std::make_shared<SortBuffers>();
  if (!kRunsOnHost) points.sort_buffers = kept;
  SortBuffers& buffers = *kept;
  const Array<Batch> old_batches = points.batches.device();
  const auto moves = reserve_view(buffers.moves, "scree::mpm::moves", old_batches.size());
  const auto targets =
      reserve_view(buffers.targets, "scree::mpm::targets", std::size_t{kLanes} * points.bin_count);
  count_moves(space, points, spacing, request, moves, targets);
  SortOutcome outcome;
  const Array<Origin> origins = find_groups(space, moves, buffers.origins, outcome);
  const auto groups_with = [&](std::span<const Batch> others) {
    return describe_groups(space, old_batches, moves, origins, others, spacing, buffers.groups);
  };

  const Exchange exchange =
      plan_exchange(ranks.size() > 1 ? copy_to_host(groups_with({})) : std::vector<Batch>(),
                    request, spacing, partition, ranks);
  DualArray<PointRows> outbox;
  if (!request.moves_points && !exchange.have_cuts_moved && exchange.joining.empty()) {
    exchange.migration.send(space, std::move(outbox));
    return outcome;
  }

  const Array<Batch> groups = groups_with(exchange.joining);
  const auto slots = reserve_view(buffers.slots, "scree::mpm::slots", groups.size());
  buffers.leavers.host = exchange.leavers;
  post_leavers(space, buffers.leavers.to_device(), groups, slots);
  const std::vector<BinPool> old_pools = points.pools;
  std::swap(buffers.old_batches, points.batches);
  points.arrange(space, groups, partition, slots);
  const auto slots_of_joining =
      reserve_view(buffers.slots_of_joining, "scree::mpm::slots", count_points(exchange.joining));
  hand_out_slots(space, groups, slots, origins, moves, slots_of_joining);

  assign_targets(space, old_batches, moves, targets,
                 outbox.resize(exchange.migration.outbox_starts().back()));
  DualArray<PointRows> joining = exchange.migration.send(space, std::move(outbox));
  joining.host.insert(joining.host.end(), exchange.new_points.begin(), exchange.new_points.end());
  const Array<PointRows> inbox =
      exchange.new_points.empty() ? joining.device() : joining.to_device();
  if (points.in_teams || !kRunsOnHost)
    order_by_cell(space, old_batches, targets, inbox, slots_of_joining, points, spacing.cell,
                  buffers.order);
  const auto moved =
      reserve_view(buffers.moved_row, "scree::mpm::moved", std::size_t{kLanes} * points.bin_count);
  fill_array(space, moved, 0.0);
  for (int m = 0; m < points.materials.size(); ++m) {
    move_rows(space, old_pools[m], points.pools[m], points.materials.host[m].rows, targets, inbox,
              slots_of_joining, moved);
  }
  // The old pools and the inbox are freed on return.
  fence(space);
  outcome.copied = 1;
  return outcome;
}

}  // namespace scree::mpm
