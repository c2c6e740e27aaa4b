// The material laws that points can have.
#pragma once

#include <variant>

#include "scree/physics/materials/elastic.hpp"
#include "scree/physics/materials/fixed.hpp"
#include "scree/physics/materials/soil.hpp"
#include "scree/physics/materials/water.hpp"
#include "scree/physics/materials/wet_sand.hpp"
#include "scree/solver/mpm/bin.hpp"
#include "scree/solver/scene/scene.hpp"

namespace scree::mpm {

template <class... Listed>
std::variant<Sand, RateSand, WetSand, Soil, Elastic, Fixed, Water, Listed...> any_law(
    LawSet<Listed...>);

// A law of a solid that moves has an `elasticity`, a `yield` that returns a trial state to its
// surface, and a `lateral_stress_ratio`.
using Law = decltype(any_law(ListedSolids()));

// The viscosity is that of the water that sand may meet.
Law law_of(const Material& material, double viscosity = 0);

// Of a material whose model is soil, at its moisture.
Soil soil_of(const Material& material);

// Can its grains part?
inline bool opens(const Law& law) {
  return std::visit([]<class Chosen>(const Chosen&) { return std::is_base_of_v<Sand, Chosen>; },
                    law);
}

// What all laws share, for kernels that span materials.
struct Bulk {
  Elasticity elasticity;
  double density;
  double lateral_stress_ratio = 0;
  double packing = 1, grain_size = 0;
  bool is_water = false;

  template <int Lanes>
  SCREE_INLINE double pressure_of(const BinOf<Lanes>& bin, int lane) const {
    return is_water ? bin.rows[kWaterPressure][lane] : elasticity.pressure(bin.state(lane).strain);
  }
  template <int Lanes>
  SCREE_INLINE double packing_of(const BinOf<Lanes>& bin, int lane) const {
    return packing_after(packing, bin.rows[kDilated][lane]);
  }
};

Bulk bulk_of(const Material& material);

// The steps, in seconds, that a scene's materials and grid call for.
class StepLimits {
 public:
  explicit StepLimits(const Scene& scene);

  // Beyond this, a point on its own rings up without bound.
  double unstable() const { return unstable_; }
  double slowest_wave() const { return slowest_wave_; }
  // For which APIC's loss at each transfer is as it should be.
  double natural() const;
  // With something moving at `speed` through the grid.
  double automatic(double speed) const;
  // The share of its own velocity, beyond what the grid holds, that a point keeps over a step.
  double kept_fraction(double step) const;
  // The same two for water, whose pace is that of the shortest waves on its surface.
  double natural_for_water() const;
  double kept_by_water(double step) const;

 private:
  double cell_, transfer_loss_;
  double fastest_wave_ = 0, slowest_wave_ = kInfinity;
  double unstable_ = kInfinity;
  bool has_water_;
  double gravity_;
  double water_sound_ = 0;  // m/s, if it is compressible
  double viscous_step_ = kInfinity;
};

}  // namespace scree::mpm
