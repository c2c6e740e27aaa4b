// The points in a checkpoint. One table lists the batches. In their order, each common field has a
// table with a row for every point, and each state variable has one for the points of its material.
// At a restart, only the list of batches travels between ranks. Each then reads its own points.
#include <numeric>

#include "scree/solver/mpm/points/points.hpp"

namespace scree::mpm {
namespace {

constexpr const char* kBatches = "partition/batches";
constexpr const char* kQuietSteps = "partition/calm";
constexpr const char* kBodies = "partition/bodies";    // absent from format 1, which has one body
constexpr const char* kCuts = "partition/bisections";  // absent from format 1
constexpr int kBatchColumns = 5;                       // tile, material, count
constexpr int kAllMaterials = -1;

// Where a field of some material's points lies in a checkpoint.
struct FieldTable {
  std::string name;
  int columns;     // the field takes the first of these
  bool holds_all;  // it has a row for every point, and not only for those of this material
  int material;
  PointField field;

  bool applies_to(const Batch& batch) const {
    return material == kAllMaterials || material == batch.material;
  }
};

std::vector<FieldTable> tables_of(const Points& points) {
  std::vector<FieldTable> tables;
  for (const PointField& field : {PointField{"position", kPosition, 3},
                                  {"mass", kMass, 1},
                                  {"velocity", kVelocity, 3},
                                  {"affine", kAffine, 9},
                                  {"id", kId, 1}})
    tables.push_back({"points/" + field.name, field.rows, true, kAllMaterials, field});
  for (int m = 0; m < points.materials.size(); ++m) {
    const std::string group = "material_" + std::to_string(m) + "/";
    for (const PointField& field : points.pools[m].state_fields)
      tables.push_back({group + field.name, field.rows, false, m, field});
  }
  return tables;
}

// In format 1, every point had every state variable, and water kept its pressure in the first
// column of the strain.
FieldTable in_format_1(FieldTable table) {
  const bool is_pressure = table.field.name == "pressure";
  table.name = "points/" + (is_pressure ? "strain" : table.field.name);
  table.columns = is_pressure ? 6 : table.columns;
  table.holds_all = true;
  return table;
}

std::vector<double> read_field(const Space& space, std::span<const Batch> batches, int first_row,
                               int rows) {
  return read_points<double>(
      space, "scree::mpm::read_field", batches, rows, KOKKOS_LAMBDA(Point point, int, double* out) {
        for (int c = 0; c < rows; ++c) out[c] = point[first_row + c];
      });
}

void write_field(const Space& space, std::span<const Batch> batches, int first_row, int rows,
                 const Array<double>& table, int columns) {
  for_each_point(
      space, "scree::mpm::write_field", batches, KOKKOS_LAMBDA(Point point, int, std::int64_t n) {
        for (int c = 0; c < rows; ++c) point[first_row + c] = table(n * columns + c);
      });
}

// A batch, with the number of points before it in the file: of all materials, and of its own.
struct SavedBatch {
  Batch batch;
  std::int64_t before_all, before_own;
};

// Collective. Returns the batches that this rank is to own, in the order of the file.
std::vector<SavedBatch> distribute_batches(const SavedState& saved, int material_count,
                                           Partition& partition, const Communicator& ranks) {
  const auto start = [&](int rank) { return saved.rows(kBatches) * rank / ranks.size(); };
  const RowRange share{start(ranks.rank()), start(ranks.rank() + 1) - start(ranks.rank())};
  const std::vector<double> table = saved.read(kBatches, kBatchColumns, std::array{share});
  const std::vector<double> quiet_steps = saved.read(kQuietSteps, 1, std::array{share});
  const std::vector<double> bodies = saved.rows(kBodies) > 0
                                         ? saved.read(kBodies, 1, std::array{share})
                                         : std::vector<double>(share.count);
  std::vector<Batch> batches;
  std::vector<std::int64_t> before(material_count);
  for (std::int64_t b = 0; b < share.count; ++b) {
    const auto column = [&](int c) { return static_cast<int>(table[b * kBatchColumns + c]); };
    batches.push_back({.tile = {column(0), column(1), column(2)},
                       .material = column(3),
                       .count = column(4),
                       .quiet_steps = static_cast<int>(quiet_steps[b]),
                       .body = static_cast<int>(bodies[b])});
    before.at(column(3)) += column(4);
  }
  for (std::int64_t& count : before)
    count = std::llround(ranks.exclusive_sum(static_cast<double>(count)));

  if (ranks.size() > 1 && saved.rows(kCuts) == ranks.size() - 1) {
    partition.set_cuts(saved.read_all(kCuts, Partition::kCutColumns));
  } else {
    partition.divide(weights_of(batches));
  }
  std::vector<std::vector<SavedBatch>> dealt(ranks.size());
  for (const Batch& batch : batches) {
    dealt[partition.owner(batch.tile.cell())].push_back(
        {batch, std::reduce(before.begin(), before.end()), before[batch.material]});
    before[batch.material] += batch.count;
  }
  return joined(ranks.alltoall(dealt));
}

}  // namespace

void save_points(const Space& space, const Points& points, const Partition& partition,
                 Snapshot& snapshot) {
  std::vector<double> listed, quiet_steps, bodies;
  for (const Batch& batch : points.batches.host()) {
    for (const int value : {batch.tile.x, batch.tile.y, batch.tile.z, batch.material, batch.count})
      listed.push_back(value);
    quiet_steps.push_back(batch.quiet_steps);
    bodies.push_back(batch.body);
  }
  snapshot.add(kQuietSteps, 1, std::move(quiet_steps), true);
  snapshot.add(kBodies, 1, std::move(bodies), true);
  snapshot.add(kBatches, kBatchColumns, std::move(listed), true);
  snapshot.add(kCuts, Partition::kCutColumns, partition.cuts());
  for (const FieldTable& table : tables_of(points)) {
    std::vector<Batch> batches = points.batches.host();
    std::erase_if(batches, [&](const Batch& batch) { return !table.applies_to(batch); });
    snapshot.add(table.name, {table.columns, count_points(batches), true, [space, batches, table] {
                                return read_field(space, batches, table.field.first_row,
                                                  table.field.rows);
                              }});
  }
}

void restore_points(const Space& space, const SavedState& saved, Points& points,
                    Partition& partition, const Communicator& ranks) {
  const std::vector<SavedBatch> own =
      distribute_batches(saved, points.materials.size(), partition, ranks);
  std::vector<Batch> groups(own.size());
  std::ranges::transform(own, groups.begin(), &SavedBatch::batch);
  const std::vector<int> slots = points.arrange(space, groups, partition);
  points.clear_bins(space);

  const bool has_format_1 = saved.rows("points/strain") > 0;
  for (const FieldTable& listed : tables_of(points)) {
    const FieldTable table = has_format_1 ? in_format_1(listed) : listed;
    std::vector<Batch> batches;
    std::vector<RowRange> ranges;
    for (std::size_t b = 0; b < own.size(); ++b) {
      if (!table.applies_to(own[b].batch)) continue;
      // Only empty batches share their first bin with a later one.
      const std::vector<Batch>& placed = points.batches.host();
      if (own[b].batch.count > 0)
        batches.push_back(
            std::ranges::upper_bound(placed, slots[b] / kLanes, {}, &Batch::first_bin)[-1]);
      const std::int64_t first = table.holds_all ? own[b].before_all : own[b].before_own;
      if (ranges.empty() || ranges.back().first + ranges.back().count != first)
        ranges.push_back({first, 0});
      ranges.back().count += own[b].batch.count;
    }
    // Format 1 has no rows for contacts or for the B-bar method. They build up in a few steps.
    const bool is_new = table.field.name == "contact" || table.field.name == "b_bar";
    if (count_points(batches) == 0 || (is_new && saved.rows(table.name) == 0)) continue;
    // What only the results need is unknown if it was not kept from the start.
    const bool is_unknown = (table.field.name == "plastic_strain" || table.field.name == "start") &&
                            saved.rows(table.name) == 0;
    DualArray<double> values;
    values.host = is_unknown ? std::vector<double>(count_points(batches) * table.columns, NAN)
                             : saved.read(table.name, table.columns, ranges);
    write_field(space, batches, table.field.first_row, table.field.rows, values.to_device(),
                table.columns);
  }
}

}  // namespace scree::mpm
