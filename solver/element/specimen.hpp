// A specimen in uniform strain, which is one material point without a grid.
#pragma once

#include "scree/physics/materials/material_interface.hpp"

namespace scree::element {

// A step of deformation. The first two are logarithmic, with compression positive. The last is the
// slip of the top along x, over the height.
struct Deformation {
  double axial = 0, radial = 0, shear = 0;
};

template <SolidLaw Law>
class Specimen {
 public:
  // The stress has compression positive. The solver gives a new point its stress in the same way.
  Specimen(const Law& law, const Sym3& stress, double saturation) : law_(&law) {
    law.initialise(state_, -1.0 * stress);
    state_.each_variable([&]<class Variable>(std::string_view name, Variable& variable) {
      if constexpr (std::is_same_v<Variable, double>) {
        if (name == "saturation") variable = saturation;
      }
    });
  }

  // This is `update_stress` of solver/mpm/transfer/g2p2g.cpp. Its B-bar correction and its lead of
  // the strain both vanish in a uniform strain at a steady rate.
  Specimen after(const Deformation& step, double dt) const {
    const double wider = std::expm1(-step.radial), taller = std::expm1(-step.axial);
    const Mat3 change{{wider, 0, step.shear}, {0, wider, 0}, {0, 0, taller}};
    const double share = law_->stiffness_share(state_.strain);
    Specimen next = *this;
    next.state_.strain = strain_after(state_.strain, change, share);
    next.state_ = law_->return_map(next.state_, {dt, (1 / dt) * change, share});
    next.slip_ += step.shear * height_;
    next.height_ *= 1 + taller;
    next.width_ *= 1 + wider;
    return next;
  }

  // Cauchy's, in Pa with compression positive. The solver's forces are Kirchhoff's stress times a
  // point's first volume, so this is the load that a bed of points bears.
  Sym3 stress() const { return (-1 / volume()) * law_->stress(state_); }

  // These are over the sizes at the start.
  double height() const { return height_; }
  double width() const { return width_; }
  double volume() const { return height_ * square(width_); }
  double slip() const { return slip_; }

 private:
  const Law* law_;
  Law::State state_{};
  double height_ = 1, width_ = 1, slip_ = 0;
};

}  // namespace scree::element
