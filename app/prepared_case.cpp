#include "scree/app/prepared_case.hpp"

#include <fmt/core.h>

#include "scree/app/console.hpp"
#include "scree/app/machine.hpp"

namespace scree::app {
namespace {

// With fewer, a rank spends more of a step on its halo than it saves the others.
constexpr double kPointsPerRank = 10'000;

double points_in_boxes(const io::Case& input) {
  double points = 0;
  for (const io::FillEntry& entry : input.fills) {
    const double spacing = input.grid->cell / static_cast<double>(input.grid->points_per_edge);
    const Box box = input.domain ? intersection(entry.fill.box, input.domain->box) : entry.fill.box;
    if (box.volume() == 0) continue;
    const Vec3 along = box.size() / spacing;
    points += along.x * along.z * (input.domain && input.domain->plane_strain ? 1 : along.y);
  }
  return points;
}

}  // namespace

std::string PreparedCase::named(const std::string& message) const {
  return fmt::format("{}: {}{}", input.file.string(), message, message.ends_with('.') ? "" : ".");
}

Warn PreparedCase::named(const Warn& warn) const {
  return [this, warn](const std::string& message) { warn(named(message)); };
}

PreparedCase prepare_case(const std::filesystem::path& case_file,
                          std::span<const std::string> settings, const Warn& warn) {
  PreparedCase prepared{.input = io::read_case(case_file, settings)};
  prepared.scene = io::build_scene(prepared.input, warn);
  if (prepared.scene.blocks.empty() && prepared.scene.fills.empty()) {
    warn(prepared.named("nothing will move, as the case has no [[block]] and no [[fill]]"));
  }
  try {
    prepared.needs = forecast(prepared.scene, prepared.named(warn));
  } catch (const Error& error) {
    throw prepared.named(error);
  }
  return prepared;
}

std::optional<std::string> memory_shortage(const PreparedCase& prepared, const Ranks& ranks) {
  const Forecast& needs = prepared.needs;
  const double per_rank = needs.point_bytes / ranks.size() + needs.shared_bytes;
  const double free = min(free_node_memory(), free_address_space() * ranks.size_on_node());
  const double needed = per_rank * ranks.size_on_node();
  if (needed <= free) return std::nullopt;
  const std::string cure =
      needs.point_bytes / ranks.size() > needs.shared_bytes
          ? fmt::format(
                "It has about {:.3g} points: enlarge grid.cell, shrink the fills, or use "
                "more machines.",
                needs.points)
          : "Every rank holds the terrain: crop or coarsen it, or use fewer ranks.";
  return prepared.named(
      fmt::format("the case needs about {} of memory on this machine, but {} is available. {}",
                  bytes_text(needed), bytes_text(free), cure));
}

int useful_ranks(const io::Case& input) {
  // Any other backend spreads over the machine by itself.
  if (!backend_name().ends_with("Serial")) return 1;
  const double wanted = std::round(points_in_boxes(input) / kPointsPerRank);
  return static_cast<int>(clamp<double>(wanted, 1, usable_cores()));
}

}  // namespace scree::app
