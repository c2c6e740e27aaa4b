// The keys of a [[stage]].
#include "scree/io/case/keys.hpp"

namespace scree::io {
namespace {

using landscape::LayerMaterial;
using landscape::ToolShape;

Choice actions_for(StageEntry& stage) {
  return {{std::begin(kActionNames), std::end(kActionNames)},
          [&stage] { return static_cast<int>(stage.action); },
          [&stage](int index) {
            stage.action = static_cast<Action>(index);
            stage.material = stage.action == Action::kAdd    ? LayerMaterial::kBedrock
                             : stage.action == Action::kTurn ? LayerMaterial::kRocks
                                                             : LayerMaterial::kSand;
          }};
}

template <class Enum, class... Others>
bool is_any(Enum value, Others... others) {
  return ((value == others) || ...);
}

Keys tool_keys(StageEntry& stage) {
  landscape::Tool& tool = stage.tool;
  const bool edits = stage.action <= Action::kTurn, roughens = stage.action == Action::kRoughen;
  const auto is = [&](auto... shapes) { return edits && is_any(tool.shape, shapes...); };
  const Condition swept{R"(with shape "crack", "ditch" or "berm")",
                        edits && tool.shape >= ToolShape::kCrack};
  const Condition rough{
      roughens ? "to roughen" : "to add, carve or turn, or to roughen, which needs it",
      edits || roughens};
  return {
      Key{"shape",
          one_of(tool.shape, {"sphere", "box", "mesh", "tunnel", "crack", "ditch", "berm"}), "",
          "[Where it acts](land.md#edits)"}
          .only({"to add, carve or turn", edits})
          .required(),
      Key{"position", &stage.position, "m", "The centre, or from where it is poured"}
          .only({R"(with shape "sphere", or to pour)",
                 is(ToolShape::kSphere) || stage.action == Action::kPour})
          .required(),
      Key{"radius", &tool.radius, "m", "Of the sphere or the tunnel"}
          .in(kPositive)
          .only({R"(with shape "sphere" or "tunnel")", is(ToolShape::kSphere, ToolShape::kTunnel)})
          .required(),
      Key{"box", &tool.box, "m", "The shape, or the only part from which a fall releases"}
          .only({R"(with shape "box" or with `release`)",
                 is(ToolShape::kBox) || stage.release != Release::kNothing})
          .required(edits),
      Key{"file", &stage.file, "", "A closed mesh, in its place"}
          .only({R"(with shape "mesh")", is(ToolShape::kMesh)})
          .required(),
      up_key(stage.up).only({"with `file` or `flow.file`", stage.file || stage.flow.file}),
      Key{"path", &stage.path, "m", "The tunnel's axis"}
          .only({R"(with shape "tunnel")", is(ToolShape::kTunnel)})
          .required(),
      Key{"line", &stage.line, "m", "On the ground. A single point gives a cone"}
          .in({.low = 1})
          .only(swept)
          .required(),
      Key{"smooth", &tool.is_smooth, "", "Rounds its corners"}.only(
          {"with `path` or `line`", swept.holds || is(ToolShape::kTunnel)}),
      Key{"width", &tool.width, "m", "Of a crack's top, a ditch's floor or a berm's crest"}
          .in(kNotNegative)
          .only(swept)
          .required(),
      Key{"depth", &tool.depth, "m", "Under the ground at the line"}
          .in(kPositive)
          .only({R"(with shape "crack" or "ditch")", is(ToolShape::kCrack, ToolShape::kDitch)})
          .required(),
      Key{"height", &tool.height, "m", "Over the ground at the line"}
          .in(kPositive)
          .only({R"(with shape "berm")", is(ToolShape::kBerm)})
          .required(),
      Key{"side_slope", &tool.side_slope, "degrees", "Of both its sides"}
          .in({.low = 1, .high = 90})
          .only({R"(with shape "ditch" or "berm")", is(ToolShape::kDitch, ToolShape::kBerm)}),
      Key{"roughness", &tool.roughness, "m",
          "Random hills shift the shape, or the ground, by up to this"}
          .in(kNotNegative)
          .only(rough)
          .required(roughens),
      Key{"roughness_length", &tool.roughness_length, "m", "The width of the largest"}
          .in(kPositive)
          .only(rough)
          .required(roughens),
      Key{"sand_share", &stage.sand_share, "", "This much of it becomes sand"}.in(kFraction).only(
          {"to turn", stage.action == Action::kTurn}),
      Key{"volume", &stage.volume, "m³", "With its pores"}
          .in(kPositive)
          .only({"to pour", stage.action == Action::kPour})
          .required(),
  };
}

Keys particle_keys(erosion::Settings& erosion) {
  erosion::ParticleLaw& law = erosion.law;
  return {
      Key{"particle.radius", &erosion.radii, "m", "Of what a hit changes. Two give a range"}
          .in(kPositive)
          .required(),
      Key{"particle.density", &law.density, "kg/m³", "Under 1000, it floats on water"}.in(
          kPositive),
      Key{"particle.grain", &law.grain, "m",
          "The diameter that drag acts on. Less follows the flow more closely"}
          .in({.low = 1e-7, .high = 10}),
      Key{"particle.capacity", &law.capacity, "", "The share of its volume that it can carry"}.in(
          {.low = 0, .high = 0.9, .includes_low = false}),
      Key{"particle.restitution", &law.restitution, "", "Along the normal"}.in(kFraction),
      Key{"particle.friction", &law.friction, "", "Coulomb coefficient"}.in(kNotNegative),
      Key{"particle.life", &erosion.life, "s", "After which it counts as at rest"}
          .in(kPositive)
          .otherwise("until it rests or leaves"),
      Key{"erosion", &law.erosion, "√(s/m)",
          "A hit detaches this x (√speed − √threshold) of its volume"}
          .in(kNotNegative),
      Key{"threshold", &law.threshold, "m/s", "A slower hit detaches nothing"}.in(kNotNegative),
      Key{"deposition", &law.deposition, "s/m",
          "A hit puts down this x its settling speed of its volume"}
          .in(kNotNegative),
  };
}

Keys start_keys(StageEntry& stage) {
  erosion::Start& start = stage.erosion.start;
  return {
      Key{"start.box", &start.box, "m", "Particles start anywhere open in it"}.otherwise(
          "on the ground, as rain does"),
      Key{"start.polygon", &stage.start_polygon, "m", "They start only on this ground"}
          .in({.low = 3})
          .only({"without `start.box`", start.box.empty()}),
      Key{"start.velocity", &start.velocity, "m/s", "Of each"}.otherwise("the flow's"),
      Key{"start.spread", &start.spread, "m/s", "Adds up to this in any direction"}.in(
          kNotNegative),
      Key{"start.load", &start.load, "", "The share of their capacity that they bring"}.in(
          kFraction),
  };
}

Keys flow_keys(StageEntry& stage) {
  FlowEntry& entry = stage.flow;
  erosion::FlowSettings& flow = stage.erosion.flow;
  const Condition with_file{"with `flow.file`", entry.file.has_value()},
      stream{"with `flow.line` or `flow.path`", !entry.line.empty() || !entry.path.values.empty()};
  return {
      Key{"flow.velocity", &flow.velocity, "m/s",
          "Of the air and the water, wherever nothing below tells"},
      Key{"flow.file", &entry.file, "",
          "[A velocity field](erosion.md#flows): a raster, or a VTK file"},
      Key{"flow.array", &entry.array, "", "Its name in a VTK file"}.only(with_file),
      Key{"flow.offset", &entry.offset, "m", "Is added to the file's coordinates"}.only(with_file),
      Key{"flow.line", &entry.line, "m", "A stream runs along this, at any height"}
          .in({.low = 2})
          .only({"without `flow.file`", !entry.file}),
      Key{"flow.path", &entry.path, "m", "Or along this"}.only(
          {"without `flow.file` or `flow.line`", !entry.file && entry.line.empty()}),
      Key{"flow.speed", &entry.speed, "m/s", "Of the stream"}.in(kPositive).only(stream).required(),
      Key{"flow.width", &entry.width, "m", "It draws particles in from so far"}
          .in(kPositive)
          .only(stream)
          .required(),
      Key{"flow.gusts", &flow.gusts, "m/s",
          "Adds up to this in any direction, anew for each radius of travel"}
          .in(kNotNegative),
      Key{"flow.shelter", &flow.shelter, "degrees",
          "It is calm under this slope in the lee of any ground; 0 is off"}
          .in({.low = 0, .high = 60}),
  };
}

Keys erosion_keys(StageEntry& stage) {
  erosion::Settings& erosion = stage.erosion;
  Keys keys =
      Keys{
          Key{"on", one_of(erosion.form, {"layers", "heightfield", "voxels", "binary", "distance"}),
              "", "[The form of terrain](erosion.md#four-terrains) that the particles meet"},
          Key{"iterations", &erosion.iterations, "",
              "Each sends its particles over the ground as it is by then"}
              .in({.low = 1, .high = 1e9})
              .required(),
          Key{"particles", &erosion.particles, "", "In each"}.in({.low = 1, .high = 1e9}),
          Key{"submerged", &erosion.is_submerged, "",
              "The medium is water everywhere, and not only in the land's water"},
          Key{"stabilise", &erosion.stabilises, "", "After each iteration"}.only(
              {R"(to erode on "layers")", erosion.form == erosion::Form::kLayers}),
          Key{"frames", &stage.frames, "",
              "Iterations between frames, and between Catalyst's calls; 0 is off"}
              .in(kNotNegative),
      } +
      particle_keys(erosion) + start_keys(stage) + flow_keys(stage);
  const bool erodes = stage.action == Action::kErode;
  for (Key& key : keys) {
    if (key.condition.text.empty() || !erodes) key.condition = {"to erode", erodes};
  }
  return keys;
}

Keys fall_keys(StageEntry& stage) {
  const Condition falls{"to fall", stage.action == Action::kFall};
  return {
      Key{"release", one_of(stage.release, {"nothing", "rocks", "overhang"}), "",
          "[What of the land becomes blocks](land.md#falls)"}
          .only(falls),
      Key{"blocks", &stage.blocks, "", "Which of the `[[block]]` tables take part, counted from 0"}
          .in(kNotNegative)
          .only(falls)
          .otherwise("all, or none with `release`"),
      Key{"duration", &stage.duration, "s", "Simulated time"}.in(kPositive).only(falls).otherwise(
          "`run.duration`"),
      Key{"runs", &stage.runs, "", "Of an ensemble"}
          .in({.low = 1, .high = 1e9})
          .only(falls)
          .otherwise("`ensemble.runs`"),
      Key{"deposit", &stage.deposits, "",
          "Of the run that is shown, the blocks that stop become a layer of rocks, and the "
          "solid points one of sand"}
          .only(falls),
  };
}

}  // namespace

Keys keys_of(StageEntry& stage) {
  const bool takes_material =
      is_any(stage.action, Action::kAdd, Action::kTurn, Action::kPour, Action::kErode);
  return Keys{
             Key{"do", actions_for(stage), "", "What it does"}.required().first(),
             Key{"name", &stage.name, "", "In the results"}.otherwise("what it does"),
             Key{"material", layer_material_choice(stage.material), "",
                 "What is added, or bedrock turns into (rocks by default), or is poured or "
                 "deposited (sand by default)"}
                 .only({"to add, turn, pour or erode", takes_material}),
         } +
         tool_keys(stage) + erosion_keys(stage) + fall_keys(stage);
}

}  // namespace scree::io
