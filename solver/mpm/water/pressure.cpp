// Solves for the change of pressure that balances the volume at each node. It is either explicit,
// or an incremental pressure projection (Chorin 1968).
//
// A row is scaled so that an open edge in free water has a conductance of 1. Its residual is in Pa.
#include <algorithm>

#include "scree/solver/mpm/seeding/fills.hpp"
#include "scree/solver/mpm/water/fluid_solver.hpp"

namespace scree::water {
namespace {

using pressure::kNone;
using pressure::Row;

// The nozzles' flow into a node, in m/s through a cell's face.
SCREE_FUNCTION double inflow(const NodeState& fields, int node) {
  double sum = 0;
  for (std::size_t n = 0; n < fields.nozzles.size(); ++n) {
    const Nozzle& nozzle = fields.nozzles(n);
    if (fields.time >= nozzle.until) continue;
    const int axis = mpm::main_axis(nozzle.velocity);
    Vec3 place = fields.place(node);
    const double ahead = Nozzle::share_in(nozzle.box, place, axis, fields.boundary.spacing);
    place[axis] -= fields.cell();
    const double behind = Nozzle::share_in(nozzle.box, place, axis, fields.boundary.spacing);
    sum += max(nozzle.velocity[axis] * (behind - ahead), 0.0);
  }
  return sum;
}

SCREE_FUNCTION Row row_of(const NodeState& fields, int node) {
  Row row{.block = fields.geometry(node).block()};
  for (std::int64_t& column : row.columns) column = kNone;
  double outflow = -inflow(fields, node);
  fields.neighbours.each(node, [&](int other, int direction) {
    const NodeEdge edge = fields.edge(node, other, direction);
    if (edge.open <= 0) return;
    outflow += edge.open * (edge.velocity + edge.mobility * edge.push);
    row.conductances[direction] = edge.open * edge.mobility * fields.water.density / edge.length;
    row.diagonal += row.conductances[direction];
    if (fields.level_sets(other).has_pressure())
      row.columns[direction] = static_cast<std::int64_t>(fields.pressures(other).row);
  });
  if (row.block != kNone) {
    const dem::Wrench surface = fields.block_surface(node);
    const dem::Twist motion = fields.bodies(row.block).motion(fields.dt);
    row.area = surface.force;
    row.moment = surface.torque;
    outflow += dot(row.area, motion.velocity) + dot(row.moment, motion.spin);
  }
  row.residual = -outflow * fields.water.density * fields.cell() / fields.dt;
  // Water that is shut in on all sides would otherwise have no definite pressure.
  constexpr double kLeak = 1e-9;
  row.diagonal += kLeak * (row.diagonal > 0 ? row.diagonal : 1 / kLeak);
  return row;
}

// The change of a node's pressure if the others keep theirs. Compressible water stores what flows
// in. It is made softer where the free surface or a light block would make the step unstable.
SCREE_FUNCTION double local_change(const NodeState& fields, int node) {
  const Row row = row_of(fields, node);
  const double storage =
      fields.water.density * square(fields.cell() / fields.dt) / fields.bulk_modulus;
  const double by_block =
      row.block == kNone ? 0 : fields.bodies(row.block).lightness * fields.cell();
  const double stable = 1.6 * row.diagonal + 6 * by_block * fields.water.density;
  return row.residual / max(storage * fields.geometry(node).pores, stable);
}

// Whether air can reach the block's surface at a node, and the water would have to pull on it.
SCREE_FUNCTION bool separates(const NodeState& fields, int node) {
  constexpr double kMostSolid = 0.1;
  const NodeGeometry& site = fields.geometry(node);
  return site.body > 0 && fields.bodies(site.block()).meets_air &&
         fields.level_sets(node).kind() == NodeKind::kWet &&
         fields.skeleton(node).vector().x < kMostSolid &&
         norm_squared(fields.block_surface(node).force) > 0 &&
         fields.pressure(node) + local_change(fields, node) < 0;
}

}  // namespace

// Flow separation: a node that would suck on a block becomes part of the free surface, so a cavity
// opens behind a block that plunges in. This is one step of an active set method for the separating
// boundary condition of Batty, Bertails and Bridson (2007).
void FluidSolver::ventilate() {
  if (std::ranges::none_of(bodies_.host, &ImmersedBody::meets_air)) return;
  graph_.share(space_, fields_.pressures);
  const NodeState& fields = fields_;
  // The mark waits in the node's change, so that its neighbours do not see it yet.
  for_each_node(
      space_, "scree::water::find_separation", graph_.owned(),
      KOKKOS_LAMBDA(int node) { fields.pressures(node).change = separates(fields, node) ? 1 : 0; });
  for_each_node(
      space_, "scree::water::ventilate", graph_.owned(), KOKKOS_LAMBDA(int node) {
        if (fields.pressures(node).change == 0) return;
        fields.pressures(node) = {};
        fields.level_sets(node).depth = 0;
        fields.level_sets(node).code = static_cast<double>(NodeKind::kDry);
      });
  graph_.share(space_, fields_.level_sets);
  load_bodies();
}

// For weakly compressible water.
void FluidSolver::compress() {
  graph_.share(space_, fields_.pressures);
  const NodeState& fields = fields_;
  for_each_node(
      space_, "scree::water::compress", graph_.owned(), KOKKOS_LAMBDA(int node) {
        if (fields.level_sets(node).has_pressure())
          fields.pressures(node).change = local_change(fields, node);
      });
  for_each_node(
      space_, "scree::water::raise_pressure", graph_.owned(), KOKKOS_LAMBDA(int node) {
        fields.pressures(node).pressure += fields.pressures(node).change;
      });
}

// Returns the number of iterations.
int FluidSolver::project() {
  const auto timed = timings_.time(Phase::kPressure);
  const NodeState& fields = fields_;
  const NodeList owned = graph_.owned();

  // The nodes that have a pressure are numbered tile by tile, and rank by rank.
  const Array<int> counts = row_starts_.resize(owned.tiles.size());
  parallel_for(
      space_, "scree::water::count_rows", row_starts_.size(), KOKKOS_LAMBDA(int t) {
        counts(t) = 0;
        for (int n = 0; n < owned.per_tile(); ++n)
          counts(t) += fields.level_sets(owned.in_tile(owned.tiles(t), n)).has_pressure();
      });
  int count = 0;
  for (int& start : row_starts_.to_host(space_)) count += std::exchange(start, count);
  const double first = ranks_.exclusive_sum(count);
  const Array<int> starts = row_starts_.to_device();
  parallel_for(
      space_, "scree::water::number_rows", row_starts_.size(), KOKKOS_LAMBDA(int t) {
        double row = first + starts(t);
        for (int n = 0; n < owned.per_tile(); ++n) {
          const int node = owned.in_tile(owned.tiles(t), n);
          if (fields.level_sets(node).has_pressure()) fields.pressures(node).row = row++;
        }
      });
  graph_.share(space_, fields.pressures);

  const Array<Row> rows = rows_.resize(count);
  for_each_node(
      space_, "scree::water::fill_rows", owned, KOKKOS_LAMBDA(int node) {
        if (fields.level_sets(node).has_pressure())
          rows(static_cast<int>(fields.pressures(node).row - first)) = row_of(fields, node);
      });
  const double cell_mass = fields.water.density * fields.cell_volume();
  std::vector<pressure::BlockGive> gives;
  gives.reserve(bodies_.size());
  for (const ImmersedBody& body : bodies_.host)
    gives.push_back({cell_mass * body.inverse_mass, cell_mass * body.inverse_inertia});
  // The residual of an outflow of a nanometre a second is negligible.
  const double negligible = 1e-9 * fields.water.density * fields.cell() / fields.dt;
  changes_.host.assign(count, 0);
  const int iterations = solver_->solve(rows_.to_host(space_), gives, negligible, changes_.host);

  const Array<double> changes = changes_.to_device();
  for_each_node(
      space_, "scree::water::take_solution", owned, KOKKOS_LAMBDA(int node) {
        NodePressure& solved = fields.pressures(node);
        if (!fields.level_sets(node).has_pressure()) return;
        solved.change = changes(static_cast<int>(solved.row - first));
        solved.pressure += solved.change;
      });
  return iterations;
}

}  // namespace scree::water
