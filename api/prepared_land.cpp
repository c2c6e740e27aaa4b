#include "scree/api/prepared_land.hpp"

#include "scree/api/prepared_case.hpp"
#include "scree/solver/core/task.hpp"

namespace scree::api {

PreparedLand prepare_land(io::Case input, const Warn& warn, const Communicator& ranks) {
  const Task task("Making the land");
  const double memory = memory_of_a_rank(ranks);
  io::Model ground = io::read_ground(input, warn, ranks);
  std::optional<io::LandModel> land;
  std::vector<io::StageModel> stages;
  ranks.fail_together([&] {
    land = io::make_land(input, ground, warn, memory);
    for (std::size_t n = 0; n < input.stages.size(); ++n) {
      stages.push_back(io::make_stage(input, n, *land, warn));
      if (input.stages[n].action == io::Action::kErode)
        io::require_erodible(input, n, stages.back().erosion, land->stacks, memory);
    }
  });
  // So that a fault in the falls' files shows now, and not after hours of erosion.
  if (std::ranges::count(input.stages, io::Action::kFall, &io::StageEntry::action) > 0)
    io::complete_model(input, warn, ranks, ground);
  return {std::move(input), std::move(*land), std::move(stages), memory};
}

}  // namespace scree::api
