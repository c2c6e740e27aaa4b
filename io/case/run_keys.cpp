// The keys of how a case is run and recorded.
#include "scree/io/case/keys.hpp"

namespace scree::io {

Keys run_keys(RunSettings& run, bool is_staged) {
  return {
      Key{"duration", &run.duration, "s", "Simulated time. With stages, only falls need it"}
          .in(is_staged ? kNotNegative : kPositive)
          .required(!is_staged),
      Key{"step", &run.step, "s", "Longest step for blocks"}.in(kPositive).otherwise(
          "chosen by the solver"),
      Key{"seed", &run.seed, "", "Decides all that is random"},
      Key{"gravity", &run.gravity, "m/s²", "Acceleration of free fall"},
      Key{"stop_at_rest", &run.stop_at_rest, "",
          "End once all blocks and points have been slower than 1 cm/s for 0.5 s"},
      Key{"contacts", one_of(run.contacts, {"automatic", "exact", "crowd"}), "",
          "[The method](fragments.md#crowds) for blocks. Automatic is exact for up to 32. What is "
          "cut, held, fixed or breaks is always a crowd"},
      Key{"sweeps", &run.sweeps, "", "Over a crowd's contacts in a step, at most"}.in(
          {.low = 4, .high = 10000}),
      Key{"sleep", &run.may_sleep, "",
          "Grains, and a crowd's blocks, are not stepped while at rest"},
  };
}

Keys keys_of(EnsembleSettings& ensemble) {
  return {
      Key{"runs", &ensemble.runs, "", "How often the scene is repeated with other draws"}.in(
          {.low = 1, .high = 1e9}),
      Key{"ranks_per_run", &ensemble.ranks_per_run, "",
          "With several runs of points or of a crowd, the ranks that share one run"}
          .in({.low = 1, .high = 1e6})
          .otherwise("as few as fit the memory"),
      Key{"draw_grounds", &ensemble.draws_grounds, "",
          "Each run draws what its blocks and points feel of each ground, within [its "
          "spread](ground.md#uncertainty)"},
      Key{"show", &ensemble.show, "", "The run that `history.csv`, frames and Catalyst show"}.in(
          kNotNegative),
  };
}

Keys keys_of(MapSettings& maps) {
  return {
      Key{"wanted", &maps.wanted, "", "False saves their time and memory"},
      Key{"cell", &maps.cell, "m", "Edge of a cell"}.in(kPositive).otherwise(
          "the raster's own grid, or a round size"),
      Key{"least_depth", &maps.least_depth, "m", "A shallower flow or deposit is left off the maps"}
          .in(kPositive)
          .otherwise("a fortieth of `grid.cell`"),
  };
}

Keys keys_of(OutputSettings& output) {
  return {
      Key{"frames", &output.frames, "s", "Between frames for ParaView; 0 is off"}.in(kNotNegative),
      Key{"history", &output.history, "s",
          "Between rows of `history.csv`; 0 leaves only the first and the last"}
          .in(kNotNegative),
      Key{"trajectories", &output.trajectories, "s", "Between rows of `trajectories.csv`; 0 is off"}
          .in(kNotNegative),
      Key{"probes", &output.probes, "s",
          "Between rows of `probes.csv`; 0 leaves only the first and the last"}
          .in(kNotNegative),
      Key{"impacts", &output.impacts, "m/s",
          "Impacts that are faster along the normal go to `impacts.csv`"}
          .in(kNotNegative)
          .otherwise("no such file"),
      Key{"traced_runs", &output.traced_runs, "",
          "Only the first so many runs write trajectories and impacts"}
          .in({.low = 1})
          .otherwise("all"),
      Key{"points.stress", &output.points.stress, "", "Points show their stress"},
      Key{"points.plastic_strain", &output.points.plastic_strain, "",
          "And their plastic strain, which takes 8 bytes of each"},
      Key{"points.displacement", &output.points.displacement, "",
          "And their displacement, which takes 24 bytes of each"},
      Key{"points.state", &output.points.state, "",
          "And their velocity gradient, and the variables of their material's law"},
      Key{"points.strain", &output.points.strain, "", "The elastic strain is among those"}.only(
          {"with `points.state`", output.points.state}),
  };
}

Keys keys_of(CheckpointSettings& checkpoint) {
  return {
      Key{"every", &checkpoint.every, "s",
          "Simulated time between checkpoints, with one more at the end; 0 is off"}
          .in(kNotNegative),
      Key{"wall_time", &checkpoint.wall_time, "s",
          "With several runs or with erosion, wall time between checkpoints, with one more at the "
          "end; 0 is off"}
          .in(kNotNegative),
  };
}

Keys keys_of(CatalystSettings& catalyst) {
  return {
      Key{"scripts", &catalyst.scripts, "", "As ParaView exports them; an empty list is off"}
          .required(),
      Key{"every", &catalyst.every, "s",
          "Simulated time between calls; 0 leaves only the first and the last"}
          .in(kNotNegative),
  };
}

}  // namespace scree::io
