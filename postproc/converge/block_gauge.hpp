// Follows how deep each block gets into the points, and how hard they push it.
#pragma once

#include "scree/postproc/converge/bed.hpp"
#include "scree/postproc/converge/reading.hpp"
#include "scree/solver/core/schedule.hpp"
#include "scree/solver/driver/simulation.hpp"

namespace scree::converge {

// It follows the blocks that the run begins with, since pieces differ from one cell to the next.
// All ranks hold the same.
class BlockGauge {
 public:
  // The scene and the world outlive it. Forces are averaged over windows of so many seconds.
  BlockGauge(const Scene& scene, const World& world, double window);

  // Collective. It is called after each step.
  void look(const Simulation& simulation);
  // From the blocks as they end.
  void add_readings(std::span<const BlockRecord> blocks, Readings& readings) const;

  void save(Snapshot& snapshot) const;
  // Returns false if the checkpoint lacks its state, or is of another window.
  bool restore(const SavedState& saved);

  static void serialize(auto& self, const auto& visit) {
    visit("window", self.window_);
    visit("start", self.start_);
  }

 private:
  struct Track {
    Vec3 impulse;           // N s, until the window began
    double peak_force = 0;  // N
    Penetration deepest;
    bool is_sinking = false;

    static void serialize(auto& self, const auto& visit) {
      visit("impulse", self.impulse);
      visit("peak_force", self.peak_force);
      visit("deepest", self.deepest);
      visit("is_sinking", self.is_sinking);
    }
  };

  Bed bed_;
  double length_scale_;
  double window_, start_ = 0;  // s
  Schedule schedule_;
  std::vector<Track> tracks_;
};

}  // namespace scree::converge
