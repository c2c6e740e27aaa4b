#include "scree/io/write/result_names.hpp"

#include <algorithm>

#include "scree/io/write/stage_tables.hpp"

namespace scree::io {

std::vector<std::string> result_names(const Case& input, bool has_maps) {
  std::vector<std::string> names;
  const auto add = [&](bool is_written, std::initializer_list<const char*> more) {
    if (is_written) names.insert(names.end(), more.begin(), more.end());
  };
  const auto has_frames = [](const StageEntry& stage) { return stage.frames > 0; };
  add(true, {"summary.json", "checkpoints/failure.h5"});
  const auto add_frames = [&](bool is_shown, const std::string& channels) {
    if (is_shown && (input.output.frames > 0 || std::ranges::any_of(input.stages, has_frames)))
      names.push_back("frames/@(" + channels + ")@(_+([0-9]).hdf|.hdf.series)");
  };
  add_frames(true, "terrain");
  if (input.is_staged) {
    add(true, {"volumes.csv", "maps/@(height|rocks|sand|water|change|cover).tif",
               "final/@(surface.hdf|surface.ply|volume.vti|water.hdf|rocks.hdf)"});
    for (std::size_t n = 0; n < input.stages.size(); ++n) {
      if (input.stages[n].action == Action::kFall)
        names.push_back(stage_folder(input, n) / "start/@(surface.hdf|rocks.json)");
    }
    return names;
  }

  const bool has_lines = !input.fences.empty() || !input.observers.empty();
  const bool has_zones = !input.zones.empty(), has_volumes = input.is_fragmental();
  const bool has_stops = has_maps || input.ensemble.runs > 1;
  const bool has_paths = input.output.trajectories > 0;
  add_frames(!input.blocks.empty() || !input.debris.empty(), "blocks");
  add_frames(!input.fences.empty() || !input.forests.empty(), "structures");
  add_frames(input.has_points(), "points");
  add_frames(input.wakes(), "soil");
  add_frames(input.has_grains(), "grains|contacts|grid");
  add(true, {"history.csv", "blocks.csv"});
  add(has_paths, {"trajectories.csv"});
  add(input.output.impacts.has_value(), {"impacts.csv", "scars.csv"});
  add(!input.probes.empty(), {"probes.csv"});
  add(has_lines, {"crossings.csv", "lines.csv", "design.csv"});
  add(has_zones, {"zones.csv"});
  add(has_stops, {"angles.csv", "stops.gpkg"});
  add(has_stops && has_paths, {"paths.gpkg", "paths.hdf"});
  add(has_maps, {"maps/@(passages|deposits|reach_probability|intensity).tif",
                 "maps/@(energy|speed|height)_@(mean|p95|p99|max).tif"});
  add(has_volumes, {"fractures.csv", "final/@(deposit.json|blocks.hdf|change.hdf)"});
  add(has_volumes && has_zones, {"zone_volumes.csv"});
  add(!input.sections.empty(), {"sections.csv"});
  add(has_volumes && has_maps, {"maps/@(loss|gain|change).tif", "envelopes.@(csv|gpkg)"});
  add(input.has_points(), {"final/points.hdf"});
  add(input.has_points() || input.has_grains(),
      {"flows.csv", "maps/flow_@(depth_max|speed_max|pressure_max|reach_probability).tif",
       "maps/@(arrival_time|deposit_depth|erosion_depth).tif"});
  add(input.wakes(), {"final/soil.hdf"});
  add(input.has_grains(), {"final/@(grains|contacts|grid).hdf"});
  return names;
}

}  // namespace scree::io
