// What keys of different tables must agree on, where there are grains.
#include <fmt/format.h>

#include "scree/io/case/cross_checks.hpp"

namespace scree::io {
namespace {

void check_without_grains(const Case& input) {
  constexpr const char* kIdle = "applies only to grains. Add a [[grains]], or remove it.";
  if (input.granular) refuse(input, "granular", kIdle);
  if (input.wind) refuse(input, "wind", kIdle);
  if (input.domain && input.domain->periodic != Periodic::kNone && !input.has_flow())
    refuse(input, "domain.periodic", "applies only to fills and grains. Add some, or remove it.");
}

void check_in_continuum(const Case& input) {
  if (input.wakes())
    refuse(input, "grains.0", "cannot wake a layer. Give the bed as a fill, or use blocks.");
  if (input.granular && input.granular->shake != Vec3{})
    refuse(input, "granular.shake", "would not shake the points. Give a record in [shaking].");
  if (input.grid && input.grid->may_sleep)
    refuse(input, "grid.sleep", "is not possible with grains, which wake no points. Remove it.");
  if (input.domain && input.domain->periodic != Periodic::kNone)
    refuse(input, "domain.periodic", "cannot join the sides for grains in a continuum. Remove it.");
}

void check_grading(const Case& input, const GrainsEntry& entry, const std::string& key) {
  const std::vector<std::vector<double>>& rows = entry.grading.values;
  if (rows.empty()) return;
  if (rows.front()[1] != 0 || rows.back()[1] != 1)
    refuse(input, key, "must begin with a share of 0 and end with one of 1, not in per cent.");
  if (rows.front()[0] < 1e-6) refuse(input, key, "has a diameter under 1e-6 m. Raise it.");
  for (std::size_t n = 1; n < rows.size(); ++n) {
    if (rows[n][0] <= rows[n - 1][0] || rows[n][1] < rows[n - 1][1])
      refuse(input, key, "must have rising diameters, and shares that never fall. Sort it.");
  }
}

}  // namespace

void check_grains(const Case& input) {
  if (!input.has_grains()) {
    check_without_grains(input);
    return;
  }
  if (input.has_points()) check_in_continuum(input);
  if (input.is_staged)
    refuse(input, "grains.0", "cannot be part of a case with stages. Run them apart.");
  if (input.ensemble.runs > 1)
    refuse(input, "ensemble.runs",
           "is above 1, but grains do not differ between runs. Vary run.seed in a study.");
  constexpr std::size_t kMostLots = 1000;
  if (input.grains.size() > kMostLots)
    refuse(input, fmt::format("grains.{}", kMostLots),
           fmt::format("is past the {} that a case can have.", kMostLots));
  int lids = 0;
  for (int n = 0; const GrainsEntry& entry : input.grains) {
    const std::string key = fmt::format("grains.{}", n++);
    check_grading(input, entry, key + ".grading");
    if (entry.population.motion == grains::MotionType::kLid && ++lids > 1)
      refuse(input, key + ".motion", "makes a second lid, and a case has one at most.");
  }
}

}  // namespace scree::io
