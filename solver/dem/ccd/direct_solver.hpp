// The impulses on a lone block that sticks at one or two of its contacts, in closed form.
//
// That is how a block spends most of its time on the ground, and where iterations are slowest: two
// points that stick fix only five of six degrees of freedom, so their impulses are not unique.
#pragma once

#include "scree/solver/dem/ccd/contact.hpp"

namespace scree::dem {

class DirectSolver {
 public:
  static constexpr int kMaxContacts = 4;

  // The contacts are all with the ground, and have no impulses yet.
  SCREE_INLINE DirectSolver(IslandBody& body, Contact* contacts, int count)
      : body_(body), contacts_(contacts), count_(count), momentum_(body.angular_momentum) {}

  // Sets the impulses, if it finds some that meet every contact's law.
  SCREE_FUNCTION bool solve() {
    int approaching = 0;
    for (int i = 0; i < count_; ++i)
      approaching += is_violated(contacts_[i], body_.velocity, body_.spin);
    if (approaching == 0) return true;
    if (approaching == 1 && try_singles()) return true;
    for (int b = 1; b < count_; ++b) {
      for (int a = 0; a < b; ++a) {
        if (try_set(contacts_[a], &contacts_[b])) return true;
      }
    }
    return approaching > 1 && try_singles();
  }

 private:
  struct Trial {
    Vec3 velocity, spin, first, second;  // after the two impulses
  };

  SCREE_INLINE static bool is_violated(const Contact& c, Vec3 velocity, Vec3 spin) {
    return c.min_normal_impulse > 0 ||
           dot(velocity + cross(spin, c.arm_a) + c.bias, c.normal) < -kVelocityTolerance;
  }
  SCREE_INLINE static bool is_in_cone(const Contact& c, Vec3 impulse) {
    const double push = dot(impulse, c.normal);
    return push >= c.min_normal_impulse &&
           norm_squared(impulse) - square(push) <= square(c.friction * push);
  }

  SCREE_INLINE bool try_singles() {
    for (int i = 0; i < count_; ++i) {
      if (try_set(contacts_[i], nullptr)) return true;
    }
    return false;
  }

  SCREE_FUNCTION bool try_set(Contact& a, Contact* b) {
    Vec3 moment;
    Trial trial = b ? about_axis(a, *b, moment) : about_point(a, moment);
    const auto is_admissible = [&] {
      return is_in_cone(a, trial.first) && (!b || is_in_cone(*b, trial.second));
    };
    if (!is_admissible()) return false;

    // Rolling resistance opposes the spin that it leaves. Near a halt this fails, and the caller
    // iterates.
    constexpr int kMaxRounds = 8;
    const auto limit = [&](const Contact& c, Vec3 impulse) {
      return c.rolling.arm * dot(impulse, c.normal);
    };
    double first_limit = 0, second_limit = 0;
    for (int round = 0; a.rolling.arm > 0 || (b && b->rolling.arm > 0); ++round) {
      first_limit = limit(a, trial.first);
      second_limit = b ? limit(*b, trial.second) : 0;
      const Vec3 next = -(first_limit + second_limit) * unit(trial.spin);
      if (norm_squared(next - moment) <= 1e-8 * norm_squared(next)) break;
      if (round == kMaxRounds) return false;
      moment = next;
      trial = b ? about_axis(a, *b, moment) : about_point(a, moment);
      if (!is_admissible()) return false;
    }
    for (int i = 0; i < count_; ++i) {
      const Contact& c = contacts_[i];
      if (&c != &a && &c != b && is_violated(c, trial.velocity, trial.spin)) return false;
    }

    a.impulse = trial.first;
    body_.apply(trial.first, a.arm_a);
    if (b) {
      b->impulse = trial.second;
      body_.apply(trial.second, b->arm_a);
    }
    if (first_limit + second_limit == 0) return true;
    a.rolling.impulse = first_limit / (first_limit + second_limit) * moment;
    if (b) b->rolling.impulse = moment - a.rolling.impulse;
    body_.apply_moment(moment);
    return true;
  }

  SCREE_INLINE Trial about_point(const Contact& c, Vec3 moment) const {
    const Vec3 arm = c.arm_a, spin = body_.spin + body_.inverse_inertia * moment;
    const Vec3 impulse =
        inverse(body_.mobility(arm)) * -(body_.velocity + cross(spin, arm) + c.bias);
    return {body_.velocity + body_.inverse_mass * impulse,
            spin + body_.inverse_inertia * cross(arm, impulse), impulse};
  }

  // The block turns about the line through both, and keeps its angular momentum about that line.
  SCREE_INLINE Trial about_axis(const Contact& a, const Contact& b, Vec3 moment) const {
    const Vec3 span = b.arm_a - a.arm_a, middle = 0.5 * (a.arm_a + b.arm_a);
    const double per_length = 1 / norm(span), mass = 1 / body_.inverse_mass;
    const Vec3 axis = per_length * span, stretch = b.bias - a.bias;
    // No rigid motion changes the distance between two points, so they cannot both be held.
    constexpr double kMaxStretch = 1e-4;  // m/s
    if (!(fabs(dot(stretch, axis)) < kMaxStretch)) return {.first = -a.normal};

    const Mat3 inertia = inverse(full(body_.inverse_inertia));
    const Vec3 tilt = per_length * cross(stretch, axis), swing = cross(middle, axis);
    const Vec3 held = -0.5 * (a.bias + b.bias) - cross(tilt, middle);
    const Vec3 along = inertia * axis, momentum = momentum_ + moment;
    const double rate =
        (dot(axis, momentum) - dot(along, tilt) + mass * dot(swing, body_.velocity - held)) /
        (dot(axis, along) + mass * norm_squared(swing));
    Trial trial{held + rate * swing, tilt + rate * axis};

    const Vec3 total = mass * (trial.velocity - body_.velocity);
    const Vec3 couple =
        per_length * cross(inertia * trial.spin - momentum - cross(middle, total), axis);
    trial.first = 0.5 * total - couple;
    trial.second = 0.5 * total + couple;
    // Friction along the axis is shared as the load is.
    const double first = dot(trial.first, a.normal), second = dot(trial.second, b.normal);
    const Vec3 squeeze = (dot(across(trial.first, a.normal), axis) * second -
                          dot(across(trial.second, b.normal), axis) * first) /
                         (fabs(first) + fabs(second) + 1e-300) * axis;
    trial.first -= squeeze;
    trial.second += squeeze;
    return trial;
  }

  IslandBody& body_;
  Contact* contacts_;
  int count_;
  Vec3 momentum_;
};

}  // namespace scree::dem
