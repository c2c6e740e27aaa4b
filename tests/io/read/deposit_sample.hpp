#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "scree/solver/dem/fracture/packed_shape.hpp"
#include "scree/solver/geometry/primitives.hpp"

namespace scree::test {

// Three boxes that have each taken a blow.
inline std::string deposit_sample() {
  std::vector<double> shape;
  pack(box_shape({1, 2, 3}), shape);
  const std::string block =
      R"({"kind":"rock","entry":0,"parent":-1,"fixed":false,"lies":true,"shape":0,"scale":1,)"
      R"("density":2700,"friction":0.7,"restitution":0.1,"position":[1,2,3],)"
      R"("orientation":[1,0,0,0],"blows":[[0,0,1,0,0,0.1,0.5,0.2,1,7]]})";
  return fmt::format(R"({{"format":1,"time":2,"blocks":[{0},{0},{0}],"shapes":[[{1}]]}})", block,
                     fmt::join(shape, ","));
}

}  // namespace scree::test
