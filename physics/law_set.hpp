// Laws that declare their own parameters, and the containers that hold such laws.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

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

// An enumeration, spelled by its names in order.
struct Choice {
  std::vector<std::string_view> names;
  std::function<int()> get;
  std::function<void(int)> set;
};

template <class Enum>
Choice one_of(Enum& value, std::vector<std::string_view> names) {
  return {std::move(names), [&value] { return static_cast<int>(value); },
          [&value](int index) { value = static_cast<Enum>(index); }};
}

// When a key applies, and whether it does for the values read so far.
struct Condition {
  std::string_view text;
  bool holds = true;
};

// A key of the case file, bound to a member of a law. The member's initial value is the default.
struct Parameter {
  std::string_view name;
  std::variant<double*, std::optional<double>*, bool*, Choice> value;
  std::string_view unit, help;
  Range range;
  Condition condition;
  std::string_view if_omitted;  // what an empty optional means
};

// Holds one of each law.
template <class... Laws>
struct LawSet : Laws... {
  template <class Law>
  Law& get() {
    return *this;
  }

  // Calls visit(law) for each, in the order of the list.
  template <class Visit>
  void each(const Visit& visit) {
    (visit(static_cast<Laws&>(*this)), ...);
  }
  template <class Visit>
  SCREE_INLINE void each(const Visit& visit) const {
    (visit(static_cast<const Laws&>(*this)), ...);
  }
};

// Holds any one of the laws. Unlike std::variant, it can be visited in a kernel.
template <class... Laws>
class LawVariant {
 public:
  LawVariant() = default;
  template <class Law>
    requires(std::is_same_v<Law, Laws> || ...)
  explicit LawVariant(const Law& law) {
    static_assert(std::is_trivially_copyable_v<Law>);
    constexpr bool kMatches[] = {std::is_same_v<Law, Laws>...};
    index_ = static_cast<int>(std::ranges::find(kMatches, true) - kMatches);
    new (bytes_) Law(law);
  }

  // Calls visitor(law). A law that is itself a LawVariant is visited in turn.
  template <class Visitor>
  SCREE_INLINE void visit(const Visitor& visitor) const {
    int n = 0;
    ((index_ == n++ ? call(*reinterpret_cast<const Laws*>(bytes_), visitor) : void()), ...);
  }

 private:
  SCREE_ANY_CALLER
  template <class Law, class Visitor>
  SCREE_INLINE static void call(const Law& law, const Visitor& visitor) {
    if constexpr (requires { typename Law::State; }) {
      visitor(law);
    } else {
      law.visit(visitor);
    }
  }

  static constexpr std::size_t kBytes = std::max({sizeof(Laws)...});
  alignas(double) unsigned char bytes_[kBytes] = {};
  int index_ = -1;
};

}  // namespace scree
