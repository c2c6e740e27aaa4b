#include "scree/postproc/study/sand.hpp"

#include <fmt/format.h>

#include "scree/io/case/key.hpp"
#include "scree/io/case/load_grains.hpp"
#include "scree/solver/dem/grains/grading.hpp"

namespace scree::study {
namespace {

enum Column { kXx, kYy, kZz, kXy, kXz, kYz, kPacking, kShearRate };

bool is_free(const grains::Population& population) {
  return population.motion == grains::MotionType::kFree;
}

// By least squares: the value at x = 0, and the slope. It is level if all x are alike.
Vec2 line_through(const std::vector<Vec2>& points) {
  Vec2 mean;
  for (const Vec2 point : points) mean = mean + 1 / static_cast<double>(points.size()) * point;
  double rise = 0, spread = 0;
  for (const auto [x, y] : points)
    rise += (x - mean.x) * (y - mean.y), spread += square(x - mean.x);
  // Seeds alone scatter the inertial number by less.
  const double slope =
      spread > square(0.2 * mean.x) * static_cast<double>(points.size()) ? rise / spread : 0;
  return {mean.y - slope * mean.x, slope};
}

double degrees_of(double sine) { return std::asin(clamp(sine, 0.0, 0.999)) / radians(1); }

}  // namespace

double friction_angle_of(const Values& stress) {
  const double radius = std::hypot((stress[kXx] - stress[kZz]) / 2, stress[kXz]);
  const double centre = (stress[kXx] + stress[kZz]) / 2;
  return centre > 0 ? degrees_of(radius / centre) : NAN;
}

double inertial_number_of(const Values& stress, const Scene& scene) {
  const auto population = std::ranges::find_if(scene.granular.populations, is_free);
  if (population == scene.granular.populations.end()) return NAN;
  return stress[kShearRate] * grains::Grading(population->grading).mean_diameter() /
         sqrt((stress[kXx] + stress[kZz]) / 2 / population->density);
}

std::vector<std::string> results_for_sand(const io::Study& study, const io::Case& input) {
  const auto probe = std::ranges::find(input.probes, ProbeQuantity::kStress, &Probe::quantity);
  if (probe == input.probes.end() ||
      std::ranges::count_if(input.grains, is_free, &io::GrainsEntry::population) != 1)
    refuse(study, "material",
           R"(needs a case with one [[grains]] that is free, and a probe of "stress".)");
  std::vector<std::string> names;
  for (const char* what : {"inertial_number", "friction_angle", "packing"})
    names.push_back(fmt::format("probe.{}_{}.p50", probe->name, what));
  return names;
}

std::optional<std::string> sand_table(const Plan& plan, const Outcome& outcome) {
  const std::vector<std::string> names = results_for_sand(plan.study, plan.example.run);
  const double knee = Sand().inertial_number;
  std::vector<Vec2> sines, packings;
  double slowest = kInfinity, fastest = 0;
  for (const Sample& sample : outcome.samples) {
    const auto value = [&](int n) {
      const std::vector<std::string>& results = plan.study.results;
      return sample.value(0, std::ranges::find(results, names[n]) - results.begin()).value;
    };
    const double inertial = value(0);
    if (!(inertial > 1e-5) || !std::isfinite(value(1))) continue;
    sines.push_back({inertial / (inertial + knee), std::sin(radians(value(1)))});
    packings.push_back({inertial, value(2)});
    slowest = min(slowest, inertial), fastest = max(fastest, inertial);
  }
  if (sines.empty()) return std::nullopt;
  const io::GrainsEntry& entry =
      *std::ranges::find_if(plan.example.run.grains, is_free, &io::GrainsEntry::population);
  const auto [sine, rise] = line_through(sines);
  std::string table = fmt::format(
      "# Calibrated on grains in steady shear, at inertial numbers from {:.2g} to {:.2g}.\n"
      "[material.{}]\nmodel = \"sand\"\ndensity = {:.4g}\nfriction_angle = {:.1f}\n"
      "grain_size = {:.3g}\ngrain_density = {:g}\n",
      slowest, fastest, io::in_quotes(*plan.study.material),
      line_through(packings).x * entry.population.density, degrees_of(sine),
      grains::Grading(io::grading_of(entry)).mean_diameter(), entry.population.density);
  if (rise > 0)
    table += fmt::format("fast_friction_angle = {:.1f}\ninertial_number = {:g}\n",
                         degrees_of(sine + rise), knee);
  return table;
}

}  // namespace scree::study
