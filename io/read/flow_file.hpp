// Velocity fields from rasters and VTK files.
#pragma once

#include "scree/io/read/readers.hpp"
#include "scree/solver/landscape/erosion/settings.hpp"

namespace scree::io {

struct FlowRequest {
  std::string array;  // in a VTK file
  UpAxis up = UpAxis::kZ;
  Vec3 offset;  // is added to the file's coordinates
  Box within;
  double finest = 0;  // m, between nodes
  Georeference terrain;
};

// Sampled on a lattice. It is empty if the file lies outside the box. A fault is bad input that
// names the file.
erosion::FlowField read_flow(const std::filesystem::path& file, const FlowRequest& request,
                             const Warn& warn);

}  // namespace scree::io
