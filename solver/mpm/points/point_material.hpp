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

// After its law's state, a solid that deforms has two rows for the B-bar method (g2p2g.cpp).
inline constexpr int kBBarRows = 2;
// A point's contact with the terrain is its force in N, and then the offset at which that acts.
inline constexpr int kContactArm = 3, kContactRows = 6;

// No point has more rows than this. One is for a saturation that its law does not list, and the
// last four are for its plastic strain and its start.
inline constexpr int kMostRows =
    kState + kStateRows<MaterialLaw> + kBBarRows + 1 + kContactRows + 4;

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
// of its law, the saturation of a solid that can get wet, its contact if there is terrain, and what
// only the results need.
std::vector<PointField> state_fields(const Scene& scene, int material);

struct PointMaterial {
  PointMaterial() = default;
  PointMaterial(const Scene& scene, int index);

  MaterialLaw law;
  Elasticity elasticity;  // zero for water and for a fixed skeleton
  double density = 0;     // kg/m3
  double lateral_stress_ratio = 0;
  double packing = 0, grain_size = 0;
  bool is_water = false, is_fixed = false, meets_water = false;
  int rows = kState;
  // The rows of the variables that have a meaning for the solver (see material_interface.hpp).
  int separation_row = kNoRow, plastic_volume_row = kNoRow, saturation_row = kNoRow,
      pressure_row = kNoRow;
  int contact_row = kNoRow;
  // The equivalent plastic strain, and the position from which the displacement is measured.
  int plastic_strain_row = kNoRow, start_row = kNoRow;
  // The shear strength is this cohesion in Pa, plus this friction times the pressure.
  double cohesion = 0, friction = 0;

  // Calls visitor(law) if it is the law of a solid that deforms.
  template <class Visitor>
  SCREE_INLINE void visit_solid(const Visitor& visitor) const {
    law.visit([&]<class Law>(const Law& chosen) {
      if constexpr (SolidLaw<Law>) visitor(chosen);
    });
  }

  // Gives a new point, whose state is all zeros, the state in which it bears this stress. It must
  // have its position already.
  template <int Stride>
  SCREE_FUNCTION void initialise(PointView<Stride> point, const Sym3& stress) const {
    if (is_water) point[pressure_row] = -stress.zz;
    if (start_row != kNoRow) point.set(start_row, point.vector(kPosition));
    visit_solid([&]<class Law>(const Law& solid) {
      typename Law::State state{};
      solid.initialise(state, stress);
      point.set_state(state);
    });
  }

  // Takes a point through a periodic side, which is no displacement.
  template <int Stride>
  SCREE_INLINE void shift(PointView<Stride> point, Vec3 way) const {
    point.set(kPosition, point.vector(kPosition) + way);
    if (start_row != kNoRow) point.set(start_row, point.vector(start_row) + way);
  }

  // The Cauchy stress in Pa, with tension positive. Of a solid with pores it is the effective one.
  SCREE_FUNCTION Sym3 stress_of(Point point) const {
    Sym3 stress = isotropic(-point.or_zero(pressure_row));
    law.visit([&]<class Law>(const Law& chosen) {
      if constexpr (SolidLaw<Law>) {
        const auto state = point.state<Law>();
        // The laws give Kirchhoff's stress, which acts on the first volume.
        stress =
            exp(-trace(state.strain) - point.or_zero(plastic_volume_row)) * chosen.stress(state);
      } else if constexpr (requires { chosen.viscous_stress(Mat3{}); }) {
        stress = stress + chosen.viscous_stress(point.matrix(kAffine));
      }
    });
    return stress;
  }
  // The mean of that, with compression positive.
  SCREE_FUNCTION double pressure_of(Point point) const {
    return is_water ? point[pressure_row] : -trace(stress_of(point)) / 3;
  }

  // In m3, with the pores.
  SCREE_INLINE double bulk_volume_of(Point point) const {
    return point[kMass] / density * exp(point.or_zero(plastic_volume_row));
  }
  // The same without those pores that points of water fill, so that a mixture counts once.
  SCREE_INLINE double volume_of(Point point) const {
    const double bulk = bulk_volume_of(point), solid = point[kMass] / density * packing;
    return bulk - (meets_water ? point.or_zero(saturation_row) * (bulk - solid) : 0);
  }

  // The elastic energy in J.
  SCREE_FUNCTION double energy_of(Point point) const {
    double energy = 0;
    visit_solid([&]<class Law>(const Law& solid) { energy = solid.energy(point.state<Law>()); });
    return point[kMass] / density * energy;
  }
};

}  // namespace scree::mpm
