// A material as the kernels see it: its law, its bulk properties, and the rows of its state.
#pragma once

#include "scree/solver/mpm/points/bin.hpp"
#include "scree/solver/scene/scene.hpp"

namespace scree::mpm {

template <class Law>
using StateOf = Law::State;
template <class T>
inline constexpr int kDoublesIn = int{sizeof(T)} / 8;

template <class Law>
inline constexpr int kStateRows = kDoublesIn<StateOf<Law>>;
template <class... Laws>
inline constexpr int kStateRows<LawVariant<Laws...>> = std::max({kStateRows<Laws>...});

// A point's contact with the terrain is its force in N, and then the offset at which that acts.
inline constexpr int kContactArm = 3, kContactRows = 6;

// No point has more rows than this. One is for a saturation that its law does not list.
inline constexpr int kMostRows = kState + kStateRows<MaterialLaw> + 1 + kContactRows;

// A point outside the bins, because it is new or on its way to another rank.
struct PointRows {
  double rows[kMostRows];

  SCREE_INLINE PointView<1> view() { return {rows}; }
  SCREE_INLINE Vec3 position() const {
    return {rows[kPosition], rows[kPosition + 1], rows[kPosition + 2]};
  }
};

// Some rows of a point, with the name that they have in checkpoints.
struct PointField {
  std::string name;
  int first_row, rows;
};

// The variables that the points of a scene's material store from the row kState on. They are those
// of its law, the saturation of a solid that can get wet, and its contact if there is terrain.
std::vector<PointField> state_fields(const Scene& scene, int material);

struct PointMaterial {
  PointMaterial() = default;
  PointMaterial(const Scene& scene, int index);

  MaterialLaw law;
  Elasticity elasticity;  // zero for water and for a fixed skeleton
  double density = 0;     // kg/m3
  double lateral_stress_ratio = 0;
  double packing = 0, grain_size = 0;
  bool is_water = false, is_fixed = false;
  int rows = kState;
  // The rows of the variables that have a meaning for the solver (see material_interface.hpp).
  int separation_row = kNoRow, plastic_volume_row = kNoRow, saturation_row = kNoRow,
      pressure_row = kNoRow;
  int contact_row = kNoRow;

  // Calls visitor(law) if it is the law of a solid that deforms.
  template <class Visitor>
  SCREE_INLINE void visit_solid(const Visitor& visitor) const {
    law.visit([&]<class Law>(const Law& chosen) {
      if constexpr (SolidLaw<Law>) visitor(chosen);
    });
  }

  // Gives a new point, whose state is all zeros, the state in which it bears this stress.
  template <int Stride>
  SCREE_FUNCTION void initialise(PointView<Stride> point, const Sym3& stress) const {
    if (is_water) point[pressure_row] = -stress.zz;
    visit_solid([&]<class Law>(const Law& solid) {
      typename Law::State state{};
      solid.initialise(state, stress);
      point.set_state(state);
    });
  }

  // The mean Cauchy stress in Pa, with compression positive.
  SCREE_FUNCTION double pressure_of(Point point) const {
    double pressure = point.or_zero(pressure_row);
    visit_solid([&]<class Law>(const Law& solid) {
      const auto state = point.state<Law>();
      pressure = -trace(solid.stress(state)) / 3 * exp(-trace(state.strain));
    });
    return pressure;
  }

  // The elastic energy in J.
  SCREE_FUNCTION double energy_of(Point point) const {
    double energy = 0;
    visit_solid([&]<class Law>(const Law& solid) { energy = solid.energy(point.state<Law>()); });
    return point[kMass] / density * energy;
  }
};

}  // namespace scree::mpm
