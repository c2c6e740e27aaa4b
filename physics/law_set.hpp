// Laws that declare their own parameters, so that adding one takes its file and its place in a
// list.
#pragma once

#include <string_view>

#include "scree/physics/portable.hpp"

namespace scree {

struct Range {
  double low = -kInfinity, high = kInfinity;
  bool includes_low = true, includes_high = true;

  bool contains(double value) const {
    return (includes_low ? value >= low : value > low) &&
           (includes_high ? value <= high : value < high);
  }
};

inline constexpr Range kPositive{.low = 0, .includes_low = false};
inline constexpr Range kNotNegative{.low = 0};
inline constexpr Range kFraction{.low = 0, .high = 1};

// A number of a law, as the case file knows it. Its initial value is the default.
struct Parameter {
  std::string_view name;  // which no other key of the table may have
  double* value;
  std::string_view unit, help;
  Range range;
};

// One of each law, with its parameters.
template <class... Laws>
struct LawSet : Laws... {
  template <class Law>
  Law& get() {
    return *this;
  }

  // Calls visit(law), in the order of the list.
  template <class Visit>
  void each(const Visit& visit) {
    (visit(static_cast<Laws&>(*this)), ...);
  }
  template <class Visit>
  SCREE_INLINE void each(const Visit& visit) const {
    (visit(static_cast<const Laws&>(*this)), ...);
  }
};

}  // namespace scree
