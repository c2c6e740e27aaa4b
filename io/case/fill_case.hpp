// The tables of a case from which points start.
#pragma once

#include "scree/io/case/land_case.hpp"
#include "scree/io/read/number_table.hpp"
#include "scree/io/read/readers.hpp"
#include "scree/solver/scene/fill.hpp"

namespace scree::io {

struct FillEntry {
  std::string material;
  Fill fill;  // but for its material, and what follows from the rest
  std::optional<double> depth, level;
  Drawing drawing;  // without a depth or a level, its file is a mesh
  UpAxis up = UpAxis::kZ;
};

struct InflowEntry {
  std::string material;
  Box box;
  Vec3 velocity;
  std::optional<double> until;
};

}  // namespace scree::io
