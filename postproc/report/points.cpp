// Sand and water, from their frames: profiles over time, and thickness in plan.
#include "scree/io/read/frame_file.hpp"
#include "scree/postproc/report/columns.hpp"
#include "scree/postproc/report/parts.hpp"
#include "scree/postproc/report/thinning.hpp"

namespace scree::report {
namespace {

constexpr std::size_t kMostTimes = 6, kMostDots = 12'000;
constexpr double kMostBins = 300;

using Points = std::vector<io::FramePoint>;

std::vector<Frame> list_frames(const Folder& folder) {
  std::vector<Frame> frames = folder.frames("points");
  // Frames end with the last state.
  if (frames.empty() && (folder.is_complete() || folder.has("final/points.hdf")))
    frames.push_back({"final/points.hdf"});
  return evenly(frames, kMostTimes);
}

std::optional<Points> read_frame(const Folder& folder, const Frame& frame) {
  std::optional<Points> points;
  folder.use(frame.file, [&](const std::filesystem::path& file) {
    points = io::read_point_frame(file);
    // A failed run may have left a point nowhere.
    std::erase_if(*points,
                  [](const io::FramePoint& point) { return !std::isfinite(norm(point.position)); });
    for (const io::FramePoint& point : *points) {
      if (point.material < 0 || point.material >= std::ssize(folder.input().materials))
        throw folder.mismatch(frame.file, "it has a material that case.toml lacks");
    }
    // A layer's points come and go, which is no change of the ground.
    std::erase_if(*points, [&](const io::FramePoint& point) {
      const std::string& name = folder.input().materials[point.material].name;
      return std::ranges::count(folder.input().layers, name, &io::LayerEntry::wakes) > 0;
    });
  });
  return points;
}

// The outlines of the blocks that the line cuts at that time, as segments.
std::vector<Curve> cut_blocks(const Folder& folder, const Frame& frame, const SectionLine& line) {
  constexpr std::string_view kStem = "frames/points";
  std::vector<Curve> outline;
  if (!frame.file.starts_with(kStem)) return outline;
  const std::string name = "frames/blocks" + frame.file.substr(kStem.size());
  if (!folder.has(name)) return outline;
  folder.use(name, [&](const std::filesystem::path& file) {
    for (const auto& triangle : io::read_block_frame(file)) {
      if (const Curve segment = line.cut(triangle); !segment.empty()) outline.push_back(segment);
    }
  });
  return outline;
}

Vec2 middle_of(const Points& points) {
  Vec2 sum;
  for (const io::FramePoint& point : points) sum = sum + plan(point.position);
  return 1 / static_cast<double>(points.size()) * sum;
}

// Through the heaviest block that ends among the points, or else through their middle. It runs
// along x on a profile, and elsewhere the way that the block or the points have gone.
SectionLine choose_line(const Folder& folder, const Site& site, const Falls& falls,
                        const Points& first, const Points& last, const Box& box) {
  Vec2 through = last.empty() ? plan(box.centre()) : middle_of(last);
  Vec2 way = first.empty() ? Vec2{} : through - middle_of(first);
  double heaviest = 0;
  for (const Fall& fall : falls.all) {
    if (fall.key.run != folder.input().ensemble.show || fall.mass <= heaviest ||
        !box.contains(at_height(plan(fall.end), box.low.z)))
      continue;
    heaviest = fall.mass, through = plan(fall.end), way = plan(fall.end - fall.start);
  }
  if (site.is_profile() || norm(way) < folder.input().grid->cell) return {{0, through.y}};
  return {through, 1 / norm(way) * way};
}

// The strip of each material within half a cell of the line.
Json profile_json(const io::Case& input, const Points& points, const SectionLine& line,
                  double bin) {
  const bool is_planar = input.domain && input.domain->plane_strain;
  std::map<int, Curve> strips;
  for (const io::FramePoint& point : points) {
    const Vec2 place = plan(point.position);
    if (is_planar || fabs(line.offset(place)) <= 0.5 * input.grid->cell)
      strips[point.material].push_back({line.station(place), point.position.z});
  }
  Json list = Json::array();
  for (const auto& [material, strip] : strips) {
    Curve surface = surface_of(strip, bin);
    // A point stands for the cube around it.
    for (Vec2& top : surface)
      top.y += 0.5 * input.grid->cell / static_cast<double>(input.grid->points_per_edge);
    list.push_back({{"name", input.materials[material].name},
                    {"is_water", input.materials[material].is_water()},
                    {"surface", surface},
                    {"dots", scattered(strip, kMostDots)}});
  }
  return list;
}

// Of all that is not water, or of the water if there is nothing else.
void add_thickness(const io::Case& input, const Points* first, const Points& last,
                   const PlanGrid& grid, Json& json) {
  const auto is_water = [&](const io::FramePoint& point) {
    return input.materials[point.material].is_water();
  };
  const bool of_water = std::ranges::all_of(last, is_water);
  Field field{grid, std::vector<double>(grid.size())};
  const auto add = [&](const Points& points, double sign) {
    for (const io::FramePoint& point : points) {
      if (is_water(point) != of_water) continue;
      add_volume(field, plan(point.position),
                 sign * point.mass / input.materials[point.material].moist_density());
    }
  };
  add(last, 1);
  json["of_water"] = of_water;
  json["thickness"] = field;
  if (first == nullptr) return;
  add(*first, -1);
  json["change"] = field;
}

}  // namespace

Json point_numbers(const Folder& folder, const Site& site, const Falls& falls, Box& shown) {
  const io::Case& input = folder.input();
  if (!input.has_points()) return nullptr;
  // Only the first and the last are held, since a frame may be large.
  std::vector<Frame> frames;
  Points first, last;
  Box box;
  for (const Frame& frame : list_frames(folder)) {
    auto points = read_frame(folder, frame);
    if (!points) continue;
    last = std::move(*points);
    if (frames.empty()) first = last;
    frames.push_back(frame);
    for (const io::FramePoint& point : last) box.include(point.position);
  }
  if (box.empty()) return nullptr;
  shown.include(box);

  const double cell = input.grid->cell;
  const double bin = cell * max(ceil(max(box.size().x, box.size().y) / cell / kMostBins), 1.0);
  const SectionLine line = choose_line(folder, site, falls, first, last, box);
  const Vec2 half = plan(0.5 * box.size());
  const double middle = line.station(plan(box.centre())),
               reach = 1.06 * (fabs(line.along.x) * half.x + fabs(line.along.y) * half.y) + cell;
  Json json{{"cut", site.cut(line, middle - reach, middle + reach)},
            {"origin", line.origin},
            {"along_x", line.along == Vec2{1, 0} && line.origin.x == 0},
            {"bearing", std::fmod(450 - std::atan2(line.along.y, line.along.x) / radians(1), 360)},
            {"trace", Curve{line.place(middle - reach), line.place(middle + reach)}},
            {"cell", cell},
            {"thickness", nullptr},
            {"change", nullptr}};
  for (const Frame& frame : frames) {
    json["frames"].push_back(
        {{"time", frame.time ? Json(*frame.time) : Json()},
         {"blocks", cut_blocks(folder, frame, line)},
         {"materials",
          profile_json(input, read_frame(folder, frame).value_or(Points()), line, bin)}});
  }
  if (!(input.domain && input.domain->plane_strain)) {
    const bool has_start = frames.size() > 1 && frames[0].time == 0;
    add_thickness(input, has_start ? &first : nullptr, last, grid_over(box.grown(bin), bin), json);
    json["plan"] = plan_numbers(site, {}, box.grown(bin));
  }
  return json;
}

}  // namespace scree::report
