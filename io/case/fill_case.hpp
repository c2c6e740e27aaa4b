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
  std::optional<std::filesystem::path> depth_file, from;
  Drawing drawing;  // without a depth or a level, its file is a mesh
  UpAxis up = UpAxis::kZ;
};

struct InflowEntry {
  std::string material;
  Box box;
  Vec3 velocity;
  std::optional<double> until;
  NumberRows hydrograph{.width = 2, .form = "[time, discharge]", .may_be_file = true};
  double saturation = 0;
};

struct Case;

// Points each `from` at its file of points. A fill that names no material becomes one for each
// material in that file.
void resolve_given_points(Case& input);

}  // namespace scree::io
