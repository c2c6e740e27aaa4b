#include "scree/api/prepared_case.hpp"

#include <fmt/format.h>

#include "scree/api/console.hpp"
#include "scree/api/memory_forecast.hpp"
#include "scree/api/resources.hpp"
#include "scree/io/case/load_grains.hpp"
#include "scree/solver/core/task.hpp"
#include "scree/solver/driver/modules.hpp"

namespace scree::api {
namespace {

// With fewer of each, a rank spends more of a step on its halo than it saves the others.
constexpr double kPointsPerRank = 10'000;

// Likewise.
constexpr double kBlocksPerRank = 1000, kGrainsPerRank = 3000;

double points_in_boxes(const io::Case& input) {
  // A woken patch is enough for a few ranks.
  double points = input.wakes() ? 4 * kPointsPerRank : 0;
  for (const io::FillEntry& entry : input.fills) {
    // Other shapes are known only once the terrain is read, and are seldom small.
    if (entry.fill.box.empty()) return kInfinity;
    const double spacing = input.grid->cell / static_cast<double>(input.grid->points_per_edge);
    const Box box = input.domain ? intersection(entry.fill.box, input.domain->box) : entry.fill.box;
    if (box.volume() == 0) continue;
    const Vec3 along = box.size() / spacing;
    points += along.x * along.z * (input.domain && input.domain->plane_strain ? 1 : along.y);
  }
  return points;
}

double grains_named(const io::Case& input) {
  double grains = 0;
  for (const io::GrainsEntry& entry : input.grains) {
    if (entry.file) return kInfinity;
    const double held =
        entry.population.box.volume() / pow(io::grading_of(entry).back().diameter, 3);
    grains += entry.population.count ? static_cast<double>(*entry.population.count) : held;
  }
  return grains;
}

bool gains_from_ranks(const io::StageEntry& stage) {
  constexpr double kFewestParticles = 2e4;
  const double particles =
      static_cast<double>(stage.erosion.iterations) * static_cast<double>(stage.erosion.particles);
  return stage.runs.value_or(1) > 1 ||
         (stage.action == io::Action::kErode && particles >= kFewestParticles);
}

// Collective. The bytes that each rank can still take.
double memory_of_a_rank(const Communicator& ranks) {
  return ranks.min(min(free_node_memory() / ranks.size_on_node(), free_address_space()));
}

}  // namespace

std::string PreparedCase::named(const std::string& message) const {
  return fmt::format("{}: {}{}", input.file.string(), message, message.ends_with('.') ? "" : ".");
}

Warn PreparedCase::named(const Warn& warn) const {
  return [this, warn](const std::string& message) { warn(named(message)); };
}

std::unique_ptr<const PreparedCase> prepare_case(const std::filesystem::path& case_file,
                                                 std::span<const std::string> settings,
                                                 const Warn& warn, const Communicator& ranks) {
  io::Case input;
  ranks.fail_together([&] { input = io::read_case(case_file, settings); });
  if (input.is_staged)
    refuse(input, "stage",
           "cannot be part of a study. Run the case, and study the case.toml of one of its falls.");
  return prepare_case(std::move(input), warn, ranks);
}

std::unique_ptr<const PreparedCase> prepare_case(io::Case input, const Warn& warn,
                                                 const Communicator& ranks,
                                                 const AfterReading& after_reading) {
  std::optional<Task> task(std::in_place, "Reading the case's files");
  auto prepared = std::make_unique<PreparedCase>();
  prepared->input = std::move(input);
  const double memory = prepared->input.land ? memory_of_a_rank(ranks) : kInfinity;
  prepared->loaded = io::load_case(prepared->input, warn, ranks, memory);
  const SavedState* saved =
      after_reading ? after_reading(prepared->input, prepared->loaded) : nullptr;
  task.emplace("Building the scene");
  Scene& scene = prepared->loaded.scene;
  const Warn named = prepared->named(warn);
  // Layers move only once something has disturbed them.
  const bool has_only_layers = !scene.mantle.empty() && scene.fills.empty();
  if (scene.blocks.empty() && (has_only_blocks(scene) || has_only_layers))
    named("nothing will move, as the case has no [[block]] and no [[fill]]");
  try {
    ranks.fail_together([&] {
      prepared->world = make_world(scene, named, &ranks);
      prepared->release_sampler = std::make_unique<ReleaseSampler>(prepared->loaded.recipes, scene,
                                                                   *prepared->world, named, saved);
      scene.blocks = prepared->release_sampler->sample(prepared->input.ensemble.show, named);
      prepared->forecasts = forecast(scene, *prepared->world, named);
    });
  } catch (const Error& error) {
    throw prepared->named(error);
  }
  return prepared;
}

PreparedLand prepare_land(io::Case input, const Warn& warn, const Communicator& ranks) {
  const Task task("Making the land");
  const double memory = memory_of_a_rank(ranks);
  io::LoadedCase ground = io::read_ground(input, warn, ranks);
  std::optional<io::LoadedLand> land;
  std::vector<io::LoadedStage> stages;
  ranks.fail_together([&] {
    land = io::make_land(input, ground, warn, memory);
    for (std::size_t n = 0; n < input.stages.size(); ++n) {
      stages.push_back(io::make_stage(input, n, *land, warn));
      if (input.stages[n].action == io::Action::kErode)
        io::require_erodible(input, n, stages.back().erosion, land->stacks, memory);
    }
  });
  // A fault in the files of a fall should show now, and not after hours of erosion.
  if (std::ranges::count(input.stages, io::Action::kFall, &io::StageEntry::action) > 0)
    io::finish_loading(input, warn, ranks, ground);
  return {std::move(input), std::move(*land), std::move(stages), memory};
}

int choose_team_size(const PreparedCase& prepared, const Communicator& ranks, const Warn& warn) {
  const io::EnsembleSettings& ensemble = prepared.input.ensemble;
  int size = ensemble.runs == 1 ? ranks.size() : 1;
  const auto shortage = [&] { return memory_shortage(prepared, ranks.size_on_node(), size); };
  if (ensemble.runs > 1 && prepared.divides_a_run()) {
    // The team's size changes the rounding, so it grows only where the memory requires that.
    size = static_cast<int>(ensemble.ranks_per_run.value_or(1));
    while (!ensemble.ranks_per_run && size < ranks.size() &&
           (ranks.size() % size != 0 || ranks.any(shortage().has_value())))
      ++size;
    if (ranks.size() % size != 0) {
      throw bad_input(
          fmt::format("{} is {}, which does not divide the {} ranks. Change one of them.",
                      prepared.input.place("ensemble.ranks_per_run"), size, ranks.size()));
    }
    if (ranks.size() > size * ensemble.runs) {
      warn(prepared.named(
          fmt::format("{} runs keep only {} of the {} ranks busy. Raise ensemble.ranks_per_run",
                      ensemble.runs, size * ensemble.runs, ranks.size())));
    }
  }
  ranks.fail_together([&] {
    if (const auto cause = shortage()) throw bad_input(*cause);
  });
  return size;
}

// Ranks that share a GPU take turns on it, and each reserves gigabytes for its threads' stacks.
int most_useful_ranks() {
  const std::string backend = backend_name();
  const bool is_gpu = backend.ends_with("Cuda") || backend.ends_with("HIP");
  return is_gpu ? 1 : usable_cores();
}

int useful_ranks(const io::Case& input) {
  // Any other backend spreads over the machine by itself.
  const bool is_serial = backend_name().ends_with("Serial");
  if (std::ranges::any_of(input.stages, gains_from_ranks)) return is_serial ? usable_cores() : 1;
  if (input.ensemble.runs > 1) {
    const double blocks = blocks_in(input).all();
    const bool is_large = input.has_points() || blocks >= kBlocksPerRank;
    const std::int64_t team = is_large ? input.ensemble.ranks_per_run.value_or(1) : 1;
    // The runs of a few blocks have no work for threads.
    const bool spreads = !is_serial && (blocks == 1 || is_large);
    const std::int64_t teams = spreads ? 1 : most_useful_ranks() / team;
    return static_cast<int>(team * clamp<std::int64_t>(teams, 1, input.ensemble.runs));
  }
  if (!is_serial) return 1;
  const double wanted =
      std::round(points_in_boxes(input) / kPointsPerRank + blocks_in(input).all() / kBlocksPerRank +
                 grains_named(input) / kGrainsPerRank);
  return static_cast<int>(clamp<double>(wanted, 1, usable_cores()));
}

}  // namespace scree::api
