// What the solver is asked to simulate, as plain data. Units are SI, angles are in degrees, and
// coordinates are the user's own. The initial values are the case file's defaults.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scree/physics/contact/ground.hpp"
#include "scree/physics/rotation.hpp"
#include "scree/solver/geometry/shape.hpp"

namespace scree {

struct RunSettings {
  double duration = 0;
  std::optional<double> step;  // the blocks' longest step
  std::int64_t seed = 0;
  Vec3 gravity{0, 0, -9.81};
  bool stop_at_rest = true;
};

struct TerrainPiece {
  TriangleMesh mesh;  // welded and wound, without degenerate triangles
  Ground ground;
};

struct BlockRelease {
  int shape = 0;  // index into Scene::shapes
  double density = 2700;
  Vec3 position;  // of the centre of mass
  Quaternion orientation;
  Vec3 velocity;
  Vec3 spin;
  double friction = 0.7;
  double restitution = 0;
};

enum class Wall { kSlip, kStick, kOpen };

struct Domain {
  Box box;
  Wall walls = Wall::kSlip;
  Wall floor = Wall::kStick;
  bool plane_strain = false;
};

struct GridSettings {
  double cell = 0;
  std::optional<double> step;
  std::int64_t points_per_edge = 2;  // along each edge of a cell
  bool in_teams = false;             // not a key: lets tests run the GPU's mapping on a host
};

enum class Model { kSand, kElastic };
enum class FrictionMatch { kPlaneStrain, kTriaxial };

struct Material {
  std::string name;
  Model model = Model::kSand;
  double density = 0;
  double young = 1e6;
  double poisson = 0.3;

  // Sand only.
  double friction_angle = 30;
  FrictionMatch match = FrictionMatch::kPlaneStrain;
  double cohesion = 0;

  // Sand with mu(I) only: the angle rises to this as the inertial number grows.
  std::optional<double> fast_friction_angle;
  double grain_size = 1e-3;
  double grain_density = 2650;
  double inertial_number = 0.3;  // at which half of that rise is reached
};

struct Fill {
  int material = 0;  // index into Scene::materials
  Box box;
  Vec3 velocity;
  std::optional<double> side_slope;  // the sides lean inward from the box's foot at this angle
};

struct Scene {
  RunSettings run;
  std::vector<TerrainPiece> terrain;
  std::vector<Shape> shapes;
  std::vector<BlockRelease> blocks;  // a block's id is its index
  std::optional<Domain> domain;
  GridSettings grid;
  std::vector<Material> materials;
  std::vector<Fill> fills;  // where fills overlap, the later one holds
};

}  // namespace scree
