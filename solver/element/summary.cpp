// The columns of a test, and the numbers that a laboratory would read off them.
#include "scree/solver/element/element.hpp"

namespace scree::element {
namespace {

constexpr Column kAxialStrain{"axial_strain", "", &Reading::axial_strain},
    kVolumetricStrain{"volumetric_strain", "", &Reading::volumetric_strain},
    kShearStrain{"shear_strain", "", &Reading::shear_strain},
    kAxialStress{"axial_stress", "Pa", &Reading::axial_stress},
    kShearStress{"shear_stress", "Pa", &Reading::shear_stress}, kMeanStress{"p", "Pa", &Reading::p},
    kDeviatorStress{"q", "Pa", &Reading::q};

// The pore pressure ratio at which a specimen counts as liquefied.
constexpr double kLiquefied = 0.95;

using Readings = std::span<const Reading>;

// These are NaN without any readings.
double greatest(Readings readings, double Reading::* value) {
  double most = NAN;
  for (const Reading& reading : readings) most = std::fmax(most, reading.*value);
  return most;
}
double of_last(Readings readings, double Reading::* value) {
  return readings.empty() ? NAN : readings.back().*value;
}

// The greatest angle of dilation between two readings (Vermeer and de Borst 1984). It comes from
// the whole strains, as in a laboratory, and is negative if the specimen only ever contracts.
double dilatancy_angle(const Test& test, Readings readings, double initial_modulus) {
  const auto strain = driven_strain(test).value, stress = driven_stress(test).value;
  double most = NAN;
  for (std::size_t n = 1; n < readings.size(); ++n) {
    const Reading &from = readings[n - 1], &to = readings[n];
    // Elastic strain changes the volume too, so only a nearly level part of the curve counts.
    if (fabs(to.*stress - from.*stress) > 0.02 * initial_modulus * fabs(to.*strain - from.*strain))
      continue;
    const double axial = log((1 - to.axial_strain) / (1 - from.axial_strain));
    const double radial = log((1 - to.radial_strain) / (1 - from.radial_strain));
    const double shear =
        (to.shear_strain - from.shear_strain) / (1 - (from.axial_strain + to.axial_strain) / 2);
    const double sizes = std::hypot(axial, shear) + 2 * fabs(radial);
    most = std::fmax(most, std::asin(clamp((axial + 2 * radial) / sizes, -1.0, 1.0)) / radians(1));
  }
  return most;
}

// The secant modulus joins the ends of the last whole loop. The damping ratio is the loop's area
// over 4 pi times the energy that the secant would store at its amplitude.
std::array<double, 2> modulus_and_damping(const Test& test, Readings readings) {
  const double last = floor(of_last(readings, &Reading::cycle));
  if (!(last >= 2)) return {NAN, NAN};
  const auto end_of = [&](double cycle) {
    return std::ranges::lower_bound(readings, cycle, {}, &Reading::cycle);
  };
  const Readings loop(end_of(last - 1), end_of(last) + 1);
  const auto strain = driven_strain(test).value, stress = driven_stress(test).value;
  double area = 0;
  for (std::size_t n = 0; n < loop.size(); ++n) {
    const Reading &from = loop[n], &to = loop[(n + 1) % loop.size()];
    area += (from.*stress + to.*stress) / 2 * (to.*strain - from.*strain);
  }
  const auto [low, high] = std::ranges::minmax(loop, {}, strain);
  const double width = high.*strain - low.*strain, height = high.*stress - low.*stress;
  if (height <= 1e-6 * test.initial_stress) return {0, NAN};
  return {height / width, 2 * area / (kPi * width * height)};
}

}  // namespace

Column driven_strain(const Test& test) {
  if (test.apparatus == Apparatus::kSimpleShear) return kShearStrain;
  return test.apparatus == Apparatus::kIsotropic ? kVolumetricStrain : kAxialStrain;
}

Column driven_stress(const Test& test) {
  if (test.apparatus == Apparatus::kSimpleShear) return kShearStress;
  if (test.apparatus == Apparatus::kTriaxial) return kDeviatorStress;
  return test.apparatus == Apparatus::kIsotropic ? kMeanStress : kAxialStress;
}

std::vector<Column> columns_of(const Test& test) {
  const bool is_sheared = test.apparatus == Apparatus::kSimpleShear;
  std::vector<Column> all;
  const auto add = [&](bool applies, std::initializer_list<Column> more) {
    if (applies) all.insert(all.end(), more);
  };
  add(true, {{"time", "s", &Reading::time}, {"cycle", "", &Reading::cycle}, kAxialStrain});
  add(!is_sheared, {{"radial_strain", "", &Reading::radial_strain}});
  add(is_sheared, {kShearStrain});
  add(true, {kVolumetricStrain, kAxialStress, {"radial_stress", "Pa", &Reading::radial_stress}});
  add(is_sheared, {{"out_of_plane_stress", "Pa", &Reading::out_of_plane_stress}, kShearStress});
  add(true, {kMeanStress, kDeviatorStress});
  add(!test.is_drained, {{"excess_pore_pressure", "Pa", &Reading::excess_pore_pressure},
                         {"pore_pressure_ratio", "", &Reading::pore_pressure_ratio}});
  add(true, {{"void_ratio", "", &Reading::void_ratio},
             {"friction_angle", "degrees", &Reading::friction_angle}});
  return all;
}

std::vector<Figure> summary_of(const Test& test, const Result& result) {
  const Readings readings = result.readings;
  const auto strain = driven_strain(test).value, stress = driven_stress(test).value;
  double modulus = NAN, peak = NAN, strain_at_peak = NAN;
  if (readings.size() > 1) {
    modulus = (readings[1].*stress - readings[0].*stress) / readings[1].*strain;
    const auto size = [&](const Reading& reading) { return fabs(reading.*stress); };
    const Reading& highest = *std::ranges::max_element(readings, {}, size);
    peak = highest.*stress;
    // On a level stretch, round-off would choose the place.
    strain_at_peak = (*std::ranges::find_if(readings,
                                            [&](const Reading& reading) {
                                              return size(reading) >= 0.9999 * fabs(peak);
                                            })).*
                     strain;
  }
  std::vector<Figure> all{{"initial_modulus", "Pa", modulus},
                          {"peak_stress", "Pa", peak},
                          {"strain_at_peak", "", strain_at_peak},
                          {"last_stress", "Pa", of_last(readings, stress)},
                          {"last_strain", "", of_last(readings, strain)}};
  if (test.shears())
    all.push_back({"peak_friction_angle", "degrees", greatest(readings, &Reading::friction_angle)});
  if (test.shears() && test.is_drained)
    all.push_back({"dilatancy_angle", "degrees", dilatancy_angle(test, readings, modulus)});
  if (test.apparatus == Apparatus::kOedometer) {
    const auto top = std::ranges::max_element(readings, {}, stress);
    all.push_back({"k0", "", readings.empty() ? NAN : top->radial_stress / top->axial_stress});
  }
  if (!test.is_drained) {
    all.push_back(
        {"peak_pore_pressure_ratio", "", greatest(readings, &Reading::pore_pressure_ratio)});
  }
  if (test.cycles == 1) return all;
  const auto [secant, damping] = modulus_and_damping(test, readings);
  all.insert(all.end(), {{"cycles", "", of_last(readings, &Reading::cycle)},
                         {"secant_modulus", "Pa", secant},
                         {"damping_ratio", "", damping}});
  if (!test.is_drained) {
    const auto first = std::ranges::find_if(
        readings, [](const Reading& at) { return at.pore_pressure_ratio >= kLiquefied; });
    all.push_back({"cycles_to_liquefaction", "", first == readings.end() ? NAN : first->cycle});
  }
  return all;
}

}  // namespace scree::element
