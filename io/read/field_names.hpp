// Which of a layer's fields stand for the quantities that Scree asks of it.
#pragma once

#include <string>
#include <vector>

namespace scree::io::reading {

struct FieldUse {
  std::string quantity;
  int field;
  double scale;           // to SI
  std::string_view unit;  // that it is read in
};

// A field that resembles a wanted quantity, but has no clear name and unit, is bad input, unless
// another field gives that quantity. Several may give the same one.
std::vector<FieldUse> match_fields(const std::vector<std::string>& fields,
                                   const std::vector<std::string>& wanted);

}  // namespace scree::io::reading
