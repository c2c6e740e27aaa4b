// How a piece of terrain meets what falls on it. The initial values are those of the preset "none".
#pragma once

#include "scree/physics/ground/list.hpp"
#include "scree/physics/noise.hpp"

namespace scree {

// The factors by which a ground's true values may lie above or below those that are given.
struct GroundSpread {
  double friction = 1, restitution = 1, strength = 1, stone_size = 1, roughness_slope = 1;
};

struct Ground {
  double friction = 0.7;
  double restitution = 0;
  double drag = 0;  // 1/m
  // An impact takes no time, so drag "in contact" would vanish with the step. It acts in a layer.
  double drag_depth = 0.05;  // m

  // Friction rises towards this as a block slips, if it is greater (Leine et al. 2014).
  double friction_max = 0;
  double hardening = 3;   // 1/m
  double recovery = 185;  // 1/s

  double rolling = 0;  // the resisting moment, over the normal force and its arm

  double scar_strength = 0;  // Pa, of Lu et al.'s law; 0 turns that off
  double scar_drag = 1.5;
  double scar_density = 1700;  // kg/m3, of the soil under either law

  double roughness = 0;           // m, the height of the tallest bumps
  double roughness_length = 0.5;  // m, about their width

  double strength = 0;         // Pa, the pressure at which soil yields; 0 is rigid ground
  double young = 20e6;         // Pa, of that soil
  double stone_size = 0;       // m
  double roughness_slope = 0;  // RMS, of the undulation over a few metres

  double manning = 0.03;  // s/m^(1/3), for water

  GroundLaws laws;

  GroundSpread spread;
  int number = 0;         // among the case's grounds
  bool is_drawn = false;  // Each run draws its own values within the spread.

  SCREE_INLINE bool yields() const { return strength > 0; }
  SCREE_INLINE bool hardens() const { return friction_max > friction; }

  // The ground as the run with this seed meets it. Each value's logarithm is uniform.
  SCREE_FUNCTION Ground in_run(std::uint64_t seed) const {
    Ground drawn = *this;
    if (!is_drawn) return drawn;
    RandomStream random(seed + splitmix64(number));
    const auto factor = [&](double most) { return pow(most, 2 * random.next() - 1); };
    const double grip = factor(spread.friction), firmness = factor(spread.strength);
    drawn.friction *= grip, drawn.friction_max *= grip;
    drawn.strength *= firmness, drawn.young *= firmness;
    drawn.restitution = min(restitution * factor(spread.restitution), 1.0);
    drawn.stone_size *= factor(spread.stone_size);
    drawn.roughness_slope *= factor(spread.roughness_slope);
    return drawn;
  }

  // The tangent of the mean angle by which stones tilt the ground's reaction against a block's
  // motion. It is half the pivoting angle of a sphere of that volume, in a row of stones.
  SCREE_INLINE double stone_resistance(double volume) const {
    if (stone_size == 0) return 0;
    const double sine = stone_size / (stone_size + pow(6 / kPi * volume, 1.0 / 3));
    return sine / (1 + sqrt(1 - square(sine)));
  }

  // Topsoil settles under a load that lasts, at far less than the pressure that an impact needs.
  // This is the rolling resistance that it adds, for a block that travels `rate` radii a second.
  // Both constants were chosen so that bevelled blocks stop on a meadow of 10 degrees.
  SCREE_INLINE double settling_resistance(double rate) const {
    constexpr double kPressure = 16e3, kRate = 18;  // Pa and 1/s
    return yields() ? min(sqrt(kPressure / strength), 0.5) / (1 + square(rate / kRate)) : 0;
  }

  // Those of the surface itself, without its stones and its settling.
  SCREE_INLINE ContactCoefficients surface_coefficients(const ContactState& state) const {
    ContactCoefficients result{friction, restitution, rolling};
    if (hardens())
      result.friction += (2 / kPi) * (friction_max - friction) * atan(hardening * state.slip);
    laws.each([&](const auto& law) { law.adjust(result, state); });
    return result;
  }

  // Those of a rigid contact.
  SCREE_INLINE ContactCoefficients coefficients(const ContactState& state) const {
    ContactCoefficients result = surface_coefficients(state);
    const double stones = stone_resistance(state.volume);
    result.friction += stones, result.rolling += stones + settling_resistance(0);
    return result;
  }

  // The height and slope of the bumps that lie on the surface.
  SCREE_INLINE Noise bump_at(Vec2 place, std::uint64_t seed) const {
    if (roughness == 0) return {0, {}};
    // A bump spans two cells of the noise.
    const Noise noise = shifted_noise((2 / roughness_length) * place, seed);
    return {0.5 * roughness * (1 + noise.value), (roughness / roughness_length) * noise.gradient};
  }
};

// The part of a coming step that a block spends in a layer of viscoplastic drag.
class DragInterval {
 public:
  // Takes in a point of the block that is `gap` above the ground, and rises at the speed `rise`.
  SCREE_INLINE void include(const Ground& ground, double gap, double rise, double dt) {
    const double outside = gap - ground.drag_depth;
    if (ground.drag <= 0 || min(outside, outside + rise * dt) > 0) return;
    drag_ = max(drag_, ground.drag);
    from_ = min(from_, outside > 0 ? -outside / rise : 0);
    until_ = max(until_, rise > 0 ? -outside / rise : kInfinity);
  }

  SCREE_INLINE bool acts() const { return drag_ > 0; }
  SCREE_INLINE bool lasts(double dt) const { return from_ == 0 && until_ >= dt; }

  // The exact result of dv/dt = -drag |v| v / 2, in a step that may since have been cut short.
  SCREE_INLINE Vec3 velocity_change(Vec3 velocity, double dt) const {
    if (drag_ == 0) return {};
    const double loss = 0.5 * drag_ * norm(velocity) * max(min(until_, dt) - from_, 0.0);
    return -loss / (1 + loss) * velocity;
  }

 private:
  double drag_ = 0, from_ = kInfinity, until_ = 0;
};

}  // namespace scree
