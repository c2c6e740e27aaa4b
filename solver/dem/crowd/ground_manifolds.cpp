// The manifolds between the blocks of a crowd and the terrain, walls and stems.
#include "scree/physics/contact/manifold_reduction.hpp"
#include "scree/solver/dem/collision/stems_and_walls.hpp"
#include "scree/solver/dem/collision/terrain_contacts.hpp"
#include "scree/solver/dem/crowd/narrow_phase.hpp"

namespace scree::dem::crowd {
namespace {

// What one whole step cannot get right is left to continuous collision detection: an approach of
// more than the block's inner radius, an impact on soil or on rough ground, or a blow to a stem.
class GroundCollider {
 public:
  SCREE_INLINE GroundCollider(const CrowdView& view, int i, const WorldView& world)
      : world_(world),
        body_(view.bodies[i]),
        pose_(view.frames[i].pose),
        twist_(view.solver_bodies[i]),
        drag_(view.states[i].drag),
        dt_(view.dt),
        slop_(slop_of(body_.hull)),
        near_((1 + kReuseSlops) * slop_),
        travel_(dt_ * twist_.top_speed(body_.hull)),
        reducer_(found_, body_.hull.inner_radius) {}

  // Returns whether the block needs continuous collision detection.
  SCREE_INLINE bool collide(const Manifolds& manifolds, ContactManifold& manifold, Vec3 origin) {
    drag_ = {};
    if (!world_.terrain.empty()) add_terrain();
    collide_stems_and_walls({body_.hull, pose_}, body_.barriers, world_, margins(0),
                            [&](const ContactPoint& contact, int surface, const StandingStem*) {
                              add(contact, surface, surface == kStem);
                            });
    ManifoldPoint points[ContactManifold::kMaxGroundPoints];
    // Another block may break a stem at any time, so a manifold with one is never reused.
    bool is_reusable = !needs_ccd_;
    for (int p = 0; p < reducer_.count(); ++p) {
      const Found& c = found_[p];
      points[p] = {pose_.to_body(c.point), c.point - c.gap * c.normal - origin, c.normal, Vec3{},
                   c.surface};
      is_reusable = is_reusable && c.surface != kStem;
    }
    manifolds.set_points(manifold, points, reducer_.count());
    manifold.margin = is_reusable ? static_cast<float>(kReuseSlops * slop_) : 0;
    return needs_ccd_;
  }

  // These two receive the contacts from collide_terrain().
  SCREE_INLINE bool accepts(const ContactPoint& contact) const {
    return (world_.drag_reach > 0 && !drag_.lasts(dt_)) ||
           may_close({contact.point - body_.block.scar_offset, contact.normal, contact.gap});
  }
  SCREE_FUNCTION void add_contact(ContactPoint contact, int piece) {
    const Ground& ground = world_.terrain.ground_at(piece, contact.point);
    contact.point -= body_.block.scar_offset;
    drag_.include(ground, contact.gap, -approach(contact), dt_);
    add(contact, piece, is_rough_or_soft(ground));
  }

 private:
  struct Found : ContactPoint {
    int surface;
  };

  SCREE_INLINE double approach(const ContactPoint& contact) const {
    return -dot(twist_.at(contact.point - pose_.position), contact.normal);
  }
  SCREE_INLINE bool may_close(const ContactPoint& contact) const {
    return contact.gap <= near_ + dt_ * max(1.25 * approach(contact), 0.0);
  }
  SCREE_INLINE bool is_rough_or_soft(const Ground& ground) const {
    return ground.yields() || ground.roughness_slope > 0 ||
           (ground.scar_strength > 0 && !body_.block.is_sunk());
  }
  SCREE_INLINE bool may_tunnel() const { return travel_ > body_.hull.inner_radius; }
  SCREE_INLINE ContactMargin margins(double more) const {
    return {near_ + travel_ + more, 0.1 * slop_, 0};
  }

  SCREE_INLINE void add(const ContactPoint& contact, int surface, bool gives_way) {
    constexpr double kBlow = 0.3;  // m/s
    if (!may_close(contact)) return;
    if (approach(contact) > kBlow && (gives_way || (may_tunnel() && contact.gap > slop_)))
      needs_ccd_ = true;
    else
      reducer_.add({contact, surface});
  }

  SCREE_INLINE void add_terrain() {
    const Pose raised{pose_.position + body_.block.scar_offset, pose_.rotation};
    const PosedHull posed{body_.hull, raised};
    const SweptMotion motion{twist_.velocity, {}, twist_.spin, norm(twist_.spin)};
    const double layer = world_.tallest_bump + world_.drag_reach;
    SweptHull swept(posed, motion, dt_, near_ + layer, 1);
    collide_terrain(
        posed, swept,
        {world_.terrain, margins(layer), world_.tallest_bump > 0, body_.block.ground_seed}, *this);
    if (may_tunnel() && swept.safe_time() <= 0) needs_ccd_ = true;
  }

  const WorldView& world_;
  BodyRef body_;
  const Pose& pose_;
  const Twist& twist_;
  DragInterval& drag_;
  double dt_, slop_, near_, travel_;
  bool needs_ccd_ = false;
  Found found_[ContactManifold::kMaxGroundPoints];
  ManifoldReducer<Found, ContactManifold::kMaxGroundPoints> reducer_;
};

SCREE_OUTLINED bool find_points(const CrowdView& view, int i, const WorldView& world) {
  return GroundCollider(view, i, world)
      .collide(view.manifolds, view.manifolds.ground(i), view.states[i].ground_origin);
}

}  // namespace

void collide_ground(const Space& space, const CrowdView& view, const Array<int>& list,
                    const WorldView& world, bool is_second_pass) {
  for_blocks(
      space, "scree::dem::crowd::collide_ground", list, KOKKOS_LAMBDA(int i) {
        const BodyFrame& frame = view.frames[i];
        const Twist& twist = view.solver_bodies[i];
        const Hull& hull = *frame.hull;
        Surroundings& near = view.surroundings[i];
        ContactManifold& manifold = view.manifolds.ground(i);
        if (!view.solver_bodies[i].moves()) return;
        if (near.in_small_island) {
          manifold.clear();
          return;
        }
        if (is_second_pass &&
            view.dt * (twist - near.swept).top_speed(hull) <= kReuseSlops * slop_of(hull))
          return;
        near.swept = twist;
        near.needs_ccd = false;
        const Vec3 position = frame.pose.position + view.bodies.blocks[i].scar_offset;
        const double moved =
            norm(position - view.states[i].ground_origin) +
            hull.outer_radius * norm(turn_between(manifold.orientation, frame.orientation));
        if (moved + view.dt * twist.top_speed(hull) < manifold.margin) return;
        view.states[i].ground_origin = position, manifold.orientation = frame.orientation;
        near.needs_ccd = find_points(view, i, world);
      });
}

}  // namespace scree::dem::crowd
