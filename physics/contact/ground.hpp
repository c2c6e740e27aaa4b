// How a piece of terrain meets what falls on it. The initial values are the case file's defaults.
#pragma once

#include "scree/physics/ground/list.hpp"
#include "scree/physics/noise.hpp"

namespace scree {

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

  double scar_strength = 0;  // Pa; 0 leaves no scars
  double scar_drag = 1.5;
  double scar_density = 1700;  // kg/m3

  double roughness = 0;           // m, the height of the tallest bumps
  double roughness_length = 0.5;  // m, about their width

  double manning = 0.03;  // s/m^(1/3), for water

  GroundLaws laws;

  SCREE_INLINE bool hardens() const { return friction_max > friction; }
  SCREE_INLINE ContactCoefficients coefficients(const ContactState& state) const {
    ContactCoefficients result{friction, restitution, rolling};
    if (hardens())
      result.friction += (2 / kPi) * (friction_max - friction) * atan(hardening * state.slip);
    laws.each([&](const auto& law) { law.adjust(result, state); });
    return result;
  }

  // The height and slope of the bumps that lie on the surface.
  SCREE_INLINE Noise bump_at(Vec2 place, std::uint64_t seed) const {
    if (roughness == 0) return {0, {}};
    // A bump spans two cells of the noise. Its lattice has level lines, so the seed shifts it too.
    const Vec2 shift{0x1p-32 * static_cast<double>(seed >> 32),
                     0x1p-32 * static_cast<std::uint32_t>(seed)};
    const Noise noise = value_noise((2 / roughness_length) * place + shift, seed);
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
