#include "scree/physics/contact/manifold_reduction.hpp"
#include "scree/solver/dem/collision/stem_contacts.hpp"
#include "scree/solver/dem/collision/terrain_contacts.hpp"
#include "scree/solver/dem/crowd/narrow_phase.hpp"

namespace scree::crowd {
namespace {

// Searches around one block. What a whole step cannot get right is left to the exact method: a
// flight of over half the block's size, a new scar, or a blow to a stem.
class GroundCollider {
 public:
  SCREE_INLINE GroundCollider(const View& view, int id, const WorldView& around)
      : around_(around),
        block_(view.blocks[id]),
        pose_(view.stances[id].pose),
        hull_(*view.stances[id].hull),
        twist_(view.movers[id].twist),
        footing_(view.footings[id]),
        step_(view.dt),
        skin_(skin_of(hull_)),
        near_((1 + kDrift) * skin_),
        travel_(step_ * twist_.top_speed(hull_)),
        spread_(found_, hull_.inner_radius) {}

  SCREE_INLINE void run() {
    footing_.drag = {};
    footing_.needs_care = false;
    footing_.is_clear = true;
    if (!around_.terrain.empty()) search_terrain();
    if (around_.has_walls) search_walls();
    if (!around_.map_features.stem_grid.empty()) search_stems();

    GroundPoint feet[GroundManifold::kMostFeet];
    for (int f = 0; f < spread_.count(); ++f) {
      const auto& [touch, piece] = found_[f];
      feet[f] = {{pose_.to_body(touch.point), touch.point - touch.gap * touch.normal, {}},
                 touch.normal,
                 static_cast<double>(piece)};
    }
    renew(footing_.feet.of, footing_.count, feet, spread_.count());
    footing_.count = spread_.count();
    if (footing_.count == 0) footing_.normal_force = 0;
  }

  // These two take in the terrain's touches.
  SCREE_INLINE bool matters(const ContactPoint& touch) const {
    return (around_.drag_reach > 0 && !footing_.drag.lasts(step_)) ||
           may_close({touch.point - block_.sink, touch.normal, touch.gap});
  }
  SCREE_FUNCTION void take(ContactPoint touch, int piece) {
    const Ground& ground = around_.terrain.ground_at(piece, touch.point);
    touch.point -= block_.sink;
    footing_.drag.include(ground, touch.gap, -approach(touch), step_);
    add(touch, piece, ground.scar_strength > 0 && !block_.is_sunk());
  }

 private:
  static constexpr double kBlow = 0.3;  // m/s

  struct Found {
    ContactPoint touch;
    int piece;
  };

  SCREE_INLINE double approach(const ContactPoint& touch) const {
    return -dot(twist_.at(touch.point - pose_.position), touch.normal);
  }
  SCREE_INLINE bool may_close(const ContactPoint& touch) const {
    return touch.gap <= near_ + step_ * max(1.25 * approach(touch), 0.0);
  }
  SCREE_INLINE void add(const ContactPoint& touch, int piece, bool gives_way) {
    if (!may_close(touch)) return;
    if (approach(touch) > kBlow && (gives_way || (is_hasty() && touch.gap > skin_)))
      footing_.needs_care = true;
    else
      spread_.add({touch, piece});
  }
  SCREE_INLINE bool is_hasty() const { return travel_ > hull_.inner_radius; }
  SCREE_INLINE ContactMargin reach(double more = 0) const {
    return {near_ + travel_ + more, 0.1 * skin_, 0};
  }

  SCREE_INLINE void search_terrain() {
    const Pose raised{pose_.position + block_.sink, pose_.rotation};
    const PosedHull solid{hull_, raised};
    const dem::Motion motion{twist_.velocity, {}, twist_.spin, norm(twist_.spin)};
    const double layer = around_.tallest_bump + around_.drag_reach;
    dem::SweptHull course(solid, motion, step_, near_ + layer, 1);
    dem::collide_terrain(
        solid, course, {around_.terrain, reach(layer), around_.tallest_bump > 0, block_.bump_seed},
        *this);
    footing_.is_clear = course.clear_for() > 0;
    footing_.needs_care = footing_.needs_care || (is_hasty() && !footing_.is_clear);
  }

  SCREE_OUTLINED void search_walls() {
    dem::collide_walls({hull_, pose_}, around_.closed, reach(), [&](ContactPoint touch, int axis) {
      add(touch, around_.sticks(axis) ? GroundPoint::kStickWall : GroundPoint::kSlipWall, false);
    });
  }

  SCREE_OUTLINED void search_stems() {
    dem::collide_stems(
        {hull_, pose_}, block_, around_.map_features, reach().margin,
        [&](ContactPoint touch, const StandingStem&) { add(touch, GroundPoint::kStem, true); });
  }

  const WorldView& around_;
  const Block& block_;
  const Pose& pose_;
  const Hull& hull_;
  const Twist& twist_;
  GroundManifold& footing_;
  double step_, skin_, near_, travel_;
  Found found_[GroundManifold::kMostFeet];
  ManifoldReducer<Found, GroundManifold::kMostFeet> spread_;
};

SCREE_OUTLINED void search(const View& view, int id, const WorldView& around) {
  GroundCollider(view, id, around).run();
}

}  // namespace

void collide_ground(const Space& space, const View& view, const Array<int>& ids,
                    const WorldView& around, bool is_second_look) {
  parallel_for(
      space, "scree::crowd::collide_ground", static_cast<int>(ids.size()), KOKKOS_LAMBDA(int i) {
        const int id = ids(i);
        const BodyFrame& stance = view.stances[id];
        const Twist& twist = view.movers[id].twist;
        const Hull& hull = *stance.hull;
        GroundManifold& footing = view.footings[id];
        if (!view.movers[id].moves()) return;
        if (flies_alone(view, id)) {
          footing.count = 0, footing.reach = 0;
          return;
        }
        const double drift = kDrift * skin_of(hull);
        if (is_second_look && view.dt * (twist - footing.course).top_speed(hull) <= drift) return;
        footing.course = twist;
        const Vec3 place = stance.pose.position + view.blocks[id].sink;
        const double drifted =
            norm(place - footing.place) +
            hull.outer_radius * norm(turn_between(footing.turn, stance.orientation));
        if (drifted + view.dt * twist.top_speed(hull) < footing.reach) {
          footing.needs_care = false;
          return;
        }
        search(view, id, around);
        // Another block may break a stem at any time.
        bool leans = false;
        for (int f = 0; f < footing.count; ++f)
          leans = leans || footing.feet.of[f].piece == GroundPoint::kStem;
        footing.reach = footing.needs_care || leans ? 0 : drift;
        footing.place = place, footing.turn = stance.orientation;
      });
}

}  // namespace scree::crowd
