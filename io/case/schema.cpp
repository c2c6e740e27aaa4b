// Every input of the case file, declared once.
#include "scree/io/case/schema.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace scree::io {
namespace {

constexpr Range kPositive{.low = 0, .includes_low = false};
constexpr Range kNotNegative{.low = 0};
constexpr Range kFraction{.low = 0, .high = 1};
constexpr Range kAcute{.low = 0, .high = 90, .includes_high = false};

Key up_key(UpAxis& up) {
  return {"up", one_of(up, {"z", "y"}), "",
          "The file's upward axis. With y up, its (x, y, z) becomes (x, -z, y)"};
}

std::vector<Key> keys_of(RunSettings& run) {
  return {
      Key{"duration", &run.duration, "s", "Simulated time"}.in(kPositive).required(),
      Key{"step", &run.step, "s", "Longest step for blocks"}.in(kPositive).otherwise(
          "chosen by the solver"),
      Key{"seed", &run.seed, "", "Decides random orientations, scatter and roughness"},
      Key{"gravity", &run.gravity, "m/s²", "Acceleration of free fall"},
      Key{"stop_at_rest", &run.stop_at_rest, "",
          "End once all blocks and points have been slower than 1 cm/s for 0.5 s"},
  };
}

std::vector<Key> keys_of(TerrainEntry& piece) {
  const Condition with_file{"with `file`", piece.file.has_value()};
  const Condition without_file{"without `file`", !piece.file};
  return {
      Key{"file", &piece.file, "", "A raster of heights, or a mesh (OBJ, PLY, STL, VTP)"},
      up_key(piece.options.up).only(with_file),
      Key{"crs", &piece.options.crs, "",
          R"(Replaces a raster's coordinate system; "local" means plain metres)"}
          .only(with_file)
          .otherwise("the file's own"),
      Key{"profile", &piece.profile, "m",
          "A section through the slope. A plain vertical one has its air on the left"}
          .only(without_file)
          .required(),
      Key{"width", &piece.width, "m", "The profile is drawn out from y = -width/2 to width/2"}
          .in(kPositive)
          .only(without_file)
          .required(),
      Key{"flip", &piece.options.flip, "", "Swap which side is air"},
      Key{"ground", &piece.ground, "", "The NAME of a `[ground.NAME]`"},
      Key{"roughness", &piece.roughness, "m", "Adds random bumps of at most this height"}
          .in(kNotNegative)
          .otherwise("no bumps"),
      Key{"roughness_length", &piece.roughness_length, "m", "Rough width of a bump"}
          .in(kPositive)
          .only({"with `roughness`", piece.roughness.has_value()}),
  };
}

std::vector<Key> keys_of(GroundEntry& entry) {
  return {
      Key{"friction", &entry.ground.friction, "", "Coulomb coefficient for blocks and points"}.in(
          kNotNegative),
      Key{"restitution", &entry.ground.restitution, "", "Normal restitution for blocks"}.in(
          kFraction),
      Key{"drag", &entry.ground.drag, "1/m", "Soft ground brakes a block by drag x speed² / 2"}.in(
          kNotNegative),
      Key{"drag_depth", &entry.ground.drag_depth, "m",
          "Drag acts while the block is this near the ground"}
          .in(kPositive),
  };
}

std::vector<Key> keys_of(BlockEntry& block) {
  const bool round = block.shape == Primitive::kSphere;
  BlockRelease& release = block.release;
  return {
      Key{"file", &block.file, "", "A scanned rock: a closed mesh, or points to take the hull of"},
      up_key(block.up).only({"with `file`", block.file.has_value()}),
      Key{"shape", one_of(block.shape, {"eota", "box", "sphere"}), "",
          "The EOTA test block is a cube with bevelled edges"}
          .only({"without `file`", !block.file})
          .required(),
      Key{"size", &block.size, "m", "The bounding box; unequal sides stretch the shape"}
          .in(kPositive)
          .only({R"(with shape "eota" or "box")", !block.file && !round})
          .required(),
      Key{"radius", &block.radius, "m", "Of the sphere"}
          .in(kPositive)
          .only({R"(with shape "sphere")", !block.file && round})
          .required(),
      Key{"density", &release.density, "kg/m³", "Of the rock"}.in(kPositive),
      Key{"position", &block.position, "m", "Of the centre of mass"}.otherwise(
          "the file's own place, or the origin"),
      Key{"orientation", &block.orientation, "",
          "Turns the shape, as given, about its centre of mass. The quaternion is normalised"},
      Key{"velocity", &release.velocity, "m/s", "At release"},
      Key{"spin", &release.spin, "rad/s", "At release, about the world's axes"},
      Key{"scatter", &block.scatter, "m", "Shifts the position at random by up to this in x and y"}
          .in(kNotNegative),
      Key{"friction", &release.friction, "", "Against points, and blocks (the mean of the two)"}.in(
          kNotNegative),
      Key{"restitution", &release.restitution, "", "Against blocks (the mean of the two)"}.in(
          kFraction),
  };
}

std::vector<Key> keys_of(Domain& domain) {
  const std::vector<std::string_view> kinds{"slip", "stick", "open"};
  return {
      Key{"box", &domain.box, "m", "Lowest and highest corner"}.required(),
      Key{"walls", one_of(domain.walls, kinds), "", "The four sides"},
      Key{"floor", one_of(domain.floor, kinds), "", "The bottom"},
      Key{"plane_strain", &domain.plane_strain, "",
          "One layer of points and nodes in x and z, as thick as the box"},
  };
}

std::vector<Key> keys_of(GridSettings& grid) {
  return {
      Key{"cell", &grid.cell, "m", "Edge of a cell"}.in(kPositive).required(),
      Key{"step", &grid.step, "s", "Step for points"}.in(kPositive).otherwise(
          "chosen from stability"),
      Key{"points_per_edge", &grid.points_per_edge, "", "Points along each edge of a cell"}.in(
          {.low = 1, .high = 4}),
  };
}

std::vector<Key> keys_of(Material& material) {
  const Condition sand{R"(with model "sand")", material.model == Model::kSand};
  const Condition fast{"with `fast_friction_angle`", material.fast_friction_angle.has_value()};
  return {
      Key{"model", one_of(material.model, {"sand", "elastic"}), "",
          "Sand is elastic up to a Drucker-Prager yield surface"},
      Key{"density", &material.density, "kg/m³", "Bulk density"}.in(kPositive).required(),
      Key{"young", &material.young, "Pa", "Young's modulus"}.in(kPositive),
      Key{"poisson", &material.poisson, "", "Poisson's ratio"}.in(
          {.low = -1, .high = 0.5, .includes_low = false, .includes_high = false}),
      Key{"friction_angle", &material.friction_angle, "degrees", "Of internal friction"}
          .in(kAcute)
          .only(sand),
      Key{"match", one_of(material.match, {"plane-strain", "triaxial"}), "",
          "The test in which the sand shows that angle"}
          .only(sand),
      Key{"cohesion", &material.cohesion, "Pa", "Shear strength without pressure"}
          .in(kNotNegative)
          .only(sand),
      Key{"fast_friction_angle", &material.fast_friction_angle, "degrees",
          "Turns on μ(I): the angle rises from `friction_angle` to this in fast shear"}
          .in(kAcute)
          .only(sand)
          .otherwise("no rise"),
      Key{"grain_size", &material.grain_size, "m", "Diameter of a grain"}.in(kPositive).only(fast),
      Key{"grain_density", &material.grain_density, "kg/m³", "Of the solid grains"}
          .in(kPositive)
          .only(fast),
      Key{"inertial_number", &material.inertial_number, "", "At which half the rise is reached"}
          .in(kPositive)
          .only(fast),
  };
}

std::vector<Key> keys_of(FillEntry& entry) {
  return {
      Key{"material", &entry.material, "", "The NAME of a `[material.NAME]`"}.required(),
      Key{"box", &entry.fill.box, "m", "Lowest and highest corner"}.required(),
      Key{"velocity", &entry.fill.velocity, "m/s", "At the start"},
      Key{"side_slope", &entry.fill.side_slope, "degrees",
          "The sides lean inward from the foot of the box at this angle"}
          .in({.low = 0, .high = 90, .includes_low = false})
          .otherwise("upright sides"),
  };
}

std::vector<Key> keys_of(OutputSettings& output) {
  return {
      Key{"frames", &output.frames, "s", "Between frames for ParaView; 0 is off"}.in(kNotNegative),
      Key{"history", &output.history, "s",
          "Between rows of `history.csv`; 0 leaves only the first and the last"}
          .in(kNotNegative),
      Key{"trajectories", &output.trajectories, "s", "Between rows of `trajectories.csv`; 0 is off"}
          .in(kNotNegative),
  };
}

std::vector<Key> keys_of(CheckpointSettings& checkpoint) {
  return {
      Key{"every", &checkpoint.every, "s",
          "Simulated time between checkpoints, with one more at the end; 0 is off"}
          .in(kNotNegative),
  };
}

std::vector<Key> keys_of(CatalystSettings& catalyst) {
  return {
      Key{"scripts", &catalyst.scripts, "", "As ParaView exports them; an empty list is off"}
          .required(),
      Key{"every", &catalyst.every, "s",
          "Simulated time between calls; 0 leaves only the first and the last"}
          .in(kNotNegative),
  };
}

template <class T>
concept Named = requires(T item) { item.name; };

template <class T>
Entry entry_of(T& item) {
  Entry entry{.keys = [&item] { return keys_of(item); }};
  if constexpr (Named<T>) entry.name = item.name;
  return entry;
}

template <class T>
Table table(std::string_view name, T& item, std::string_view help) {
  return {name, Form::kSingle, help, [&item](const std::string&) { return entry_of(item); },
          [&item] { return std::vector{entry_of(item)}; }};
}

template <class T>
Table table(std::string_view name, std::optional<T>& item, std::string_view help) {
  return {name, Form::kSingle, help,
          [&item](const std::string&) { return entry_of(item.emplace()); },
          [&item] { return item ? std::vector{entry_of(*item)} : std::vector<Entry>{}; }};
}

template <class T>
Table table(std::string_view name, std::vector<T>& items, std::string_view help) {
  const auto add = [&items]([[maybe_unused]] const std::string& entry_name) {
    T& item = items.emplace_back();
    if constexpr (Named<T>) item.name = entry_name;
    return entry_of(item);
  };
  const auto entries = [&items] {
    std::vector<Entry> all(items.size());
    std::ranges::transform(items, all.begin(), entry_of<T>);
    return all;
  };
  return {name, Named<T> ? Form::kNamed : Form::kList, help, add, entries};
}

}  // namespace

std::string Table::header(std::string_view entry_name) const {
  if (form == Form::kNamed) return fmt::format("[{}.{}]", name, entry_name);
  return form == Form::kList ? fmt::format("[[{}]]", name) : fmt::format("[{}]", name);
}

std::vector<Key> top_level_keys(Case& input) {
  return {
      Key{"format", &input.format, "", "Version of the case format"}.in({.low = 1, .high = 1}),
      Key{"title", &input.title, "", "Copied into `summary.json`"},
  };
}

std::vector<Table> tables_of(Case& input) {
  return {
      table("run", input.run, "The only table that every case needs."),
      table("terrain", input.terrain, "One piece of the slope, from a file or from a profile."),
      table("ground", input.grounds,
            "How a piece of terrain meets blocks and points. The ground named `default` exists "
            "even if the case does not define it."),
      table("block", input.blocks, "One rigid block. Ids count from 0 in the order of the file."),
      table("domain", input.domain,
            "Bounds the scene; without it space is open. The top is always open. Closed faces "
            "hold blocks too, without rebound, and \"stick\" is friction 1 for them."),
      table("grid", input.grid, "The grid that carries the points. A case with fills needs it."),
      table("material", input.materials,
            "What points are made of. Indices count from 0 in the order of the file."),
      table("fill", input.fills,
            "A box of points. What lies under the terrain or inside a block is left out, and "
            "where fills overlap the later one holds."),
      table("output", input.output, "How often to record. This never changes the result."),
      table("checkpoint", input.checkpoint,
            "How often to save the state for [`--restart`](checkpoints.md). A run that is asked "
            "to stop saves it whatever this says."),
      table("catalyst", input.catalyst, "[ParaView scripts](catalyst.md) to run in situ."),
  };
}

bool is_reserved(std::string_view name) {
  constexpr std::string_view kReserved[] = {"ensemble",
                                            "zone",
                                            "stage",
                                            "ground.preset",
                                            "block.fragments",
                                            "block.cut",
                                            "material.viscosity",
                                            "material.model.water"};
  return std::ranges::count(kReserved, name) > 0;
}

}  // namespace scree::io
