// The keys of grains, and of what acts on them.
#include "scree/io/case/keys.hpp"

namespace scree::io {
namespace {

Keys size_keys(GrainsEntry& entry) {
  const Condition fitted{R"(with shape "mesh")", entry.shape == GrainShape::kMesh};
  const Condition ungraded{"without `grading`", entry.grading.values.empty()};
  return {
      Key{"shape", one_of(entry.shape, {"sphere", "tetrahedron", "elongated", "mesh"}), "",
          "A sphere, or a rigid clump of them: four, a row, or fitted to a mesh"},
      Key{"aspect", &entry.aspect, "", "Length over thickness"}
          .in({.low = 1.05, .high = 8})
          .only({R"(with shape "elongated")", entry.shape == GrainShape::kElongated}),
      Key{"shape_file", &entry.shape_file, "", "A closed mesh, of any size"}
          .only(fitted)
          .required(),
      Key{"spheres", &entry.spheres, "", "That are fitted to it, at most"}
          .in({.low = 2, .high = 32})
          .only(fitted),
      Key{"grading", &entry.grading, "m",
          "A sieve curve. The shares are of the mass, and rise from 0 to 1"},
      Key{"diameter", &entry.diameter, "m", "Of the sphere of equal volume"}
          .in({.low = 1e-6, .high = 1e3})
          .only(ungraded)
          .required(),
      Key{"spread", &entry.spread, "", "The diameters reach this share of it to either side"}
          .in({.low = 0, .high = 0.9})
          .only(ungraded),
  };
}

Keys contact_keys(grains::Population& population) {
  return {
      Key{"density", &population.density, "kg/m³", "Of the solid"}.in(kPositive),
      Key{"young", &population.young, "Pa",
          "[Sets the contacts' stiffness](grains.md#contacts), and so the step"}
          .in(kPositive),
      Key{"friction", &population.friction, "", "Between grains. Of two kinds, the lower holds"}.in(
          kNotNegative),
      Key{"rolling_friction", &population.rolling_friction, "",
          "The moment that resists turning, over the normal force and the reduced radius"}
          .in(kFraction),
      Key{"restitution", &population.restitution, "", "Of a straight collision"}.in(
          {.low = 0.2, .high = 1}),
      Key{"moisture", &population.moisture, "", "The mass of their water over their own"}.in(
          {.low = 0, .high = 0.1}),
  };
}

Keys place_keys(GrainsEntry& entry) {
  grains::Population& population = entry.population;
  const bool is_poured = population.placing == grains::Placing::kPoured;
  return {
      Key{"file", &entry.file, "", "A closed mesh to fill"},
      up_key(entry.up).only({"with `file`", entry.file.has_value()}),
      Key{"box", &population.box, "m", "Lowest and highest corner"}
          .only({"without `file`", !entry.file})
          .required(),
      Key{"placing", one_of(population.placing, {"packed", "loose", "poured"}), "",
          "Stacked so that they touch; apart, to fall; or apart, and again whenever they have "
          "left"},
      Key{"count", &population.count, "", "How many. Pouring needs it"}
          .in({.low = 1, .high = 2e9})
          .required(is_poured)
          .otherwise("all that fit"),
      Key{"velocity", &population.velocity, "m/s", "At the start. Those that are not free keep it"},
      Key{"motion", one_of(population.motion, {"free", "fixed", "lid"}), "",
          "Fixed grains make a rough wall. Those of a lid also rise and sink, as one"}
          .only({R"(without placing "poured")", !is_poured}),
      Key{"pressure", &population.pressure, "Pa",
          "With which it presses down, over its box in plan"}
          .in(kPositive)
          .only({R"(with motion "lid")", population.motion == grains::MotionType::kLid})
          .required(),
  };
}

}  // namespace

Keys keys_of(GrainsEntry& entry) {
  return size_keys(entry) + contact_keys(entry.population) + place_keys(entry);
}

Keys keys_of(grains::Settings& settings) {
  return {
      Key{"step", &settings.step, "s", "Step for grains"}.in(kPositive).otherwise(
          "a fifteenth of the shortest contact"),
      Key{"cell", &settings.cell, "m", "Of the grid onto which results are averaged"}
          .in(kPositive)
          .otherwise("four mean diameters"),
      Key{"surface_tension", &settings.surface_tension, "N/m", "Of the water"}.in(kPositive),
      Key{"contact_angle", &settings.contact_angle, "degrees", "Of the water on a grain"}.in(
          {.low = 0, .high = 90, .includes_high = false}),
      Key{"spreading_time", &settings.spreading_time, "s",
          "In which two grains that touch lose all but 1/e of their difference in moisture"}
          .in(kPositive),
      Key{"shake", &settings.shake, "m",
          "The amplitude with which terrain, domain and fixed blocks swing. Results are seen from "
          "them"},
      Key{"frequency", &settings.frequency, "Hz", "Of that"}.in(kPositive).only(
          {"with `shake`", settings.shake != Vec3{}}),
  };
}

Keys keys_of(WindEntry& entry) {
  grains::Wind& wind = entry.wind;
  const Condition with_file{"with `file`", entry.flow.file.has_value()};
  return {
      Key{"velocity", &wind.velocity, "m/s", "Wherever no file tells"},
      Key{"file", &entry.flow.file, "",
          "[A velocity field](erosion.md#flows): a raster, or a VTK file"},
      Key{"array", &entry.flow.array, "", "Its name in a VTK file"}.only(with_file),
      Key{"offset", &entry.flow.offset, "m", "Is added to the file's coordinates"}.only(with_file),
      up_key(entry.up).only(with_file),
      Key{"ramp", &wind.ramp, "s", "In which it rises evenly from calm"}.in(kNotNegative),
      Key{"density", &wind.density, "kg/m³", "Of the air"}.in(kPositive),
      Key{"viscosity", &wind.viscosity, "Pa s", "Of the air"}.in(kPositive),
      Key{"shelter", &wind.shelter, "",
          "The share of its drag that a grain loses wholly behind another"}
          .in(kFraction),
  };
}

}  // namespace scree::io
