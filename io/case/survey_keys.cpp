// The keys of a survey file.
#include "scree/io/case/keys.hpp"
#include "scree/io/case/schema.hpp"

namespace scree::io {
namespace {

constexpr Range kLength{.low = 1e-6, .high = 1e6};

}  // namespace

std::vector<Key> top_level_keys(Survey& survey) {
  return {
      Key{"format", &survey.format, "", "Version of the survey format"}.in({.low = 1, .high = 1}),
      Key{"title", &survey.title, "", "Of the report and the case"},
      Key{"csv", &survey.writes_csv, "",
          "Writes clouds as CSV, whose columns ParaView reads, and not as PLY"},
      Key{"viewpoint", &survey.air.viewpoint, "m", "A place in the air, such as the scanner's"}
          .otherwise("the air is on the side that faces up on the whole"),
      Key{"facing", &survey.air.facing, "", "A direction to which every normal of M3C2 is turned"}
          .only({"without `viewpoint`", !survey.air.viewpoint})
          .otherwise("normals follow the surface, also under overhangs"),
  };
}

Keys keys_of(ScanEntry& scan) {
  const Condition sampled{"without `file`", !scan.file};
  return {
      Key{"file", &scan.file, "", "[A point cloud](input-files.md#point-clouds)"},
      Key{"meshes", &scan.meshes, "", "Meshes or rasters, whose visible surfaces are sampled"}.only(
          sampled),
      up_key(scan.up),
      Key{"shift", &scan.shift, "m", "Is added to the points, once z is up"},
      Key{"turn", &scan.turn, "degrees",
          "Turns the samples about their centre: an axis, as long as the angle"}
          .only(sampled),
      Key{"move", &scan.move, "m", "Then moves them, as an error for the alignment to find"}.only(
          sampled),
  };
}

Keys keys_of(SampleEntry& sample) {
  return {
      Key{"spacing", &sample.settings.spacing, "m", "There is a point to each square of this side"}
          .in(kLength),
      Key{"noise", &sample.settings.noise, "m", "The standard deviation of each coordinate"}.in(
          {.low = 0, .high = 1e6}),
      Key{"stations", &sample.stations, "m", "From which the surfaces are seen"}.otherwise(
          "from afar, within 80 degrees of their mean normal"),
      Key{"seed", &sample.settings.seed, "", "Decides the points, and the cliff's relief"},
  };
}

Keys keys_of(CliffEntry& cliff) {
  return {
      Key{"sets", &cliff.sets, "degrees, m", "Three sets of joints"}.required(),
      Key{"width", &cliff.width, "m", "Along x, about 0"}.in(kLength),
      Key{"height", &cliff.height, "m", "Above level ground at z = 0"}.in(kLength),
      Key{"slope", &cliff.slope, "degrees", "Of the face, which rises from y = 0 towards +y"}.in(
          {.low = 20, .high = 90}),
      Key{"fall", &cliff.fall, "m",
          "Blocks with their centres in here fall if their way is free, and make a cone"}
          .required(),
  };
}

Keys keys_of(CleanSettings& clean) {
  const Condition by_shape{R"(with vegetation "shape")", clean.vegetation == Vegetation::kShape};
  return {
      Key{"crop", &clean.crop, "m", "Keeps what is in this box"}.otherwise("all"),
      Key{"thin", &clean.thin, "m", "Keeps one point in each cube of this side"}
          .in(kLength)
          .otherwise("all"),
      Key{"outliers", &clean.outliers, "",
          "Drops a point that is so many times farther from its neighbours than they from theirs, "
          "as 2.5"}
          .in({.low = 1.2, .high = 100})
          .otherwise("none"),
      Key{"vegetation", one_of(clean.vegetation, {"class", "shape", "keep"}), "",
          "How it is found. The second goes by class too"},
      Key{"classes", &clean.classes, "", "The LAS classes that are dropped: vegetation and noise"}
          .in({.low = 0, .high = 255})
          .only({R"(without vegetation "keep")", clean.vegetation != Vegetation::kKeep}),
      Key{"scales", &clean.scales, "m", "Radii at which the shape is judged"}
          .in(kLength)
          .only(by_shape)
          .otherwise("3, 5 and 8 spacings, or those of 5 cm"),
      Key{"scatter", &clean.scatter, "",
          "Vegetation has over this share of its variance across its best plane. A cube's corner "
          "has 0.13"}
          .in({.low = 0.01, .high = 0.33})
          .only(by_shape),
  };
}

Keys keys_of(AlignEntry& align) {
  return {
      Key{"enabled", &align.is_wanted, "", "Moves the later scan onto the earlier"},
      Key{"pairs", &align.pairs, "",
          "A table of three or more picked points: x, y and z in the earlier scan, then in the "
          "later, each after its `shift`"}
          .only({"with `enabled`", align.is_wanted})
          .otherwise("the scans must be roughly in place"),
  };
}

Keys keys_of(ChangeSettings& change) {
  return {
      Key{"normal_radii", &change.normal_radii, "m", "The normal is of the most planar of these"}
          .in(kLength)
          .otherwise("5 spacings"),
      Key{"radius", &change.radius, "m", "Of the cylinder"}.in(kLength).otherwise("3 spacings"),
      Key{"depth", &change.depth, "m", "The cylinder reaches so far to either side"}.in(kLength),
      Key{"core_spacing", &change.core_spacing, "m", "Of the points at which change is measured"}
          .in(kLength)
          .otherwise("every point of the earlier scan"),
      Key{"error", &change.error, "m", "Of the registration, in the level of detection"}
          .in({.low = 0, .high = 1e6})
          .otherwise("what the alignment leaves, or else 0"),
      Key{"least", &change.least, "m", "Thinner change belongs to no cluster"}
          .in(kLength)
          .otherwise("half a spacing or three times the median level of detection, with each "
                     "cluster's thinner rim"),
      Key{"least_volume", &change.least_volume, "m3", "Of a cluster"}.in(kPositive).otherwise(
          "a cube of 2.5 spacings"),
  };
}

Keys keys_of(MeshSettings& mesh) {
  return {
      Key{"cell", &mesh.cell, "m", "About the length of an edge"}.in(kLength).otherwise(
          "3 spacings, or more to stay near a million triangles"),
      Key{"gap", &mesh.gap, "m", "The mesh is trimmed where under three points are this near"}
          .in(kLength)
          .otherwise("a cell, or 2.5 spacings"),
      Key{"holes", &mesh.holes, "m", "Holes up to this wide are filled"}
          .in({.low = 0, .high = 1e6})
          .otherwise("10 cells"),
  };
}

Keys keys_of(RockEntry& rock) {
  return {Key{"cluster", &rock.cluster, "", "Which loss, counted from the largest"}.in({.low = 1})};
}

Keys keys_of(JointSettings& joints) {
  return {
      Key{"box", &joints.box, "m", "In which planes are sought"}.otherwise(
          "the whole scan; for a case, within three sizes of the rock"),
      Key{"tolerance", &joints.tolerance, "m", "How far a point may be from its plane"}
          .in(kLength)
          .otherwise("three times the scan's roughness"),
      Key{"least_area", &joints.least_area, "m2", "Of a plane"}.in(kPositive).otherwise(
          "that of 30 points"),
      Key{"spread", &joints.spread, "degrees", "How far a plane may be turned from its set"}.in(
          {.low = 1, .high = 45}),
  };
}

Keys keys_of(FallEntry& fall) {
  return {
      Key{"density", &fall.density, "kg/m3", "Of the rock"}.in(kPositive),
      Key{"friction", &fall.friction, "", "Of the ground"}.in(kNotNegative),
      Key{"restitution", &fall.restitution, "", "Of the ground"}.in(kFraction),
      Key{"rolling", &fall.rolling, "", "Of the ground"}.in(kFraction),
      Key{"duration", &fall.duration, "s", "At most"}.in(kPositive),
      Key{"fragments", &fall.fragments, "", "Voronoi cells, after the joints"}
          .in({.low = 1, .high = Cut::kMostFragments})
          .otherwise("the joints' alone, or 50 with under three sets"),
      Key{"draw", &fall.draw, "m", "The rock starts so far out of its scar"}
          .in({.low = 0, .high = 1e6})
          .otherwise("by its thickness, as it would interlock in place"),
      Key{"run", &fall.is_run, "", "Runs the case, and compares it with the scans"},
  };
}

Keys keys_of(SurveyZone& zone) {
  return around_file(
      {Key{"name", &zone.name, "", "In the results"}.required(), polygon_key(zone.drawing)},
      zone.drawing, "A layer of polygons, or a raster of classes", {});
}

}  // namespace scree::io
