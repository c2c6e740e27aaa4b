// The keys of a validation file.
#include "scree/io/case/keys.hpp"
#include "scree/io/case/schema.hpp"

namespace scree::io {
namespace {

Keys size_keys(SizedSettings& settings) {
  return {
      Key{"set", &settings.both, "", "Each `KEY=VALUE` changes the case"},
      Key{"quick", &settings.quick, "", "Likewise, without `--full`"},
      Key{"full", &settings.full, "", "Likewise, with `--full`"},
      Key{"slow", &settings.is_slow, "", "It runs only with `--full`"},
  };
}

Keys target_keys(Check& check) {
  const bool is_exact = check.observed || check.like || check.value;
  const Condition exact{"with `observed`, `like` or `value`", is_exact};
  return {
      Key{"basis", one_of(check.basis, {std::begin(kBasisNames), std::end(kBasisNames)}), "",
          "Of the target: measurements, a law fitted to them, another program, or words. The last "
          "can only be plausible"},
      Key{"observed", &check.observed, "", "The NAME of an `[observed.NAME]`"},
      Key{"like", &check.like, "",
          "The NAME of an earlier check, whose simulated values stand for those"}
          .only({"without `observed`", !check.observed}),
      Key{"value", &check.value, "", "The target, as one number"}.only(
          {"without those two", !check.observed && !check.like}),
      Key{"between", &check.between, "", "The target, as a range"}.only(
          {"without those three", !is_exact}),
      Key{"most", &check.most, "", "The target, as an upper bound"}.only(
          {"without those four", !is_exact && !check.between}),
      Key{"below", &check.below, "",
          "The NAME of an earlier check, whose number it must be under, beyond chance"}
          .only({"without those five", !is_exact && !check.between && !check.most})
          .otherwise("no target: it is only shown"),
      Key{"within", &check.within, "", "The tolerance, in the unit of the error"}
          .in(kPositive)
          .only(exact)
          .required(!check.within_share),
      Key{"within_share", &check.within_share, "", "The tolerance, as a share of the target"}
          .in(kPositive)
          .only({"in place of `within`", is_exact && !check.within}),
      Key{"fitted", &check.fitted, "", "What was calibrated on this target"}.otherwise(
          "it is a prediction"),
      Key{"known_miss.reason", &check.miss_reason, "", "Why it misses, and what was tried"},
      Key{"known_miss.error", &check.miss_error, "",
          "The error that it may not exceed, measured as the tolerance is"}
          .in(kPositive)
          .only({"with `known_miss.reason`", check.miss_reason.has_value()})
          .required(),
      Key{"note", &check.note, "", "For the report"},
  };
}

}  // namespace

std::vector<Key> top_level_keys(Validation& site) {
  return Keys{
             Key{"format", &site.format, "", "Version of the validation format"}.in(
                 {.low = 1, .high = 1}),
             Key{"title", &site.title, "", "Of the test"}.required(),
             Key{"source", &site.source, "", "Who observed it, and where that is told"}.required(),
             Key{"reconstruction", &site.is_reconstruction, "",
                 "The case is built from a description, and not from a survey"},
             Key{"needs", &site.needs, "", "Paths of outside data, without which it is skipped"},
             Key{"data", &site.data, "", "Where to get what is absent"},
             Key{"axis", &site.axis, "m",
                 "Run-out counts from its first point, and `lateral` to the left of the way to its "
                 "last"}
                 .in({.low = 2})
                 .otherwise("each block's start, and the x axis"),
             Key{"case", &site.case_file, "", "A case file"}
                 .only({"without `survey`", !site.survey_file})
                 .otherwise("the `case.toml` beside it"),
             Key{"survey", &site.survey_file, "",
                 "[A survey file](survey.md), which makes the case. Settings then change the "
                 "survey"},
         } +
         size_keys(site.settings);
}

Keys keys_of(Variant& variant) {
  return Keys{Key{"case", &variant.case_file, "", "A case file"}.otherwise("the top level's")} +
         size_keys(variant.settings);
}

Keys keys_of(Dataset& dataset) {
  const Condition with_file{"with `file`", dataset.file.has_value()};
  return Keys{Key{"file", &dataset.file, "",
                  "[A layer](input-files.md#layers) of stops, or a table of numbers"}
                  .otherwise("not at hand, unless there are `values`")} +
         layer_keys(dataset.options, with_file) + column_keys(dataset.table, with_file) +
         Keys{Key{"shift", &dataset.shift, "", "Is then added to a curve's first column"}.only(
                  with_file),
              Key{"values", &dataset.values, "", "In place of a file"}.only(
                  {"without `file`", !dataset.file})};
}

Keys keys_of(Check& check) {
  return Keys{
             Key{"title", &check.title, "", "In the table"}.required(),
             Key{"variant", &check.variant, "", "The NAME of a `[variant.NAME]`"}.otherwise(
                 "the case itself"),
             Key{"of", &check.of, "", "[A quantity](validate.md#quantities)"}
                 .only({"without `over`", check.over.empty()})
                 .required(),
             Key{"over", &check.over, "",
                 "The NAMEs of earlier checks. The number is the exponent of a power law through "
                 "theirs"},
             Key{"sizes", &check.sizes, "", "Against which it is fitted, one for each"}
                 .in(kPositive)
                 .only({"with `over`", !check.over.empty()})
                 .required(),
             Key{"by", &check.by, "", "[How it becomes one number](validate.md#comparisons)"},
             Key{"material", &check.material, "", "Whose points count"}.otherwise("all"),
             Key{"at", &check.at, "s", "The time of the frame"}
                 .in(kNotNegative)
                 .only({R"(with of "surface")", check.of == "surface"})
                 .otherwise("the end"),
             Key{"window", &check.window, "", "Only this stretch of a curve counts"}.otherwise(
                 "all"),
             Key{"level", &check.level, "", "That the curve reaches"}
                 .only({R"(with by "arrival")", check.by == "arrival"})
                 .required(),
             Key{"offset", &check.offset, "",
                 "Is taken from a simulated front or reach, to make it an advance"}
                 .only(
                     {R"(with of "front" or "reach")", check.of == "front" || check.of == "reach"}),
         } +
         target_keys(check);
}

Keys keys_of(Refinement& refinement) {
  return {
      Key{"check", &refinement.check, "", "The NAME of the check whose number is followed"}
          .required(),
      Key{"key", &refinement.keys, "", "Of the case. Several take the same value"}.required(),
      Key{"values", &refinement.values, "", "That it takes"}.required(),
      Key{"set", &refinement.settings, "", "Each `KEY=VALUE` changes the case for all of them"},
  };
}

}  // namespace scree::io
