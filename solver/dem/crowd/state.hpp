// What a crowd keeps of its blocks and their contacts. Every array is indexed by a block's id.
#pragma once

#include "scree/physics/contact/ground.hpp"
#include "scree/solver/core/device.hpp"
#include "scree/solver/dem/bodies/block.hpp"

namespace scree::crowd {

using dem::Block;
using dem::kGround;
using dem::Twist;

// An overlap no deeper than this is left alone.
inline constexpr double kSkin = 0.01;  // of the inner radius
SCREE_INLINE double skin_of(const Hull& hull) { return kSkin * hull.inner_radius; }
// Contacts are kept until their block has moved by so many skins.
inline constexpr double kDrift = 2;

// Stir spreads from restless blocks, and falls by one from each block to the next. At kFringe a
// block keeps its contacts but does not move, and below that it costs nothing.
inline constexpr int kFringe = 1;

// Earlier than any sweep looks back.
inline constexpr int kUnchanged = -2;

// Holds a block throughout the step.
struct BoundingSphere {
  Vec3 centre;
  double radius = 0;
  double size = 0;  // its outer radius; infinite if it is fixed

  SCREE_INLINE Box box() const { return Box{centre, centre}.grown(radius); }
};

// A block at the start of the step.
struct BodyFrame {
  Pose pose;
  Quaternion orientation;
  const Hull* hull = nullptr;
  Twist start;
};

// A block while its contacts are solved.
struct SolverBody {
  Twist twist;
  double inverse_mass = 0;  // 0 if it is fixed or asleep
  Sym3 inverse_inertia;
  int copies = 1;        // among which its mass is split: one on each rank that has contacts of it
  Vec3 shift;            // that undoes overlap
  double lightness = 0;  // one over its inner radius, if it moves

  SCREE_INLINE bool moves() const { return inverse_mass > 0; }
};

// An anchor or a bond.
struct Bond {
  Strength strength;
  Vec3 anchor_a, anchor_b;  // in each block's frame; an anchor acts at the centre
  double yielded = 0;       // m
  Vec3 force, torque;
};

// Each place is in the frame of its own block, or of the world.
struct ManifoldPoint {
  Vec3 anchor_a, anchor_b;
  Vec3 force;  // on the first, in the world's axes
};

// Between two convex parts. It is kept by the smaller block, which is the first.
struct PairManifold {
  static constexpr int kMostSpots = 4;

  int other = 0;
  int parts = 0;  // the first's index times the second's count, plus the second's index
  int count = 0;
  bool is_near = false, is_bonded = false;
  Vec3 normal;  // in the second's frame; if they are apart, the axis that last showed it
  // The spots are all that can close within `reach`, from this pose in the second's frame.
  double reach = 0;
  Vec3 place;
  Quaternion turn;
  double normal_force = 0;  // N, the last normal force, less that of impacts
  struct {
    ManifoldPoint of[kMostSpots];
  } spots;
  Bond bond;

  static void serialize(auto& self, const auto& visit) {
    visit("other", self.other);
    visit("parts", self.parts);
    visit("count", self.count);
    visit("is_bonded", self.is_bonded);
    visit("normal", self.normal);
    visit("reach", self.reach);
    visit("place", self.place);
    visit("turn", self.turn);
    visit("borne", self.normal_force);
    visit("spots", self.spots);
    visit("bond", self.bond);
  }
};

// A spot on the terrain, a wall or a stem.
struct GroundPoint : ManifoldPoint {
  static constexpr int kSlipWall = -1, kStickWall = -2, kStem = -3;

  Vec3 normal;
  double piece = 0;  // of the terrain, or one of those
};

// A block's contacts with what never moves.
struct GroundManifold {
  static constexpr int kMostFeet = 8;

  int count = 0;
  bool needs_care = false;  // it must be followed through the step in substeps
  bool is_clear = false;    // of the terrain, on the course that was searched
  // The feet are all that it can set down within `reach` of this pose.
  double reach = 0;
  Vec3 place;
  Quaternion turn;
  Twist course;
  DragInterval drag;
  const Ground* slipping = nullptr;  // on which its friction hardens, within a step
  double normal_force = 0;
  Bond anchor;  // its torque is also that which resists rolling
  struct {
    GroundPoint of[kMostFeet];
  } feet;

  static void serialize(auto& self, const auto& visit) {
    visit("count", self.count);
    visit("reach", self.reach);
    visit("place", self.place);
    visit("turn", self.turn);
    visit("drag", self.drag);
    visit("borne", self.normal_force);
    visit("anchor", self.anchor);
    visit("feet", self.feet);
  }
};

// What a block has found around it.
struct Neighbourhood {
  int pair_count = 0;
  bool is_lone = false;
};

// What kernels see.
struct View {
  Block* blocks;
  const Hull* hulls;
  BoundingSphere* balls;
  BodyFrame* stances;  // these three have kGround too
  SolverBody* movers;
  int* changed;  // the last sweep that changed its motion; apart, so that it stays in the cache
  Twist* ways;   // by which the blocks move, before they rebound
  const int* wake_levels;
  Neighbourhood* companies;
  GroundManifold* footings;
  // First the first pair of every block, and so on, so that the rare slots take no memory.
  PairManifold* pairs;
  int stride, slots;
  double dt;

  SCREE_INLINE PairManifold& pair(int id, int slot) const {
    return pairs[static_cast<std::size_t>(slot) * stride + id];
  }
};

template <class Item>
SCREE_INLINE void prefetch_all(const Item* item, int bytes = sizeof(Item)) {
  for (int offset = 0; offset < bytes + 56; offset += 64)
    prefetch(reinterpret_cast<const char*>(item) + min(offset, bytes - 1));
}

// For a number that other threads raise too. Most calls find it high enough, and write nothing.
SCREE_INLINE void raise_to(int& number, int least) {
  if (*static_cast<volatile int*>(&number) < least) Kokkos::atomic_fetch_max(&number, least);
}

// Hands the force of each old spot to the nearest new one.
template <class Place>
SCREE_INLINE void renew(Place* spots, int old_count, Place* fresh, int count) {
  for (int old = 0; old < old_count && count > 0; ++old) {
    const auto apart = [&](int s) { return norm_squared(fresh[s].anchor_a - spots[old].anchor_a); };
    int nearest = 0;
    for (int s = 1; s < count; ++s) nearest = apart(s) < apart(nearest) ? s : nearest;
    fresh[nearest].force += spots[old].force;
  }
  for (int s = 0; s < count; ++s) spots[s] = fresh[s];
}

}  // namespace scree::crowd
