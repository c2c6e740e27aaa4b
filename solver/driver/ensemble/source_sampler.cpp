#include "scree/solver/driver/ensemble/source_sampler.hpp"

#include <algorithm>

#include "scree/solver/core/text.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree {
namespace {

// On the highest ground there.
SCREE_FUNCTION bool find_top(const WorldView& around, Vec2 place, SourcePoint& spot) {
  const double level = around.terrain.ground_below(at_height(place, around.extent.high.z + 1));
  if (level == -kInfinity) return false;
  spot = {at_height(place, level),
          around.terrain.signed_distance(at_height(place, level + 1e-6)).normal};
  return true;
}

class PointSampler final : public SourceSampler {
 public:
  PointSampler(const Source& source, const World& world) {
    const WorldView around = world.on_host();
    for (const Vec2& place : source.points) {
      if (find_top(around, place - plan(world.origin()), spots_.emplace_back())) continue;
      throw bad_input(text(std::fixed, source.title(), ": its point ", spots_.size(), ", at (",
                           place.x, ", ", place.y, "), is on nodata or off ", extent_text(world),
                           ". Move it, or check its CRS"));
    }
  }

  std::optional<SourcePoint> pick(std::int64_t turn, const FourDraws& /*draws*/) const override {
    return spots_[turn % spots_.size()];
  }

 private:
  std::vector<SourcePoint> spots_;
};

class LineSampler final : public SourceSampler {
 public:
  LineSampler(const Source& source, const World& world, const Warn& warn)
      : around_(world.on_host()) {
    constexpr double kPieces = 20'000;
    double length = 0;
    const auto each_edge = [&](const auto& visit) {
      for (const Polyline& line : source.lines) {
        for (std::size_t k = 1; k < line.size(); ++k)
          visit(line[k - 1] - plan(world.origin()), line[k] - line[k - 1]);
      }
    };
    each_edge([&](Vec2 /*from*/, Vec2 span) { length += norm(span); });
    double missed = 0;
    each_edge([&](Vec2 from, Vec2 span) {
      if (norm(span) == 0) return;
      const int count = static_cast<int>(ceil(kPieces * norm(span) / length));
      for (int n = 0; n < count; ++n) {
        if (!add(from + (1.0 * n / count) * span, (1.0 / count) * span))
          missed += norm(span) / count;
      }
    });
    if (pieces_.empty()) throw empty_source(source, world, false);
    if (missed > 0.01 * length) {
      warn(text(source.title(), ": ", 100 * missed / length,
                " % of its length is off the terrain or on nodata, and releases nothing"));
    }
  }

  std::optional<SourcePoint> pick(std::int64_t /*turn*/, const FourDraws& draws) const override {
    const auto [piece, share] = part_drawn(lengths_, draws[0]);
    SourcePoint spot;
    const bool found =
        find_top(around_, pieces_[piece].first + share * pieces_[piece].second, spot);
    return found ? std::optional(spot) : std::nullopt;
  }

 private:
  bool add(Vec2 from, Vec2 span) {
    const double sky = around_.extent.high.z + 1;
    const double start = around_.terrain.ground_below(at_height(from, sky)),
                 end = around_.terrain.ground_below(at_height(from + span, sky));
    if (min(start, end) == -kInfinity) return false;
    pieces_.emplace_back(from, span);
    lengths_.push_back((lengths_.empty() ? 0 : lengths_.back()) +
                       norm(at_height(span, end - start)));
    return true;
  }

  WorldView around_;
  std::vector<std::pair<Vec2, Vec2>> pieces_;  // start and span
  std::vector<double> lengths_;                // summed
};

}  // namespace

std::pair<int, double> part_drawn(std::span<const double> running_sums, double draw) {
  const double wanted = draw * running_sums.back();
  const auto part = std::upper_bound(running_sums.begin(), running_sums.end() - 1, wanted);
  const double before = part == running_sums.begin() ? 0 : *(part - 1);
  return {static_cast<int>(part - running_sums.begin()), (wanted - before) / (*part - before)};
}

std::string extent_text(const World& world) {
  const Box box = world.on_host().extent.shifted(world.origin());
  return text("the terrain, which lies between ", place_text(box.low), " and ",
              place_text(box.high));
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

std::unique_ptr<SourceSampler> sampler_for(const Source& source, const World& world,
                                           const Warn& warn) {
  if (world.on_host().terrain.empty())
    throw bad_input(text(source.title(), " needs ground to lie on. Add a [[terrain]]"));
  if (!source.points.empty()) return std::make_unique<PointSampler>(source, world);
  if (!source.lines.empty()) return std::make_unique<LineSampler>(source, world, warn);
  return area_sampler(source, world, warn);
}

}  // namespace scree
