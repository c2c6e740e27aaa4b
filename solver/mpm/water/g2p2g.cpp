// The transfers between the water's nodes and the points of water and of solids.
#include "scree/physics/fluids/mixture.hpp"
#include "scree/solver/mpm/transfer/advection.hpp"
#include "scree/solver/mpm/water/fluid_solver.hpp"
#include "scree/solver/mpm/water/thin_walls.hpp"

namespace scree::water {
namespace {

using namespace mpm;

// The diffusivity with which crowding evens out, in square cells for each reference step.
constexpr double kShiftDiffusivity = 3;

// Particle shifting. Points that only moved with the grid would crowd, thin out, and seep into
// solids over time. The shift changes no velocity, so it makes no waves.
template <int Lanes>
SCREE_INLINE void shift_points(Bin<Lanes> bin, const AffineField<Lanes>& concentration, double rate,
                               double cell) {
  const Vec3 longest = uniform(0.25);  // cells
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    const Vec3 shift =
        each_min(each_max(-rate * concentration.scalar_gradient(lane), -longest), longest);
    bin[lane].set(kPosition, bin[lane].vector(kPosition) + cell * shift);
  }
}

// The points of a bin as they were before G2P.
template <int Lanes>
struct Starts {
  Vec3 position[Lanes], velocity[Lanes];

  SCREE_INLINE explicit Starts(Bin<Lanes> bin) {
    for (int lane = 0; lane < Lanes; ++lane) {
      position[lane] = bin[lane].vector(kPosition);
      velocity[lane] = bin[lane].vector(kVelocity);
    }
  }
};

// The work of gravity is taken at the mean velocity over the step, so that free fall gains nothing.
template <int Lanes>
SCREE_INLINE void add_to_budget(Bin<Lanes> bin, const Starts<Lanes>& starts,
                                const TransferPlan& plan, double cell_pressure, EnergyBudget& sum) {
  for (int lane = 0; lane < Lanes; ++lane) {
    const Vec3 before = starts.velocity[lane], after = bin[lane].vector(kVelocity);
    const Vec3 shift = bin[lane].vector(kPosition) - starts.position[lane] - plan.travel * after -
                       plan.catch_up * before;
    const double mass = bin[lane][kMass];
    const double limited =
        mass * limited_share(bin[lane].template state<NewtonianFluid>().pressure, cell_pressure);
    sum.gained += mass * (0.5 * dot(after + before, after - before - plan.dt * plan.gravity) -
                          dot(plan.gravity, shift));
    sum.mass += limited;
    sum.kinetic += 0.5 * limited * norm_squared(after);
  }
}

template <int Lanes>
struct WaterSummary : MotionMonitor<Lanes> {
  EnergyBudget budget;
  int tile = 0;
};

struct WaterG2p2g : G2p2gWork {
  NewtonianFluid law;
  PointsAtTerrain terrain;
  EnergyBudget* budgets;
  double cell_pressure;  // Pa

  template <int Lanes>
  using BatchSummary = WaterSummary<Lanes>;

  template <int Lanes, class Once>
  SCREE_INLINE void report(const WaterSummary<Lanes>& summary, const Once& once_for_batch) const {
    G2p2gWork::report(summary, once_for_batch);
    if (summary.budget.gained == 0 && summary.budget.mass == 0) return;
    Kokkos::atomic_add(&budgets[summary.tile].gained, summary.budget.gained);
    Kokkos::atomic_add(&budgets[summary.tile].mass, summary.budget.mass);
    Kokkos::atomic_add(&budgets[summary.tile].kinetic, summary.budget.kinetic);
  }

  template <int Lanes>
  SCREE_INLINE void g2p(Bin<Lanes> bin, const Stencils<Lanes>& stencils, const auto& velocities,
                        WaterSummary<Lanes>& summary) const {
    const double cell = spacing.cell, per_cell = 1 / cell, kept = plan.kept_pressure;
    AffineField<Lanes> after, before;
    const Starts<Lanes> starts(bin);
    velocities.g2p(stencils, after, before);
    terrain.each_at_thin_wall(bin, stencils, [&](const PointStencil<Lanes>& stencil) {
      stencil.g2p(sources[1], {}, false, before);
      stencil.g2p(sources[0], (1 - kept) * cell * law.density * plan.gravity, true, after);
    });
    shift_points(bin, before, min(kShiftDiffusivity * (1 - plan.flip), 1.0), cell);
    advect(bin, after, before, plan, per_cell);
    SCREE_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      const double own = bin[lane].template state<NewtonianFluid>().pressure;
      bin[lane].set_state(NewtonianFluid::State{kept * own + after.scalar(lane)});
    }
    terrain.keep_out(bin, stencils, starts.position);
    if (budgets) add_to_budget(bin, starts, plan, cell_pressure, summary.budget);
    summary.tile = stencils.tiles->of[0];
    summary.observe(bin, allowed(stencils.tile));
  }

  // The nodes before forces also take mass times pressure, which is hydrostatic around each point.
  template <int Lanes>
  SCREE_INLINE void p2g(Bin<Lanes> bin, const Stencils<Lanes>& stencils, auto& momenta) const {
    const double cell = spacing.cell, push = -4 * plan.next_dt / (law.density * cell);
    const Vec3 rise = cell * law.density * plan.next_gravity;
    const NewtonianFluid water = law;
    AffineField<Lanes> with_forces, before_forces;
    SCREE_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      const double mass = bin[lane][kMass];
      const double pressure = bin[lane].template state<NewtonianFluid>().pressure;
      const Vec3 momentum = mass * bin[lane].vector(kVelocity);
      const Mat3 gradient = bin[lane].matrix(kAffine);
      with_forces.set(lane, momentum, mass,
                      mass * (cell * gradient + push * full(water.viscous_stress(gradient))));
      before_forces.set(lane, momentum, mass * pressure, mass * cell * gradient, mass * rise);
    }
    terrain.each_at_thin_wall(bin, stencils, [&](const PointStencil<Lanes>& stencil) {
      stencil.p2g(with_forces, targets[0]);
      stencil.p2g(before_forces, targets[1]);
    });
    momenta.p2g(stencils, with_forces, before_forces);
  }
};

struct SkeletonP2g : PatchWork {
  PointMaterial material;
  double cell_volume;

  template <int Lanes>
  SCREE_INLINE void p2g(Bin<Lanes> bin, const Stencils<Lanes>& stencils, auto& skeleton) const {
    const double solid_per_mass = material.packing / (material.density * cell_volume);
    const RowValues<Lanes> dilated(bin, material.plastic_volume_row);
    AffineField<Lanes> carried;
    SCREE_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      const double solid = solid_per_mass * bin[lane][kMass];
      const double packing = packing_after(material.packing, dilated.of[lane]);
      const DarcyForchheimer bed = DarcyForchheimer::of_bed(packing, material.grain_size);
      carried.set(lane, solid / packing * Vec3{packing, bed.viscous, bed.inertial}, 0, Mat3{});
    }
    skeleton.p2g(stencils, carried);
  }
};

}  // namespace

void FluidSolver::g2p2g(const Points& points, const Pass& pass, TransferPlan plan,
                        TransferStatus* status) const {
  plan.flip = limits_.water_flip_fraction(plan.dt);
  plan.kept_pressure = kept_pressure(plan.dt);
  const Nodes& velocities = fields_.water_nodes;
  const bool has_g2p = plan.travel > 0;
  const PatchWork fields{{has_g2p ? velocities.with_forces.data() : nullptr,
                          has_g2p ? velocities.before_forces.data() : nullptr},
                         {momenta_.with_forces.data(), momenta_.before_forces.data()}};
  const PointsAtTerrain terrain{fields_.boundary.world, grid_.spacing(),
                                fields_.has_terrain() ? fields_.cuts.data() : nullptr};
  for_batches(space_, "scree::water::g2p2g", points, grid_, pass,
              WaterG2p2g{{fields, plan, grid_.spacing(), status},
                         fields_.water,
                         terrain,
                         limiter_.budgets(),
                         fields_.cell_pressure()});
}

// Finds the solids' volume and drag coefficients at the nodes.
void FluidSolver::p2g_skeleton(const Points& points) {
  graph_.fit(space_, fields_.skeleton, "scree::water::skeleton");
  const PatchWork fields{.targets = {fields_.skeleton.data()}};
  for (const Pass& pass : points.solid_passes()) {
    for_batches(space_, "scree::water::p2g_skeleton", points, grid_, pass,
                SkeletonP2g{fields, points.material_of(pass), grid_.spacing().cell_volume});
  }
  grid_.halo().add_copies(space_, {fields_.skeleton});
}

}  // namespace scree::water
