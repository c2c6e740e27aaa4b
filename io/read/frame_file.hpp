// Reads Scree's own frames again. It needs no MPI. A fault is bad input that names the file.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "scree/physics/vector.hpp"

namespace scree::io {

struct FramePoint {
  Vec3 position;
  double mass = 0;
  int material = 0;
};

std::vector<FramePoint> read_point_frame(const std::filesystem::path& file);

struct FrameSphere {
  Vec3 position;
  double radius = 0;
  int entry = 0;
};

std::vector<FrameSphere> read_grain_frame(const std::filesystem::path& file);

struct SoilColumn {
  Vec3 top;
  double change;  // m
};

std::vector<SoilColumn> read_soil_frame(const std::filesystem::path& file);

struct BlockCorner {
  Vec3 position;
  std::int64_t block;
};

std::vector<BlockCorner> read_block_corners(const std::filesystem::path& file);
// The triangles of all its blocks.
std::vector<std::array<Vec3, 3>> read_block_frame(const std::filesystem::path& file);

}  // namespace scree::io
