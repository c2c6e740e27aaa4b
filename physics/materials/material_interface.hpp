// What a material's file provides. bingham.hpp is a short example to copy.
//
// A material has two parts. Its model holds the keys of the case file, and lives on the host:
//
//   kModel                 Its name in the case file.
//   each_parameter(visit)  Declares its keys. A name that another model has too gets only one row
//                          of the reference, with the help and default of the first.
//   check(inputs)          Objects to values that do not fit together. This is optional.
//   law(inputs)            Returns its law, or a LawVariant if its keys choose among several.
//
// Its law holds the constants that kernels need. The law of a solid derives from HenckyElastic in
// return_map.hpp, and replaces what differs: always the `return_map`, and the `State` if a point
// must remember more than its strain. drucker_prager.hpp shows such a State.
//
// A State's members are doubles or Sym3s, and start at zero. A point stores those that
// each_variable lists, and checkpoints save them by name. A name of the law's own also becomes an
// array of the points in the results. The solver gives these names a meaning instead:
//
//   "strain"      The elastic Hencky strain, which comes first in the State of a solid.
//   "dilated"     The plastic volume strain, with expansion positive. It changes the porosity.
//   "opened"      The separation strain: the expansion while the grains were apart. It is corrected
//                 against the grid (solver/mpm/transfer/volume_correction.cpp).
//   "saturation"  The share of the pores that water fills. The solver keeps it up to date.
//   "pressure"    The pressure of a fluid, in Pa.
#pragma once

#include <array>

#include "scree/physics/law_set.hpp"
#include "scree/physics/materials/return_map.hpp"

namespace scree {

// What a model knows besides its own keys.
struct LawInputs {
  double density = 0;          // kg/m3, when dry
  bool is_wet = false;         // whether water can meet it
  double water_viscosity = 0;  // Pa s
};

// A model's reason to refuse a key. The numbers replace the braces in the text.
struct Objection {
  std::string_view key, text;
  std::array<double, 2> numbers;
};

// The model of a solid derives from this. With a porosity, it can be the skeleton of a wet mixture.
struct SolidModel {
  static constexpr double kYoung = 1e6;  // Pa, unless the model has another default

  std::optional<double> young;  // Pa
  double poisson = 0.3;
  std::optional<double> porosity;
  double grain_size = 1e-3;  // m

  void each_parameter(const auto& visit) {
    visit({"young", &young, "Pa", "Young's modulus", kPositive, Condition{},
           "1e6; for sand, 1e8 with a `stiffening_pressure` of 5e5"});
    visit({"poisson", &poisson, "", "Poisson's ratio",
           Range{.low = -1, .high = 0.5, .includes_low = false, .includes_high = false}});
    visit({"porosity", &porosity, "", "The share of its volume that water can fill",
           Range{.low = 0.15, .high = 1, .includes_high = false}, Condition{},
           "1 − `density` / `grain_density`, or no pores"});
    visit({"grain_size", &grain_size, "m", "Diameter of a grain. It sets the permeability too",
           kPositive});
  }
  static std::optional<Objection> check(const LawInputs& /*inputs*/) { return {}; }

  Elasticity elasticity() const { return Elasticity::from_young(young.value_or(kYoung), poisson); }
  bool has_pores() const { return porosity.has_value(); }
  // The share of its volume that is solid.
  double packing(double /*density*/) const { return 1 - porosity.value_or(0); }
  // The density with any water that it holds at all times.
  static double moist_density(double density) { return density; }
};

// A solid made of grains, whose porosity follows from their density unless it is given.
struct GranularModel : SolidModel {
  double grain_density = 2650;  // kg/m3

  void each_parameter(const auto& visit) {
    SolidModel::each_parameter(visit);
    visit({"grain_density", &grain_density, "kg/m³", "Of the solid grains", kPositive});
  }
  // The grid cannot measure how full the pores of a denser bed are.
  std::optional<Objection> check(const LawInputs& inputs) const {
    if (!inputs.is_wet || packing(inputs.density) <= 0.85) return {};
    return Objection{"density",
                     "is {}, which leaves grains of {} kg/m3 a porosity under 0.15. Give the dry "
                     "density, or `porosity`.",
                     {inputs.density, grain_density}};
  }

  static bool has_pores() { return true; }
  double packing(double density) const {
    return porosity ? 1 - *porosity : density / grain_density;
  }
};

// The solid share of a bed whose volume has grown by exp(dilated), to second order.
SCREE_INLINE double packing_after(double initial, double plastic_volume_strain) {
  return initial /
         (1 + plastic_volume_strain + 0.5 * plastic_volume_strain * plastic_volume_strain);
}

// A material's file ends by specialising this, with its model as `Model`. list.hpp shows which
// numbers are taken.
template <int Number>
struct RegisteredMaterial {};

}  // namespace scree
