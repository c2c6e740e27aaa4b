#include "scree/solver/mpm/absorbing_faces.hpp"

#include <algorithm>

#include "scree/solver/mpm/transfer/dispatch.hpp"

namespace scree::mpm {
namespace {

constexpr const char *kTable = "absorbing/dashpots", *kTime = "absorbing/relaxation_time";
// The springs yield as this many more depths of the soil would.
constexpr double kDepthsBelow = 4;

// Gives the nodes the mass, and that times the speeds of the pressure wave and the shear wave.
struct ImpedanceP2g : PatchWork {
  PointMaterial material;

  template <int Lanes>
  SCREE_INLINE void p2g(Bin<Lanes> bin, const Stencils<Lanes>& stencils, auto& nodes) const {
    AffineField<Lanes> carried{};
    material.visit_solid([&]<class Law>(const Law& law) {
      const Elasticity& moduli = law.elasticity;
      for (int lane = 0; lane < Lanes; ++lane) {
        const double mass = bin[lane][kMass];
        const double share = law.stiffness_share(bin[lane].template state<Law>().strain);
        const Vec3 speeds{sqrt(share * (moduli.bulk + 4 * moduli.shear / 3) / material.density),
                          sqrt(share * moduli.shear / material.density), 0};
        carried.set(lane, mass * speeds, mass, Mat3{});
      }
    });
    nodes.p2g(stencils, carried);
  }
};

// How far a node is inside the nearer face across an axis, in cells.
SCREE_INLINE double height_over_face(const Boundary& boundary, Vec3 place, int axis) {
  const Box& closed = boundary.world.closed;
  return min(place[axis] - closed.low[axis], closed.high[axis] - place[axis]) /
         boundary.spacing.cell;
}

// The thickness of soil whose mass lies on the nodes that a face holds, in cells.
SCREE_INLINE double held_thickness(double height) {
  const double innermost = height + ceil(kHeldWithin - height) - 1;
  return share_above(innermost) + share_above(innermost - 1);
}

Tile tile_of(const TileDashpots& dashpots) {
  const auto along = [&](int axis) { return static_cast<int>(dashpots.tile[axis]); };
  return {along(0), along(1), along(2)};
}

}  // namespace

void AbsorbingFaces::fit(const Points& points, Grid& grid, const Array<Vec3>& reactions,
                         double dt) {
  const Array<Vec4> nodes = grid.momenta().before_forces;
  grid.clear(space_, nodes);
  for (const Pass& pass : points.solid_passes()) {
    for_batches(space_, "scree::mpm::p2g_impedance", points, grid, pass,
                ImpedanceP2g{{.targets = {nodes.data()}}, points.material_of(pass)});
  }
  grid.halo().add_copies(space_, {nodes});

  grid.release_faces(domain_.floor == Wall::kAbsorbing, domain_.walls == Wall::kAbsorbing);
  const Boundary boundary = grid.boundary();
  const Array<char> owned = grid.owned().device();
  const double impedance_ratio = domain_.impedance_ratio;
  Collection<TileDashpots> found;
  found.collect(
      space_, "scree::mpm::fit_dashpots", grid.tiles().size(),
      KOKKOS_LAMBDA(int t, const Appender<TileDashpots>& append) {
        if (owned(t) == 0 || !boundary.reaches(t)) return;
        const Tile tile = boundary.tiles(t);
        TileDashpots dashpots{{1.0 * tile.x, 1.0 * tile.y, 1.0 * tile.z}};
        bool any = false;
        for (int n = 0; n < kTileNodes; ++n) {
          const Vec4 node = nodes(t * kTileNodes + n);
          NodeDashpot& dashpot = dashpots.of[n];
          for (int axis = 0; axis < 3 && node.scalar() > 0; ++axis) {
            const double height =
                height_over_face(boundary, boundary.spacing.node_position(tile, n), axis);
            if (!boundary.absorbs(axis) || height >= kHeldWithin) continue;
            Vec3 speeds = uniform(node.vector().y);
            speeds[axis] = node.vector().x;
            dashpot.rate += (axis == 2 ? impedance_ratio : 1) /
                            (node.scalar() * held_thickness(height) * boundary.spacing.cell) *
                            speeds;
            dashpot.support = reactions(t * kTileNodes + n) / dt;
            any = true;
          }
        }
        if (any) append(dashpots);
      });

  double top = -kInfinity, slowest = kInfinity;
  for (const Batch& batch : points.batches.host()) {
    const PointMaterial& material = points.materials.host[batch.material];
    if (material.elasticity.shear == 0) continue;
    top = max(top, grid.spacing().points_of(batch.tile).high.z);
    slowest = min(slowest, sqrt(material.elasticity.shear / material.density));
  }
  const double depth = ranks_.max(top) - max(boundary.world.closed.low.z, 0.0);
  if (depth > 0) relaxation_time_ = kDepthsBelow * depth / ranks_.min(slowest);
  adopt(ranks_.allgather(copy_to_host(found.items())), grid);
}

void AbsorbingFaces::adopt(std::vector<TileDashpots> all, Grid& grid) {
  std::ranges::sort(all, {}, [](const TileDashpots& each) { return tile_of(each).key(); });
  keys_.host.clear();
  for (const TileDashpots& each : all) keys_.host.push_back(tile_of(each).key());
  keys_.to_device();
  dashpots_.host = std::move(all);
  dashpots_.to_device();
  grid.release_faces(domain_.floor == Wall::kAbsorbing, domain_.walls == Wall::kAbsorbing);
}

// The dashpots take the velocity at the end of the step, so they are stable at any impedance.
Array<Vec3> AbsorbingFaces::apply(const Grid& grid, double dt) {
  const auto forces = reserve_view(forces_, "scree::mpm::face_forces",
                                   std::size_t{kTileNodes} * grid.tiles().size());
  const Array<Vec4> momenta = grid.momenta().with_forces;
  const Array<TileDashpots> dashpots = dashpots_.device();
  const TileKey* const keys = keys_.data(Side::kDevice);
  const int count = keys_.size();
  const double stiffening = dt / relaxation_time_;
  const Boundary boundary = grid.boundary();
  Boundary rigid = boundary;
  rigid.floor_absorbs = rigid.walls_absorb = false;
  parallel_for_lanes<kTileNodes>(
      space_, "scree::mpm::apply_dashpots", grid.tiles().size(), KOKKOS_LAMBDA(int t, Lane lane) {
        const bool is_held = boundary.reaches(t);
        const int slot = is_held ? find_sorted(keys, count, boundary.tiles(t).key()) : -1;
        for (const int n : lane.of(kTileNodes)) {
          Vec4& node = momenta(t * kTileNodes + n);
          const double mass = node.scalar();
          forces(t * kTileNodes + n) = {};
          if (!is_held || mass <= 0) continue;
          const Vec3 free = node.vector() / mass + dt * boundary.world.gravity;
          Vec3 velocity;
          if (slot >= 0 && dashpots(slot).of[n].rate != Vec3{}) {
            NodeDashpot& dashpot = dashpots(slot).of[n];
            for (int axis = 0; axis < 3; ++axis)
              velocity[axis] =
                  (free[axis] + dt * dashpot.support[axis]) / (1 + dt * dashpot.rate[axis]);
            dashpot.support -= stiffening * each_product(dashpot.rate, velocity);
          } else {
            // What arrives later meets a closed face.
            velocity = free + rigid.constrain(t, n, free) - boundary.constrain(t, n, free);
          }
          node += vec4(mass * (velocity - free), 0);
          forces(t * kTileNodes + n) = mass / dt * (free - velocity);
        }
      });
  return forces;
}

void AbsorbingFaces::share(const Grid& grid) {
  std::vector<TileDashpots>& all = dashpots_.to_host(space_);
  if (ranks_.size() == 1) return;
  const auto slot_of = [&](Tile tile) {
    return find_sorted(keys_.host.data(), keys_.size(), tile.key());
  };
  std::vector<TileDashpots> own;
  for (int t = 0; t < grid.tiles().size(); ++t) {
    const int slot = slot_of(grid.tiles().host()[t]);
    if (slot >= 0 && grid.owned().host()[t] != 0) own.push_back(all[slot]);
  }
  for (const TileDashpots& each : ranks_.allgather(own)) all[slot_of(tile_of(each))] = each;
  dashpots_.to_device();
}

void AbsorbingFaces::save(const Grid& grid, Snapshot& snapshot) {
  share(grid);
  const auto* const first = reinterpret_cast<const double*>(dashpots_.host.data());
  snapshot.add(kTable, kColumnsOf<TileDashpots>,
               std::vector(first, first + dashpots_.host.size() * kColumnsOf<TileDashpots>));
  snapshot.add(kTime, 1, {relaxation_time_});
}

void AbsorbingFaces::restore(const SavedState& saved, Grid& grid) {
  relaxation_time_ = saved.read_all(kTime).at(0);
  std::vector<TileDashpots> all(saved.rows(kTable));
  if (!all.empty())
    std::ranges::copy(saved.read_all(kTable, kColumnsOf<TileDashpots>),
                      reinterpret_cast<double*>(all.data()));
  adopt(std::move(all), grid);
}

}  // namespace scree::mpm
