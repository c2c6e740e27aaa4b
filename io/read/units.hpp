// Units of measure, as the headings of tables name them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace scree::io::reading {

struct Unit {
  std::string_view symbol;
  std::string_view si;  // the symbol of the SI unit of its kind
  double size;          // in that

  // What a number in this unit is multiplied by to be in another of the same kind.
  double in(const Unit& other) const { return size / other.size; }
};

// By its symbol or its name, in any letter case.
std::optional<Unit> unit_named(std::string_view name);
// The length of a unit.
std::optional<double> metres_in(std::string_view unit);

// "Stem diameter (cm)", "d [mm]", "diameterCm" or "capacity_in_kJ", taken apart.
struct Heading {
  std::vector<std::string> words;  // in lower case, without the unit
  std::optional<Unit> unit;
  std::string brackets;  // what stands in them, even if that is no unit
};
Heading parse_heading(std::string_view text);

// Adds the units to the headings, if the row below them holds nothing but units and dashes.
bool take_units(std::vector<std::string>& headings, const std::vector<std::string>& below);

}  // namespace scree::io::reading
