// Mixed control: it drives one strain of a specimen, and finds another so that a stress is held.
//
// A stress is never imposed. The strain is driven on until the stress is met, as a loading frame
// does it. So no stiffness is ever inverted, and a peak, softening and liquefaction need no care.
#pragma once

#include "scree/solver/core/errors.hpp"
#include "scree/solver/element/root.hpp"
#include "scree/solver/element/specimen.hpp"

namespace scree::element {

struct Control {
  Deformation driven;  // for a unit of the driven strain
  // Both are empty where the apparatus fixes all the strains. Otherwise the free deformation is
  // found that makes the imbalance zero. That is in Pa, and rises with it.
  std::optional<Deformation> free;
  std::function<double(const Sym3& stress)> imbalance;
};

template <SolidLaw Law>
class Loading {
 public:
  using State = Specimen<Law>;

  // The rate is in 1/s. Changes of stress are measured against `usual_stress` in Pa at the least.
  Loading(const State& specimen, Control control, double rate, double increment,
          double usual_stress)
      : specimen_(specimen),
        control_(std::move(control)),
        rate_(rate),
        longest_(increment),
        increment_(increment),
        usual_stress_(usual_stress) {}

  const State& specimen() const { return specimen_; }
  double time() const { return time_; }

  // The change from that stress to this, as a share of their size.
  double change_between(const Sym3& before, const Sym3& after) const {
    return sqrt(norm_squared(after - before)) / size_of(before);
  }

  // Takes one increment in the direction 1 or -1. Returns whether `excess`, which is negative so
  // far, has reached zero. The increment then ends just there.
  template <class Excess>
  bool advance(double direction, const Excess& excess) {
    State next = after(direction * increment_);
    // A law takes its stiffness and its dilatancy from the start of a step.
    const auto change = [&] { return change_between(specimen_.stress(), next.stress()); };
    while (change() > kMostChange && increment_ > kShortest * longest_)
      next = after(direction * (increment_ /= 2));
    const bool may_grow = change() < kMostChange / 2;
    const Sample start{0, excess(specimen_)}, end{increment_, excess(next)};
    double taken = increment_;
    if (end.value > 0) {
      const auto excess_at = [&](double length) { return excess(after(direction * length)); };
      taken = root_between(excess_at, start, end, kTolerance * (end.value - start.value));
      next = after(direction * taken);
    }
    if (!std::isfinite(norm_squared(next.stress())))
      throw numerical_failure("its stress is no longer finite");
    specimen_ = next;
    time_ += taken / rate_;
    if (may_grow) increment_ = min(2 * increment_, longest_);
    return end.value >= 0;
  }

 private:
  static constexpr double kMostChange = 0.002;  // of the stress in an increment
  static constexpr double kShortest = 1e-5;     // of the longest increment
  static constexpr double kTolerance = 1e-10;

  // A specimen without any stress counts as having 1 Pa.
  double size_of(const Sym3& stress) const {
    return max(max(sqrt(norm_squared(stress)), usual_stress_), 1.0);
  }

  State after(double strain) {
    if (strain == 0) return specimen_;
    const auto with = [&](double freed) {
      const Deformation &driven = control_.driven, free = control_.free.value_or(Deformation());
      return specimen_.after({strain * driven.axial + freed * free.axial,
                              strain * driven.radial + freed * free.radial, strain * driven.shear},
                             fabs(strain) / rate_);
    };
    if (!control_.free) return with(0);
    constexpr double kFirstStride = 0.01, kReach = 0.1;
    const std::optional<double> freed = root_near(
        [&](double x) { return control_.imbalance(with(x).stress()); }, free_ratio_ * strain,
        kFirstStride * fabs(strain), kReach, kTolerance * size_of(specimen_.stress()));
    if (!freed) throw numerical_failure("no strain lets it bear the stress that is to be held");
    // The ratio of a sliver of an increment is mostly round-off.
    if (fabs(strain) >= increment_) free_ratio_ = *freed / strain;
    return with(*freed);
  }

  State specimen_;
  Control control_;
  double rate_, longest_, increment_, usual_stress_;
  double time_ = 0;
  double free_ratio_ = 0;  // of the free strain to the driven one, which is the next guess
};

}  // namespace scree::element
