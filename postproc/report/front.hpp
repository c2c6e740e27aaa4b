// The front of a body of points.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace scree::report {

// The farthest of the points' reaches, or NaN. That share of them surely belongs to the body. Of
// the others, those beyond a gap have left it, as stray grains and spray do in a test.
inline double front_of(std::vector<double> reaches, double share, double gap) {
  if (reaches.empty()) return NAN;
  std::ranges::sort(reaches);
  auto last = static_cast<std::size_t>(share * static_cast<double>(reaches.size()));
  while (last + 1 < reaches.size() && reaches[last + 1] - reaches[last] <= gap) ++last;
  return reaches[last];
}

}  // namespace scree::report
