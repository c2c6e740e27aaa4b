// What a study can measure in element tests.
#pragma once

#include "scree/io/case/element.hpp"
#include "scree/postproc/study/quantities.hpp"

namespace scree::study {

// The figures of each test, and the least, the greatest and the last value of each column.
std::vector<Quantity> quantities_of(const io::ElementCase& input);

// A curve that is unloaded passes one x several times, so it is cut into branches where x turns
// back by more than `slack`. This is the branch of each x, counted from 0.
std::vector<int> branches_of(std::span<const double> xs, double slack);

// A place on a test's curve of one column against another.
struct CurvePlace {
  std::string test;
  element::Column against, of;
  double slack;
  int branch;
  double x;
};
// Beyond the ends of its branch, the curve keeps their values.
Quantity curve_at(const CurvePlace& place);

}  // namespace scree::study
