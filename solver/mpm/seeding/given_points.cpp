#include "scree/solver/mpm/seeding/given_points.hpp"

#include <map>

#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/scene/point_table.hpp"

namespace scree::mpm {
namespace {

constexpr int kAbsent = PointTable::kAbsent;

// From the order of the results, which has yz before xz.
SCREE_INLINE Sym3 tensor_at(const double* values) {
  return {values[0], values[1], values[2], values[3], values[5], values[4]};
}
SCREE_INLINE Vec3 vector_at(const double* values) { return {values[0], values[1], values[2]}; }

// Finds the elastic strain at which a law bears a stress over its elastic volume, with the rest of
// its state as it is. The mean stress grows with the volume strain in any law, so bisection finds
// that.
template <class Law>
SCREE_FUNCTION Sym3 strain_under(const Law& law, typename Law::State state, const Sym3& stress) {
  double low = -1, high = 1, volume = 0;
  for (int n = 0; n < 64; ++n) {
    state.strain = isotropic(volume / 3);
    const double excess = trace(law.stress(state)) - exp(volume) * trace(stress);
    if (excess == 0) break;
    (excess > 0 ? high : low) = volume;
    volume = (low + high) / 2;
  }
  return plus_isotropic(0.5 * exp(volume) / law.elasticity.shear * deviator(stress), volume / 3);
}

// Reads the rows of one fill's table in kernels.
struct GivenRows {
  SeedSites sites;
  Vec3 origin;
  int fill, width;
  int velocity, stress, pressure, strain, porosity, displacement;  // their first columns
  int start_row = kNoRow;
  int column_of[kMostRows];  // for the rows of a point that the table gives as they are

  GivenRows(const Scene& scene, int index, SeedSites all, Vec3 zero)
      : sites(std::move(all)), origin(zero), fill(index) {
    const PointTable& table = *scene.fills[fill].points;
    width = table.width;
    velocity = table.find("velocity"), displacement = table.find("displacement");
    stress = table.find("stress"), pressure = table.find("pressure"), strain = table.find("strain");
    porosity = table.has("dilated") ? kAbsent : table.find("porosity");
    std::ranges::fill(column_of, kAbsent);
    for (int c = 0; c < 9 && table.has("velocity_gradient"); ++c)
      column_of[kAffine + c] = table.find("velocity_gradient") + c;
    for (const PointField& field : state_fields(scene, scene.fills[fill].material)) {
      if (field.name == "start") start_row = field.first_row;
      const int first = table.find(field.name);
      for (int c = 0; c < field.rows && first != kAbsent; ++c)
        column_of[field.first_row + c] = first + (c < 4 ? c : 9 - c);
    }
  }

  SCREE_INLINE Vec3 place_of(const double* row) const {
    const Box& closed = sites.fills.world.closed;
    Vec3 place = each_min(each_max(vector_at(row) - origin, closed.low), closed.high);
    if (sites.spacing.planar) place.y = 0;
    return place;
  }

  // A later fill takes its place. A block does so only well inside, since the points that it has
  // pressed on lie a little in it.
  SCREE_FUNCTION bool is_kept(const double* row) const {
    const Vec3 place = place_of(row);
    for (int f = fill + 1; f < sites.fills.count; ++f) {
      const FillLattice& later = sites.fills.lattices[f];
      if (later.shape != FillShape::kLevel && later.shape != FillShape::kPoints &&
          later.holds(place))
        return false;
    }
    return !sites.is_obstructed(place, -0.5 * sites.spacing.cell);
  }

  SCREE_FUNCTION void make(const double* row, Point point) const {
    const FillLattice& lattice = sites.fills.lattices[fill];
    const PointMaterial& bulk = lattice.bulk;
    const Vec3 place = place_of(row);
    Vec3 moving = lattice.velocity + (velocity == kAbsent ? Vec3{} : vector_at(row + velocity));
    if (sites.spacing.planar) moving.y = 0;
    point.set(kPosition, place);
    point.set(kVelocity, bulk.is_fixed ? Vec3{} : moving);
    point[kMass] = row[PointTable::kMass];
    point[kId] = lattice.first_given_id + row[PointTable::kId];
    const Sym3 borne = stress != kAbsent     ? tensor_at(row + stress)
                       : pressure != kAbsent ? isotropic(-row[pressure])
                       : lattice.starts      ? sites.fills.initial_stress(lattice, place)
                                             : Sym3{};
    bulk.initialise(point, borne);
    if (bulk.saturation_row != kNoRow)
      point[bulk.saturation_row] = sites.fills.is_wet(lattice, place) ? 1 : lattice.saturation;
    for (int r = 0; r < bulk.rows; ++r) {
      if (column_of[r] != kAbsent) point[r] = row[column_of[r]];
    }
    if (start_row != kNoRow && displacement != kAbsent)
      point.set(start_row, place - vector_at(row + displacement));
    // This is the inverse of packing_after.
    if (porosity != kAbsent && bulk.plastic_volume_row != kNoRow) {
      point[bulk.plastic_volume_row] =
          sqrt(max(2 * bulk.packing / max(1 - row[porosity], 0.01) - 1, 0.0)) - 1;
    }
    bulk.visit_solid([&]<class Law>(const Law& law) {
      auto state = point.state<Law>();
      if (stress != kAbsent || strain == kAbsent)
        state.strain =
            strain_under(law, state, exp(point.or_zero(bulk.plastic_volume_row)) * borne);
      point.set_state(state);
      if (bulk.contact_row != kNoRow) rest_on_ground(point, bulk, law.stress(state));
    });
  }

  // No file holds the points' contacts. Those next to the terrain pass their stress on to it.
  SCREE_FUNCTION void rest_on_ground(Point point, const PointMaterial& bulk,
                                     const Sym3& borne) const {
    constexpr double kReach = 1.35;  // radii; the lowest point of a fill lies within this
    const double volume = point[kMass] / bulk.density;
    const double radius = point_radius(volume, sites.spacing);
    const SignedDistance ground = sites.substrate_at(point.vector(kPosition));
    const Vec3 traction = full(borne) * -ground.normal;
    if (ground.distance > kReach * radius || dot(traction, ground.normal) <= 0) return;
    point.set(bulk.contact_row, volume / (2 * max(ground.distance, 0.5 * radius)) * traction);
    point.set(bulk.contact_row + kContactArm, -max(ground.distance, 0.0) * ground.normal);
  }
};

using BatchName = std::tuple<TileKey, int, int>;  // tile, material and body

BatchName name_of(const Batch& batch) { return {batch.tile.key(), batch.material, batch.body}; }

struct Sorted {
  Tile tile;
  bool is_kept;
};

// One row of a piece, and the point that it becomes.
struct Making {
  int row;
  Point point;
};

void sort_rows(const Space& space, const GivenRows& given, const Array<double>& rows,
               const Array<Sorted>& sorted, int count) {
  parallel_for(
      space, "scree::mpm::sort_given_points", count, KOKKOS_LAMBDA(int n) {
        const double* row = rows.data() + std::int64_t{n} * given.width;
        sorted(n) = {given.sites.spacing.tile_of_point(given.place_of(row)), given.is_kept(row)};
      });
}

void make_rows(const Space& space, const GivenRows& given, const Array<double>& rows,
               const Array<Making>& making, int count) {
  parallel_for(
      space, "scree::mpm::make_given_points", count, KOKKOS_LAMBDA(int n) {
        given.make(rows.data() + std::int64_t{making(n).row} * given.width, making(n).point);
      });
  fence(space);
}

// Calls each(batch, row) for each point that is kept, with a batch that has only its name. After
// each piece of a table it calls end(given, rows), with those rows on the device.
void each_given_point(const Space& space, const Scene& scene, const FillLattices& lattices,
                      const SeedSites& sites, Vec3 origin, const auto& each, const auto& end) {
  DualArray<double> rows;
  DualArray<Sorted> sorted;
  for (int f = 0; f < std::ssize(scene.fills); ++f) {
    if (!scene.fills[f].points) continue;
    const FillLattice& lattice = lattices.all()[f];
    const GivenRows given(scene, f, sites, origin);
    scene.fills[f].points->each_piece([&](std::span<const double> piece) {
      const int count = static_cast<int>(piece.size()) / given.width;
      rows.host.assign(piece.begin(), piece.end());
      const Array<double> on_device = rows.to_device();
      sort_rows(space, given, on_device, sorted.resize(count), count);
      const std::vector<Sorted>& found = sorted.to_host(space);
      for (int n = 0; n < count; ++n) {
        if (found[n].is_kept)
          each(Batch{.tile = found[n].tile, .material = lattice.material, .body = lattice.body}, n);
      }
      end(given, on_device);
    });
  }
}

void check_table(const Scene& scene, int index, const World& world) {
  const Fill& fill = scene.fills[index];
  const Material& material = scene.materials[fill.material];
  const double cell = scene.grid.cell;
  const WorldView top = world.on_host();
  // Water may be in a permeable piece.
  const WorldView solid =
      material.is_water() && scene.mantle.empty() ? world.on_host(TerrainLevel::kForWater) : top;
  const Box room = intersection(top.closed, top.open).grown(cell);
  const double cell_volume = square(cell) * (top.planar ? scene.domain->box.size().y : cell);
  const int velocity = fill.points->find("velocity");
  double buried = 0, off_ground = 0, coarse = 0, largest = 0, deepest = 0;
  Vec3 deepest_place;
  fill.points->each_row([&](const double* row) {
    Vec3 place = vector_at(row) - world.origin();
    if (!room.contains({place.x, top.planar ? 0 : place.y, place.z})) {
      throw bad_input(text("the point at ", place_text(vector_at(row)),
                           " lies outside domain.box. Check its coordinates, or widen the domain"));
    }
    if (top.planar && velocity != kAbsent && fabs(row[velocity + 1]) > 1e-9)
      throw bad_input("with domain.plane_strain, each point's vy must be 0");
    if (top.planar) place.y = 0;
    const double volume = row[PointTable::kMass] / material.moist_density();
    coarse += volume > 1.001 * cell_volume ? 1 : 0, largest = max(largest, volume);
    if (scene.terrain.empty()) return;
    const double ground = top.ground_below({place.x, place.y, top.extent.high.z + cell});
    off_ground += ground == -kInfinity ? 1 : 0;
    if (ground == -kInfinity || place.z > ground) return;
    const double depth = -SolidGround(solid, cell).signed_distance(place).distance;
    // Points of the first release could sink this far into the terrain.
    buried += depth > 0.5 * cell ? 1 : 0;
    if (depth > deepest) deepest = depth, deepest_place = vector_at(row);
  });
  const std::string of_all =
      text(" of the ", std::llround(fill.points->count), " points of ", fill.points->file);
  if (off_ground > 0.5 * fill.points->count) {
    throw bad_input(text(std::llround(off_ground), of_all, " lie off the terrain, between ",
                         place_text(fill.box.low), " and ", place_text(fill.box.high),
                         ". Check their CRS"));
  }
  if (buried > 0) {
    throw bad_input(text(
        std::llround(buried), of_all, " lie under the terrain, as at ", place_text(deepest_place),
        ". Check their heights and their CRS, or use the terrain that they lay on"));
  }
  if (coarse > 0.1 * fill.points->count) {
    throw bad_input(text(std::llround(coarse), of_all,
                         " are larger than a cell, so they would fall apart. Check the unit of "
                         "their mass, or set grid.cell to ",
                         2 * cell * pow(largest / cell_volume, top.planar ? 0.5 : 1.0 / 3), " m"));
  }
}

}  // namespace

void check_given_points(const Scene& scene, const World& world) {
  for (int f = 0; f < std::ssize(scene.fills); ++f) {
    try {
      if (scene.fills[f].points) check_table(scene, f, world);
    } catch (const Error& error) {
      throw Error(error.failure(), scene.fill_key(f) + ".from: " + error.what());
    }
  }
}

std::vector<Batch> count_given_points(const Space& space, const Scene& scene,
                                      const FillLattices& lattices, const SeedSites& sites,
                                      Vec3 origin, const Communicator& ranks) {
  std::map<BatchName, Batch> counted;
  each_given_point(
      space, scene, lattices, sites, origin,
      [&](const Batch& batch, int /*row*/) {
        if (static_cast<int>(batch.tile.key() % ranks.size()) == ranks.rank())
          ++counted.try_emplace(name_of(batch), batch).first->second.count;
      },
      [](const GivenRows& /*given*/, const Array<double>& /*rows*/) {});
  std::vector<Batch> groups;
  groups.reserve(counted.size());
  for (const auto& [name, group] : counted) groups.push_back(group);
  return groups;
}

void make_given_points(const Space& space, const Scene& scene, const FillLattices& lattices,
                       const SeedSites& sites, Vec3 origin, const Points& points) {
  if (std::ranges::count(scene.fills, FillShape::kPoints, &Fill::shape) == 0) return;
  std::map<BatchName, Batch> own;  // Each one's count falls as its last lanes are taken.
  for (const Batch& batch : points.batches.host()) own[name_of(batch)] = batch;
  DualArray<Making> making;
  each_given_point(
      space, scene, lattices, sites, origin,
      [&](const Batch& batch, int row) {
        const auto found = own.find(name_of(batch));
        if (found != own.end() && found->second.count > 0)
          making.host.push_back({row, found->second[--found->second.count]});
      },
      [&](const GivenRows& given, const Array<double>& rows) {
        const int count = static_cast<int>(making.host.size());
        make_rows(space, given, rows, making.to_device(), count);
        making.host.clear();
      });
}

}  // namespace scree::mpm
