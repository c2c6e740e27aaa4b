// One input of a case, a study, a survey or a validation, bound to the variable that holds it.
#pragma once

#include <functional>
#include <string_view>
#include <variant>

#include "scree/io/case/validation.hpp"
#include "scree/physics/law_set.hpp"

namespace scree::io {

using Slot = std::variant<bool*, std::int64_t*, double*, std::optional<double>*, std::string*,
                          std::optional<std::string>*, std::optional<std::filesystem::path>*, Vec3*,
                          std::optional<Vec3>*, Box*, Profile*, Orientation*, Paths*, Choice,
                          std::optional<std::int64_t>*, std::vector<std::int64_t>*,
                          std::vector<double>*, Polyline*, std::optional<Limits>*, NumberRows*,
                          std::vector<std::string>*, AnyValues*>;

struct Key {
  std::string_view name;  // as "cut.sets", in a table within the table
  Slot slot;
  std::string_view unit;
  std::string_view help;
  Range range;  // of each number; of a Polyline, of how many points it has
  Condition condition;
  bool is_required = false;     // where it applies
  std::string_view if_omitted;  // what an empty optional or list means
  bool sets_others = false;     // and so is read before them

  Key&& in(Range allowed) && {
    range = allowed;
    return std::move(*this);
  }
  Key&& only(Condition when) && {
    condition = when;
    return std::move(*this);
  }
  Key&& required(bool needed = true) && {
    is_required = needed;
    return std::move(*this);
  }
  Key&& first() && {
    sets_others = true;
    return std::move(*this);
  }
  Key&& otherwise(std::string_view meaning) && {
    if_omitted = meaning;
    return std::move(*this);
  }
};

// What the key takes, as "a number above 0".
std::string expectation(const Key& key);

// The key's value in TOML that reads back exactly, unless it has none.
std::optional<std::string> value_text(const Key& key);

// A TOML string.
std::string in_quotes(std::string_view text);

}  // namespace scree::io
