// At a restart only the batches' headings travel. Each rank then reads its own points.
#include "scree/solver/mpm/points/saved_points.hpp"

namespace scree::mpm {
namespace {

constexpr const char* kBatches = "partition/batches";
constexpr const char* kQuietSteps = "partition/calm";  // of each batch; may be absent
constexpr const char* kCuts = "partition/cuts";
constexpr int kBatchColumns = 5;  // tile, material, count

std::string name_of(const Field& field) { return std::string("points/") + field.name; }

// Consecutive points, in the bins and in a rank's rows of a table.
struct PointRun {
  int first_slot, count;
  std::int64_t first_row;
};

enum class Direction { kToTable, kToBins };

void copy_field(const Space& space, Direction direction, Field field, const Array<PointRun>& runs,
                const Array<Bin>& bins, const Array<double>& table) {
  parallel_for(
      space, "scree::mpm::copy_field", static_cast<int>(runs.size()), KOKKOS_LAMBDA(int s) {
        const PointRun stretch = runs(s);
        for (int p = 0; p < stretch.count; ++p) {
          const int slot = stretch.first_slot + p;
          for (int c = 0; c < field.rows; ++c) {
            double& in_bin = bins(slot / kLanes).rows[field.first_row + c][slot % kLanes];
            double& in_table = table((stretch.first_row + p) * field.rows + c);
            if (direction == Direction::kToTable) {
              in_table = in_bin;
            } else {
              in_bin = in_table;
            }
          }
        }
      });
  space.fence();
}

void empty_bins(const Space& space, const Array<Bin>& bins, int count) {
  parallel_for(space, "scree::mpm::empty_bins", count, KOKKOS_LAMBDA(int b) { bins(b) = Bin{}; });
}

std::vector<double> table_of(const Space& space, const Points& points, const Field& field) {
  DualArray<PointRun> runs;
  std::int64_t row = 0;
  for (const Batch& batch : points.batches.host) {
    runs.host.push_back({batch.first_bin * kLanes, batch.count, row});
    row += batch.count;
  }
  DualArray<double> table;
  copy_field(space, Direction::kToTable, field, runs.to_device(), points.bins,
             table.resize(points.count * field.rows));
  return std::move(table.to_host(space));
}

struct SavedBatch {
  Batch batch;
  std::int64_t first_row;
};

// Collective. The batches that this rank is to own, in the order of the file.
std::vector<SavedBatch> distribute_batches(const SavedState& saved, Partition& partition,
                                           const Communicator& ranks) {
  const auto start = [&](int rank) { return saved.rows(kBatches) * rank / ranks.size(); };
  const RowRange share{start(ranks.rank()), start(ranks.rank() + 1) - start(ranks.rank())};
  const std::vector<double> table = saved.read(kBatches, kBatchColumns, std::array{share});
  std::vector<Batch> batches;
  double count = 0;
  for (std::size_t at = 0; at < table.size(); at += kBatchColumns) {
    const auto column = [&](int c) { return static_cast<int>(table[at + c]); };
    batches.push_back({{column(0), column(1), column(2)}, column(3), column(4)});
    count += batches.back().count;
  }
  if (saved.rows(kQuietSteps) > 0) {
    const std::vector<double> quiet_steps = saved.read(kQuietSteps, 1, std::array{share});
    for (std::size_t b = 0; b < batches.size(); ++b)
      batches[b].quiet_steps = static_cast<int>(quiet_steps[b]);
  }

  if (saved.rows(kCuts) == ranks.size() - 1) {
    partition.set_cuts(saved.read_all(kCuts, 2));
  } else {
    partition.divide(weights_of(batches));
  }
  auto row = static_cast<std::int64_t>(ranks.exclusive_sum(count));
  std::vector<std::vector<SavedBatch>> dealt(ranks.size());
  for (const Batch& batch : batches) {
    dealt[partition.owner(batch.tile.key())].push_back({batch, row});
    row += batch.count;
  }
  return joined(ranks.alltoall(dealt));
}

}  // namespace

void save_points(const Space& space, const Points& points, const Partition& partition,
                 Snapshot& snapshot) {
  std::vector<double> batches, quiet_steps;
  for (const auto& [tile, material, count, first_bin, quiet] : points.batches.host) {
    for (const int value : {tile.x, tile.y, tile.z, material, count}) batches.push_back(value);
    quiet_steps.push_back(quiet);
  }
  snapshot.add(kQuietSteps, 1, std::move(quiet_steps), true);
  snapshot.add(kBatches, kBatchColumns, std::move(batches), true);
  snapshot.add(kCuts, 2, partition.cuts());
  for (const Field& field : kFields) {
    snapshot.add(name_of(field), {field.rows, points.count, true, [space, &points, field] {
                                    return table_of(space, points, field);
                                  }});
  }
}

Points restore_points(const Space& space, const SavedState& saved, Partition& partition,
                      const Communicator& ranks) {
  std::vector<Batch> batches;
  std::vector<RowRange> ranges;
  for (const auto& [batch, first_row] : distribute_batches(saved, partition, ranks)) {
    batches.push_back(batch);
    if (ranges.empty() || ranges.back().first + ranges.back().count != first_row)
      ranges.push_back({first_row, 0});
    ranges.back().count += batch.count;
  }

  Points points;
  const std::vector<int> slots = points.arrange(batches, partition);
  DualArray<PointRun> runs;
  std::int64_t row = 0;
  for (std::size_t b = 0; b < batches.size(); ++b) {
    runs.host.push_back({slots[b], batches[b].count, row});
    row += batches[b].count;
  }
  ensure_capacity(points.bins, "scree::mpm::bins", points.bin_count);
  empty_bins(space, points.bins, points.bin_count);
  for (const Field& field : kFields) {
    if (field.may_be_absent && saved.rows(name_of(field)) == 0) continue;
    DualArray<double> table;
    table.host = saved.read(name_of(field), field.rows, ranges);
    copy_field(space, Direction::kToBins, field, runs.to_device(), points.bins, table.to_device());
  }
  return points;
}

}  // namespace scree::mpm
