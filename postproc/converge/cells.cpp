#include "scree/postproc/converge/cells.hpp"

#include <fmt/format.h>

#include <numeric>

namespace scree::converge {
namespace {

// Celik et al. ask for more than 1.3, so that the changes stand out from other errors.
constexpr double kUsualRatio = 1.5;

int dimensions_of(const io::Case& input) {
  return input.domain && input.domain->plane_strain ? 2 : 3;
}

// The longest length that is a whole number of the case's cells, and of which the distances between
// opposite walls are multiples. It is 0 if there is none.
double common_length(const io::Case& input) {
  if (!input.domain || input.domain->walls == Wall::kOpen) return 0;
  std::int64_t common = 0;
  for (int axis = 0; axis < dimensions_of(input) - 1; ++axis) {
    const double cells = input.domain->box.size()[axis] / input.grid->cell;
    if (fabs(cells - std::round(cells)) < 1e-6) common = std::gcd(common, std::llround(cells));
  }
  return static_cast<double>(common) * input.grid->cell;
}

// Without the digits that round-off leaves in a product such as 0.1 times 1.5.
double tidied(double value) { return std::strtod(fmt::format("{:.12g}", value).c_str(), nullptr); }

}  // namespace

void require_refinable(const io::Case& input) {
  if (input.is_staged) {
    refuse(input, "stage",
           "cannot be run on three cells. Run the case, and converge the case.toml of one of its "
           "falls.");
  }
  if (!input.grid || !input.has_points()) {
    refuse(input, "grid",
           "is what scree converge refines, but this case has no material points. For blocks or "
           "grains, vary their step with scree study.");
  }
  if (input.ensemble.runs > 1) {
    refuse(input, "ensemble.runs",
           "is above 1, but scree converge compares single runs. Add --set ensemble.runs=1.");
  }
}

Triple cells_for(const io::Case& input, std::optional<double> ratio, int finer) {
  // A wall between two grid lines would add an error that comes and goes with the cell.
  constexpr double kLargestShift = 0.05;
  const double length = ratio ? 0 : common_length(input);
  Triple cells;
  for (int n = 0; n < 3; ++n) {
    const int coarser = 2 - finer - n;
    const double wanted = input.grid->cell * std::pow(ratio.value_or(kUsualRatio), coarser);
    const double fitted = length / max(std::round(length / wanted), 1.0);
    cells[n] = coarser == 0 ? input.grid->cell
                            : tidied(fabs(fitted / wanted - 1) <= kLargestShift ? fitted : wanted);
  }
  return cells;
}

std::vector<std::string> settings_for(const io::Case& input, double cell) {
  std::vector<std::string> settings;
  if (const GridSettings& own = *input.grid; cell != own.cell) {
    settings.push_back(fmt::format("grid.cell={}", cell));
    if (own.step)
      settings.push_back(fmt::format("grid.step={}", tidied(*own.step * cell / own.cell)));
  }
  // A peak needs more than the first and the last row.
  if (!input.probes.empty() && input.output.probes == 0)
    settings.push_back(fmt::format("output.probes={}", io::OutputSettings().probes));
  // ParaView can start only once.
  if (input.catalyst) settings.emplace_back("catalyst.scripts=[]");
  return settings;
}

double relative_work(const io::Case& input, const Triple& cells) {
  double work = 0;
  for (const double cell : cells)
    work += std::pow(input.grid->cell / cell, dimensions_of(input) + 1);
  return work;
}

}  // namespace scree::converge
