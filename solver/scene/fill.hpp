// A region that starts as material points, or through which they flow in.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "scree/solver/geometry/area.hpp"
#include "scree/solver/geometry/triangle_mesh.hpp"
#include "scree/solver/scene/hydrograph.hpp"

namespace scree {

enum class FillShape {
  kBox,
  kMesh,
  kLayer,   // a depth over the terrain
  kLevel,   // water up to the top of the box, between the other fills and in their pores
  kInflow,  // the box is a nozzle
  kPoints,  // given one by one
};

struct PointTable;

// Plumb depths in m, each of which holds over its whole cell.
struct DepthRaster {
  PlanGrid grid;
  std::vector<double> depths;  // 0 where there is no fill
};

struct Fill {
  int material = 0;  // index into Scene::materials
  Box box;
  Vec3 velocity;
  std::optional<double> side_slope;  // the sides lean inward from the box's foot at this angle
  double saturation = 0;             // at 1, the pores hold points of water
  std::optional<std::string> body;
  std::optional<double> friction;  // against other bodies

  FillShape shape = FillShape::kBox;  // `box` bounds any of them
  TriangleMesh mesh;                  // closed
  Area area;                          // of a layer or a level; empty for all of the box
  double depth = 0;                   // of a layer; the mean of its `depths`, if it has those
  double until = kInfinity;           // s, of an inflow
  Hydrograph hydrograph;              // of an inflow, whose `velocity` is then only a direction
  std::shared_ptr<const DepthRaster> depths;
  std::shared_ptr<const PointTable> points;
};

}  // namespace scree
