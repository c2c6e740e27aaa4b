// All the blocks of a scene. Every rank has them all, and steps them alike.
#pragma once

#include "scree/solver/rigid/release.hpp"
#include "scree/solver/saved.hpp"

namespace scree::rigid {

class Blocks {
 public:
  Blocks(const Scene& scene, const World& world, const Warn& warn);
  ~Blocks();
  Blocks(const Blocks&) = delete;
  Blocks& operator=(const Blocks&) = delete;

  // Uses up each block's load. Throws a numerical failure if a block cannot be followed.
  void step(const Space& space, double step);

  void save(Snapshot& snapshot) const;
  void restore(const Saved& saved);

  std::span<Block> all() { return blocks_.host; }
  std::span<const Block> all() const { return blocks_.host; }
  const Hulls& hulls() const { return hulls_; }

  bool any_present() const;
  bool at_rest() const;

 private:
  struct Scratch;
  void find_islands(double step);

  Vec3 origin_;
  Surroundings around_;
  Hulls hulls_;
  Mirrored<Block> blocks_;
  std::unique_ptr<Scratch> scratch_;
};

Fate fate_of(const Block& block);

// The step for blocks when the scene names none.
double automatic_step(const Scene& scene);

}  // namespace scree::rigid
