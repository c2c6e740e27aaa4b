// The keys of the terrain, its grounds and the blocks.
#include "scree/io/case/keys.hpp"
#include "scree/io/case/presets.hpp"
#include "scree/io/read/file.hpp"

namespace scree::io {
namespace {

Choice presets_for(GroundEntry& entry) {
  std::vector<std::string_view> names;
  for (const GroundPreset& preset : kGroundPresets) names.push_back(preset.name);
  return {names, [&entry] { return entry.preset; },
          [&entry](int index) {
            entry.preset = index;
            entry.ground = kGroundPresets[index].ground;
          }};
}

Keys start_keys(BlockEntry& block) {
  BlockRecipe& recipe = block.recipe;
  const Condition sourced{"with `source`", block.source.has_value()},
      placed{"without `source`", !block.source};
  return {
      Key{"source", &block.source, "",
          "The NAME of a `[source.NAME]`, in which each run places it"},
      Key{"position", &block.position, "m", "Of the centre of mass"}.only(placed).otherwise(
          "the file's own place, or the origin"),
      Key{"scatter", &recipe.scatter, "m", "Shifts the position at random by up to this in x and y"}
          .in(kNotNegative)
          .only(placed),
      Key{"drop", &recipe.drop, "m", "It starts so far above where it would touch the ground"}
          .in(kNotNegative)
          .only(sourced),
      Key{"orientation", &block.orientation, "",
          "Turns the shape, as given, about its centre of mass. The quaternion is normalised"},
      Key{"orientation_scatter", &recipe.orientation_scatter, "degrees",
          "Turns it further by up to this, about any axis"}
          .in({.low = 0, .high = 180})
          .only({R"(without orientation "random")", !block.orientation.random}),
      Key{"velocity", &recipe.release.velocity, "m/s", "At release"},
      Key{"spin", &recipe.release.spin, "rad/s", "At release, about the world's axes"},
      Key{"throw_speed", &recipe.thrown.speed, "m/s",
          "Thrown the way that the slope faces, as by an earthquake with this peak ground velocity"}
          .in(kNotNegative)
          .only(sourced),
      Key{"throw_angle", &recipe.thrown.angle, "degrees", "Above the level"}
          .in({.low = -90, .high = 90})
          .only(sourced),
      Key{"throw_spread", &recipe.thrown.spread, "degrees", "At random, up to this to either side"}
          .in({.low = 0, .high = 180})
          .only(sourced),
  };
}

}  // namespace

Key up_key(UpAxis& up) {
  return {"up", one_of(up, {"z", "y"}), "",
          "The file's upward axis. With y up, its (x, y, z) becomes (x, -z, y)"};
}

Keys keys_of(TerrainEntry& piece) {
  const bool is_bank = !piece.bank.line.empty();
  const bool has_file = piece.file || !piece.files.empty();
  const Condition with_file{"with `file` or `files`", has_file},
      without_file{"without `file` or `files`", !has_file};
  const Condition with_line{"with `line`", is_bank}, without_line{"without `line`", !is_bank};
  const bool is_land = piece.file && reading::extension_of(*piece.file) == ".hdf";
  const Condition reshapable{"without `line` or a land's surface", !is_bank && !is_land};
  return Keys{
             Key{"file", &piece.file, "",
                 "A raster of heights or a VRT, a mesh (OBJ, PLY, STL, VTP), or a land's "
                 "`surface.hdf`"},
             Key{"files", &piece.files, "",
                 R"([Tiles of one raster](input-files.md#tiles), as "dem/*.tif")"}
                 .only({"without `file`", !piece.file}),
             up_key(piece.options.up).only(with_file),
             Key{"crs", &piece.options.crs, "",
                 R"(The coordinate system, in place of a raster's own; "local" means plain metres)"}
                 .only(with_file)
                 .otherwise("the file's own"),
             Key{"profile", &piece.profile, "m",
                 "A section through the slope. A plain vertical one has its air on the left"}
                 .only({"without `file`, `files` or `line`", !has_file && !is_bank})
                 .required(),
             Key{"width", &piece.width, "m",
                 "A profile is drawn out from y = -width/2 to width/2. Of an embankment, the "
                 "crest's"}
                 .in(kPositive)
                 .only(without_file)
                 .required(),
             Key{"line", &piece.bank.line, "m",
                 "Builds an embankment along this, on the pieces before it"}
                 .in({.low = 2})
                 .only(without_file),
             Key{"height", &piece.bank.height, "m", "Of its crest, over the ground at the line"}
                 .in(kPositive)
                 .only({"with `line`, without `crest`", is_bank && !piece.bank.crest})
                 .required(),
             Key{"crest", &piece.bank.crest, "m",
                 "The z of a level crest, as a dam across a valley has"}
                 .only(with_line)
                 .otherwise("it follows the ground"),
             Key{"side_slope", &piece.bank.side_slope, "degrees", "Of both its sides"}
                 .in({.low = 10, .high = 90})
                 .only(with_line),
             Key{"flip", &piece.options.flip, "", "Swap which side is air"}.only(without_line),
             Key{"ground", &piece.ground, "",
                 R"(The NAME of a `[ground.NAME]`. Under blocks, an embankment has "embankment")"},
             Key{"built", &piece.is_built, "",
                 "As an embankment does, it keeps that ground in any zone and releases no blocks. "
                 "For a "
                 "shed, say"}
                 .only(without_line),
             Key{"name", &piece.name, "", "By which a probe can take its load"}.otherwise("none"),
             Key{"permeable", &piece.is_permeable, "",
                 "It holds blocks, grains and solids, and lets water pass, as a slit dam does"},
             Key{"roughness", &piece.roughness, "m", "Adds random bumps of at most this height"}
                 .in(kNotNegative)
                 .only(reshapable)
                 .otherwise("no bumps"),
             Key{"roughness_length", &piece.roughness_length, "m", "Rough width of a bump"}
                 .in(kPositive)
                 .only({"with `roughness`", piece.roughness.has_value()}),
             Key{"resample", &piece.resample, "m",
                 "Keeps only its highest ground at points so far apart, as a coarser survey would"}
                 .in(kPositive)
                 .only(reshapable)
                 .otherwise("as it is"),
         } +
         cover_keys(piece.grounds, {"with a land's surface", is_land}, "`ground`");
}

Keys keys_of(GroundEntry& entry) {
  Ground& ground = entry.ground;
  Keys keys{
      Key{"preset", presets_for(entry), "",
          R"([Starting values](#ground-presets) for the other keys. Under blocks, a ground without any key is "firm-soil")"}
          .first(),
      Key{"friction", &ground.friction, "", "Coulomb coefficient for blocks and points"}.in(
          kNotNegative),
      Key{"strength", &ground.strength, "Pa",
          "The pressure at which [soil](ground.md) yields under a block; 0 is rigid ground"}
          .in(kNotNegative),
      Key{"young", &ground.young, "Pa", "Young's modulus of that soil, which sets its rebound"}.in(
          kPositive),
      Key{"stone_size", &ground.stone_size, "m",
          "Diameter of the stones on it, which hold back blocks that are not much larger"}
          .in(kNotNegative),
      Key{"roughness_slope", &ground.roughness_slope, "",
          "RMS slope of its undulation over a few metres. Each run draws what the terrain lacks"}
          .in({.low = 0, .high = 0.5}),
      Key{"restitution", &ground.restitution, "", "Normal restitution for blocks"}.in(kFraction),
      Key{"drag", &ground.drag, "1/m", "Soft ground brakes a block by drag x speed² / 2"}.in(
          kNotNegative),
      Key{"drag_depth", &ground.drag_depth, "m",
          "Drag acts while the block is this near the ground"}
          .in(kPositive),
      Key{"friction_max", &ground.friction_max, "",
          "If greater, a block's friction rises towards this as it slips"}
          .in(kNotNegative),
      Key{"hardening", &ground.hardening, "1/m", "Half that rise takes a slip of 1 / hardening"}.in(
          kPositive),
      Key{"recovery", &ground.recovery, "1/s", "The rate at which slip is forgotten in flight"}.in(
          kPositive),
      Key{"rolling", &ground.rolling, "",
          "The moment against rolling, over the normal force and its arm"}
          .in(kFraction),
      Key{"scar_strength", &ground.scar_strength, "Pa",
          "The modulus M in the scarring law of Lu et al.; 0 turns it off. To give it drops a "
          "preset's `strength`, `stone_size` and `roughness_slope`"}
          .in(kNotNegative),
      Key{"scar_drag", &ground.scar_drag, "",
          "Cs in the soil's force, (1 + Cs) x density x area x speed² / 2"}
          .in(kNotNegative),
      Key{"scar_density", &ground.scar_density, "kg/m³",
          "Of the soil, under that law or with a `strength`"}
          .in(kPositive),
      Key{"roughness", &ground.roughness, "m",
          "Height of bumps that each run draws anew, finer than the mesh"}
          .in(kNotNegative),
      Key{"roughness_length", &ground.roughness_length, "m", "Rough width of such a bump"}.in(
          {.low = 1e-3}),
      Key{"manning", &ground.manning, "s/m^(1/3)", "Manning's n, the bed's resistance to water"}.in(
          kNotNegative),
  };
  ground.laws.each([&](auto& law) { add_parameters(keys, law); });
  const auto spread = [](const char* name, double& factor, const char* help) {
    return Key{name, &factor, "", help}.in({.low = 1, .high = 100});
  };
  return keys +
         Keys{spread("spread.friction", ground.spread.friction,
                     "With `ensemble.draw_grounds`, each run multiplies or divides `friction` by "
                     "up to this"),
              spread("spread.restitution", ground.spread.restitution, "Likewise"),
              spread("spread.strength", ground.spread.strength, "Likewise, and `young` with it"),
              spread("spread.stone_size", ground.spread.stone_size, "Likewise"),
              spread("spread.roughness_slope", ground.spread.roughness_slope, "Likewise")};
}

Keys shape_keys(BlockEntry& block) {
  VolumeDistribution& volumes = block.recipe.volumes;
  const bool scanned = block.file || !block.files.empty();
  const bool is_power = volumes.law == VolumeLaw::kPower,
             is_log = volumes.law == VolumeLaw::kLogNormal;
  const bool has_volume = is_power || !volumes.values.empty() || block.mass_file;
  const bool has_sides =
      !scanned && (block.shape == Primitive::kEota || block.shape == Primitive::kBox);
  const bool is_natural = !scanned && block.shape == Primitive::kNatural;
  const bool round = !scanned && block.shape == Primitive::kSphere;
  const Condition with_file{"with `file` or `files`", scanned};
  return {
      Key{"file", &block.file, "", "A scanned rock: a closed mesh, or points to take the hull of"},
      Key{"files", &block.files, "", "Several such, of which each run takes one"}.only(
          {"without `file`", !block.file}),
      up_key(block.up).only(with_file),
      Key{"parts", &block.parts, "",
          "A rock with hollow sides collides as up to so many convex parts"}
          .in({.low = 1, .high = 64})
          .only(with_file)
          .otherwise("8 if its hull is over a quarter too large, or else 1"),
      Key{"corners", &block.corners, "", "Simplifies each part to so many, which is faster"}
          .in({.low = 8, .high = 1e6})
          .only(with_file)
          .otherwise("all"),
      Key{"shape",
          one_of(block.shape, {"eota", "box", "sphere", "equant", "elongate", "platy", "mixed",
                               "angular", "natural"}),
          "",
          "The EOTA test block is a cube with bevelled edges. Equant, elongate and platy are that "
          "with sides of 1:1:1, 2:1:1 and 2:2:1, and mixed is any of those three. Angular is any "
          "of 24 splinters. Natural is any of 32 rocks that are formed as scanned ones are"}
          .only({"without `file` or `files`", !scanned})
          .required(),
      Key{"size", &block.size, "m", "The bounding box; unequal sides stretch the shape"}
          .in(kPositive)
          .only({R"(with shape "eota", "box" or "natural")", has_sides || is_natural})
          .required(!has_volume),
      Key{"fullness", &block.fullness, "",
          "The rock's volume over that of its bounding box, if you have measured both"}
          .in({.low = 0.3, .high = 0.7})
          .only({R"(with shape "natural")", is_natural})
          .otherwise("that of scanned rocks, about 0.42"),
      Key{"radius", &block.radius, "m", "Of the sphere"}
          .in(kPositive)
          .only({R"(with shape "sphere")", round})
          .required(!has_volume),
      Key{"volume_law", one_of(volumes.law, {"listed", "power", "log-normal"}), "",
          "How each run draws the volume"},
      Key{"volume", &volumes.values, "m³",
          "Scales the shape, so that it needs no size. Each of a list is as likely. Of a "
          "log-normal, the median"}
          .in(kPositive)
          .only({R"(without volume_law "power")", !is_power})
          .required(is_log || !(scanned || has_sides || is_natural || round || block.mass_file))
          .otherwise("the shape's own"),
      Key{"volume_range", &block.volume_range, "m³",
          "Where the law is cut off. A power law needs it"}
          .in(kPositive)
          .only({R"(with volume_law "power" or "log-normal")", is_power || is_log})
          .required(is_power),
      Key{"volume_exponent", &volumes.exponent, "",
          "The number of blocks larger than V goes as V to minus this"}
          .in(kPositive)
          .only({R"(with volume_law "power")", is_power})
          .required(),
      Key{"volume_sigma", &volumes.sigma, "", "Standard deviation of ln V"}
          .in({.low = 0, .high = 3, .includes_low = false})
          .only({R"(with volume_law "log-normal")", is_log})
          .required(),
      Key{"masses.file", &block.mass_file, "",
          "[A plain table](input-files.md#plain-tables) of masses in kg. Each is as likely, and "
          "scales the shape"}
          .only({"without `volume` or its law", !is_power && volumes.values.empty()}),
      Key{"masses.column", &block.mass_column, "", "Which holds them"}
          .in({.low = 1, .high = 1e6})
          .only({"with `masses.file`", block.mass_file.has_value()}),
  };
}

Keys rock_keys(BlockRelease& release) {
  return {
      Key{"density", &release.density, "kg/m³", "Of the rock"}.in(kPositive),
      Key{"friction", &release.friction, "", "Against points, and blocks (the mean of the two)"}.in(
          kNotNegative),
      Key{"restitution", &release.restitution, "", "Against blocks (the mean of the two)"}.in(
          kFraction),
      Key{"rolling", &release.rolling, "",
          "Rolling resistance against blocks (the mean of the two), stems and walls that stick"}
          .in(kFraction),
  };
}

Keys keys_of(BlockEntry& block) {
  return shape_keys(block) + rock_keys(block.recipe.release) + start_keys(block) + mass_keys(block);
}

}  // namespace scree::io
