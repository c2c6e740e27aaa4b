#include "scree/solver/mpm/water/effects.hpp"

namespace scree::water {
namespace {

// The surface's own points leave no more than this on a node beyond the first dry one. More is
// spray, which must fall.
constexpr double kFringeFill = 0.025;

// What is not borne by the water falls freely.
SCREE_INLINE Vec3 push_on(const Fields& fields, int node, const Effect& effect) {
  const bool in_air = effect.borders_water == 0 && fields.sites(node).room > 0.2;
  const double borne = in_air ? clamp(2 - fields.levels(node).fill / kFringeFill, 0.0, 1.0) : 1;
  Vec3 push = fields.step * fields.water.density * fields.boundary.around.gravity;
  for (int axis = 0; axis < 3; ++axis)
    push[axis] += borne * effect.known[axis] * (effect.value[axis] - push[axis]);
  return push;
}

// Water slips on blocks, and may leave them.
SCREE_FUNCTION Vec3 held_by_block(const Fields& fields, int node, Vec3 velocity) {
  constexpr double kInside = -1e-6;  // cells
  const Site& site = fields.sites(node);
  if (site.body == 0 || site.distance > kInside) return velocity;
  const Body& body = fields.bodies(site.block());
  const Clearance clear = body.hull->clearance(body.pose.to_body(fields.place(node)));
  if (clear.distance > kInside * fields.cell()) return velocity;
  Vec3 normal = body.pose.rotation * clear.normal;
  if (fields.walk.planar) normal = unit(Vec3{normal.x, 0, normal.z});
  const Vec3 surface = body.motion(fields.step).at(fields.arm(body, node));
  return velocity + coulomb_change(velocity - surface, normal, 0);
}

SCREE_INLINE bool is_cut_by_terrain(const Fields& fields, int node) {
  constexpr double kClear = 0.95;
  return fields.boundary.on_terrain(node / kTileNodes) &&
         mpm::share_above(fields.boundary.ground(node).height) < kClear;
}

// Of the block, or of a neighbour that has more water.
SCREE_FUNCTION double pace_beside(const Fields& fields, int node) {
  // Round-off must not decide between equals.
  constexpr double kMore = 1.01;
  const Site& site = fields.sites(node);
  double pace = 0;
  if (site.body > 0) {
    const Body& body = fields.bodies(site.block());
    pace = norm(body.motion(fields.step).at(fields.arm(body, node)));
  }
  for (int way = 0; way < kWays; ++way) {
    if (!fields.walk.has(way)) continue;
    const int other = fields.walk.next(node, way);
    if (fields.sites(other).water > kMore * site.water)
      pace = max(pace, norm(fields.fluxes(other).velocity));
  }
  return pace;
}

// Where a slope cuts a node's edges, the pressure and the ground disagree on which way is along it,
// and between them would speed its water up in every step. So only gravity may put it in the lead.
SCREE_INLINE Vec3 paced(const Fields& fields, int node, double pace, Vec3 before, Vec3 velocity) {
  if (!is_cut_by_terrain(fields, node)) return velocity;
  const double most = max(pace, norm(before) + fields.step * norm(fields.boundary.around.gravity));
  return norm(velocity) > most ? most * unit(velocity) : velocity;
}

// The share by which a node is overfull, or a measure of how deep it lies in a solid.
SCREE_FUNCTION double crowding_at(const Fields& fields, int node) {
  // The measure is rough where the terrain or a block cuts through the points.
  constexpr double kSlack = 0.005, kSlackIfCut = 0.5, kMost = 1;
  // Points on a solid's surface do not reach nodes much deeper than this.
  constexpr double kSkin = 1, kFirmness = 3;
  const Site& site = fields.sites(node);
  if (site.distance < -kSkin) return kFirmness * (-kSkin - site.distance);
  if (fields.levels(node).kind() != Kind::kWet) return 0;

  double emptiest = 1;
  for (int way = 0; way < kWays; ++way) {
    if (!fields.walk.has(way)) continue;
    const int other = fields.walk.next(node, way);
    if (fields.opening(node, other, way).open > 0)
      emptiest = min(emptiest, fields.levels(other).fullness);
  }
  const double excess = fields.levels(node).fill - 1 - fields.pressure(node) / fields.bulk_modulus;
  const double beyond = clamp(fabs(excess) - kSlack - kSlackIfCut * (1 - site.clear), 0.0, kMost);
  // Next to the free surface a node is short of water with good reason.
  return excess > 0 ? beyond : -clamp((emptiest - 0.5) / 0.3, 0.0, 1.0) * beyond;
}

// Returns the impulse that the boundary takes.
SCREE_FUNCTION Vec3 move_sand(const Fields& fields, int node, Vec3 impulse) {
  const double mass = fields.sand(node).scalar();
  if (mass <= 0) return {};
  const Vec3 free = fields.sand(node).vector() - fields.reactions(node) + impulse / mass;
  const Vec3 held = fields.boundary.hold(node / kTileNodes, node % kTileNodes, free);
  fields.sand(node) = mpm::quad(held, fields.levels(node).saturation());
  return mass * (free - held);
}

}  // namespace

void find_effects(const Space& space, const NodeList& owned, const Fields& fields,
                  const Array<Effect>& effects) {
  for_each(
      space, "scree::water::find_effects", owned.size(), KOKKOS_LAMBDA(int index) {
        const int node = owned[index];
        const double mobility = fields.fluxes(node).mobility;
        const bool has_pressure = fields.levels(node).has_pressure();
        Effect effect{.crowding = mobility > 0 ? crowding_at(fields, node) : 0};
        if (mobility > 0 && is_cut_by_terrain(fields, node))
          effect.pace = pace_beside(fields, node);
        for (int way = 0; mobility > 0 && way < kWays; ++way) {
          if (!fields.walk.has(way)) continue;
          const int other = fields.walk.next(node, way);
          if (!has_pressure && !fields.levels(other).has_pressure()) continue;
          const Edge edge = fields.edge(node, other, way);
          effect.value[axis_of(way)] += sign_of(way) * edge.open * edge.mobility * edge.push;
          effect.known[axis_of(way)] += edge.open;
        }
        for (int axis = 0; axis < 3; ++axis) {
          if (effect.known[axis] <= 0) continue;
          effect.value[axis] /= effect.known[axis] * mobility;
          effect.known[axis] = effect.borders_water = 1;
        }
        if (fields.walk.planar) effect.known[1] = 1;
        effect.value[Effect::kChange] = fields.heads(node).change;
        effect.known[Effect::kChange] = has_pressure ? 1 : 0;
        effects(node) = effect;
      });
}

// A push from within fine sand is weakened, or it would throw the free water beside it.
void spread_effects(const Space& space, const NodeList& owned, const Fields& fields,
                    const Array<Effect>& from, const Array<Effect>& to) {
  for_each(
      space, "scree::water::spread_effects", owned.size(), KOKKOS_LAMBDA(int index) {
        const int node = owned[index];
        const double mobility = fields.fluxes(node).mobility;
        Effect effect = from(node);
        for (int part = 0; mobility > 0 && part < Effect::kParts; ++part) {
          if (effect.known[part] > 0) continue;
          double sum = 0, count = 0;
          for (int way = 0; way < kWays; ++way) {
            if (!fields.walk.has(way)) continue;
            const int other = fields.walk.next(node, way);
            if (from(other).known[part] == 0) continue;
            const double weakened =
                part == Effect::kChange ? 1 : min(fields.fluxes(other).mobility / mobility, 1.0);
            sum += weakened * from(other).value[part];
            ++count;
          }
          if (count == 0) continue;
          effect.value[part] = sum / count;
          effect.known[part] = 1;
        }
        to(node) = effect;
      });
}

void apply_effects(const Space& space, const NodeList& held, const Fields& fields,
                   const Array<Effect>& effects, double kept) {
  for_each(
      space, "scree::water::apply_effects", held.size(), KOKKOS_LAMBDA(int index) {
        const int node = held[index];
        Quad &forced = fields.water_nodes.forced(node), &bare = fields.water_nodes.bare(node);
        const double mass = forced.scalar();
        if (mass <= 0) {
          fields.thrusts(node) = move_sand(fields, node, {}) / fields.step;
          return;
        }
        const Effect& effect = effects(node);
        const Vec3 before = forced.vector() / mass;
        const Mixture mixture = fields.mixture(node, before);
        const Mixture::Impulses impulses =
            mixture.impulses(fields.sand(node).vector(), before, push_on(fields, node, effect));
        const double wet_volume = mixture.solid > 0
                                      ? fields.levels(node).saturation() * fields.cell_volume *
                                            fields.grains(node).vector().x / mixture.solid
                                      : 0;
        const Vec3 free = held_by_block(fields, node, before + mixture.water_give * impulses.water);
        const Vec3 velocity =
            paced(fields, node, effect.pace, before,
                  fields.boundary.hold_water(node / kTileNodes, node % kTileNodes, free));
        fields.thrusts(node) =
            (move_sand(fields, node, wet_volume * impulses.sand) + mass * (free - velocity)) /
            fields.step;

        const double brought = bare.scalar() / mass;
        forced = mpm::quad(velocity, effect.known[Effect::kChange] *
                                         ((1 - kept) * brought + effect.value[Effect::kChange]));
        bare = mpm::quad(bare.vector() / mass, effect.crowding);
      });
}

void find_loads(const Space& space, const Array<Share>& shares, const Fields& fields,
                const Array<rigid::Wrench>& loads) {
  const double face = fields.cell_volume / fields.cell();
  for_each(
      space, "scree::water::find_loads", static_cast<int>(shares.size()), KOKKOS_LAMBDA(int s) {
        rigid::Wrench load;
        for (int n = 0; n < kTileNodes; ++n) {
          const int node = shares(s).tile * kTileNodes + n;
          if (fields.sites(node).block() != shares(s).index || fields.pressure(node) == 0) continue;
          const rigid::Wrench surface = fields.block_surface(node);
          load.force += face * fields.pressure(node) * surface.force;
          load.torque += face * fields.pressure(node) * surface.torque;
        }
        loads(s) = load;
      });
}

void sum_thrusts(const Space& space, const Array<Share>& shares, const Array<Box>& boxes,
                 const Fields& fields, const Array<rigid::Wrench>& sums) {
  const double face = fields.cell_volume / fields.cell();
  for_each(
      space, "scree::water::sum_thrusts", static_cast<int>(shares.size()), KOKKOS_LAMBDA(int s) {
        Vec3 force;
        for (int n = 0; n < kTileNodes; ++n) {
          const int node = shares(s).tile * kTileNodes + n;
          if (!boxes(shares(s).index).contains(fields.place(node))) continue;
          force += fields.thrusts(node);
          for (int way = 0; fields.pressure(node) != 0 && way < kWays; ++way) {
            if (!fields.walk.has(way)) continue;
            force[axis_of(way)] -= sign_of(way) * face * fields.pressure(node) *
                                   fields.open(node, fields.walk.next(node, way), way);
          }
        }
        sums(s) = {force, {}};
      });
}

}  // namespace scree::water
