// Solves for the change of pressure that balances the volume at each node. It is either explicit,
// or an incremental pressure projection (Chorin 1968).
//
// A row is scaled so that an open edge in free water has a conductance of 1. Its residual is in Pa.
#include "scree/solver/mpm/seeding/fills.hpp"
#include "scree/solver/mpm/water/fluid_solver.hpp"

namespace scree::water {
namespace {

// One node's balance of volume.
struct Balance {
  double conductances[kDirections];
  double diagonal, residual;
};

// The nozzles' flow into a node, in m/s through a cell's face.
SCREE_FUNCTION double inflow(const NodeState& fields, int node) {
  double sum = 0;
  for (std::size_t n = 0; n < fields.nozzles.size(); ++n) {
    const Nozzle& nozzle = fields.nozzles(n);
    const int axis = nozzle.face.axis;
    Vec3 place = fields.place(node);
    const double ahead = Nozzle::share_in(nozzle.box, place, axis, fields.boundary.spacing);
    place[axis] -= fields.cell();
    const double behind = Nozzle::share_in(nozzle.box, place, axis, fields.boundary.spacing);
    if (nozzle.velocity[axis] * (behind - ahead) > 0)
      sum += fabs(nozzle.velocity[axis]) * nozzle.face.at(place, fields.cell());
  }
  return sum;
}

SCREE_INLINE double conductance_of(const NodeState& fields, const NodeEdge& edge) {
  return edge.open * edge.mobility * fields.water.density / edge.length;
}

SCREE_FUNCTION Balance balance_of(const NodeState& fields, int node) {
  Balance row{};
  double outflow = -inflow(fields, node);
  fields.neighbours.each(node, [&](int other, int direction) {
    const NodeEdge edge = fields.edge(node, other, direction);
    if (edge.open <= 0) return;
    outflow += edge.open * (edge.velocity + edge.mobility * edge.push);
    row.conductances[direction] = conductance_of(fields, edge);
    row.diagonal += row.conductances[direction];
  });
  if (const NodeGeometry& site = fields.geometry(node); site.body > 0) {
    const dem::Wrench surface = fields.block_surface(node);
    const dem::Twist motion = fields.bodies.at(site).motion(fields.dt);
    outflow += dot(surface.force, motion.velocity) + dot(surface.torque, motion.spin);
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
  const Balance row = balance_of(fields, node);
  const double storage =
      fields.water.density * square(fields.cell() / fields.dt) / fields.bulk_modulus;
  const NodeGeometry& site = fields.geometry(node);
  const double by_block = site.body > 0 ? fields.bodies.at(site).lightness * fields.cell() : 0;
  const double stable = 1.6 * row.diagonal + 6 * by_block * fields.water.density;
  return row.residual / max(storage * site.pores, stable);
}

// Whether air can reach the block's surface at a node, and the water would have to pull on it.
SCREE_FUNCTION bool separates(const NodeState& fields, int node) {
  constexpr double kMostSolid = 0.1;
  const NodeGeometry& site = fields.geometry(node);
  return site.body > 0 && fields.bodies.at(site).meets_air &&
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
  if (!any_meets_air_) return;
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

// The nodes that have a pressure are numbered tile by tile.
PressureMatrix FluidSolver::assemble() {
  const NodeState& fields = fields_;
  const NodeList owned = graph_.owned();
  const int rank = ranks_.rank();
  const Array<NodeName> names = row_names_.collect(
      space_, "scree::water::number_rows", owned.size(),
      KOKKOS_LAMBDA(int n, const Appender<NodeName>& append) {
        const int node = owned[n];
        if (!fields.level_sets(node).has_pressure()) return;
        if (append.is_final)
          fields.pressures(node).row = NodePressure::kRowsOfRank * rank + append.count;
        append({fields.boundary.tiles(node / kTileNodes).key(), node % kTileNodes});
      });
  graph_.share(space_, fields.pressures);

  const auto rows = reserve_view(rows_, "scree::water::rows", names.size());
  const auto residuals = reserve_view(residuals_, "scree::water::residuals", names.size());
  for_each_node(
      space_, "scree::water::fill_rows", owned, KOKKOS_LAMBDA(int node) {
        if (!fields.level_sets(node).has_pressure()) return;
        const Balance balance = balance_of(fields, node);
        const int own = fields.pressures(node).place().index;
        MatrixRow row{.diagonal = balance.diagonal};
        for (int& column : row.columns) column = own;
        fields.neighbours.each(node, [&](int other, int direction) {
          const RemoteIndex place = fields.pressures(other).place();
          if (!fields.level_sets(other).has_pressure() || place.rank != rank) return;
          row.columns[direction] = place.index;
          row.conductances[direction] = balance.conductances[direction];
        });
        rows(own) = row, residuals(own) = balance.residual;
      });
  remote_entries_.collect(
      space_, "scree::water::find_remote_entries", ranks_.size() > 1 ? owned.size() : 0,
      KOKKOS_LAMBDA(int n, const Appender<RemoteEntry>& append) {
        const int node = owned[n];
        if (!fields.level_sets(node).has_pressure()) return;
        fields.neighbours.each(node, [&](int other, int direction) {
          const RemoteIndex place = fields.pressures(other).place();
          if (!fields.level_sets(other).has_pressure() || place.rank == rank) return;
          const double conductance = conductance_of(fields, fields.edge(node, other, direction));
          if (conductance > 0)
            append({fields.pressures(node).place().index, direction, place, conductance});
        });
      });
  return {names, rows, remote_entries_.items()};
}

void FluidSolver::list_block_faces() {
  const NodeState& fields = fields_;
  const char* const owned = grid_.owned().device().data();
  const auto starts =
      reserve_view(face_starts_, "scree::water::face_starts", fields.overlaps.count);
  faces_.collect(
      space_, "scree::water::list_block_faces", fields.overlaps.count,
      KOKKOS_LAMBDA(int o, const Appender<BlockFace>& append) {
        if (append.is_final) starts(o) = append.count;
        const mpm::Overlap overlap = fields.overlaps.of[o];
        for (int n = 0; owned[overlap.tile] != 0 && n < kTileNodes; ++n) {
          const int node = overlap.tile * kTileNodes + n;
          if (fields.level_sets(node).has_pressure() &&
              fields.geometry(node).block_id() == fields.bodies(overlap.item).id)
            append(
                {fields.pressures(node).place().index, overlap.item, fields.block_surface(node)});
        }
      });
}

// A block gives way to the pressure. That adds J G J^T to the matrix, where G is its inverse mass
// and inertia, and the rows of J are the faces' areas and moments. It is applied without being
// formed.
void FluidSolver::add_block_terms(const double* pressures, double* outflows) {
  const Array<BlockFace> faces = faces_.items();
  const Array<int> starts = face_starts_;
  const int overlaps = fields_.overlaps.count, face_count = faces_.size();
  const Array<dem::Wrench> loads = body_sums_.sum_overlaps(
      space_, "scree::water::press_on_blocks", KOKKOS_LAMBDA(int o) {
        dem::Wrench load;
        for (int f = starts(o); f < (o + 1 < overlaps ? starts(o + 1) : face_count); ++f) {
          const double pressure = pressures[faces(f).row];
          load += {pressure * faces(f).surface.force, pressure * faces(f).surface.torque};
        }
        return load;
      });
  const ImmersedBodies bodies = fields_.bodies;
  bodies.halo->sum(space_, loads.data());
  const double cell_mass = fields_.water.density * fields_.cell_volume();
  parallel_for(
      space_, "scree::water::give_way", face_count, KOKKOS_LAMBDA(int f) {
        const BlockFace& face = faces(f);
        const ImmersedBody& body = bodies(face.body);
        const dem::Wrench& load = loads(face.body);
        outflows[face.row] +=
            cell_mass * (body.inverse_mass * dot(face.surface.force, load.force) +
                         dot(face.surface.torque, body.inverse_inertia * load.torque));
      });
}

void FluidSolver::take_solution(const double* changes) {
  const NodeState& fields = fields_;
  for_each_node(
      space_, "scree::water::take_solution", graph_.owned(), KOKKOS_LAMBDA(int node) {
        NodePressure& solved = fields.pressures(node);
        if (!fields.level_sets(node).has_pressure()) return;
        solved.change = changes[solved.place().index];
        solved.pressure += solved.change;
      });
}

SolveCost FluidSolver::project() {
  PressureProblem problem{
      .matrix = assemble(),
      .residuals = residuals_.data(),
      .take_solution = [this](const double* changes) { take_solution(changes); },
      // The residual of an outflow of a nanometre a second is negligible.
      .negligible = 1e-9 * fields_.water.density * fields_.cell() / fields_.dt};
  if (fields_.bodies.halo) {
    list_block_faces();
    problem.add_blocks = [this](const double* in, double* out) { add_block_terms(in, out); };
  }
  const auto timed = timings_.time(Phase::kPressure);
  return solver_->solve(problem);
}

}  // namespace scree::water
