// A row is scaled so that an open edge in free water has a conductance of 1. Its residual is in Pa.
#include "scree/solver/mpm/water/pressure.hpp"

#include "scree/solver/core/errors.hpp"
#include "scree/solver/mpm/seeding/fills.hpp"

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

void count_rows(const Space& space, const NodeList& owned, const NodeState& fields,
                const Array<int>& counts) {
  parallel_for(
      space, "scree::water::count_rows", static_cast<int>(counts.size()), KOKKOS_LAMBDA(int t) {
        int count = 0;
        for (int n = 0; n < owned.per_tile(); ++n)
          count += fields.level_sets(owned.in_tile(owned.tiles(t), n)).has_pressure();
        counts(t) = count;
      });
}

void number_rows(const Space& space, const NodeList& owned, const NodeState& fields,
                 const Array<int>& starts, double first) {
  parallel_for(
      space, "scree::water::number_rows", static_cast<int>(starts.size()), KOKKOS_LAMBDA(int t) {
        double row = first + starts(t);
        for (int n = 0; n < owned.per_tile(); ++n) {
          const int node = owned.in_tile(owned.tiles(t), n);
          if (fields.level_sets(node).has_pressure()) fields.pressures(node).row = row++;
        }
      });
}

void fill_rows(const Space& space, const NodeList& owned, const NodeState& fields, double first,
               const Array<Row>& rows) {
  for_each_node(
      space, "scree::water::fill_rows", owned, KOKKOS_LAMBDA(int node) {
        if (fields.level_sets(node).has_pressure())
          rows(static_cast<int>(fields.pressures(node).row - first)) = row_of(fields, node);
      });
}

void take_solution(const Space& space, const NodeList& owned, const NodeState& fields, double first,
                   const Array<double>& changes) {
  for_each_node(
      space, "scree::water::take_solution", owned, KOKKOS_LAMBDA(int node) {
        NodePressure& solved = fields.pressures(node);
        if (!fields.level_sets(node).has_pressure()) return;
        solved.change = changes(static_cast<int>(solved.row - first));
        solved.pressure += solved.change;
      });
}

}  // namespace

// The water is made softer where the free surface or a light block would make the step unstable.
void compress(const Space& space, const NodeList& owned, const NodeState& fields) {
  const double storage =
      fields.water.density * square(fields.cell() / fields.dt) / fields.bulk_modulus;
  for_each_node(
      space, "scree::water::compress", owned, KOKKOS_LAMBDA(int node) {
        if (!fields.level_sets(node).has_pressure()) return;
        const Row row = row_of(fields, node);
        const double by_block =
            row.block == kNone ? 0 : fields.bodies(row.block).lightness * fields.cell();
        const double stable = 1.6 * row.diagonal + 6 * by_block * fields.water.density;
        fields.pressures(node).change =
            row.residual / max(storage * fields.geometry(node).pores, stable);
      });
  for_each_node(
      space, "scree::water::raise_pressure", owned, KOKKOS_LAMBDA(int node) {
        fields.pressures(node).pressure += fields.pressures(node).change;
      });
}

Projection::Projection(const Communicator& ranks)
    : ranks_(ranks), solver_(ranks.pressure_solver()) {
  if (!solver_) throw bad_input("incompressible water needs PETSc, which this program lacks");
}

int Projection::project(const Space& space, NodeGraph& graph, const NodeState& fields,
                        std::span<const ImmersedBody> bodies) {
  const NodeList owned = graph.owned();
  count_rows(space, owned, fields, starts_.resize(owned.tiles.size()));
  int count = 0;
  for (int& start : starts_.to_host(space)) count += std::exchange(start, count);
  const double first = ranks_.exclusive_sum(count);
  number_rows(space, owned, fields, starts_.to_device(), first);
  graph.share(space, fields.pressures);
  fill_rows(space, owned, fields, first, rows_.resize(count));

  const double cell_mass = fields.water.density * fields.cell_volume();
  gives_.clear();
  for (const ImmersedBody& body : bodies)
    gives_.push_back({cell_mass * body.inverse_mass, cell_mass * body.inverse_inertia});
  // The residual of an outflow of a nanometre a second is negligible.
  const double negligible = 1e-9 * fields.water.density * fields.cell() / fields.dt;
  changes_.host.assign(count, 0);
  const int iterations = solver_->solve(rows_.to_host(space), gives_, negligible, changes_.host);
  take_solution(space, owned, fields, first, changes_.to_device());
  return iterations;
}

}  // namespace scree::water
