#include <fmt/format.h>

#include "scree/postproc/hazard/confidence.hpp"
#include "scree/postproc/report/parts.hpp"

namespace scree::report {
namespace {

auto grouped(std::int64_t count) { return fmt::group_digits(count); }

bool can_bound(int per_cent, std::int64_t samples) {
  return samples > 0 && hazard::percentile_interval(per_cent, samples).high <= samples;
}

std::int64_t samples_to_bound(int per_cent) {
  std::int64_t samples = 1;
  while (!can_bound(per_cent, samples)) ++samples;
  return samples;
}

std::string early_end(const Folder& folder) {
  const Json& summary = folder.summary();
  const io::Case& input = folder.input();
  constexpr const char* kLoss =
      "This report shows what had been recorded, without hazard maps, shares or design values.";
  if (summary.is_null()) {
    return fmt::format("The run has not ended: it was killed, or is still going on. {}", kLoss);
  }
  const std::string when =
      input.ensemble.runs > 1
          ? fmt::format("after {} of {} runs", grouped(summary["runs"]),
                        grouped(input.ensemble.runs))
          : fmt::format("at {:.4g} of {:g} s", summary["time"].get<double>(), input.run.duration);
  if (folder.status() == "failed")
    return fmt::format("The run failed {}. {} The cause: {}", when, kLoss,
                       summary.value("error", "unknown"));
  return fmt::format("The run was interrupted {}. {} Finish it with scree run --restart.", when,
                     kLoss);
}

void add_fates(const Json& blocks, std::vector<std::string>& said) {
  const auto tell = [&](const char* fate, const char* which, const char* so) {
    if (blocks.value(fate, 0) == 0) return;
    said.push_back(fmt::format("Blocks {}: {} of {}. {}", which, grouped(blocks[fate]),
                               grouped(blocks["released"]), so));
  };
  tell("moving", "still moving at the end",
       "The results miss the rest of their way. Lengthen run.duration.");
  tell("exited", "that left the terrain or the domain", "They go farther than is shown.");
  tell("lost", "that were lost in gaps inside the terrain",
       "The rest of their way is unknown: shares leave them out, and the maps beyond are too low. "
       "Close the gaps.");
}

void add_scarcity(const Json& line, std::vector<std::string>& said) {
  const std::int64_t samples = line["samples"];
  const int per_cent = can_bound(95, samples) ? 99 : 95;
  if (samples == 0 || can_bound(per_cent, samples)) return;
  said.push_back(fmt::format(
      "Too few blocks reach \"{}\" to bound the {}th percentiles there: {}, where that takes {}. "
      "Raise ensemble.runs.",
      line["name"].get<std::string>(), per_cent, samples, samples_to_bound(per_cent)));
}

}  // namespace

std::vector<std::string> caveats(const Folder& folder, const Json& parts) {
  if (!folder.is_complete()) return {early_end(folder)};
  std::vector<std::string> said;
  const Json& blocks = folder.summary()["blocks"];
  add_fates(blocks, said);
  const io::Case& input = folder.input();
  const bool has_loose_matter = input.has_flow() || input.has_grains();
  if (has_loose_matter && (!input.observers.empty() || !input.zones.empty()) &&
      !folder.has("flows.csv"))
    said.emplace_back(
        "Lines and zones count blocks alone. Sand, soil or water may have got there too.");
  if (has_loose_matter && !input.fences.empty())
    said.emplace_back(
        "A flow cannot break a fence here. Check that each bears the load that is shown.");
  const std::int64_t runs = folder.input().ensemble.runs;
  if (blocks["released"] > 0 && !can_bound(95, runs)) {
    said.push_back(
        runs == 1
            ? "This is a single run, which is too few to show how falls scatter. Raise "
              "ensemble.runs."
            : fmt::format("{} runs are too few to show rare falls: it takes {} to bound a 95th "
                          "percentile. Raise ensemble.runs.",
                          runs, samples_to_bound(95)));
  }
  for (const Json& line : parts["lines"]) add_scarcity(line, said);
  return said;
}

std::vector<std::string> hints(const Folder& folder) {
  const io::Case& input = folder.input();
  const bool has_blocks = input.has_blocks();
  std::vector<std::string> said;
  const auto hint = [&](bool applies, const char* text) {
    if (applies) said.emplace_back(text);
  };
  hint(has_blocks && input.output.trajectories == 0,
       "Set output.trajectories, as to 0.05, for paths, bounces, and speed and spin against the "
       "height of fall.");
  hint(has_blocks && input.output.trajectories > 0 && !input.output.impacts,
       "Set output.impacts, as to 1, to mark the impacts in the section.");
  hint(!input.fills.empty() && input.output.frames == 0,
       "Set output.frames, as to 0.1, for profiles of sand and water over time, and a map of their "
       "change.");
  hint(has_blocks && input.ensemble.runs > 1 && !input.maps.wanted,
       "Set maps.wanted to true for hazard maps.");
  hint(input.output.history == 0, "Set output.history, as to 0.01, for energy and mass over time.");
  return said;
}

}  // namespace scree::report
