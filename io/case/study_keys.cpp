// The keys of a study file.
#include "scree/io/case/keys.hpp"
#include "scree/io/case/schema.hpp"

namespace scree::io {

std::vector<Key> top_level_keys(Study& study) {
  return {
      Key{"format", &study.format, "", "Version of the study format"}.in({.low = 1, .high = 1}),
      Key{"title", &study.title, "", "Of the report"},
      Key{"case", &study.case_file, "",
          "A case file, one of [element tests](element.md), or a folder with a `case.toml`"}
          .required(),
      Key{"set", &study.settings, "", "Each `KEY=VALUE` changes the case in all samples"},
      Key{"method", one_of(study.method, {std::begin(kMethodNames), std::end(kMethodNames)}), "",
          "[How the samples are chosen](studies.md#methods)"},
      Key{"samples", &study.samples, "",
          "Of a Latin hypercube; Morris's paths; Sobol's base; or of each round of a calibration"}
          .in({.low = 2, .high = 1e6})
          .only({R"(without method "grid" or "list")", !study.has_levels()})
          .otherwise("[as suits the method](studies.md#methods)"),
      Key{"rounds", &study.rounds, "", "In which the search narrows"}
          .in({.low = 1, .high = 100})
          .only({R"(with method "calibrate")", study.is_fit()}),
      Key{"seed", &study.seed, "",
          "Decides the samples and what is left out. The case's own decides the runs"},
      Key{"ranks_per_sample", &study.ranks_per_sample, "", "The ranks that share one sample"}.in(
          {.low = 1, .high = 1e6}),
      Key{"results", &study.results, "",
          "[What is measured](studies.md#results) in each sample. In a calibration, the design "
          "values that it must determine"},
      Key{"material", &study.material, "",
          "Writes `material.toml`, with [the sand that matches the case's grains]"
          "(grains.md#from-grains-to-a-continuum) under this NAME"}
          .only({R"(without method "calibrate")", !study.is_fit()}),
  };
}

Keys keys_of(Factor& factor) {
  const Condition ranged{"with `range`", factor.range.has_value()},
      listed{"without `range`", !factor.range};
  return {
      Key{"key", &factor.keys, "", "Of the case, as `--set` names it. Several take the same value"}
          .required(),
      Key{"name", &factor.given_name, "", "In the results"}.otherwise("the first key"),
      Key{"range", &factor.range, "", "Over which it is uniform"},
      Key{"log", &factor.is_logarithmic, "", "Its logarithm is uniform"}.only(ranged),
      Key{"whole", &factor.is_whole, "", "It takes only whole numbers"}.only(ranged),
      Key{"steps", &factor.steps, "", "Values that a grid or a list takes, with both ends"}
          .in({.low = 2, .high = 1e6})
          .only(ranged),
      Key{"values", &factor.values, "", "That it takes. A path is relative to the case file"}
          .only(listed)
          .required(),
      Key{"labels", &factor.labels, "", "Stand for the values in the results"}.only(listed),
  };
}

Keys keys_of(ObservedEntry& entry) {
  const Condition with_stops{"with `stops`", entry.stops.has_value()};
  const Keys first{
      Key{"name", &entry.name, "", "In the results"}.required(),
      Key{"stops", &entry.stops, "",
          "[A layer](input-files.md#layers) of the points where blocks have stopped"},
  };
  const Keys last{
      Key{"mapped", &entry.mapped, "m",
          "The polygon that was searched for stops. Neither observed nor simulated ones count "
          "outside it"}
          .in({.low = 3})
          .only(with_stops)
          .otherwise("everywhere"),
      Key{"profile", &entry.profile, "",
          "A CSV file with x and z of the last surface of sand or water"}
          .only({"without `stops`", !entry.stops}),
      Key{"along", &entry.along, "m", "The profile's x counts from the first towards the last"}
          .in({.low = 2})
          .only({"with `profile`", entry.profile.has_value()})
          .otherwise("the x axis"),
      Key{"curve", &entry.curve, "",
          "A table with two columns of an [element test](element.md#fitting-a-material): first "
          "`against`, then `of`"}
          .only({"without `stops` or `profile`", !entry.stops && !entry.profile}),
      Key{"against", &entry.against, "", "The column of the test along which the curve is read"}
          .only({"with `curve`", entry.curve.has_value()})
          .otherwise("the driven strain"),
      Key{"of", &entry.of, "",
          "A [quantity or a result](studies.md#results), as `line.toe.speed` or `points.x.p99`. "
          "For a curve, a column, as `test.NAME.q`"}
          .only({"without `stops` or `profile`", !entry.stops && !entry.profile})
          .required(),
      Key{"values", &entry.values, "", "One for each block, or each repeat of the test"}
          .only({"with `of`, and without `curve`", entry.of && !entry.curve})
          .required(),
      Key{"error", &entry.error, "",
          "The standard deviation of one measurement. Under five values or stops need it"}
          .in(kPositive)
          .otherwise("0; half a cell for a profile, and 2 % of a curve's range"),
      Key{"left_out", &entry.left_out, "",
          "The share that is kept from the fit, to test it. 1 keeps them all"}
          .in(kFraction),
      Key{"set", &entry.settings, "", "Each `KEY=VALUE` makes the case that of these observations"},
  };
  return first + layer_keys(entry.options, with_stops) +
         column_keys(entry.table, {"with `stops` or `curve`", entry.stops || entry.curve}) + last;
}

}  // namespace scree::io
