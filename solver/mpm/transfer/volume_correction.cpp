// Corrects each point's volume against its neighbours', in three ways.
//
// The first is for the volume by which sand has opened. All the points in a cell are squeezed
// alike, so the one that has opened least props the others open. And across a gap wider than its
// stencil, a point cannot tell how far its neighbours have gone. Without the correction, a pile
// swells at every impact.
//
// The second smooths the pressure where points flow. Flow mixes points of different histories, and
// the grid cannot feel a difference between those in one cell, so nothing else would remove it.
//
// The third holds the packing of points that flow to the volume that they believe they have. The
// two drift apart, because points sample the strain only where they are. Points that overfill a
// node are shifted away from it (the delta correction of Baumgarten and Kamrin 2023). A shift
// cannot lift a rigid plug, so a shear zone that is too dense throughout also expands.
//
// In the first field, a node's x is the volume opened, its y is the volume of the closed material,
// both as shares of a cell. Its z is the overfill, and its scalar is the fullness, both as shares
// of the room that the boundary leaves. In the second field, its vector is the offset to the
// centroid of its points in cells, and its scalar is their mean pressure.
#include "scree/solver/mpm/transfer/auxiliary.hpp"
#include "scree/solver/mpm/transfer/dispatch.hpp"
#include "scree/solver/mpm/transfer/ground_contact.hpp"

namespace scree::mpm {
namespace {

// Sand that has opened by more than this has come apart, and has not just sheared or vibrated.
constexpr double kParted = 0.02;
// Nodes with less room than this, or at an edge of the terrain, never count as more than full.
// Their points may be wedged in, where expansion would only pump up their pressure.
constexpr double kLeastRoom = 0.4;
// A node that is less full than this is not overfull in any but the sharpest corner, so the plane
// of its nearest facet will do.
constexpr double kLeastFill = 0.15;
// A point takes on its neighbours' pressure over a shear of this many times its elastic one.
constexpr double kSmoothingStrain = 0.25;
// Elastic shear may be only a vibration, so it smooths no difference below this share of the
// pressure. Otherwise the residual stress of an impact would diffuse out of a deposit.
constexpr double kDeadBand = 0.08;
// The diffusivity of overfill, in square cells for a unit of plastic shear and for one correction.
constexpr double kShiftRate = 20;
constexpr double kMostShiftRate = 0.5;
constexpr double kLongestShift = 0.05;  // cells
// The overfill of a node with less room than this is too noisy to count in full.
constexpr double kTightest = 0.1;
// Points expand by this much of their overfill in a unit of plastic shear. Sand would keep what the
// disorder of its points adds, so it has some slack.
constexpr double kExpansionRate = 8;
constexpr double kSlackOfSand = 0.015;
// At once, that may add this share of the pressure. More would add energy to material that is
// struck.
constexpr double kMostPressureRise = 0.5;

// Volumes are averaged, not their logarithms. These are exp(x) - 1 to second order, and its
// inverse.
SCREE_INLINE double volume_gained(double opened) { return opened + 0.5 * opened * opened; }
SCREE_INLINE double opened_by(double volume) { return sqrt(1 + 2 * volume) - 1; }

template <int Lanes>
struct Pressures {
  double of[Lanes] = {}, dilation[Lanes] = {};

  SCREE_INLINE Pressures(Bin<Lanes> bin, const PointMaterial& material) {
    material.visit_solid([&]<class Law>(const Law law) {
      SCREE_INDEPENDENT
      for (int lane = 0; lane < Lanes; ++lane) {
        auto state = bin[lane].template state<Law>();
        of[lane] = trace(law.stress(state)) * (-1.0 / 3);
        dilation[lane] = trace(state.strain);
      }
    });
  }
};

// Until find_means, the first field's z is volume times pressure, and the second has the volume's
// first moment and the volume.
struct VolumeP2g : PatchWork {
  static constexpr int kFields = 2;

  PointMaterial material;
  double cells_per_mass;

  template <int Lanes>
  SCREE_INLINE void p2g(Bin<Lanes> bin, const Stencils<Lanes>& stencils, auto& patch) const {
    const RowValues<Lanes> opened(bin, material.separation_row),
        dilated(bin, material.plastic_volume_row);
    const Pressures<Lanes> pressures(bin, material);
    const double has_pressure = material.is_fixed ? 0 : 1;
    AffineField<Lanes> volumes, moments;
    for (int lane = 0; lane < Lanes; ++lane) {
      const double volume = cells_per_mass * bin[lane][kMass] *
                            (1 + volume_gained(dilated.of[lane] + pressures.dilation[lane]));
      volumes.set(lane, volume * Vec3{volume_gained(opened.of[lane]), 1, pressures.of[lane]}, 0,
                  Mat3{});
      moments.set(lane, {}, has_pressure * volume, -has_pressure * volume * identity());
    }
    patch.p2g(stencils, volumes, moments);
  }
};

// A node's mean belongs to its centroid, which at a surface lies inside the material. So the
// interpolated mean is extrapolated from the interpolated centroid to the point, and a hydrostatic
// pressure stays as it is. The damping is for sheets and lone points, which have no gradient
// across.
template <int Lanes>
SCREE_INLINE double smoothed_pressure(const AffineField<Lanes>& means, int lane) {
  constexpr double kDamping = 0.003;
  Mat3 jacobian = identity() + means.gradient(lane);
  const Vec3 way = inverse(transpose(jacobian) * jacobian + kDamping * identity()) *
                   (-means.value(lane) * jacobian);
  return means.scalar(lane) + dot(way, means.scalar_gradient(lane));
}

// The shear strain that each point would take until the next correction, at its present rate.
template <int Lanes>
struct Shears {
  double total[Lanes] = {}, plastic[Lanes] = {}, elastic[Lanes] = {};
  double stiffness_share[Lanes] = {};
  int b_bar_row = 0;

  SCREE_INLINE Shears(Bin<Lanes> bin, const PointMaterial& material, double time) {
    material.visit_solid([&]<class Law>(const Law law) {
      b_bar_row = kState + kStateRows<Law>;
      SCREE_INDEPENDENT
      for (int lane = 0; lane < Lanes; ++lane) {
        auto trial = bin[lane].template state<Law>();
        const double share = stiffness_share[lane] = law.stiffness_share(trial.strain);
        Increment step{time, bin[lane].matrix(kAffine), share};
        Sym3 shear = 0.5 * time * deviator(plus_transpose(step.velocity_gradient));
        trial.strain = trial.strain + share * shear;
        Sym3 kept = deviator(law.return_map(trial, step).strain);
        plastic[lane] = min(sqrt(2 * norm_squared(deviator(trial.strain) - kept)) / share, 1.0);
        total[lane] = sqrt(2 * norm_squared(shear));
        elastic[lane] = sqrt(2 * norm_squared(kept)) / share;
      }
    });
  }
};

struct VolumeG2p : PatchWork {
  static constexpr int kFields = 2;

  PointMaterial material;
  double interval;  // s since the last correction
  double cell;
  Box closed;
  const GroundView* ground;  // on the device, if there is terrain

  template <int Lanes>
  SCREE_INLINE void g2p(Bin<Lanes> bin, const Stencils<Lanes>& stencils, const auto& patch,
                        BatchSummary<Lanes>& /*notes*/) const {
    AffineField<Lanes> volumes, means;
    patch.g2p(stencils, volumes, means);
    for (int lane = 0; material.separation_row != kNoRow && lane < stencils.count; ++lane) {
      double& opened = bin[lane][material.separation_row];
      opened = corrected_opening(opened, volumes.value(lane), volumes.scalar(lane),
                                 [&] { return patch.peak(stencils, lane); });
    }
    const Shears<Lanes> shears(bin, material, interval);
    correct_pressures(bin, volumes, means, shears);
    shift(bin, stencils, volumes, shears);
  }

  // The change waits in the row whose volume strain the B-bar method takes back in the next step.
  // The law's return map then sees it.
  template <int Lanes>
  SCREE_INLINE void correct_pressures(Bin<Lanes> bin, const AffineField<Lanes>& volumes,
                                      const AffineField<Lanes>& means,
                                      const Shears<Lanes>& shears) const {
    const Pressures<Lanes> pressures(bin, material);
    const double compliance = 1 / material.elasticity.bulk;
    const int row = shears.b_bar_row + 1;
    // In sand, a point whose pressure is too high is too strong to yield with its neighbours. So
    // all of its shear counts.
    const bool is_granular = material.separation_row != kNoRow;
    const double* const sheared = is_granular ? shears.total : shears.plastic;
    const double fullest = is_granular ? 1 + kSlackOfSand : 1;
    SCREE_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      const double smoothed = smoothed_pressure(means, lane);
      const double difference = smoothed - pressures.of[lane];
      const double band = kDeadBand * max(smoothed, 0.0), in_band = clamp(difference, -band, band);
      const double scale = kSmoothingStrain * shears.elastic[lane] + 1e-30;
      const double rise = in_band * shears.plastic[lane] / (shears.plastic[lane] + scale) +
                          (difference - in_band) * sheared[lane] / (sheared[lane] + scale);
      const double strain = compliance / shears.stiffness_share[lane];
      const double expansion =
          min(kExpansionRate * shears.plastic[lane] * max(volumes.scalar(lane) - fullest, 0.0),
              kMostPressureRise * strain * max(smoothed, 0.0));
      bin[lane][row] += strain * rise + expansion;
    }
  }

  template <int Lanes>
  SCREE_INLINE void shift(Bin<Lanes> bin, const Stencils<Lanes>& stencils,
                          const AffineField<Lanes>& volumes, const Shears<Lanes>& shears) const {
    alignas(64) double ways[3 * Lanes];
    const auto way_of = [&](int lane) { return PointView<Lanes>{ways + lane}; };
    const double length = cell;
    SCREE_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      Vec3 uphill = volumes.gradient(lane).z;
      const double rate = min(min(kShiftRate * shears.plastic[lane], +kMostShiftRate),
                              kLongestShift / (norm(uphill) + 1e-30));
      way_of(lane).set(0, -rate * length * uphill);
    }
    if (ground && ground->reaches(*stencils.tiles)) {
      const NearestNodes<Lanes> nearest(bin, stencils.tile, ground->spacing);
      for (int lane = 0; lane < stencils.count; ++lane) {
        const int tile = stencils.tiles->of[nearest.tile[lane]];
        if (ground->on_terrain[tile] == 0) continue;
        way_of(lane).set(0, clear_of(ground->nodes[tile * kTileNodes + nearest.node[lane]],
                                     nearest.offset(lane), way_of(lane).vector(0)));
      }
    }
    const Box box = closed;
    SCREE_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      Vec3 position = bin[lane].vector(kPosition) + way_of(lane).vector(0);
      bin[lane].set(kPosition, each_min(each_max(position, box.low), box.high));
    }
  }

  // The part of a shift that cannot lead into the terrain. The offset is from the plane's node.
  SCREE_INLINE static Vec3 clear_of(const NodeGround& plane, Vec3 offset, Vec3 way) {
    constexpr double kNear = 0.25;  // cells
    if (plane.unevenness > kNear) return plane.height - norm(offset) > kNear ? way : Vec3{};
    if (plane.height + dot(plane.normal, offset) > kNear + plane.unevenness) return way;
    return way - min(dot(way, plane.normal), 0.0) * plane.normal;
  }

  // Returns the neighbours' mean, but no more than the space that is free around the point. Sand
  // that has come apart is at least as open as the fullest node that it reaches. At a surface, that
  // node is still full. Nor does it share its own opening, or a crack would never quite close.
  SCREE_INLINE static double corrected_opening(double own, Vec3 seen, double fullness,
                                               const auto& fullest) {
    if (seen.x <= 0 || fullness >= 1) return 0;
    const double mean = opened_by(seen.x / seen.y);
    const double least = mean > kParted ? max(own, -log(fullest())) : 0;
    const double wanted = max(mean, least);
    return min(wanted <= 1 - fullness ? wanted : min(wanted, -log(fullness)), +kMostExpansion);
  }
};

// The share of a node's B-spline that is clear of the terrain, at an edge or a thin part. If an
// inner corner were taken for a plane, it would seem empty and points would be shifted into it. The
// binomial weights have the spline's variance. The result is costly, so the node keeps it.
SCREE_OUTLINED double share_at_edge(const Boundary& boundary, int tile, int node) {
  double& room = boundary.ground(tile * kTileNodes + node).room;
  if (room >= 0) return room;
  const Vec3 place = boundary.spacing.node_position(boundary.tiles(tile), node);
  const double apart = 0.55 * boundary.spacing.cell;
  const SolidGround solid(boundary.world, boundary.spacing.cell);
  const bool planar = boundary.spacing.planar;
  room = 0;
  for (int n = 0; n < (planar ? 16 : 64); ++n) {
    const Vec3 offset{n % 4 - 1.5, planar ? 0 : (n >> 4) - 1.5, (n >> 2) % 4 - 1.5};
    const auto weight = [&](int axis) { return fabs(offset[axis]) < 1 ? 0.375 : 0.125; };
    const double height = solid.signed_distance(place + apart * offset).distance;
    room +=
        weight(0) * (planar ? 1 : weight(1)) * weight(2) * clamp(0.5 + height / apart, 0.0, 1.0);
  }
  return room;
}

void find_means(const Space& space, const NodeFields& fields, const Boundary& boundary) {
  parallel_for_lanes<kTileNodes>(
      space, "scree::mpm::find_means", static_cast<int>(boundary.tiles.size()),
      KOKKOS_LAMBDA(int tile, Lane lane) {
        for (const int n : lane.of(kTileNodes)) {
          Vec4 &node = fields.first(tile * kTileNodes + n),
               &mean = fields.second(tile * kTileNodes + n);
          const Vec3 sums = node.vector();
          if (sums.y <= 0) continue;
          if (mean.scalar() > 0) mean = (1 / mean.scalar()) * vec4(mean.vector(), sums.z);
          const double over_plane = boundary.room(tile, n, boundary.share_over_plane(tile, n));
          const bool is_at_edge = boundary.is_sharp(tile, n) && sums.y > kLeastFill * over_plane;
          const double room =
              is_at_edge ? boundary.room(tile, n, share_at_edge(boundary, tile, n)) : over_plane;
          // Beside a sheet, material on one side only is full too.
          const double most = room > kLeastRoom && !is_at_edge ? room : kInfinity;
          const double fullness = sums.y / clamp(sums.y, min(over_plane, room), most);
          const double overfill = max(sums.y - room, 0.0) / max(room, +kTightest);
          node = vec4({sums.x, sums.y, overfill}, fullness);
        }
      });
}

}  // namespace

void correct_volumes(const Space& space, const Points& points, Grid& grid, const int* wanted,
                     double interval) {
  const NodeFields nodes = grid.borrow_nodes(space);
  for (const Pass& pass : points.solid_passes()) {
    const PointMaterial& material = points.material_of(pass);
    for_batches(space, "scree::mpm::p2g_volumes", points, grid, pass,
                VolumeP2g{{.targets = {nodes.first.data(), nodes.second.data()}, .wanted = wanted},
                          material,
                          1 / (material.density * grid.spacing().cell_volume)});
  }
  grid.halo().add_copies(space, nodes);
  find_means(space, nodes, grid.boundary());
  for (const Pass& pass : points.solid_passes()) {
    if (points.material_of(pass).is_fixed) continue;
    for_batches(space, "scree::mpm::g2p_volumes", points, grid, pass,
                VolumeG2p{{.sources = {nodes.first.data(), nodes.second.data()},
                           .filter = BatchFilter::kAwake},
                          points.material_of(pass),
                          interval,
                          grid.spacing().cell,
                          grid.boundary().world.closed,
                          grid.ground()});
  }
}

}  // namespace scree::mpm
