#include "scree/solver/mpm/observers/loads.hpp"

#include <algorithm>

namespace scree::mpm {
namespace {

// A point's contact counts if it is this close to the probe's box, in cells.
constexpr double kSlack = 0.25;

// The part of a node's force that a structure takes. In a corner, the force is resolved along the
// normals of the structure and of the other surface.
SCREE_OUTLINED Vec3 share_of(const WorldView& world, int structure, Vec3 place, double reach,
                             Vec3 force) {
  Clearance own{reach, {}}, other = own;
  world.terrain.near(place, square(reach), [&](int f, const Triangle& facet) {
    Clearance& nearest = world.terrain.entry(f) == structure ? own : other;
    const double distance = norm(closest_point_on(facet, place) - place);
    if (distance < nearest.distance) nearest = {distance, facet.normal};
  });
  if (own.distance == reach) return {};
  for (int axis = 0; axis < 3; ++axis) {
    const double distance =
        fabs(min(place[axis] - world.closed.low[axis], world.closed.high[axis] - place[axis]));
    if (distance >= other.distance) continue;
    other = {distance, {}};
    other.normal[axis] = 1;
  }
  if (other.distance == reach) return force;
  const double cosine = dot(own.normal, other.normal);
  if (fabs(cosine) > 0.95) return own.distance < other.distance ? force : Vec3{};
  return dot(force, own.normal - cosine * other.normal) / (1 - square(cosine)) * own.normal;
}

dem::Wrench sum_contacts(const Space& space, const Points& points, const Grid& grid,
                         const LoadRegion& region) {
  const Array<Batch> batches = points.batches.device();
  const Array<PointMaterial> materials = points.materials.device();
  const GridGeometry spacing = grid.spacing();
  const GroundView* const ground = grid.ground();
  const Box box = region.box.grown(kSlack * spacing.cell);
  const int structure = region.structure;
  const Vec3 centre = region.centre;
  dem::Wrench total;
  parallel_reduce_to(
      space, "scree::mpm::sum_contacts", points.batches.size(),
      KOKKOS_LAMBDA(int b, double& fx, double& fy, double& fz, double& mx, double& my, double& mz) {
        const Batch batch = batches(b);
        const int row = materials(batch.material).contact_row;
        const Box reach =
            spacing.points_of(batch.tile).grown((kDrift + kContactReach) * spacing.cell);
        if (row == kNoRow || !box.meets(reach)) return;
        dem::Wrench sum;
        for (int p = 0; p < batch.count; ++p) {
          const Vec3 force = batch[p].vector(row), place = batch[p].vector(kPosition);
          const Vec3 foot = place + batch[p].vector(row + kContactArm);
          if (force == Vec3{} || !box.contains(foot)) continue;
          const TerrainView& terrain = ground->world.terrain;
          if (structure == Probe::kNone ||
              terrain.pieces[terrain.signed_distance(place).piece].entry == structure)
            sum.add(-force, foot - centre);
        }
        fx += sum.force.x, fy += sum.force.y, fz += sum.force.z;
        mx += sum.torque.x, my += sum.torque.y, mz += sum.torque.z;
      },
      total.force.x, total.force.y, total.force.z, total.torque.x, total.torque.y, total.torque.z);
  return total;
}

}  // namespace

Loads::Loads(const Scene& scene, const World& world, GridGeometry spacing)
    : any_(std::ranges::any_of(scene.probes, &Probe::is_load)),
      stems_(scene.structure_of_stems()),
      interval_(scene.watch.probe_interval),
      step_loads_(scene.probes.size()) {
  for (const Probe& probe : scene.probes) {
    const Box box = probe.is_load() ? probe.box.shifted(-world.origin()) : Box{};
    gauges_.push_back({probe.quantity == ProbeQuantity::kMoment});
    regions_.host.push_back({box, probe.structure, probe.position - world.origin()});
    reaches_.host.push_back(box.grown(kSplineReach * spacing.cell));
  }
  regions_.to_device();
  reaches_.to_device();
}

// The probes of fences are younger than some checkpoints, and follow the others.
void Loads::restore(const SavedState& saved) {
  const auto count = min<std::size_t>(saved.rows("probes/forces"), gauges_.size());
  saved.restore_all<Gauge>("probes", std::span(gauges_).first(count));
}

void Loads::add_reactions(const Space& space, Grid& grid, double dt) {
  const Array<Vec3> changes = grid.find_constraints(space, dt);
  const Array<Vec4> momenta = grid.momenta().with_forces;
  parallel_for(
      space, "scree::mpm::find_reactions", static_cast<int>(changes.size()),
      KOKKOS_LAMBDA(int node) { changes(node) = -momenta(node).scalar() / dt * changes(node); });
  add_nodes(space, grid, grid.boundary().world, {.on_boundary = changes.data()});
}

void Loads::add_nodes(const Space& space, const Grid& grid, const WorldView& world,
                      NodeLoads forces) {
  if (empty()) return;
  const Box* const reaches = reaches_.data(Side::kDevice);
  if (std::exchange(version_, grid.version()) != grid.version())
    sums_.find_tiles(
        space, grid, reaches_.size(), KOKKOS_LAMBDA(int n) { return Reach{reaches[n]}; });
  const Array<LoadRegion> regions = regions_.device();
  const Array<Tile> tiles = grid.tiles().device();
  const GridGeometry spacing = grid.spacing();
  const int stems = stems_;
  const auto add = KOKKOS_LAMBDA(int probe, int node, dem::Wrench& sum) {
    const LoadRegion& region = regions(probe);
    Vec3 force = forces.on_boundary ? forces.on_boundary[node] : Vec3{};
    if (force == Vec3{} && !forces.on_stems) return;
    const Vec3 place = spacing.node_position(tiles(node / kTileNodes), node % kTileNodes);
    if (!reaches[probe].contains(place)) return;
    if (region.structure != Probe::kNone && force != Vec3{})
      force = share_of(world, region.structure, place, kSplineReach * spacing.cell, force);
    if (region.structure == stems && forces.on_stems) force += forces.on_stems[node];
    sum.add(force, place - region.centre);
  };
  read_on_host(sums_.sum(space, "scree::mpm::sum_node_loads", add),
               [&](std::span<const dem::Wrench> sums) {
                 for (std::size_t n = 0; n < sums.size(); ++n) step_loads_[n] += sums[n];
               });
}

void Loads::end_step(const Space& space, const Points& points, const Grid& grid,
                     const Communicator& ranks, double time, double dt) {
  if (empty()) return;
  for (int n = 0; n < regions_.size(); ++n) {
    if (!regions_.host[n].box.empty())
      step_loads_[n] += sum_contacts(space, points, grid, regions_.host[n]);
  }
  ranks.allreduce({&step_loads_.front().force.x, 6 * step_loads_.size()}, Reduction::kSum);
  for (std::size_t n = 0; n < gauges_.size(); ++n) {
    Gauge& gauge = gauges_[n];
    const dem::Wrench load = std::exchange(step_loads_[n], {});
    gauge.load.add(gauge.is_moment ? load.torque : load.force, time, dt, interval_);
    if (gauge.load.span == 0) gauge.peak = max(gauge.peak, norm(gauge.load.mean));
  }
}

double Loads::peak_on(int structure) const {
  double peak = 0;
  for (int n = 0; n < regions_.size(); ++n) {
    if (regions_.host[n].structure == structure && !gauges_[n].is_moment)
      peak = max(peak, gauges_[n].peak);
  }
  return peak;
}

}  // namespace scree::mpm
