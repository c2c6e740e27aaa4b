// The keys of a file of element tests.
#include "scree/io/case/keys.hpp"
#include "scree/io/case/schema.hpp"

namespace scree::io {

std::vector<Key> top_level_keys(ElementCase& input) {
  return {
      Key{"format", &input.format, "", "Version of the format"}.in({.low = 1, .high = 1}),
      Key{"title", &input.title, "", "Of the report"},
      Key{"materials_from", &input.materials_from, "",
          "An ordinary case, whose materials can then be tested. A `[material.NAME]` here changes "
          "keys of theirs"},
  };
}

Keys keys_of(TestEntry& entry) {
  using element::kApparatusNames;
  element::Test& test = entry.test;
  const Condition by_stress{"with `stress`", test.is_stress_controlled()};
  return {
      Key{"name", &test.name, "", "Of its table of results"}.required(),
      Key{"kind", one_of(test.apparatus, {std::begin(kApparatusNames), std::end(kApparatusNames)}),
          "", "[The apparatus](element.md#tests)"},
      Key{"material", &entry.material, "", "The NAME of a solid"}.otherwise("the only one"),
      Key{"drained", &test.is_drained, "", "Otherwise it is saturated, and keeps its volume"}.only(
          {R"(with kind "triaxial" or "simple-shear")", test.shears()}),
      Key{"initial_stress", &test.initial_stress, "Pa",
          "The effective axial stress to which it is consolidated"}
          .in({.low = 0, .high = 1e10})
          .required(),
      Key{"k0", &test.k0, "", "The radial stress after consolidation, over the axial one"}
          .in({.low = 0, .high = 10})
          .only({R"(without kind "isotropic")", test.apparatus != element::Apparatus::kIsotropic})
          .otherwise("1 in a triaxial test, and else that of a bed of the material"),
      Key{"saturation", &test.saturation, "", "The share of its pores that water fills"}
          .in(kFraction)
          .only({"in a drained test", test.is_drained})
          .otherwise("0"),
      Key{"strain", &test.strains, "",
          "The driven strain goes to each of these in turn. Compression is positive, and 0.2 is "
          "20 %"}
          .only({"without `stress`", !by_stress.holds})
          .required(),
      Key{"stress", &test.stresses, "Pa",
          "The strain is driven until its stress has reached each of these in turn"},
      Key{"cycles", &test.cycles, "", "How often that list is gone through"}.in(
          {.low = 1, .high = 1e5}),
      Key{"strain_limit", &test.strain_limit, "",
          "At this strain the specimen has failed, and the test ends"}
          .in({.low = 0, .high = 0.9, .includes_low = false})
          .only(by_stress),
      Key{"rate", &test.rate, "1/s", "Of the driven strain. Only viscous laws and μ(I) feel it"}.in(
          {.low = 1e-12, .high = 1e6}),
      Key{"increment", &test.increment, "",
          "The greatest step of strain. Steps are shorter where the stress changes fast"}
          .in({.low = 1e-7, .high = 1e-3}),
  };
}

}  // namespace scree::io
