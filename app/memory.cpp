// Whether a case fits into the memory that is free.
#include <fmt/core.h>

#include "scree/app/console.hpp"
#include "scree/app/machine.hpp"
#include "scree/app/prepared_case.hpp"

namespace scree::app {

std::optional<std::string> memory_shortage(const PreparedCase& prepared, int on_node,
                                           int team_size) {
  const Forecast& needs = prepared.needs;
  const double per_rank = (needs.point_bytes + needs.grain_bytes) / team_size + needs.shared_bytes;
  const double free = min(free_node_memory(), free_address_space() * on_node);
  const double needed = per_rank * on_node;
  if (needed <= free) return std::nullopt;
  std::string cure =
      "Every rank holds the terrain's meshes: crop or coarsen them, or use fewer ranks.";
  if (needs.point_bytes / team_size > needs.shared_bytes) {
    cure = fmt::format(
        "It has about {:.3g} points: enlarge grid.cell, shrink the fills, or use more machines.",
        needs.points);
  } else if (needs.grain_bytes > needs.shared_bytes) {
    cure = fmt::format(
        "Its [[grains]] are about {:.3g}: enlarge their diameter, or shrink their fills.",
        needs.grains);
  }
  return prepared.named(
      fmt::format("the case needs about {} of memory on this machine, but {} is available. {}",
                  bytes_text(needed), bytes_text(free), cure));
}

}  // namespace scree::app
