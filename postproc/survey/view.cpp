#include "scree/postproc/survey/view.hpp"

namespace scree::survey {
namespace {

constexpr int kMostPixels = 420;  // along a side

Vec3 vector_from(const Json& list) { return {list.at(0), list.at(1), list.at(2)}; }

}  // namespace

ViewFrame frame_on(const Change& change, const Box& box) {
  Vec3 normals;
  for (std::size_t i = 0; i < change.cores.size(); ++i) {
    if (box.contains(change.cores[i])) normals += change.distances[i].normal();
  }
  // Gentle ground is seen from above, with north up.
  const Vec3 toward = norm(plan(normals)) > 0.3 * fabs(normals.z) ? unit(normals) : Vec3{0, 0, 1};
  const Vec3 right = toward.z == 1 ? Vec3{1, 0, 0} : unit(cross({0, 0, 1}, toward));
  const Vec3 up = cross(toward, right);
  Box seen{{}, {}};
  for (const Vec3 core : change.cores) {
    if (box.contains(core))
      seen.include(Vec3{dot(core - box.centre(), right), dot(core - box.centre(), up), 0});
  }
  const double apart = max(change.spacing, change.settings.core_spacing.value_or(0));
  const double pixel = max(max(seen.size().x, seen.size().y) / kMostPixels, 1.5 * apart);
  return {box.centre() + seen.low.x * right + seen.low.y * up,
          right,
          up,
          pixel,
          static_cast<int>(seen.size().x / pixel) + 1,
          static_cast<int>(seen.size().y / pixel) + 1};
}

ViewFrame frame_from(const Json& view) {
  return {vector_from(view.at("corner")),
          vector_from(view.at("right")),
          vector_from(view.at("up")),
          view.at("pixel"),
          clamp(view.at("columns").get<int>(), 1, kMostPixels + 1),
          clamp(view.at("rows").get<int>(), 1, kMostPixels + 1)};
}

Json view_of(const Change& change, const ViewFrame& frame) {
  const Vec3 toward = cross(frame.right, frame.up);
  const Vec3 light = unit(toward + 0.8 * frame.up - 0.8 * frame.right);
  const auto size = static_cast<std::size_t>(frame.columns) * frame.rows;
  std::vector<double> depth(size, -kInfinity), shade(size, NAN), value(size, NAN);
  for (std::size_t i = 0; i < change.cores.size(); ++i) {
    const Vec3 way = change.cores[i] - frame.corner;
    const double x = dot(way, frame.right) / frame.pixel, y = dot(way, frame.up) / frame.pixel;
    const bool is_seen = x >= 0 && x < frame.columns && y >= 0 && y < frame.rows;
    if (!is_seen) continue;
    const int pixel = static_cast<int>(y) * frame.columns + static_cast<int>(x);
    if (dot(way, toward) < depth[pixel]) continue;
    const M3c2Distance& distance = change.distances[i];
    const bool shows = distance.is_significant && fabs(distance.value) > *change.settings.least;
    depth[pixel] = dot(way, toward);
    shade[pixel] = std::round(100 * max(dot(distance.normal(), light), 0.0)) / 100;
    value[pixel] = shows ? std::round(1e4 * distance.value) / 1e4 : NAN;
  }
  return {{"corner", json_of(frame.corner)},
          {"right", json_of(frame.right)},
          {"up", json_of(frame.up)},
          {"pixel", frame.pixel},
          {"columns", frame.columns},
          {"rows", frame.rows},
          {"shade", shade},
          {"change", value}};
}

}  // namespace scree::survey
