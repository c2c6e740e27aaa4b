// An element test: one material point that is taken along the path of a laboratory test.
//
// The signs are those of soil mechanics, with compression positive. Stresses are effective, and
// act on the present area. Strains are changes of size over the size after consolidation.
#pragma once

#include <span>

#include "scree/solver/scene/material.hpp"

namespace scree::element {

enum class Apparatus { kTriaxial, kOedometer, kSimpleShear, kIsotropic };
inline constexpr std::string_view kApparatusNames[] = {"triaxial", "oedometer", "simple-shear",
                                                       "isotropic"};

// Each apparatus drives one strain at a steady rate, and reads the stress that goes with it.
struct Test {
  std::string name, material;
  Apparatus apparatus = Apparatus::kTriaxial;
  bool is_drained = true;
  double initial_stress = 0;  // Pa, along the axis
  std::optional<double> k0;   // the radial stress at the start, over that
  std::optional<double> saturation;
  // The turning points of the driven strain, or else those of its stress in Pa.
  std::vector<double> strains, stresses;
  std::int64_t cycles = 1;
  double strain_limit = 0.3;
  double rate = 1e-5;       // 1/s
  double increment = 2e-5;  // the greatest

  bool is_stress_controlled() const { return !stresses.empty(); }
  const std::vector<double>& turning_points() const {
    return is_stress_controlled() ? stresses : strains;
  }
  bool shears() const {
    return apparatus == Apparatus::kTriaxial || apparatus == Apparatus::kSimpleShear;
  }
};

// The state at one moment. The axis is z, and simple shear moves the top along x.
struct Reading {
  double time = 0;   // s
  double cycle = 0;  // how many are done
  double axial_strain = 0, radial_strain = 0, volumetric_strain = 0, shear_strain = 0;
  double axial_stress = 0, radial_stress = 0, out_of_plane_stress = 0, shear_stress = 0;  // Pa
  double p = 0, q = 0;              // Pa; q is negative in triaxial extension
  double excess_pore_pressure = 0;  // Pa
  double pore_pressure_ratio = 0;   // that over the initial stress
  double void_ratio = 0;            // NaN without pores
  double friction_angle = 0;        // degrees, as far as it is mobilised
};

struct Column {
  std::string_view name, unit;
  double Reading::* value;
};

// Those that mean something in this test.
std::vector<Column> columns_of(const Test& test);
Column driven_strain(const Test& test);
Column driven_stress(const Test& test);

struct Result {
  // The first is at the end of consolidation, and each turning point has one.
  std::vector<Reading> readings;
  // The specimen could not bear the next stress, and so the test has ended early.
  bool reached_strain_limit = false;
};

// The material is a solid that deforms, and the viscosity in Pa s is that of the water in its
// pores. It needs neither Kokkos nor MPI. It is bad input if the material cannot bear the initial
// stress.
Result run_test(const Test& test, const Material& material, double water_viscosity);

// One number that sums a test up. It is NaN where the test has not shown it.
struct Figure {
  std::string name, unit;
  double value;
};
// The names depend on the test alone, so an empty result gives them too.
std::vector<Figure> summary_of(const Test& test, const Result& result);

}  // namespace scree::element
