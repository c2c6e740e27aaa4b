#include "scree/solver/coupling/soil_columns.hpp"

#include <algorithm>

namespace scree::soil {
namespace {

constexpr const char *kPlotTable = "soil/plots", *kColumnTable = "soil/columns";
constexpr int kPlotFields = 3, kColumnFields = 4;

int floor_of(std::int64_t index, int edge) {
  return static_cast<int>(index >= 0 ? index / edge : -((edge - 1 - index) / edge));
}

// A point's id encodes the column in which it woke, modulo this along each axis.
constexpr int kWrap = 16;

double id_of(std::int64_t number, Vec2 column) {
  const auto wrapped = [](double index) { return std::llround(index) & (kWrap - 1); };
  return static_cast<double>(-1 -
                             ((number * kWrap + wrapped(column.x)) * kWrap + wrapped(column.y)));
}

// How far a point has travelled, in columns, from the nearest column that its id allows.
Vec2 way_travelled(double id, Vec2 at) {
  const std::int64_t code = std::llround(-1 - id);
  const auto from = [](double now, std::int64_t first) {
    return std::remainder(now - static_cast<double>(first % kWrap), kWrap);
  };
  return {from(at.x, code / kWrap), from(at.y, code)};
}

// The linear and the cubic B-spline, of a distance in columns.
double linear(double away) { return max(1 - fabs(away), 0.0); }
double cubic(double away) {
  return (pow(max(2 - fabs(away), 0.0), 3) - 4 * pow(linear(away), 3)) / 6;
}

}  // namespace

SoilColumns::SoilColumns(const Scene& scene, const World& world)
    : mantle_{.grid = scene.mantle.grid.shifted(plan(-world.origin())),
              .material_of = scene.mantle.material_of},
      origin_(world.origin()),
      world_view_(world.on_host(TerrainLevel::kSubstrate)),
      cell_(scene.grid.cell),
      pitch_(cell_ / static_cast<double>(scene.grid.points_per_edge)),
      edge_(mpm::kTileEdge * static_cast<int>(scene.grid.points_per_edge)) {
  for (const int index : scene.mantle.materials)
    soils_[index] = {soil_of(scene.materials[index]), {scene, index}};
}

void SoilColumns::save(Snapshot& snapshot) const {
  std::vector<double> keys, columns;
  for (const auto& [key, plot] : plots_) {
    keys.insert(keys.end(), {1.0 * key.first, 1.0 * key.second, woken_.contains(key) ? 1.0 : 0.0});
    for (const SoilColumn& column : plot.columns) {
      const auto [mass, lost, lost_squared] = column.soil;
      columns.insert(columns.end(), {mass, lost, lost_squared, 1.0 * column.material});
    }
  }
  snapshot.add(kPlotTable, kPlotFields, std::move(keys));
  snapshot.add(kColumnTable, kColumnFields, std::move(columns));
}

void SoilColumns::restore(const SavedState& saved) {
  if (saved.rows(kPlotTable) == 0) return;
  const std::vector<double> keys = saved.read_all(kPlotTable, kPlotFields);
  const std::vector<double> columns = saved.read(
      kColumnTable, kColumnFields, std::array{RowRange{0, saved.rows(kPlotTable) * edge_ * edge_}});
  const double* next = columns.data();
  for (std::size_t at = 0; at < keys.size(); at += kPlotFields) {
    const PlotKey key{static_cast<int>(keys[at]), static_cast<int>(keys[at + 1])};
    if (keys[at + 2] > 0) woken_.insert(key);
    for (SoilColumn& column : plot(key)) {
      column.soil = {next[0], next[1], next[2]};
      column.material = static_cast<int>(next[3]);
      next += kColumnFields;
    }
  }
}

Vec2 SoilColumns::place_of(PlotKey key, int column) const {
  const auto along = [&](int tile, int index) {
    return mpm::kSortedFrom * cell_ + (1.0 * tile * edge_ + index + 0.5) * pitch_;
  };
  return {along(key.first, column / edge_), along(key.second, column % edge_)};
}

Vec2 SoilColumns::in_columns(Vec2 place) const {
  return (1 / pitch_) * (place - place_of({0, 0}, 0));
}

std::vector<SoilColumns::SoilColumn>& SoilColumns::plot(PlotKey key) {
  Plot& known = plots_[key];
  known.gains.reset();
  std::vector<SoilColumn>& found = known.columns;
  if (!found.empty()) return found;
  found.resize(static_cast<std::size_t>(edge_) * edge_);
  const Box domain = intersection(world_view_.closed, world_view_.open);
  for (int n = 0; n < std::ssize(found); ++n) {
    const Vec2 place = place_of(key, n);
    const Vec3 sky = at_height(place, world_view_.extent.high.z + 1);
    const double bed = world_view_.terrain.ground_below(sky), top = world_view_.top_over(sky, bed);
    if (bed == -kInfinity || !domain.contains(at_height(place, top))) continue;
    SoilColumn& column = found[n];
    column.material = mantle_.material_at(place);
    column.bed = max(bed, domain.low.z);
    column.first_top = column.material == Mantle::kNone ? column.bed : top;
    if (column.material == Mantle::kNone) continue;
    column.first_mass =
        soils_.at(column.material).material.density * square(pitch_) * (top - column.bed);
    column.soil.mass = column.first_mass;
  }
  return found;
}

SoilColumns::SoilColumn& SoilColumns::column(std::int64_t i, std::int64_t j) {
  const PlotKey key{floor_of(i, edge_), floor_of(j, edge_)};
  return plot(
      key)[(i - std::int64_t{key.first} * edge_) * edge_ + j - std::int64_t{key.second} * edge_];
}

double SoilColumns::depth_of(const SoilColumn& column) const {
  if (column.material == Mantle::kNone) return 0;
  return (column.soil.mass - column.soil.lost) /
         (soils_.at(column.material).material.density * square(pitch_));
}

bool SoilColumns::has_soil(PlotKey key) const {
  if (const auto known = plots_.find(key); known != plots_.end())
    return std::ranges::any_of(known->second.columns,
                               [](const SoilColumn& c) { return c.soil.mass + c.first_mass > 0; });
  for (int n = 0; n < edge_ * edge_; ++n) {
    if (mantle_.material_at(place_of(key, n)) != Mantle::kNone) return true;
  }
  return false;
}

double SoilColumns::rise(PlotKey key) const {
  const auto known = plots_.find(key);
  if (known == plots_.end()) return 0;
  double most = 0;
  for (const SoilColumn& column : known->second.columns) {
    if (column.has_ground()) most = max(most, column.bed + depth_of(column) - column.first_top);
  }
  return most;
}

// The bearing capacity is about ten times the shear strength, as under a deep footing.
double SoilColumns::bearing(Vec2 place) const {
  const int material = mantle_.material_at(place);
  if (material == Mantle::kNone) return kInfinity;
  const auto& [law, soil] = soils_.at(material);
  return 10 * (law.intercept +
               law.slope * soil.density * norm(world_view_.gravity) * world_view_.mantle_depth);
}

bool SoilColumns::is_within(Vec3 position, double height) {
  const Vec2 at = in_columns(plan(position));
  const SoilColumn& under = column(std::llround(at.x), std::llround(at.y));
  return under.has_ground() && position.z > under.bed - 2 * cell_ &&
         position.z - under.bed - depth_of(under) < height;
}

// The normal of the layer's first top, averaged over a few cells.
Vec3 SoilColumns::normal_at(Vec2 place, const SoilColumn& column) const {
  const auto top = [&](Vec2 way) {
    const double height =
        world_view_.mantle.ground_below(at_height(place + way, column.first_top + 4 * cell_));
    return fabs(height - column.first_top) < 4 * cell_ ? height : column.first_top;
  };
  const auto fall = [&](Vec2 way) { return (top(-1 * way) - top(way)) / (2 * norm(way)); };
  return unit(Vec3{fall({2 * cell_, 0}), fall({0, 2 * cell_}), 1});
}

void SoilColumns::wake(PlotKey key, const std::function<bool(Vec3)>& is_taken, std::int64_t earlier,
                       std::vector<mpm::NewPoint>& points) {
  woken_.insert(key);
  std::vector<SoilColumn>& columns = plot(key);
  for (int n = 0; n < std::ssize(columns); ++n) {
    std::int64_t next = std::ssize(points);
    wake(columns[n], place_of(key, n), is_taken, points);
    for (; next < std::ssize(points); ++next)
      points[next].point.rows[mpm::kId] = id_of(earlier + next, in_columns(place_of(key, n)));
  }
}

// A column's points have equal masses, and reach exactly from the bed to the top.
void SoilColumns::wake(SoilColumn& column, Vec2 place, const std::function<bool(Vec3)>& is_taken,
                       std::vector<mpm::NewPoint>& points) const {
  constexpr double kThinnest = 0.25;  // of the pitch; less stays where it lies
  if (depth_of(column) < kThinnest * pitch_) return;
  const auto& [law, soil] = soils_.at(column.material);
  const int count = max(static_cast<int>(std::lround(depth_of(column) / pitch_)), 1);
  const Vec3 normal = normal_at(place, column);
  double height = column.bed + depth_of(column);
  const SoilMass whole = std::exchange(column.soil, {});
  const double mass = whole.mass / count;
  for (int k = 0; k < count; ++k) {
    const double lost = whole.crust_share() * clamp(whole.crust_mass() / mass - k, 0.0, 1.0);
    const double thickness = mass * (1 - lost) / (soil.density * square(pitch_));
    const Vec3 site = at_height(place, height - 0.5 * thickness);
    height -= thickness;
    if (is_taken(site)) {
      column.soil.add(mass, lost);
      continue;
    }
    const double weight = -world_view_.gravity.z * (k + 0.5) * mass / square(pitch_);
    const auto point =
        points.emplace_back(mpm::NewPoint{column.material, {}, mpm::kAsleep}).point.view();
    point.set(mpm::kPosition, site);
    soil.initialise(point, (1 - lost) * law.stress_in_slope(weight, normal));
    point[mpm::kMass] = mass;
    point[soil.plastic_volume_row] = log(1 - lost);
  }
}

// Shares a point's mass among the columns. The linear spline returns a point that has not moved to
// its own column, so that waking blurs nothing. But it would turn a stretched lattice into ripples,
// so points that have travelled use the cubic one.
void SoilColumns::settle(const mpm::SettlingPoint& point) {
  // A shift of well under this many columns is elastic. It is undone, because it would leave a seam
  // at the edge of the sleepers.
  constexpr double kRecovered = 0.04;
  const Vec2 now = in_columns(plan(point.position)), way = way_travelled(point.id, now);
  const Vec2 at = now - (1 / (1 + square(norm(way) / kRecovered))) * way;
  const double wide = min(norm(way), 1.0);
  const Vec2 first{floor(at.x) - 1, floor(at.y) - 1};
  std::array<std::pair<SoilColumn*, double>, 16> shares{};
  double sum = 0;
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) {
      const Vec2 index = first + Vec2{1.0 * i, 1.0 * j}, away = index - at;
      const double weight =
          wide * cubic(away.x) * cubic(away.y) + (1 - wide) * linear(away.x) * linear(away.y);
      if (weight <= 0) continue;
      SoilColumn& taker = column(std::llround(index.x), std::llround(index.y));
      if (!taker.has_ground()) continue;
      shares[4 * i + j] = {&taker, weight};
      sum += weight;
    }
  }
  for (const auto& [taker, weight] : shares) {
    if (!taker) continue;
    if (taker->material == Mantle::kNone) taker->material = point.material;
    taker->soil.add(point.mass * weight / sum, 1 - exp(point.plastic_volume_strain));
  }
}

Totals SoilColumns::gains_of(PlotKey key, std::span<const SoilColumn> columns) const {
  Totals gains;
  for (int n = 0; n < std::ssize(columns); ++n) {
    const SoilColumn& column = columns[n];
    if (!column.has_ground()) continue;
    const auto potential = [&](double mass, double top) {
      return -mass *
             dot(world_view_.gravity, at_height(place_of(key, n), 0.5 * (column.bed + top)));
    };
    gains.mass += column.soil.mass - column.first_mass;
    gains.potential += potential(column.soil.mass, column.bed + depth_of(column)) -
                       potential(column.first_mass, column.first_top);
  }
  return gains;
}

Totals SoilColumns::gains() const {
  Totals sum;
  for (const auto& [key, plot] : plots_) {
    if (!plot.gains) plot.gains = gains_of(key, plot.columns);
    sum += *plot.gains;
  }
  return sum;
}

std::vector<mpm::LayerGain> SoilColumns::volume_gains() const {
  std::vector<mpm::LayerGain> gains;
  for (const auto& [key, plot] : plots_) {
    for (int n = 0; n < std::ssize(plot.columns); ++n) {
      const SoilColumn& column = plot.columns[n];
      if (column.material == Mantle::kNone) continue;
      gains.push_back(
          {place_of(key, n), square(pitch_) * (column.bed + depth_of(column) - column.first_top)});
    }
  }
  return gains;
}

std::vector<SoilRecord> SoilColumns::records() const {
  std::vector<SoilRecord> records;
  for (const auto& [key, plot] : plots_) {
    if (woken_.contains(key)) continue;
    for (int n = 0; n < std::ssize(plot.columns); ++n) {
      const SoilColumn& column = plot.columns[n];
      if (column.material == Mantle::kNone) continue;
      const double top = column.bed + depth_of(column);
      records.push_back({std::int64_t{key.first} * edge_ + n / edge_,
                         std::int64_t{key.second} * edge_ + n % edge_,
                         origin_ + at_height(place_of(key, n), top), top - column.first_top,
                         column.soil.crust_share()});
    }
  }
  return records;
}

}  // namespace scree::soil
