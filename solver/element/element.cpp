#include "scree/solver/element/element.hpp"

#include "scree/solver/element/loading.hpp"

namespace scree::element {
namespace {

constexpr Deformation kAxial{.axial = 1}, kRadial{.radial = 1};

Control control_of(const Test& test, const Sym3& initial) {
  switch (test.apparatus) {
    case Apparatus::kTriaxial:
      if (!test.is_drained) return {{.axial = 1, .radial = -0.5}};
      return {kAxial, kRadial, [=](const Sym3& stress) { return stress.xx - initial.xx; }};
    case Apparatus::kSimpleShear:
      if (!test.is_drained) return {{.shear = 1}};
      return {{.shear = 1}, kAxial, [=](const Sym3& stress) { return stress.zz - initial.zz; }};
    case Apparatus::kIsotropic:
      return {{.axial = 1.0 / 3, .radial = 1.0 / 3}};
    case Apparatus::kOedometer:
      break;
  }
  return {kAxial};
}

// A stress beyond the yield surface of a new point, such as one above a soil's cap, has to be
// reached by loading. That starts from a small stress, and keeps the ratio of the two stresses.
template <class Law>
Specimen<Law> consolidated(const Law& law, const Test& test) {
  constexpr double kSmallShare = 1e-4, kMostStrain = 1, kSlow = 1e-12;
  const bool is_in_cell =
      test.apparatus == Apparatus::kTriaxial || test.apparatus == Apparatus::kIsotropic;
  const double k0 = test.k0.value_or(is_in_cell ? 1 : law.lateral_stress_ratio());
  const Sym3 wanted = test.initial_stress * Sym3{k0, k0, 1};
  const double saturation = test.is_drained ? test.saturation.value_or(0) : 1;
  const auto is_borne = [&](const Specimen<Law>& specimen) {
    const Sym3 lasting = specimen.after({}, 1 / kSlow).stress();
    return sqrt(norm_squared(lasting - wanted)) <= 1e-6 * max(test.initial_stress, 1.0);
  };
  if (const Specimen specimen(law, wanted, saturation); is_borne(specimen)) return specimen;

  const Control proportional{kAxial, kRadial,
                             [&](const Sym3& stress) { return stress.xx - k0 * stress.zz; }};
  Loading<Law> loading({law, kSmallShare * wanted, saturation}, proportional, kSlow, test.increment,
                       test.initial_stress);
  const auto excess = [&](const Specimen<Law>& at) { return at.stress().zz - wanted.zz; };
  try {
    while (loading.time() * kSlow < kMostStrain && !loading.advance(1, excess)) {
    }
    if (is_borne(loading.specimen())) return loading.specimen();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the message below names the cause.
  }
  throw bad_input("the material fails under its initial stress. Bring `k0` nearer to 1");
}

// In the plane of x and z, which holds the greatest and the least stress of all these tests.
double mobilised_angle(const Sym3& stress) {
  const double centre = (stress.xx + stress.zz) / 2;
  const double radius = std::hypot((stress.xx - stress.zz) / 2, stress.xz);
  return radius < centre ? std::asin(radius / centre) / radians(1) : NAN;
}

template <class Law>
class TestRun {
 public:
  using State = Specimen<Law>;

  TestRun(const Test& test, const Material& material, const Law& law)
      : test_(test),
        packing_(material.has_pores() ? material.packing() : NAN),
        start_(consolidated(law, test)),
        loading_(start_, control_of(test, start_.stress()), test.rate, test.increment,
                 test.initial_stress),
        strain_(driven_strain(test).value),
        controlled_(test.is_stress_controlled() ? driven_stress(test).value : strain_) {
    double range = test.is_stress_controlled() ? test.strain_limit : 0;
    for (const double strain : test.strains) range = max(range, fabs(strain));
    strain_spacing_ = spacing() * range;
  }

  Result run() && {
    record(0);
    const std::vector<double>& targets = test_.turning_points();
    const auto legs = std::ssize(targets);
    for (std::int64_t leg = 0; leg < test_.cycles * legs && !result_.reached_strain_limit; ++leg) {
      load_to(targets[leg % legs], [&](double share) {
        return (static_cast<double>(leg) + share) / static_cast<double>(legs);
      });
    }
    return std::move(result_);
  }

 private:
  // Readings are this share of the stress, or of the range of strain, apart.
  double spacing() const { return test_.cycles > 1 ? 0.02 : 0.005; }

  void load_to(double target, const auto& cycle_at) {
    const double from = result_.readings.back().*controlled_;
    // A stress that is met but for round-off needs no strain.
    if (fabs(target - from) <= 1e-9 * max(fabs(target), fabs(from))) return;
    const double direction = target > from ? 1 : -1;
    const auto share_done = [&](const Reading& at) {
      return (at.*controlled_ - from) / (target - from);
    };
    const auto share_of_limit = [&](const Reading& at) {
      return test_.is_stress_controlled() ? direction * at.*strain_ / test_.strain_limit : 0;
    };
    const auto excess = [&](const State& specimen) {
      const Reading at = motion_of(specimen);
      // Sand that has opened has no stress at all, so a target of zero is met just before.
      return max(share_done(at) + (test_.is_stress_controlled() ? 1e-12 : 0), share_of_limit(at)) -
             1;
    };
    double furthest = 0;
    for (bool is_done = false; !is_done;) {
      is_done = loading_.advance(direction, excess);
      const Reading now = motion_of(loading_.specimen());
      if (is_done) result_.reached_strain_limit = share_of_limit(now) > share_done(now);
      furthest =
          is_done && !result_.reached_strain_limit ? 1 : clamp(share_done(now), furthest, 1.0);
      if (is_done || fabs(now.*strain_ - result_.readings.back().*strain_) >= strain_spacing_ ||
          loading_.change_between(recorded_stress_, loading_.specimen().stress()) >= spacing())
        record(cycle_at(furthest));
    }
  }

  // The strains and the stresses alone.
  Reading motion_of(const State& specimen) const {
    const Sym3 stress = specimen.stress();
    const bool is_sheared = test_.apparatus == Apparatus::kSimpleShear;
    return {.axial_strain = 1 - specimen.height() / start_.height(),
            .radial_strain = 1 - specimen.width() / start_.width(),
            .volumetric_strain = 1 - specimen.volume() / start_.volume(),
            .shear_strain = specimen.slip() / start_.height(),
            .axial_stress = stress.zz,
            .radial_stress = stress.xx,
            .out_of_plane_stress = stress.yy,
            .shear_stress = -stress.xz,
            .p = trace(stress) / 3,
            .q = is_sheared ? sqrt(1.5 * norm_squared(deviator(stress))) : stress.zz - stress.xx};
  }

  void record(double cycle) {
    constexpr std::size_t kMostReadings = 2'000'000;
    if (result_.readings.size() == kMostReadings)
      throw bad_input("it would have over two million rows. Take fewer `cycles`");
    const State& specimen = loading_.specimen();
    recorded_stress_ = specimen.stress();
    Reading& now = result_.readings.emplace_back(motion_of(specimen));
    now.time = loading_.time();
    now.cycle = cycle;
    // The water bears what the grains have shed of the total stress that is held.
    const Sym3 shed = start_.stress() - recorded_stress_;
    if (!test_.is_drained)
      now.excess_pore_pressure = test_.apparatus == Apparatus::kTriaxial ? shed.xx : shed.zz;
    now.pore_pressure_ratio =
        test_.initial_stress > 0 ? now.excess_pore_pressure / test_.initial_stress : NAN;
    now.void_ratio = specimen.volume() / packing_ - 1;
    // A specimen that has all but lost its stress has no angle that means anything.
    now.friction_angle =
        now.p > 1e-3 * test_.initial_stress ? mobilised_angle(recorded_stress_) : NAN;
  }

  const Test& test_;
  double packing_;
  State start_;
  Loading<Law> loading_;
  double Reading::*strain_, Reading::*controlled_;
  double strain_spacing_;
  Sym3 recorded_stress_;
  Result result_;
};

}  // namespace

Result run_test(const Test& test, const Material& material, double water_viscosity) {
  Result result;
  material.law(water_viscosity).visit([&]<class Law>(const Law& law) {
    if constexpr (SolidLaw<Law>) result = TestRun<Law>(test, material, law).run();
  });
  if (result.readings.empty()) throw bad_input("its material is no solid that deforms");
  return result;
}

}  // namespace scree::element
