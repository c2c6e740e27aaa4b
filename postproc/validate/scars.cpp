// The marks that blocks leave: in layers that wake, in a bed of points, in ground that has a
// strength, or else under Lu et al.'s scarring law.
#include "scree/io/read/frame_file.hpp"
#include "scree/postproc/validate/comparison.hpp"
#include "scree/postproc/validate/subject.hpp"

namespace scree::validate {
namespace {

// A survey cannot tell where a scar fades out. It ends where it has this share of its depth.
constexpr double kNoFacet = 0.1;

struct Scar {
  double depth, length;
  double energy_kept = NAN;
};

// From depths against the station along the axis.
Scar scar_of(const Curve& depths) {
  const double depth = std::ranges::max(depths, {}, &Vec2::y).y;
  Box extent;
  for (const Vec2 point : depths) {
    if (point.y >= kNoFacet * depth) extent.include(Vec3{point.x, 0, 0});
  }
  return depth > 0 ? Scar{depth, extent.size().x} : Scar{0, 0};
}

// As a survey would find it, from the surfaces before and after.
std::vector<Scar> scars_in_bed(const Subject& subject) {
  const std::vector<report::Frame> frames = subject.folder.frames("points");
  if (frames.empty()) return {};
  Curve depths = surface_in(subject, frames.front());
  const Curve after = surface_in(subject, frames.back());
  if (depths.empty() || after.empty()) return {};
  for (Vec2& point : depths) point.y -= value_at(after, point.x);
  // The bed's own settling is no part of it.
  const auto deepest = std::ranges::max_element(depths, {}, &Vec2::y);
  const auto is_rim = [least = kNoFacet * deepest->y](Vec2 point) { return point.y < least; };
  const auto first = std::find_if(std::reverse_iterator(deepest), depths.rend(), is_rim).base();
  return {scar_of({first, std::find_if(deepest + 1, depths.end(), is_rim)})};
}

// Each stretch of the axis beside which the soil has sunk by more than settling's own noise.
std::vector<Scar> scars_in_layers(const Subject& subject) {
  const GridSettings& grid = *subject.folder.input().grid;
  const double noise = 0.25 * grid.cell / static_cast<double>(grid.points_per_edge);
  std::map<std::int64_t, double> deepest;
  const std::filesystem::path file = subject.folder.path() / "final" / "soil.hdf";
  if (!exists(file)) return {};
  for (const auto& [top, change] : io::read_soil_frame(file)) {
    if (-change <= noise) continue;
    double& depth = deepest[std::llround(subject.axis.station(plan(top)) / grid.cell)];
    depth = max(depth, -change);
  }
  std::vector<Scar> scars;
  Curve depths;
  for (const auto& [bin, depth] : deepest) {
    depths.push_back({static_cast<double>(bin) * grid.cell, depth});
    if (!deepest.contains(bin + 1)) scars.push_back(scar_of(std::exchange(depths, {})));
  }
  return scars;
}

// Where each block's corners were under the terrain, the first time that any was.
std::vector<Scar> scars_in_ground(const Subject& subject) {
  struct Track {
    Curve depths;
    std::size_t frame = 0;  // the last that added to them
  };
  std::map<std::int64_t, Track> tracks;
  const std::vector<report::Frame> frames = subject.folder.frames("blocks");
  for (std::size_t n = 0; n < frames.size(); ++n) {
    for (const auto& corner : io::read_block_corners(subject.folder.path() / frames[n].file)) {
      Track& track = tracks[corner.block];
      const double depth = -subject.site.signed_distance(corner.position).distance;
      if (depth <= 0 || (!track.depths.empty() && n > track.frame + 1)) continue;
      track.depths.push_back({subject.axis.station(plan(corner.position)), depth});
      track.frame = n;
    }
  }
  std::vector<Scar> scars;
  scars.reserve(tracks.size());
  for (const auto& [block, track] : tracks)
    scars.push_back(track.depths.empty() ? Scar{0, 0} : scar_of(track.depths));
  return scars;
}

// The deepest of each block, as the solver lists them.
std::vector<Scar> scars_in_soil(const Subject& subject) {
  std::map<report::BlockKey, Scar> deepest;
  subject.folder.read("scars.csv", [&](io::CsvReader& rows) {
    const report::KeyColumns keys(rows);
    const std::size_t depth = rows.column("depth"), length = rows.column("length"),
                      before = rows.column("kinetic_in"), after = rows.column("kinetic_out");
    while (rows.next()) {
      Scar& scar = deepest[keys.in(rows)];
      if (rows.number(depth) > scar.depth)
        scar = {rows.number(depth), rows.number(length), rows.number(after) / rows.number(before)};
    }
  });
  std::vector<Scar> scars;
  scars.reserve(deepest.size());
  for (const auto& [key, scar] : deepest) scars.push_back(scar);
  return scars;
}

}  // namespace

void add_scar_quantities(const io::Case& input, std::vector<Quantity>& known) {
  if (input.blocks.empty()) return;
  const bool has_soil =
      !input.has_points() &&
      std::ranges::any_of(input.grounds, [](const auto& entry) { return entry.ground.yields(); });
  const auto find = input.wakes()        ? scars_in_layers
                    : input.has_points() ? scars_in_bed
                    : has_soil           ? scars_in_soil
                                         : scars_in_ground;
  const auto add = [&](const char* name, const char* label, const char* unit, double Scar::* size) {
    const auto read = [=](const Subject& subject) {
      Curve sizes;
      for (const Scar& scar : find(subject)) sizes.push_back({NAN, scar.*size});
      return sizes;
    };
    known.push_back(
        Quantity{name, label, unit, read}
            .needs(!has_soil || input.output.impacts.has_value(), "output.impacts")
            .needs(has_soil || input.wakes() || input.output.frames > 0, "output.frames"));
  };
  add("scar_depth", "Depth of a scar", "m", &Scar::depth);
  add("scar_length", "Length of a scar", "m", &Scar::length);
  if (has_soil) add("energy_kept", "Share of the energy that is kept", "", &Scar::energy_kept);
}

}  // namespace scree::validate
