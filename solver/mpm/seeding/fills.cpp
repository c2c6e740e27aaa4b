#include "scree/solver/mpm/seeding/fills.hpp"

#include <algorithm>
#include <map>

#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/mpm/seeding/bodies.hpp"
#include "scree/solver/mpm/seeding/given_points.hpp"
#include "scree/solver/mpm/seeding/inflows.hpp"
#include "scree/solver/scene/point_table.hpp"
#include "scree/solver/terrain/solid.hpp"

namespace scree::mpm {
namespace {

bool is_planar(const Scene& scene) { return scene.domain && scene.domain->plane_strain; }

Box room_of(const Scene& scene, Vec3 origin) {
  Box room = scene.domain ? scene.domain->box.shifted(-origin) : kAllSpace;
  room.high.z = kInfinity;
  return room;
}

Box foot_of(const Scene& scene, const Fill& fill, Vec3 origin) {
  Box foot = fill.box.shifted(-origin);
  if (is_planar(scene)) {
    foot.low.y = -kInfinity;
    foot.high.y = kInfinity;
  }
  return foot;
}

void check_reach(const Scene& scene, int index, const Box& box) {
  const std::string key =
      scene.fill_key(index) + (scene.fills[index].shape == FillShape::kBox ? ".box" : "");
  if (box.volume() <= 0)
    throw bad_input(text(key, " lies outside domain.box. Move it, or widen the domain"));
  // This is half the grid's reach, which leaves the points room to travel.
  const double reach = 0.5 * kFarthestTile * kTileEdge * scene.grid.cell;
  if (const Box grid = Box{{}, {}}.grown(reach);
      !grid.contains(box.low) || !grid.contains(box.high)) {
    throw bad_input(text(key, " reaches more than ", reach,
                         " m from the first fill's corner, which is too many cells. Check its "
                         "coordinates, or widen grid.cell"));
  }
}

void divide(const Scene& scene, FillLattice& lattice) {
  for (int axis = 0; axis < 3; ++axis) {
    const double length = lattice.box.size()[axis];
    const double sites =
        std::round(length / scene.grid.cell * static_cast<double>(scene.grid.points_per_edge));
    lattice.counts[axis] = is_planar(scene) && axis == 1 ? 1 : max(sites, 1.0);
    lattice.pitch[axis] = length / lattice.counts[axis];
  }
}

// Given points need them to find their stress from their weight, or to meet another fill.
bool needs_profiles(const Scene& scene, const Fill& fill) {
  if (fill.shape != FillShape::kPoints)
    return fill.shape != FillShape::kBox && fill.shape != FillShape::kInflow;
  const PointTable& table = *fill.points;
  const auto may_meet = [&](const Fill& other) {
    return other.shape != FillShape::kInflow && !share_file(fill, other);
  };
  return !(table.has("stress") || table.has("strain") || table.has("pressure")) ||
         fill.saturation == 1 || !scene.mantle.empty() ||
         std::ranges::any_of(scene.fills, may_meet);
}

// Whether water is to be made in the pores of a solid.
bool has_pore_water(const Scene& scene, const Fill& fill) {
  const auto gives_water = [&](const Fill& other) {
    return share_file(fill, other) && other.material == scene.water();
  };
  if (fill.material == scene.water() || std::ranges::any_of(scene.fills, gives_water)) return false;
  return fill.saturation == 1 ||
         (fill.shape != FillShape::kInflow &&
          std::ranges::count(scene.fills, FillShape::kLevel, &Fill::shape) > 0);
}

// The points of the first file keep their ids.
void number_sites(const Scene& scene, std::span<FillLattice> lattices) {
  double first_id = 0;
  std::map<std::string, double> files;
  for (std::size_t f = 0; f < scene.fills.size(); ++f) {
    if (!scene.fills[f].points) continue;
    const auto [file, is_new] = files.try_emplace(scene.fills[f].points->file, first_id);
    lattices[f].first_given_id = file->second;
    if (is_new) first_id += scene.fills[f].points->id_end;
  }
  for (FillLattice& lattice : lattices) {
    lattice.first_id = first_id;
    first_id += lattice.site_count();
  }
}

constexpr int kSamples = 8192;

// Its sites are counted, and a sample of its columns tells how many of those a later fill takes.
double points_of_layer(const Fills& fills, int f) {
  const FillLattice& lattice = fills.lattices[f];
  double sites = 0, tried = 0, kept = 0;
  for (int column = 0; column < lattice.column_count(); ++column)
    sites += lattice.stack_at(lattice.index_of(column)).count;
  double passed = 0;
  for (int column = 0; column < lattice.column_count(); ++column) {
    const Vec3 index = lattice.index_of(column);
    const FillLattice::Stack stack = lattice.stack_at(index);
    passed += stack.count;
    if (tried * sites > passed * kSamples) continue;
    for (int level = 0; level < stack.count; ++level, ++tried)
      kept += fills.has_site(f, at_height(plan(lattice.site(index)), stack.height(level))) ? 1 : 0;
  }
  return sites * kept / max(tried, 1.0);
}

}  // namespace

FillLattices::FillLattices(const Scene& scene, const World& world)
    : world_(world),
      count_(static_cast<int>(scene.fills.size())),
      cell_(scene.grid.cell),
      water_density_(scene.water() < 0 ? 0 : scene.materials[scene.water()].density),
      profiles_(scene.fills.size()) {
  for (int f = 0; f < count_; ++f) add(scene, f);
  for (int f = 0; f < count_; ++f) {
    if (!has_pore_water(scene, scene.fills[f])) continue;
    FillLattice pores = on_host_[f];
    pores.pores_of = f;
    pores.share = 1 - pores.bulk.packing;
    pores.material = scene.water();
    pores.bulk = PointMaterial(scene, scene.water());
    on_host_.push_back(pores);
  }
  frictions_ = assign_bodies(scene, world, on_host_);
  number_sites(scene, on_host_);
  on_device_.host = on_host_;
  for (int f = 0; f < std::ssize(on_host_); ++f) {
    if (!on_host_[f].starts) continue;
    const Profiles& profiles = profiles_[on_host_[f].fill_of(f)];
    on_device_.host[f].starts = profiles.starts.data(Side::kDevice);
    on_device_.host[f].heights = profiles.heights.data(Side::kDevice);
  }
  on_device_.to_device();
}

void FillLattices::add(const Scene& scene, int index) {
  constexpr double kMostColumns = 5e8;
  const Fill& fill = scene.fills[index];
  const Box room = room_of(scene, world_.origin());
  FillLattice lattice{.foot = foot_of(scene, fill, world_.origin()),
                      .side_rise = fill.side_slope ? tan(radians(*fill.side_slope)) : kInfinity,
                      .material = fill.material,
                      .bulk = PointMaterial(scene, fill.material),
                      .velocity = fill.velocity,
                      .saturation = fill.saturation,
                      .shape = fill.shape,
                      .top_speed = norm(fill.velocity)};
  if (const PointTable* table = fill.points.get()) {
    lattice.has_given_stress = table->has("stress") || table->has("strain");
    // Points that have come to rest still tremble.
    const bool may_rest = !lattice.has_given_stress && table->top_speed < kRestSpeed;
    lattice.top_speed = may_rest ? 0 : table->top_speed;
  }
  lattice.box = intersection(
      fill.shape == FillShape::kInflow ? nozzle_of(scene, fill, world_.origin()) : lattice.foot,
      room);
  if (fill.shape == FillShape::kInflow) {
    // Only the face that it flows out of need be in the domain.
    const int axis = main_axis(fill.velocity);
    const Box nozzle = nozzle_of(scene, fill, world_.origin());
    if (lattice.box.size()[axis] > -1e-6 * cell_) {
      lattice.box.low[axis] = nozzle.low[axis];
      lattice.box.high[axis] = nozzle.high[axis];
    }
  }
  check_reach(scene, index, lattice.box);
  divide(scene, lattice);
  if (needs_profiles(scene, fill)) {
    if (lattice.counts.x * lattice.counts.y > kMostColumns) {
      throw bad_input(text(scene.fill_key(index), " is ", lattice.counts.x, " by ",
                           lattice.counts.y,
                           " points wide. Give it a smaller polygon, or widen grid.cell"));
    }
    Profiles& profiles = profiles_[index] = profiles_of(fill, lattice, world_);
    const std::vector<double>& heights = profiles.heights.host;
    if (heights.empty())
      throw bad_input(scene.fill_key(index) +
                      " holds no points. Move it onto the ground, or refine grid.cell");
    lattice.starts = profiles.starts.host.data();
    lattice.heights = heights.data();
    lattice.box.low.z = max(std::ranges::min(heights), room.low.z);
    lattice.box.high.z = std::ranges::max(heights);
    check_reach(scene, index, lattice.box);
    divide(scene, lattice);
  }
  on_host_.push_back(lattice);
}

Fills FillLattices::view(Side side) const {
  const bool on_host = side == Side::kHost;
  return {on_host ? on_host_.data() : on_device_.data(side),
          count_,
          static_cast<int>(on_host_.size()) - count_,
          on_host ? world_.on_host() : world_.on_device(),
          cell_,
          water_density_};
}

bool share_file(const Fill& a, const Fill& b) {
  return a.points && b.points && a.points->file == b.points->file;
}

Box nozzle_of(const Scene& scene, const Fill& inflow, Vec3 origin) {
  constexpr double kShortest = 2;  // cells
  Box box = foot_of(scene, inflow, origin);
  const int axis = main_axis(inflow.velocity);
  const double missing = max(kShortest * scene.grid.cell - box.size()[axis], 0.0);
  if (inflow.velocity[axis] > 0) {
    box.low[axis] -= missing;
  } else {
    box.high[axis] += missing;
  }
  return box;
}

std::vector<double> estimate_points(const Scene& scene, const World& world) {
  // Multiples of these, modulo one, spread evenly over a cube (a Kronecker sequence).
  const Vec3 stride{std::numbers::sqrt2, std::numbers::sqrt3, sqrt(5.0)};
  check_given_points(scene, world);
  const FillLattices lattices(scene, world);
  const Fills fills = lattices.view(Side::kHost);

  std::vector<double> points;
  for (int f = 0; f < fills.count + fills.pore_count; ++f) {
    const FillLattice& lattice = fills.lattices[f];
    if (lattice.shape == FillShape::kInflow) {
      const Inlet inlet(scene, lattice.fill_of(f), lattice, world);
      points.push_back(static_cast<double>(inlet.sites().size()) * inlet.layers_per_second() *
                       inlet.flowing_time(scene.run.duration));
      continue;
    }
    if (lattice.shape == FillShape::kPoints) {
      points.push_back(scene.fills[lattice.fill_of(f)].points->count);
      continue;
    }
    if (lattice.shape == FillShape::kLayer) {
      points.push_back(points_of_layer(fills, f));
      continue;
    }
    int kept = 0;
    for (int sample = 1; sample <= kSamples; ++sample) {
      Vec3 index;
      for (int axis = 0; axis < 3; ++axis) {
        index[axis] = floor(std::fmod(sample * stride[axis], 1.0) * lattice.counts[axis]);
      }
      const Vec3 site = lattice.site(index);
      if (fills.has_site(f, site) && !SolidGround(fills.world, fills.cell).contains(site)) ++kept;
    }
    points.push_back(lattice.site_count() * kept / kSamples);
  }
  return points;
}

}  // namespace scree::mpm
