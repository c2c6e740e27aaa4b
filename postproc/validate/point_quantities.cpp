// The outline of sand, water and grains, and what probes have seen of them.
#include "scree/io/case/loaded_case.hpp"
#include "scree/io/read/frame_file.hpp"
#include "scree/postproc/report/columns.hpp"
#include "scree/postproc/report/front.hpp"
#include "scree/postproc/validate/subject.hpp"
#include "scree/solver/scene/probe.hpp"

namespace scree::validate {
namespace {

std::vector<Vec3> places_in(const Subject& subject, const report::Frame& frame) {
  const std::optional<std::string>& name = subject.check.material;
  const int material = name ? io::index_named(subject.folder.input().materials, *name) : -1;
  std::vector<Vec3> places;
  for (const io::FramePoint& point : io::read_point_frame(subject.folder.path() / frame.file)) {
    if (!name || point.material == material) places.push_back(point.position);
  }
  return places;
}

std::vector<report::Frame> frames_of(const Subject& subject) {
  std::vector<report::Frame> frames = subject.folder.frames("points");
  if (frames.empty()) frames.push_back({"final/points.hdf", subject.folder.summary()["time"]});
  return frames;
}

bool is_plane(const io::Case& input) { return input.domain && input.domain->plane_strain; }

// A point stands for the material so far around it.
double half_spacing(const GridSettings& grid) {
  return 0.5 * grid.cell / static_cast<double>(grid.points_per_edge);
}

Curve surface(const Subject& subject) {
  const double time = subject.check.at.value_or(subject.folder.summary()["time"]);
  return surface_in(subject, std::ranges::min(frames_of(subject), {}, [&](const auto& frame) {
                      return fabs(*frame.time - time);
                    }));
}

double front_in(const Subject& subject, const report::Frame& frame) {
  const io::Case& input = subject.folder.input();
  std::vector<double> reaches;
  for (const Vec3 place : places_in(subject, frame)) {
    reaches.push_back(is_plane(input) ? subject.axis.station(plan(place))
                                      : norm(plan(place) - subject.axis.origin));
  }
  return report::front_of(std::move(reaches), 0.5, input.grid->cell) + half_spacing(*input.grid);
}

Curve front(const Subject& subject) {
  Curve curve;
  for (const report::Frame& frame : frames_of(subject))
    curve.push_back({*frame.time, front_in(subject, frame) - subject.check.offset});
  return curve;
}

Curve probe(const Subject& subject, const std::string& name, bool is_change) {
  Curve curve;
  subject.folder.read("probes.csv", [&](io::CsvReader& rows) {
    const std::size_t time = rows.column("time"), value = rows.column(name);
    while (rows.next()) curve.push_back({rows.number(time), rows.number(value)});
  });
  const double first = is_change && !curve.empty() ? curve.front().y : 0;
  for (Vec2& point : curve) point.y -= first;
  return curve;
}

void add_probe(const std::string& name, const std::string& what, const char* unit,
               std::vector<Quantity>& known) {
  for (const bool is_change : {false, true}) {
    known.push_back(Quantity{
        "probe." + name + (is_change ? ".change" : ""),
        what + (is_change ? ", less its first" : ""), unit, [=](const Subject& subject) {
          return probe(subject, name, is_change);
        }}.against(Form::kCurve, "Time (s)"));
  }
}

void add_probes(const io::Case& input, std::vector<Quantity>& known) {
  for (const Probe& each : io::probes_of(input)) {
    for (const auto& [suffix, label, unit] : columns_of(each))
      add_probe(each.name + suffix, label, unit, known);
  }
}

// Of each point or free sphere along the axis, at the end.
Curve reach(const Subject& subject) {
  const io::Case& input = subject.folder.input();
  std::vector<Vec3> places;
  if (input.has_points()) {
    places = places_in(subject, frames_of(subject).back());
  } else {
    for (const io::FrameSphere& sphere :
         io::read_grain_frame(subject.folder.path() / "final/grains.hdf")) {
      if (input.grains.at(sphere.entry).population.motion == grains::MotionType::kFree)
        places.push_back(sphere.position);
    }
  }
  Curve values;
  values.reserve(places.size());
  for (const Vec3 place : places)
    values.push_back({NAN, subject.axis.station(plan(place)) - subject.check.offset});
  return values;
}

}  // namespace

Curve surface_in(const Subject& subject, const report::Frame& frame) {
  const io::Case& input = subject.folder.input();
  const report::SectionLine& axis = subject.axis;
  const double cell = input.grid->cell;
  Curve section;
  for (const Vec3 place : places_in(subject, frame)) {
    if (is_plane(input) || fabs(axis.offset(plan(place))) <= cell)
      section.push_back({axis.station(plan(place)), place.z + half_spacing(*input.grid)});
  }
  const Curve tops = report::surface_of(section, cell);
  Curve curve;
  const auto add_ground = [&](double station) {
    const double height = subject.site.top(axis.place(station));
    if (std::isfinite(height)) curve.push_back({station, height});
  };
  for (std::size_t n = 0; n < tops.size(); ++n) {
    if (std::isnan(tops[n].y)) continue;
    if (n == 0 || std::isnan(tops[n - 1].y)) add_ground(tops[n].x - cell);
    curve.push_back(tops[n]);
    if (n + 1 == tops.size() || std::isnan(tops[n + 1].y)) add_ground(tops[n].x + cell);
  }
  return curve;
}

void add_point_quantities(const io::Case& input, std::vector<Quantity>& known) {
  if (!input.has_points()) return;
  known.push_back(
      Quantity{"surface", "Height", "m", surface}.against(Form::kCurve, "Distance (m)"));
  known.push_back(Quantity{"front", "Front", "m", front}.against(Form::kCurve, "Time (s)"));
  known.push_back({"reach", "Reach", "m", reach});
  add_probes(input, known);
}

void add_grain_quantities(const io::Case& input, std::vector<Quantity>& known) {
  if (!input.has_grains()) return;
  known.push_back({"reach", "Reach", "m", reach});
  add_probes(input, known);
}

}  // namespace scree::validate
