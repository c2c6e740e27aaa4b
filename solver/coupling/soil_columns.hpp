// The state of the soil layers that wake, which is the same on every rank.
//
// A plot is the ground under one column of tiles. It has a column of soil under each site of the
// points' lattice, and is made only when something comes near. Waking turns a column's mass into
// points, and settling shares each point's mass among the columns around it.
#pragma once

#include <map>
#include <set>

#include "scree/solver/core/saved_state.hpp"
#include "scree/solver/mpm/observers/flow_map.hpp"
#include "scree/solver/mpm/points/measure.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::soil {

// A column of a layer that has woken and settled.
struct SoilRecord {
  std::int64_t i = 0, j = 0;  // its place among the others
  Vec3 top;
  double change = 0;      // m, in height
  double compaction = 0;  // the share of its volume that its top has lost
};

// The x and y of a plot's tiles.
using PlotKey = std::pair<int, int>;

// A mass of soil, and the first two moments of the share of its volume that it has lost. It lies as
// a compacted crust on soil that has lost none.
struct SoilMass {
  double mass = 0, lost = 0, lost_squared = 0;

  void add(double more, double share) {
    mass += more;
    lost += more * share;
    lost_squared += more * share * share;
  }
  double crust_share() const { return lost > 0 ? lost_squared / lost : 0; }
  double crust_mass() const { return lost > 0 ? min(lost / crust_share(), mass) : 0; }
};

class SoilColumns {
 public:
  // The world must outlive the columns.
  SoilColumns(const Scene& scene, const World& world);

  void save(Snapshot& snapshot) const;
  void restore(const SavedState& saved);

  bool is_soil(int material) const { return soils_.contains(material); }
  const std::set<PlotKey>& woken() const { return woken_; }
  // Whether the plot has soil, or had any at the start.
  bool has_soil(PlotKey key) const;
  // The most that any of the plot's columns has risen, in m.
  double rise(PlotKey key) const;
  // The bearing capacity in Pa: the pressure under which a block sinks in.
  double bearing(Vec2 place) const;
  // Whether a position is less than `height` above the layer, and not under the bed.
  bool is_within(Vec3 position, double height);

  // Appends the plot's points, asleep. `earlier` points have woken before them. A site that a block
  // takes up keeps its mass in the layer.
  void wake(PlotKey key, const std::function<bool(Vec3)>& is_taken, std::int64_t earlier,
            std::vector<mpm::NewPoint>& points);
  // Lets the plot's points settle from now on.
  void release(PlotKey key) { woken_.erase(key); }
  void settle(const mpm::SettlingPoint& point);

  // The mass and the potential energy that the layers have gained since the start.
  Totals gains() const;
  // The volume that each column has gained. Those that are points have lost all of theirs.
  std::vector<mpm::LayerGain> volume_gains() const;
  // The columns of the plots that are not woken, in the user's coordinates.
  std::vector<SoilRecord> records() const;

 private:
  struct SoilColumn {
    SoilMass soil;
    int material = Mantle::kNone;
    double bed = -kInfinity, first_top = -kInfinity, first_mass = 0;

    bool has_ground() const { return bed > -kInfinity; }
  };
  struct ErodibleLayer {
    MatsuokaNakai law;
    mpm::PointMaterial material;
  };
  struct Plot {
    std::vector<SoilColumn> columns;
    mutable std::optional<Totals> gains;  // until it is next handed out
  };

  std::vector<SoilColumn>& plot(PlotKey key);
  Totals gains_of(PlotKey key, std::span<const SoilColumn> columns) const;
  SoilColumn& column(std::int64_t i, std::int64_t j);
  Vec2 place_of(PlotKey key, int column) const;
  Vec2 in_columns(Vec2 place) const;
  double depth_of(const SoilColumn& column) const;
  Vec3 normal_at(Vec2 place, const SoilColumn& column) const;
  void wake(SoilColumn& column, Vec2 place, const std::function<bool(Vec3)>& is_taken,
            std::vector<mpm::NewPoint>& points) const;

  Mantle mantle_;  // without its bed
  Vec3 origin_;
  WorldView world_view_;
  double cell_, pitch_;
  int edge_;  // columns along a plot
  std::map<int, ErodibleLayer> soils_;
  std::map<PlotKey, Plot> plots_;
  std::set<PlotKey> woken_;
};

}  // namespace scree::soil
