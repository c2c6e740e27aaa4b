// Where blocks stop, and how they move on their way.
#include <set>

#include "scree/postproc/validate/subject.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::validate {
namespace {

using Path = std::vector<report::PathPoint>;
using Stops = std::span<const Stop>;

template <class Value>
Curve each_stop(Stops stops, const Value& value) {
  Curve values;
  for (const Stop& stop : stops) values.push_back({NAN, value(stop)});
  return values;
}

Curve run_outs(const Subject& /*subject*/, Stops stops) {
  return each_stop(stops, [](const Stop& stop) { return norm(stop.end - stop.start); });
}

Curve offsets(const Subject& subject, Stops stops) {
  return each_stop(
      stops, [&](const Stop& stop) { return cross(subject.axis.along, stop.end - stop.start); });
}

// The mean of these is a share.
Curve within_zone(const Subject& subject, Stops stops, std::size_t zone) {
  const PlanIndex file(subject.site.scene().zones[zone].area);
  const PlanIndexView area = file.view(Side::kHost);
  return each_stop(stops, [&](const Stop& stop) { return area.holds(stop.end) ? 100.0 : 0.0; });
}

Curve descents(const Subject& subject) {
  Curve values;
  for (const report::Fall& fall : subject.falls.all)
    values.push_back({NAN, fall.start.z - fall.end.z});
  return values;
}

Curve plunges(const Subject& subject) {
  Curve values;
  for (const auto& [key, path] : subject.falls.paths) {
    const auto height = [](const report::PathPoint& point) { return point.position.z; };
    values.push_back({NAN, height(path.front()) - height(std::ranges::min(path, {}, height))});
  }
  return values;
}

Curve at_the_end(const Subject& subject, const std::string& vector) {
  Curve values;
  for (const Vec3 value : vectors_at_the_end(subject, vector)) values.push_back({NAN, norm(value)});
  return values;
}

Curve first_crossings(const Subject& subject, const std::string& line, const char* column) {
  Curve values;
  subject.folder.read("crossings.csv", [&](io::CsvReader& rows) {
    const report::KeyColumns keys(rows);
    const std::size_t name = rows.column("line"), outcome = rows.column("outcome"),
                      value = rows.column(column);
    for (std::set<report::BlockKey> seen; rows.next();) {
      if (rows.name(name) == line && rows.text(outcome) != "adrift" &&
          seen.insert(keys.in(rows)).second)
        values.push_back({NAN, rows.number(value)});
    }
  });
  return values;
}

// Against the height of fall, while the block moves.
template <class Value>
Curve along_paths(const Subject& subject, const Value& value) {
  Curve values;
  for (const auto& [key, path] : subject.falls.paths) {
    for (const report::PathPoint& point : path) {
      const double drop = path.front().position.z - point.position.z;
      if (point.speed >= kRestSpeed && drop > 0) values.push_back({drop, value(point, drop)});
    }
  }
  return values;
}

Curve speeds(const Subject& subject) {
  return along_paths(subject, [](const auto& point, double /*drop*/) { return point.speed; });
}

Curve spins(const Subject& subject) {
  return along_paths(subject, [](const auto& point, double /*drop*/) { return point.spin; });
}

Curve shares_of_free_fall(const Subject& subject) {
  const double gravity = fabs(subject.folder.input().run.gravity.z);
  return along_paths(subject, [&](const auto& point, double drop) {
    return point.speed / sqrt(2 * gravity * drop);
  });
}

// Of the first block, over time.
template <class Value>
Curve history_of(const Subject& subject, const Value& value) {
  Curve values;
  if (subject.falls.paths.empty()) return values;
  const Path& path = subject.falls.paths.begin()->second;
  for (const report::PathPoint& point : path) values.push_back({point.time, value(path, point)});
  return values;
}

Curve descent_history(const Subject& subject) {
  return history_of(subject, [](const Path& path, const report::PathPoint& point) {
    return path.front().position.z - point.position.z;
  });
}

Curve speed_history(const Subject& subject) {
  return history_of(subject, [](const Path& /*path*/, const auto& point) { return point.speed; });
}

Vec3 acceleration_at(const Path& path, std::size_t n) {
  const auto velocity = [&](std::size_t from) {
    return (path[from + 1].position - path[from].position) /
           (path[from + 1].time - path[from].time);
  };
  return (velocity(n) - velocity(n - 1)) / (0.5 * (path[n + 1].time - path[n - 1].time));
}

// A block that rolls hops all the time. Counting those hops would flatter any percentile.
void add_bounces(const Subject& subject, const Path& path, Curve& heights) {
  constexpr double kShortest = 0.2;  // s, of a flight
  constexpr double kLightest = 0.2;  // the ground's push, as a share of the weight
  const Vec3 gravity = subject.folder.input().run.gravity;
  std::optional<std::size_t> contact;  // the last; the fall from the release is no bounce
  Vec2 highest;
  for (std::size_t n = 1; n + 1 < path.size(); ++n) {
    const SignedDistance ground = subject.site.signed_distance(path[n].position);
    if (dot(acceleration_at(path, n) - gravity, ground.normal) < kLightest * norm(gravity)) {
      if (ground.distance > highest.y)
        highest = {path.front().position.z - path[n].position.z, ground.distance};
      continue;
    }
    if (contact && n > *contact + 1 && path[n].time - path[*contact].time > kShortest - 1e-9)
      heights.push_back(highest);
    contact = n, highest = {};
  }
}

Curve bounce_heights(const Subject& subject) {
  Curve heights;
  for (const auto& [key, path] : subject.falls.paths) add_bounces(subject, path, heights);
  return heights;
}

Quantity of_stops(std::string name, std::string label, const char* unit,
                  decltype(Quantity::of_stops) read) {
  return {.name = std::move(name),
          .label = std::move(label),
          .unit = unit,
          .of_stops = std::move(read)};
}

void add_line(const std::string& line, std::vector<Quantity>& known) {
  constexpr std::array<const char*, 3> kColumns[] = {
      {"speed", "Speed", "m/s"},  {"spin", "Spin", "rad/s"},
      {"kinetic", "Energy", "J"}, {"height", "Height", "m"},
      {"top_height", "Top", "m"}, {"normal_height", "Normal height", "m"}};
  for (const auto& [column, label, unit] : kColumns) {
    known.push_back({"line." + line + "." + column, label + (" at " + line), unit,
                     [line, column = column](const Subject& subject) {
                       return first_crossings(subject, line, column);
                     }});
  }
}

}  // namespace

std::vector<Vec3> vectors_at_the_end(const Subject& subject, const std::string& prefix) {
  std::vector<Vec3> values;
  subject.folder.read("blocks.csv", [&](io::CsvReader& rows) {
    const report::KeyColumns keys(rows);
    const std::size_t x = rows.column(prefix + "x"), y = rows.column(prefix + "y"),
                      z = rows.column(prefix + "z");
    while (rows.next()) {
      if (subject.falls.find(keys.in(rows)))
        values.push_back({rows.number(x), rows.number(y), rows.number(z)});
    }
  });
  return values;
}

void add_block_quantities(const io::Case& input, std::vector<Quantity>& known) {
  if (input.blocks.empty()) return;
  known.push_back(of_stops("run_out", "Run-out", "m", run_outs));
  known.push_back(of_stops("lateral", "Offset to the left", "m", offsets));
  for (std::size_t zone = 0; zone < input.zones.size(); ++zone) {
    const std::string& name = input.zones[zone].name;
    known.push_back(of_stops(
        "zone." + name, "Share in " + name, "%",
        [zone](const Subject& subject, Stops stops) { return within_zone(subject, stops, zone); }));
  }
  known.push_back({"descent", "Descent", "m", descents});
  known.push_back({"end_speed", "Speed at the end", "m/s",
                   [](const Subject& subject) { return at_the_end(subject, "v"); }});
  known.push_back({"end_spin", "Spin at the end", "rad/s",
                   [](const Subject& subject) { return at_the_end(subject, "w"); }});
  for (const io::FenceEntry& fence : input.fences) add_line(fence.name, known);
  for (const io::LineEntry& line : input.observers) add_line(line.name, known);

  const double interval = input.output.trajectories;
  known.push_back(Quantity{"plunge", "Greatest descent", "m", plunges}.needs(
      interval > 0, "output.trajectories"));
  for (Quantity history : {Quantity{"block.descent", "Descent", "m", descent_history},
                           Quantity{"block.speed", "Speed", "m/s", speed_history}}) {
    known.push_back(std::move(history)
                        .against(Form::kCurve, "Time (s)")
                        .needs(interval > 0, "output.trajectories"));
  }
  const auto traced = [&](Quantity quantity) -> Quantity {
    return std::move(quantity)
        .against(Form::kCloud, "Height of fall (m)")
        .needs(interval > 0, "output.trajectories");
  };
  known.push_back(traced({"speed", "Speed", "m/s", speeds}));
  known.push_back(traced({"spin", "Spin", "rad/s", spins}));
  known.push_back(traced({"speed_ratio", "Speed over free fall's", "", shares_of_free_fall}));
  known.push_back(traced({"bounce_height", "Height of a bounce", "m", bounce_heights})
                      .needs(interval <= 0.05, "an output.trajectories of at most 0.05")
                      .needs(!input.terrain.empty(), "a [[terrain]]"));
}

}  // namespace scree::validate
