#include "scree/solver/driver/ensemble/source_sampler.hpp"

#include <algorithm>

#include "scree/solver/core/text.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree {
namespace {

// Returns the part that a draw falls in, by the running sums of their weights, and where within it.
std::pair<int, double> part_drawn(std::span<const double> running_sums, double draw) {
  const double wanted = draw * running_sums.back();
  const auto part = std::upper_bound(running_sums.begin(), running_sums.end() - 1, wanted);
  const double before = part == running_sums.begin() ? 0 : *(part - 1);
  return {static_cast<int>(part - running_sums.begin()), (wanted - before) / (*part - before)};
}

Error empty_source(const Source& source, const World& world, bool meets_terrain) {
  const std::string start = text(source.title(), " is empty: ");
  if (meets_terrain && source.least_slope > 0) {
    return bad_input(text(start, "none of its ground is as steep as ", source.least_slope,
                          " degrees. Lower its slope"));
  }
  return bad_input(text(start, "it has no extent, or all of it is on nodata or off ",
                        extent_text(world), ". Move it, or check its CRS"));
}

// The point of the highest ground at a place, if there is any.
std::optional<SourcePoint> top_at(const WorldView& around, Vec2 place) {
  const double level = around.terrain.ground_below(at_height(place, around.extent.high.z + 1));
  if (level == -kInfinity) return std::nullopt;
  return SourcePoint{at_height(place, level),
                     around.terrain.signed_distance(at_height(place, level + 1e-6)).normal};
}

SourceSampler point_sampler(const Source& source, const World& world) {
  const WorldView around = world.on_host();
  std::vector<std::optional<SourcePoint>> tops;
  for (const Vec2& place : source.points) {
    if (tops.emplace_back(top_at(around, place - plan(world.origin())))) continue;
    throw bad_input(text(std::fixed, source.title(), ": its point ", tops.size(), ", at (", place.x,
                         ", ", place.y, "), is on nodata or off ", extent_text(world),
                         ". Move it, or check its CRS"));
  }
  return [tops](std::int64_t turn, const FourDraws& /*draws*/) { return tops[turn % tops.size()]; };
}

// The lines are cut into short pieces, each weighted by its length along the ground.
SourceSampler line_sampler(const Source& source, const World& world, const Warn& warn) {
  constexpr double kPieces = 20'000;
  const WorldView around = world.on_host();
  std::vector<std::pair<Vec2, Vec2>> edges, pieces;  // start and span
  double length = 0, missed = 0;
  for (const Polyline& line : source.lines) {
    for (std::size_t k = 1; k < line.size(); ++k)
      length += norm(
          edges.emplace_back(line[k - 1] - plan(world.origin()), line[k] - line[k - 1]).second);
  }
  const auto ground = [&](Vec2 place) {
    return around.terrain.ground_below(at_height(place, around.extent.high.z + 1));
  };
  std::vector<double> sums;
  for (const auto& [corner, whole] : edges) {
    const int count = norm(whole) == 0 ? 0 : static_cast<int>(ceil(kPieces * norm(whole) / length));
    for (int n = 0; n < count; ++n) {
      const Vec2 from = corner + (1.0 * n / count) * whole, span = (1.0 / count) * whole;
      const double start = ground(from), end = ground(from + span);
      if (min(start, end) == -kInfinity) {
        missed += norm(whole) / count;
        continue;
      }
      pieces.emplace_back(from, span);
      sums.push_back((sums.empty() ? 0 : sums.back()) + norm(at_height(span, end - start)));
    }
  }
  if (pieces.empty()) throw empty_source(source, world, false);
  if (missed > 0.01 * length) {
    warn(text(source.title(), ": ", 100 * missed / length,
              " % of its length is off the terrain or on nodata, and releases nothing"));
  }
  return [around, pieces, sums](std::int64_t /*turn*/, const FourDraws& draws) {
    const auto [piece, share] = part_drawn(sums, draws[0]);
    return top_at(around, pieces[piece].first + share * pieces[piece].second);
  };
}

constexpr int kColumnsAcross = 256;

// Clips a facet to a box in plan (Sutherland and Hodgman 1974), and calls visit(a, b, c) for a fan.
template <class Visit>
void each_clipped(const Triangle& facet, const Box& box, const Visit& visit) {
  std::array<Vec3, 8> ring{facet.corners[0], facet.corners[1], facet.corners[2]};
  int count = 3;
  for (int side = 0; side < 4; ++side) {
    const auto outside = [&](Vec3 point) {
      return side < 2 ? box.low[side] - point[side] : point[side - 2] - box.high[side - 2];
    };
    if (std::none_of(ring.begin(), ring.begin() + count, [&](Vec3 p) { return outside(p) > 0; }))
      continue;
    const std::array old = ring;
    for (int k = 0, before = std::exchange(count, 0); k < before && count < 7; ++k) {
      const Segment edge{old[k], old[(k + 1) % before]};
      const double from = outside(edge.from), to = outside(edge.to);
      if (from <= 0) ring[count++] = edge.from;
      if ((from <= 0) != (to <= 0)) ring[count++] = edge.at(from / (from - to));
    }
  }
  for (int k = 2; k < count; ++k) visit(ring[0], ring[k - 1], ring[k]);
}

// Samples by true area, so that a wall or an overhang has its share. The source's box is cut into
// columns, each weighted by the steep ground in it. A draw picks a column and a place on that
// ground, and misses if the place is outside the source. Memory therefore does not grow with the
// terrain.
class AreaSampler {
 public:
  AreaSampler(const Source& source, const World& world, const Warn& warn)
      : terrain_(world.on_host().terrain),
        index_(source.area, world.origin()),
        everywhere_(source.area.empty()),
        flattest_(std::cos(radians(source.least_slope)) + 1e-12) {
    const Box extent = world.on_host().extent;
    Box box = everywhere_ ? extent : bounds_of(source.area).shifted(-world.origin());
    box.low.z = extent.low.z;
    box.high.z = extent.high.z;
    const Box shared = intersection(box, extent);
    if (shared.empty()) throw empty_source(source, world, false);
    // The odd offset keeps a wall from lying in the plane between two columns.
    const double width = max(max(shared.size().x, shared.size().y), 1e-3) / (kColumnsAcross - 1);
    grid_ = {plan(shared.low) - Vec2{width / kPi, width / kPi},
             {width, 0},
             {0, width},
             static_cast<int>(shared.size().x / width) + 2,
             static_cast<int>(shared.size().y / width) + 2};

    const bool meets_terrain = weigh(touched_by(source.area, plan(world.origin())));
    if (!can_be_hit()) throw empty_source(source, world, meets_terrain);
    if (const double share = share_without_ground(box, extent.high.z + 1); share > 0.02) {
      warn(text(source.title(), ": about ", std::round(100 * share),
                " % of it is off the terrain or on nodata, and releases nothing"));
    }
  }

  std::optional<SourcePoint> operator()(std::int64_t /*turn*/, const FourDraws& draws) const {
    const auto [part, share] = part_drawn(areas_, draws[0]);
    double left = share * (areas_[part] - (part == 0 ? 0 : areas_[part - 1]));
    std::optional<SourcePoint> spot;
    each_piece(columns_[part], [&](Vec3 a, Vec3 b, Vec3 c, Vec3 normal) {
      if (left < 0) return;
      left -= 0.5 * norm(cross(b - a, c - a));
      const double out = sqrt(draws[1]);
      if (left < 0) spot = {a + out * (b - a + draws[2] * (c - b)), normal};
    });
    return spot && holds(plan(spot->point)) ? spot : std::nullopt;
  }

 private:
  bool holds(Vec2 place) const { return everywhere_ || index_.view(Side::kHost).holds(place); }

  // Calls visit(a, b, c, normal) for the steep ground in a column. Returns whether it has any
  // ground at all.
  template <class Visit>
  bool each_piece(int column, const Visit& visit) const {
    const int row = column / grid_.columns;
    const Vec2 cell{1.0 * (column % grid_.columns), 1.0 * row};
    const Box box{at_height(grid_.place(cell), -kInfinity),
                  at_height(grid_.place(cell + Vec2{1, 1}), kInfinity)};
    bool has_ground = false;
    terrain_.each_over(box, [&](int f, const Triangle& facet) {
      has_ground = true;
      if (facet.normal.z > flattest_ || terrain_.pieces[terrain_.piece(f)].is_built) return;
      each_clipped(facet, box, [&](Vec3 a, Vec3 b, Vec3 c) { visit(a, b, c, facet.normal); });
    });
    return has_ground;
  }

  // Marks the columns that hold some of the area's border, or whose middle lies in the area.
  std::vector<bool> touched_by(const Area& area, Vec2 origin) const {
    std::vector<bool> touched(grid_.size());
    const auto mark = [&](Vec2 place, double reach) {
      const Vec2 low = grid_.in_cells(place - origin - Vec2{reach, reach}),
                 high = grid_.in_cells(place - origin + Vec2{reach, reach});
      const auto index = [](double value, int count) {
        return static_cast<int>(clamp<double>(value, 0, count));
      };
      for (int row = index(low.y, grid_.rows); row < index(high.y + 1, grid_.rows); ++row) {
        for (int n = index(low.x, grid_.columns); n < index(high.x + 1, grid_.columns); ++n)
          touched[row * grid_.columns + n] = true;
      }
    };
    for (const Polygon& polygon : area.polygons) {
      for (const Polyline& ring : polygon.rings) {
        for (std::size_t k = 0; k < ring.size(); ++k) {
          const Vec2 span = ring[(k + 1) % ring.size()] - ring[k];
          const int steps = 1 + static_cast<int>(min(norm(span) / grid_.next_column.x, 1e5));
          for (int n = 0; n < steps; ++n)
            mark(ring[k] + ((n + 0.5) / steps) * span, 0.5 * norm(span) / steps);
        }
      }
    }
    const PlanGrid& cells = area.mask.grid;
    const double half_cell = 0.5 * (norm(cells.next_column) + norm(cells.next_row));
    for (int cell = 0; cell < cells.size(); ++cell) {
      if (area.mask.chosen[cell]) mark(cells.centre(cell), half_cell);
    }
    for (int cell = 0; cell < grid_.size(); ++cell)
      touched[cell] = touched[cell] || holds(grid_.centre(cell));
    return touched;
  }

  // Sums the steep area of each column. Returns whether any terrain is there, steep or not.
  bool weigh(const std::vector<bool>& touched) {
    bool meets_terrain = false;
    double sum = 0;
    for (int column = 0; column < grid_.size(); ++column) {
      if (!touched[column]) continue;
      double area = 0;
      meets_terrain |= each_piece(column, [&](Vec3 a, Vec3 b, Vec3 c, Vec3 /*normal*/) {
        area += 0.5 * norm(cross(b - a, c - a));
      });
      if (area == 0) continue;
      columns_.push_back(column);
      areas_.push_back(sum += area);
    }
    return meets_terrain;
  }

  bool can_be_hit() const {
    constexpr int kTries = 10'000;
    for (int n = 0; n < kTries && !areas_.empty(); ++n) {
      if ((*this)(0, Draws{}(DrawPurpose::kPlace, n))) return true;
    }
    return false;
  }

  double share_without_ground(const Box& box, double sky) const {
    constexpr int kTries = 20'000, kFewest = 50;
    double inside = 0, bare = 0;
    for (int n = 0; n < kTries && !everywhere_; ++n) {
      const FourDraws draws = Draws{}(DrawPurpose::kPlace, n);
      const Vec2 place = plan(box.low) + Vec2{draws[0] * box.size().x, draws[1] * box.size().y};
      if (!holds(place)) continue;
      ++inside;
      if (terrain_.ground_below(at_height(place, sky)) == -kInfinity) ++bare;
    }
    return inside < kFewest ? 0 : bare / inside;
  }

  TerrainView terrain_;
  PlanIndex index_;
  bool everywhere_;
  double flattest_;  // the greatest z of a normal that counts
  PlanGrid grid_;
  std::vector<int> columns_;
  std::vector<double> areas_;  // running sums
};

}  // namespace

std::string extent_text(const World& world) {
  const Box box = world.on_host().extent.shifted(world.origin());
  return text("the terrain, which lies between ", place_text(box.low), " and ",
              place_text(box.high));
}

SourceSampler sampler_for(const Source& source, const World& world, const Warn& warn) {
  if (world.on_host().terrain.empty())
    throw bad_input(text(source.title(), " needs ground to lie on. Add a [[terrain]]"));
  if (!source.points.empty()) return point_sampler(source, world);
  if (!source.lines.empty()) return line_sampler(source, world, warn);
  return AreaSampler(source, world, warn);
}

}  // namespace scree
