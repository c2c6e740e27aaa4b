// From simulated and observed values to an error, and from that to a verdict.
#pragma once

#include "scree/postproc/study/statistics.hpp"
#include "scree/postproc/validate/quantities.hpp"

namespace scree::validate {

enum class Verdict { kNone, kAgrees, kPlausible, kKnownMiss, kMisses, kSkipped };
inline constexpr std::string_view kVerdictNames[] = {"",           "agrees", "plausible",
                                                     "known miss", "misses", "skipped"};

// What is not known, or does not apply, is NaN.
struct Comparison {
  study::Estimate simulated;
  double target = NAN;
  double error = NAN;  // in the quantity's unit, or a share if the tolerance is one
};

// Whether the check's `by` holds all the values against observed ones, and not one number.
bool compares_whole(const io::Check& check);
// Why it cannot be used on values of that form, if so.
std::optional<std::string> fault_of_method(const io::Check& check, Form form);

// Between the points of a curve in rising x. Beyond its ends, theirs.
double value_at(const Curve& curve, double x);
// Of a cloud, by LOWESS.
Curve trend_of(const Curve& cloud);
// Of the power law that fits the points' logarithms best.
double exponent_of(const Curve& points);
// The finite values that lie in the check's window.
Curve counted_part(const io::Check& check, Curve values);

// `observed` is empty if there are none, and `other` is the number of the check's `below`.
Comparison compare(const io::Check& check, Form form, const Curve& simulated, const Curve& observed,
                   const study::Estimate& other = {});
// A range or a bound allows no error.
double allowed_error(const io::Check& check);
Verdict verdict_of(const io::Check& check, double error);

}  // namespace scree::validate
