// Small scenes, and running them in the test's own process.
#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "scree/solver/dem/blocks/blocks.hpp"
#include "scree/solver/dem/grains/assembly.hpp"
#include "scree/solver/driver/simulation.hpp"
#include "scree/solver/geometry/primitives.hpp"
#include "scree/solver/mpm/continuum.hpp"

namespace scree::test {

using mpm::NodeRecord;
using mpm::PointQuantity;
using scree::grains::GrainStats;

inline constexpr double kGravity = 9.81;

using Height = std::function<double(double x, double y)>;

// A surface over the box's plan, as a raster of so many cells would give it.
inline TriangleMesh height_field(
    const Box& plan, int cells_x, int cells_y,
    const Height& height = [](double, double) { return 0.0; }) {
  TriangleMesh mesh;
  for (int i = 0; i <= cells_x; ++i) {
    for (int j = 0; j <= cells_y; ++j) {
      const double x = plan.low.x + plan.size().x * i / cells_x,
                   y = plan.low.y + plan.size().y * j / cells_y;
      mesh.vertices.push_back({x, y, height(x, y)});
      if (i == cells_x || j == cells_y) continue;
      const int here = i * (cells_y + 1) + j, next = here + cells_y + 1;
      mesh.triangles.push_back({here, next, next + 1});
      mesh.triangles.push_back({here, next + 1, here + 1});
    }
  }
  return mesh;
}

inline Box square_of(double half) { return {{-half, -half, 0}, {half, half, 0}}; }

inline Quaternion turn_about(Vec3 axis, double degrees) {
  return {std::cos(radians(degrees) / 2), std::sin(radians(degrees) / 2) * unit(axis)};
}

inline Scene empty_scene(double duration) {
  Scene scene;
  scene.run = {.duration = duration, .stop_at_rest = false};
  return scene;
}

inline Scene weightless(double duration) {
  Scene scene = empty_scene(duration);
  scene.run.gravity = {};
  return scene;
}

inline BlockRelease& add_block(Scene& scene, const Shape& shape, Vec3 position) {
  scene.shapes.push_back(shape);
  return scene.blocks.emplace_back(
      BlockRelease{.shape = static_cast<int>(scene.shapes.size()) - 1, .position = position});
}

inline Scene sand_scene(double duration, double cell, const Box& fill) {
  Scene scene = empty_scene(duration);
  scene.grid.cell = cell;
  Sand sand;
  sand.young = 1e6;
  scene.materials = {{.name = "sand", .density = 1500, .model = sand}};
  scene.fills = {{0, fill}};
  return scene;
}

// A simulation that shows the solvers behind its modules.
class Inspected : public Simulation {
 public:
  using Simulation::Simulation;

  CrowdStats crowd() const { return find<dem::Blocks>()->crowd_stats(); }
  grains::Assembly* grains() const { return find<grains::Assembly>(); }
  mpm::PointStats points() const { return continuum() ? continuum()->stats() : mpm::PointStats{}; }
  std::vector<NodeRecord> local_nodes() const { return continuum()->nodes(); }
  std::vector<double> local_points(const mpm::PointColumn& column) const {
    return continuum() ? continuum()->read(column) : std::vector<double>();
  }

 private:
  mpm::Continuum* continuum() const { return find<mpm::Continuum>(); }
};

class Running {
 public:
  explicit Running(Scene scene)
      : scene_(std::move(scene)), simulation_(scene_, *ranks_, [this](const std::string& text) {
          warnings_.push_back(text);
        }) {}

  Inspected* operator->() { return &simulation_; }
  const std::vector<std::string>& warnings() const { return warnings_; }
  BlockRecord block(int id = 0) const { return simulation_.blocks().at(id); }
  double energy() const {
    const Totals totals = simulation_.totals();
    return totals.kinetic + totals.potential + totals.elastic;
  }

  Running& finish(const std::function<void()>& after_step = [] {}) {
    while (!simulation_.finished()) {
      simulation_.step();
      after_step();
    }
    simulation_.conclude();
    return *this;
  }

  std::vector<double> scalars(PointQuantity quantity) const {
    return simulation_.local_points({quantity, "", 1, false});
  }
  std::vector<Vec3> vectors(PointQuantity quantity) const {
    const std::vector<double> flat = simulation_.local_points({quantity, "", 3, false});
    std::vector<Vec3> all;
    for (std::size_t i = 0; i < flat.size(); i += 3)
      all.push_back({flat[i], flat[i + 1], flat[i + 2]});
    return all;
  }
  double top_point_speed() const {
    double top = 0;
    for (const Vec3& velocity : vectors(PointQuantity::kVelocity)) top = max(top, norm(velocity));
    return top;
  }

 private:
  std::unique_ptr<Communicator> ranks_ = single_rank();
  std::vector<std::string> warnings_;
  Scene scene_;
  Inspected simulation_;
};

// The message with which a scene is refused.
inline std::string refusal(const Scene& scene) {
  try {
    const Running run(scene);
  } catch (const Error& error) {
    if (error.failure() == Failure::kBadInput) return error.what();
  }
  return "not refused";
}

}  // namespace scree::test
