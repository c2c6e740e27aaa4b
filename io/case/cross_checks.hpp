// What spans several keys of a case.
#pragma once

#include "scree/io/case/case.hpp"

namespace scree::io {

// Also adds the default ground, if a piece needs it.
void check_across_keys(Case& input);

template <class List>
std::vector<std::string_view> names_of(const List& items) {
  std::vector<std::string_view> names;
  names.reserve(items.size());
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

// Parts of that. The last also adds the land, if layers or stages need it.
void check_fragments(const Case& input);
void check_grains(const Case& input);
void check_soil(const Case& input);
void check_water(const Case& input);
void check_land(Case& input);

// After those.
void check_features(const Case& input);

}  // namespace scree::io
