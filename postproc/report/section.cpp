// The falls from the side. A profile is cut along x, and any other terrain along the farthest path.
#include "scree/postproc/report/parts.hpp"
#include "scree/postproc/report/thinning.hpp"

namespace scree::report {
namespace {

constexpr std::size_t kMostPaths = 40, kMostPathPoints = 1500, kMostDots = 1000;

// A place on the section's trace.
struct Peg {
  Vec2 place;
  double station, ground;
};

// Where the trace crosses fences and lines.
Json lines_across(const std::vector<Peg>& trace, const Site& site) {
  Json found = Json::array();
  const auto meet = [&](const Line& line, Vec2 start, Vec2 span) {
    for (std::size_t n = 1; n < trace.size(); ++n) {
      const Peg &a = trace[n - 1], &b = trace[n];
      const Vec2 way = b.place - a.place, gap = start - a.place;
      const double on_trace = cross(gap, span) / cross(way, span),
                   on_line = cross(gap, way) / cross(way, span);
      // A block that a fence holds ends on it, to round-off.
      const bool meets = on_trace >= 0 && on_trace <= 1 + 1e-6 && on_line >= 0 && on_line <= 1;
      if (!meets) continue;
      found.push_back({{"name", line.name},
                       {"station", std::lerp(a.station, b.station, on_trace)},
                       {"foot", std::lerp(a.ground, b.ground, on_trace)},
                       {"height", line.role.height}});
      return;
    }
  };
  for (const Line& line : site.scene().lines) {
    for (const Polyline& path : line.path) {
      for (std::size_t k = 1; k < path.size(); ++k) meet(line, path[k - 1], path[k] - path[k - 1]);
    }
  }
  return found;
}

// Those of the farthest block, as (station, z). `stations` are those of its path.
Curve read_impacts(const Folder& folder, const Falls& falls, const std::vector<double>& stations,
                   bool along_x) {
  Curve impacts;
  if (!folder.input().output.impacts) return impacts;
  const std::vector<PathPoint>& path = falls.paths.at(falls.farthest);
  folder.read("impacts.csv", [&](io::CsvReader& rows) {
    const KeyColumns keys(rows);
    const PlaceColumns places(rows);
    const std::size_t time = rows.column("time");
    while (rows.next() && keys.in(rows).run <= falls.farthest.run) {
      if (keys.in(rows) != falls.farthest) continue;
      const Vec3 point = places.in(rows);
      const auto after = clamp<std::size_t>(
          std::ranges::lower_bound(path, rows.number(time), {}, &PathPoint::time) - path.begin(), 1,
          path.size() - 1);
      const Vec3 from = path[after - 1].position;
      const double onward =
          dot(point - from, unit(at_height(plan(path[after].position - from), 0)));
      impacts.push_back({along_x ? point.x : stations[after - 1] + onward, point.z});
    }
  });
  return scattered(impacts, kMostDots);
}

// Adds the farthest block's way, and returns its trace.
std::vector<Peg> add_farthest(const Folder& folder, const Falls& falls, bool along_x, Json& json) {
  const std::vector<PathPoint>& path = falls.paths.at(falls.farthest);
  std::vector<Peg> trace;
  std::vector<double> stations;
  Curve way, heights, speeds;
  for (const PathPoint& point : path) {
    const Vec2 place = plan(point.position);
    const double travelled =
        trace.empty() ? 0 : trace.back().station + norm(place - trace.back().place);
    const double station = stations.emplace_back(along_x ? place.x : travelled);
    trace.push_back({place, station, point.position.z - point.height});
    way.push_back({station, point.position.z});
    heights.push_back({station, point.height});
    speeds.push_back({station, point.speed});
  }
  json["farthest"] = {{"run", falls.farthest.run},
                      {"id", falls.farthest.id},
                      {"path", keeping_peaks(way)},
                      {"height", keeping_peaks(heights)},
                      {"speed", keeping_peaks(speeds)},
                      {"impacts", read_impacts(folder, falls, stations, along_x)}};
  return trace;
}

// Adds the cut through a profile, with the other blocks seen along y. Returns its trace.
std::vector<Peg> add_profile(const Site& site, const Falls& falls, Json& json) {
  const Box box = falls.bounds();
  const double margin = 0.1 * max(box.size().x, box.size().z) + 0.05;
  const SectionLine line{{0, box.centre().y}};
  const double from = box.low.x - margin, to = box.high.x + margin;
  json["cut"] = site.cut(line, from, to);
  json["y"] = line.origin.y;
  for (const BlockKey key : falls.some_paths(kMostPaths)) {
    Curve path;
    for (const PathPoint& point : evenly(falls.paths.at(key), kMostPathPoints))
      path.push_back({point.position.x, point.position.z});
    json["paths"].push_back(path);
  }
  Curve stops;
  for (const Fall& fall : falls.all) {
    if (fall.has_stopped()) stops.push_back({fall.end.x, fall.end.z});
  }
  json["stops"] = scattered(stops, kMostDots);

  constexpr int kPegs = 2000;
  std::vector<Peg> trace;
  for (int n = 0; n <= kPegs; ++n) {
    const double station = from + (to - from) * n / kPegs;
    trace.push_back({line.place(station), station, site.top(line.place(station))});
  }
  return trace;
}

}  // namespace

Json section_numbers(const Folder& folder, const Site& site, const Falls& falls) {
  const bool along_x = site.is_profile();
  const bool has_path = !falls.paths.empty() && falls.paths.at(falls.farthest).size() > 1;
  if (!has_path && (!along_x || falls.all.empty())) return nullptr;
  Json json{{"along_x", along_x},
            {"farthest", nullptr},
            {"paths", Json::array()},
            {"stops", Json::array()}};
  std::vector<Peg> trace;
  if (has_path) trace = add_farthest(folder, falls, along_x, json);
  if (along_x) {
    trace = add_profile(site, falls, json);
  } else {
    Curve ground;
    for (const Peg& peg : trace) ground.push_back({peg.station, peg.ground});
    const double length = trace.back().station, margin = 0.02 * length + 0.05;
    json["cut"] = {{"from", -margin},
                   {"to", length + margin},
                   {"ground", keeping_peaks(ground)},
                   {"outline", Json::array()}};
  }
  json["lines"] = lines_across(trace, site);
  return json;
}

}  // namespace scree::report
