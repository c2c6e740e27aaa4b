// A laboratory's curve, as places on the curve of an element test.
#pragma once

#include "scree/io/case/study.hpp"
#include "scree/postproc/study/element_quantities.hpp"

namespace scree::study {

struct ObservedCurve {
  std::vector<CurvePlace> places;
  Values values;  // at those
};

// Reads the `curve` of an [[observed]]. A long one is thinned evenly. It is bad input if it cannot
// be of its test.
ObservedCurve read_observed_curve(const io::Study& study, std::size_t entry,
                                  const io::ElementCase& input);

}  // namespace scree::study
