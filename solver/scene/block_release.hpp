// A block as a run begins with it. The initial values are the case file's defaults.
#pragma once

#include <memory>
#include <string>

#include "scree/physics/rotation.hpp"
#include "scree/solver/core/copy_on_write.hpp"
#include "scree/solver/scene/fracture_map.hpp"

namespace scree {

// Debris is part of the slope until it is knocked loose, and so is a structure until it breaks.
enum class BlockKind { kRock, kDebris, kStructure };
inline constexpr const char* kBlockKinds[] = {"rock", "debris", "structure"};

// The strength of an anchor or a bond. It yields at either limit, and breaks once it has stretched
// by `give`.
struct Strength {
  double force = 0;  // N; 0 is none
  double torque = kInfinity;
  double give = 1e-3;  // m

  SCREE_INLINE bool holds() const { return force > 0; }
};

struct Waypoint {
  double time;
  Vec3 position;
};

struct Supports {
  std::vector<Waypoint> path;  // along which a fixed block is driven
  Strength anchor, bond;       // to the slope, and to the blocks that it touches
};

// Every rank holds all releases, so the parts that few blocks have of their own are shared.
struct BlockRelease {
  int shape = 0;  // index into Scene::shapes
  double density = 2700;
  Vec3 position;  // of the centre of mass
  Quaternion orientation;
  Vec3 velocity;
  Vec3 spin;
  double friction = 0.7;
  double restitution = 0;
  double rolling = 0;    // the resisting moment, over the normal force and its arm
  double scale = 1;      // of the shape's lengths
  std::int64_t run = 0;  // decides the ground's bumps

  std::shared_ptr<const Shape> own_shape;  // of a fragment, in place of the scene's
  BlockKind kind = BlockKind::kRock;
  int entry = -1;          // which [[block]] or [[debris]] of the case it comes from
  bool is_placed = false;  // it fits among its neighbours, and must not be moved to free it
  bool is_fixed = false;
  int parent = -1;  // from which it broke
  CopyOnWrite<Supports> supports;
  CopyOnWrite<FractureMap> damage;

  const Shape& shape_in(std::span<const Shape> shapes) const {
    return own_shape ? *own_shape : shapes[shape];
  }
  bool needs_crowd() const {
    return is_placed || is_fixed || supports->anchor.holds() || supports->bond.holds() ||
           damage->rock.takes_damage();
  }
  // Its table in the case file, as "block.2".
  std::string key(std::size_t id) const {
    return (kind == BlockKind::kDebris ? "debris." : "block.") +
           std::to_string(entry < 0 ? id : entry);
  }
};

}  // namespace scree
