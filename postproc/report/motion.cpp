// How fast and how far the blocks go.
#include "scree/postproc/report/parts.hpp"
#include "scree/postproc/report/thinning.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::report {
namespace {

constexpr double kSpan = 0.25;  // the share of the samples in each of LOWESS's fits
constexpr int kSteps = 80;
constexpr std::size_t kMostDots = 6000, kMostFitted = 100'000, kFewestFalls = 10;

Json cloud_json(const Curve& samples) {
  return {{"dots", scattered(samples, kMostDots)},
          {"trend", lowess(scattered(samples, kMostFitted), kSpan, kSteps)}};
}

}  // namespace

Json motion_numbers(const Folder& folder, const Falls& falls) {
  Curve speeds, spins;
  double deepest = 0;
  for (const auto& [key, path] : falls.paths) {
    // A piece's fall began with its parent's.
    const Fall* fall = falls.find(key);
    const double start = fall ? fall->start.z : path.front().position.z;
    for (const PathPoint& point : path) {
      if (point.speed < kRestSpeed) continue;
      const double drop = start - point.position.z;
      speeds.push_back({drop, point.speed});
      spins.push_back({drop, point.spin});
      deepest = max(deepest, drop);
    }
  }
  if (speeds.empty()) return nullptr;
  Curve free_fall;
  for (int step = 0; step <= kSteps; ++step) {
    const double drop = deepest * square(1.0 * step / kSteps);
    free_fall.push_back({drop, sqrt(2 * fabs(folder.input().run.gravity.z) * drop)});
  }
  return {{"speed", cloud_json(speeds)},  {"spin", cloud_json(spins)},
          {"free_fall", free_fall},       {"span", kSpan},
          {"blocks", falls.paths.size()}, {"samples", speeds.size()}};
}

Json run_out_numbers(const Falls& falls) {
  std::vector<double> run_outs;
  run_outs.reserve(falls.all.size());
  Json few = Json::array();
  for (const Fall& fall : falls.all) {
    run_outs.push_back(fall.run_out);
    if (falls.all.size() >= kFewestFalls) continue;
    few.push_back({{"run", fall.key.run},
                   {"id", fall.key.id},
                   {"fate", fall.fate},
                   {"mass", fall.mass},
                   {"end", {fall.end.x, fall.end.y, fall.end.z}},
                   {"drop", fall.start.z - fall.end.z},
                   {"run_out", fall.run_out}});
  }
  if (run_outs.empty()) return nullptr;
  // The far tail is kept whole, since it is read on a logarithmic scale.
  const Curve all = exceedance(run_outs);
  const auto tail = all.end() - min<std::ptrdiff_t>(std::ssize(all), 500);
  Curve curve = evenly(Curve(all.begin(), tail), 1000);
  curve.insert(curve.end(), tail, all.end());
  return {{"blocks", run_outs.size()},
          {"each", few},
          {"longest", all.back().x},
          {"histogram", histogram(run_outs)},
          {"exceedance", curve}};
}

}  // namespace scree::report
