// Where a scene's fills put points, and the stress that they start with.
#pragma once

#include "scree/solver/mpm/points/point_material.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::mpm {

// The sites of a fill's points. They are the centres of equal boxes that make up the fill exactly,
// so its mass is exact too. In a layer, each column is divided on its own from the ground to the
// top.
struct FillLattice {
  static constexpr int kNone = -1;

  Box foot;  // the fill as given
  Box box;   // its part in the domain
  double side_rise;
  Vec3 counts, pitch;
  double first_id;
  int material;
  PointMaterial bulk;
  Vec3 velocity;
  double saturation;
  FillShape shape;
  const int* starts;  // of its Profiles, if it has any
  const double* heights;
  int pores_of = kNone;  // the fill in which this is the water
  double share = 1;      // of each site that it takes
  int body = 0;
  double top_speed = 0;
  // Of points that are given. Their own ids are added to the first.
  bool has_given_stress = false;
  double first_given_id = 0;

  // The scene's fill that the lattice with this index belongs to.
  SCREE_INLINE int fill_of(int index) const { return pores_of == kNone ? index : pores_of; }
  // Whether points start at its sites. Given points have places of their own, unlike their water.
  SCREE_INLINE bool has_sites() const {
    return shape != FillShape::kInflow && (shape != FillShape::kPoints || pores_of != kNone);
  }
  SCREE_INLINE double site_count() const { return counts.x * counts.y * counts.z; }
  SCREE_INLINE Vec3 site(Vec3 index) const {
    return box.low + each_product(index + uniform(0.5), pitch);
  }
  SCREE_INLINE int column_count() const { return static_cast<int>(counts.x * counts.y); }
  // Of a column's lowest site.
  SCREE_INLINE Vec3 index_of(int column) const {
    return {floor(column / counts.y), fmod(1.0 * column, counts.y), 0};
  }

  // The sites over one place in plan.
  struct Stack {
    double foot = 0, pitch = 1, count = 0;

    SCREE_INLINE double height(double index) const { return foot + (index + 0.5) * pitch; }
  };
  SCREE_INLINE Stack stack_at(Vec3 index) const {
    if (shape != FillShape::kLayer) return {box.low.z, pitch.z, counts.z};
    Stack stack;
    each_interval(site(index), [&](double ground, double top) {
      const double bottom = max(ground, box.low.z);
      if (top <= bottom) return;
      const double count = clamp(floor((top - bottom) / pitch.z + 0.5), 1.0, counts.z);
      stack = {bottom, (top - bottom) / count, count};
    });
    return stack;
  }

  SCREE_INLINE double id(Vec3 index) const {
    return first_id + (index.x * counts.y + index.y) * counts.z + index.z;
  }
  SCREE_INLINE double point_mass() const {
    return share * bulk.density * pitch.x * pitch.y * pitch.z;
  }

  // Calls visit(bottom, top) for each interval of the fill on the vertical line through a place.
  template <class Visit>
  SCREE_INLINE void each_interval(Vec3 place, const Visit& visit) const {
    if (shape == FillShape::kInflow || !box.contains({place.x, place.y, box.low.z})) return;
    if (!starts) {
      if (shape == FillShape::kPoints) return;
      const Vec3 inset = each_min(place - foot.low, foot.high - place);
      const double slant =
          side_rise == kInfinity ? kInfinity : foot.low.z + side_rise * min(inset.x, inset.y);
      visit(box.low.z, min(box.high.z, slant));
      return;
    }
    const double x = min(floor((place.x - box.low.x) / pitch.x), counts.x - 1);
    const double y = min(floor((place.y - box.low.y) / pitch.y), counts.y - 1);
    const auto column = static_cast<int>(x * counts.y + y);
    for (int n = starts[column]; n < starts[column + 1]; n += 2) visit(heights[n], heights[n + 1]);
  }
  // The upward normal of its top over a place. Beside a step, the gentler side counts.
  SCREE_FUNCTION Vec3 top_normal(Vec3 place) const {
    const auto top_at = [&](Vec3 at) {
      double highest = -kInfinity;
      each_interval(at, [&](double /*bottom*/, double top) { highest = max(highest, top); });
      return highest;
    };
    Vec3 normal{0, 0, 1};
    for (int axis = 0; axis < 2; ++axis) {
      Vec3 step;
      step[axis] = pitch[axis];
      const double ahead = top_at(place + step) - top_at(place),
                   behind = top_at(place) - top_at(place - step);
      const double rise = fabs(ahead) < fabs(behind) ? ahead : behind;
      if (fabs(rise) < kInfinity) normal[axis] = -rise / pitch[axis];
    }
    return unit(normal);
  }
  SCREE_INLINE bool holds(Vec3 place) const {
    bool inside = false;
    each_interval(place, [&](double bottom, double top) {
      inside = inside || (place.z >= bottom && place.z < top);
    });
    return inside;
  }
};

// Describes a fill that is not a box by the heights at which each column of sites enters and leaves
// it. The columns are in the order of the sites. Given points have this only where it is needed.
struct Profiles {
  DualArray<int> starts;      // for each column, and one more
  DualArray<double> heights;  // ascending, in pairs
};

Profiles profiles_of(const Fill& fill, const FillLattice& lattice, const World& world);

struct Fills {
  static constexpr int kNone = FillLattice::kNone;

  const FillLattice* lattices;  // the scene's fills, and then the water in their pores
  int count, pore_count;
  WorldView world;
  double cell;
  double water_density;

  SCREE_INLINE int last_holder(Vec3 place, bool among_levels) const {
    for (int f = count - 1; f >= 0; --f) {
      if ((lattices[f].shape == FillShape::kLevel) == among_levels && lattices[f].holds(place))
        return f;
    }
    return kNone;
  }
  // The fill that a place belongs to. The later of two fills wins, but a water level never does.
  SCREE_INLINE int holder(Vec3 place) const {
    const int solid = last_holder(place, false);
    return solid != kNone ? solid : last_holder(place, true);
  }
  SCREE_INLINE bool is_wet(const FillLattice& fill, Vec3 place) const {
    return fill.bulk.is_water || fill.saturation == 1 || last_holder(place, true) != kNone;
  }
  SCREE_INLINE bool has_site(int lattice, Vec3 place) const {
    const int host = lattices[lattice].pores_of;
    if (host == kNone) return holder(place) == lattice;
    return holder(place) == host && is_wet(lattices[host], place);
  }

  struct Column {
    double end;   // m, where the material ends
    double mass;  // kg/m2 up to there; of solids, less the water that they displace
  };
  // Follows the solids, or the water, straight up (+1) or down (-1) from fill to fill.
  SCREE_FUNCTION Column column(Vec3 place, double way, bool of_water) const {
    const double nudge = 1e-6 * cell;
    double mass = 0;
    for (int f = 0; (f = holder(place + Vec3{0, 0, way * nudge})) != kNone;) {
      const PointMaterial& bulk = lattices[f].bulk;
      const bool wet = is_wet(lattices[f], place + Vec3{0, 0, way * nudge});
      if (of_water ? !wet : bulk.is_water) break;
      double length = kInfinity;
      const auto reach = [&](double height) {
        if (way * (height - place.z) >= nudge / 2) length = min(length, way * (height - place.z));
      };
      for (int g = 0; g < count; ++g) {
        lattices[g].each_interval(place, [&](double bottom, double top) {
          reach(bottom);
          reach(top);
        });
      }
      const double buoyed = bulk.density - (wet ? bulk.packing * water_density : 0);
      mass += (of_water ? water_density : buoyed) * length;
      place.z += way * length;
    }
    return {place.z, mass};
  }

  // The weight above a place, in Pa. A fill that is in the air bears none.
  SCREE_FUNCTION double overburden(const FillLattice& fill, Vec3 place) const {
    if (world.gravity.z >= 0 || fill.velocity.z != 0) return 0;
    const bool of_water = fill.bulk.is_water;
    if (column(place, -1, of_water).end > world.ground_below(place) + 0.5 * cell) return 0;
    return -world.gravity.z * column(place, +1, of_water).mass;
  }
  // The geostatic stress of a solid, or the hydrostatic stress of water.
  SCREE_FUNCTION Sym3 initial_stress(const FillLattice& fill, Vec3 place) const {
    if (fill.bulk.is_water) return isotropic(-overburden(fill, place));
    // A bed is taken for an infinite slope, with the friction that its K0 stands for. The top of a
    // mesh says little about how it is held.
    const double sine = 1 - fill.bulk.lateral_stress_ratio;
    const MatsuokaNakai bed{{{}, sine / sqrt(max(1 - square(sine), 1e-6))}};
    return bed.stress_in_slope(max(overburden(fill, place), 0.0), fill.shape == FillShape::kMesh
                                                                      ? Vec3{0, 0, 1}
                                                                      : fill.top_normal(place));
  }
};

class FillLattices {
 public:
  // The world must outlive the lattices.
  FillLattices(const Scene& scene, const World& world);

  std::span<const FillLattice> all() const { return on_host_; }
  Fills view(Side side) const;
  // The coefficient of friction of each body.
  const std::vector<double>& frictions() const { return frictions_; }

 private:
  void add(const Scene& scene, int index);

  const World& world_;
  int count_;
  double cell_, water_density_;
  std::vector<Profiles> profiles_;
  std::vector<FillLattice> on_host_;
  DualArray<FillLattice> on_device_;
  std::vector<double> frictions_;
};

// Whether both take their points from one file.
bool share_file(const Fill& a, const Fill& b);

// The axis along which an inflow mostly flows.
SCREE_INLINE int main_axis(Vec3 velocity) { return longest_axis(each_max(velocity, -velocity)); }

// An inflow's box, lengthened upstream until the grid resolves it.
Box nozzle_of(const Scene& scene, const Fill& inflow, Vec3 origin);

// Estimates each lattice's number of points from a sample of its sites. It ignores the blocks, and
// refuses given points that do not fit the scene.
std::vector<double> estimate_points(const Scene& scene, const World& world);

}  // namespace scree::mpm
