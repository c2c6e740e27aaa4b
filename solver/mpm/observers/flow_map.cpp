#include "scree/solver/mpm/observers/flow_map.hpp"

#include <algorithm>
#include <map>

namespace scree::mpm {
namespace {

constexpr int kPatchWidth = 16, kPatchCells = kPatchWidth * kPatchWidth;
constexpr const char* kCellTable = "flow/cells";
constexpr int kTableColumns = 5;

SCREE_INLINE int patches_across(const PlanGrid& grid) {
  return (grid.columns + kPatchWidth - 1) / kPatchWidth;
}

// Calls visit(column, row, share) for the cells under a rectangle. All lengths are in cells.
SCREE_ANY_CALLER
template <class Visit>
SCREE_INLINE void each_covered(const PlanGrid& grid, Vec2 centre, Vec2 half, const Visit& visit) {
  const Vec2 low = centre - half, high = centre + half;
  const bool is_on_map = high.x > 0 && high.y > 0 && low.x < grid.columns && low.y < grid.rows;
  if (!is_on_map) return;
  const double per_area = 0.25 / (half.x * half.y);
  for (int row = static_cast<int>(max(low.y, 0.0)); row < min<double>(high.y, grid.rows); ++row) {
    const double height = per_area * (min(high.y, row + 1.0) - max<double>(low.y, row));
    for (int column = static_cast<int>(max(low.x, 0.0)); column < min<double>(high.x, grid.columns);
         ++column)
      visit(column, row, height * (min(high.x, column + 1.0) - max<double>(low.x, column)));
  }
}

PlanGrid coarsened(const PlanGrid& fine, int by) {
  return {fine.corner, by * fine.next_column, by * fine.next_row, (fine.columns + by - 1) / by,
          (fine.rows + by - 1) / by};
}

}  // namespace

FlowMap::FlowMap(const Space& space, const Scene& scene, Vec3 origin, GridGeometry spacing,
                 const Communicator& ranks)
    : space_(space),
      ranks_(ranks),
      spacing_(spacing),
      quanta_(spacing),
      fine_(scene.watch.map.shifted(plan(-origin))),
      coarsening_(max(static_cast<int>(0.5 * spacing.cell / norm(fine_.next_column) + 1e-6), 1)),
      least_depth_(scene.watch.least_depth) {
  grid_ = coarsened(fine_, coarsening_);
  area_ = fabs(cross(grid_.next_column, grid_.next_row));
  half_width_ = 0.5 * spacing.cell * Vec2{1 / norm(grid_.next_column), 1 / norm(grid_.next_row)};
}

void FlowMap::find_patches(const Points& points) {
  const PlanGrid patches = coarsened(grid_, kPatchWidth);
  std::vector<int>& found = patches_.host;
  found.clear();
  for (const Batch& batch : points.batches.host()) {
    // The radius allows for the drift, for a point's own square, and for a map that is turned.
    const Box box = spacing_.points_of(batch.tile);
    const double radius = std::numbers::sqrt2 * (0.5 * kTileEdge + kDrift + 0.5) * spacing_.cell;
    const Vec2 half = radius * Vec2{1 / norm(patches.next_column), 1 / norm(patches.next_row)};
    each_covered(patches, patches.in_cells(plan(box.centre())), half,
                 [&](int column, int row, double /*share*/) {
                   found.push_back(row * patches.columns + column);
                 });
  }
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  patches_.to_device();
}

std::vector<CellSum> FlowMap::sum_columns(const Points& points, const Grid& grid, bool of_solids) {
  if (std::exchange(version_, grid.version()) != grid.version()) find_patches(points);
  const Array<int> patches = patches_.device();
  const int patch_count = patches_.size(), across = patches_across(grid_);
  const auto sums = reserve_view(sums_, "scree::mpm::column_sums", patches.size() * kPatchCells);
  parallel_for(
      space_, "scree::mpm::clear_columns", patch_count * kPatchCells,
      KOKKOS_LAMBDA(int n) { sums(n) = {}; });

  const Array<Batch> batches = points.batches.device();
  const Array<PointMaterial> materials = points.materials.device();
  const Leapfrog leapfrog = points.leapfrog;
  const PlanGrid map = grid_;
  const Vec2 half = half_width_;
  const Quanta quanta = quanta_;
  const double cell = spacing_.cell;
  parallel_for_lanes<kBatchLanes>(
      space_, "scree::mpm::sum_columns", points.batches.size(), KOKKOS_LAMBDA(int b, Lane lane) {
        const Batch batch = batches(b);
        const PointMaterial& material = materials(batch.material);
        if (material.is_fixed || (of_solids && material.is_water)) return;
        int last_patch = -1, slot = -1;
        for (const int p : lane.of(batch.count)) {
          const Point point = batch[p];
          if (!of_solids && !is_flowing(point, material, cell)) continue;
          const double volume =
              (of_solids ? material.bulk_volume_of(point) : material.volume_of(point)) /
              quanta.volume;
          const double mass = point[kMass] / quanta.mass;
          const Vec3 momentum = mass * point.vector(kVelocity);
          const Vec2 centre = map.in_cells(plan(leapfrog.position_of(point)));
          each_covered(map, centre, half, [&](int column, int row, double share) {
            const int patch = row / kPatchWidth * across + column / kPatchWidth;
            if (patch != last_patch) slot = find_sorted(patches.data(), patch_count, patch);
            last_patch = patch;
            if (slot < 0) return;
            ColumnSum& sum =
                sums(slot * kPatchCells + row % kPatchWidth * kPatchWidth + column % kPatchWidth);
            add_quanta(sum.volume, share * volume);
            add_quanta(sum.mass, share * mass);
            for (int axis = 0; axis < 3; ++axis)
              add_quanta(sum.momentum[axis], share * momentum[axis]);
          });
        }
      });
  return copy_to_host(found_.collect(
      space_, "scree::mpm::list_columns", patch_count * kPatchCells,
      KOKKOS_LAMBDA(int n, const Appender<CellSum>& append) {
        if (sums(n).mass == 0) return;
        const int patch = patches(n / kPatchCells), within = n % kPatchCells;
        append({(patch / across * kPatchWidth + within / kPatchWidth) * map.columns +
                    patch % across * kPatchWidth + within % kPatchWidth,
                sums(n)});
      }));
}

std::vector<CellSum> FlowMap::at_owners(std::vector<CellSum> sums) const {
  if (ranks_.size() == 1) return sums;
  std::vector<std::vector<CellSum>> outgoing(ranks_.size());
  for (const CellSum& each : sums) outgoing[owner_of(each.cell)].push_back(each);
  std::vector<CellSum> parts = joined(ranks_.alltoall(outgoing));
  std::ranges::sort(parts, {}, &CellSum::cell);
  sums.clear();
  for (const auto& [cell, part] : parts) {
    if (sums.empty() || sums.back().cell != cell) sums.push_back({cell, {}});
    ColumnSum& sum = sums.back().sum;
    sum.volume += part.volume, sum.mass += part.mass;
    for (int axis = 0; axis < 3; ++axis) sum.momentum[axis] += part.momentum[axis];
  }
  return sums;
}

// The pressure is the density times the square of the speed, as hazard maps of flows have it.
void FlowMap::sample(const Points& points, const Grid& grid, double time) {
  for (const auto& [cell, sum] : at_owners(sum_columns(points, grid, false))) {
    const double volume = quanta_.volume * static_cast<double>(sum.volume);
    if (volume < least_depth_ * area_) continue;
    const auto mass = static_cast<double>(sum.mass);
    Vec3 velocity;
    for (int axis = 0; axis < 3; ++axis)
      velocity[axis] = static_cast<double>(sum.momentum[axis]) / mass;
    FlowCell& record = records_[cell];
    record = {cell, max(record.depth, volume / area_), max(record.speed, norm(velocity)),
              max(record.pressure, quanta_.mass * mass / volume * norm_squared(velocity)),
              min(record.arrival, time)};
  }
}

std::vector<FlowCell> FlowMap::cells(const Points& points, const Grid& grid,
                                     std::span<const LayerGain> gains) {
  std::map<int, FlowCell> own(records_.begin(), records_.end());
  for (const auto& [cell, sum] : at_owners(sum_columns(points, grid, true)))
    own[cell].change = quanta_.volume * static_cast<double>(sum.volume) / area_;
  for (const LayerGain& gain : gains) {
    each_covered(grid_, grid_.in_cells(gain.place), half_width_,
                 [&](int column, int row, double share) {
                   const int cell = row * grid_.columns + column;
                   if (owner_of(cell) == ranks_.rank())
                     own[cell].change += share * gain.volume / area_;
                 });
  }
  std::vector<std::vector<FlowCell>> outgoing(ranks_.size());
  for (auto [cell, record] : own) {
    if (fabs(record.change) < least_depth_) record.change = 0;
    if (record.depth == 0 && record.change == 0) continue;
    for (int n = 0; n < coarsening_ * coarsening_; ++n) {
      const int column = cell % grid_.columns * coarsening_ + n % coarsening_;
      const int row = cell / grid_.columns * coarsening_ + n / coarsening_;
      record.cell = row * fine_.columns + column;
      if (column < fine_.columns && row < fine_.rows) outgoing.front().push_back(record);
    }
  }
  std::vector<FlowCell> all = joined(ranks_.alltoall(outgoing));
  std::ranges::sort(all, {}, &FlowCell::cell);
  return all;
}

void FlowMap::save(Snapshot& snapshot) const {
  std::vector<double> rows;
  for (const auto& [cell, record] : std::map(records_.begin(), records_.end()))
    rows.insert(rows.end(),
                {1.0 * cell, record.depth, record.speed, record.pressure, record.arrival});
  snapshot.add(kCellTable, kTableColumns, std::move(rows), true);
}

void FlowMap::restore(const SavedState& saved) {
  if (saved.rows(kCellTable) == 0) return;
  const std::vector<double> rows = saved.read_all(kCellTable, kTableColumns);
  for (std::size_t at = 0; at < rows.size(); at += kTableColumns) {
    const auto cell = static_cast<int>(rows[at]);
    if (owner_of(cell) == ranks_.rank())
      records_[cell] = {cell, rows[at + 1], rows[at + 2], rows[at + 3], rows[at + 4]};
  }
}

}  // namespace scree::mpm
