// The keys of fills and inflows.
#include "scree/io/case/keys.hpp"

namespace scree::io {
namespace {

Key saturation_key(double& saturation) {
  return Key{"saturation", &saturation, "",
             "Of a solid with pores: 0 is dry, 1 fills them with the case's water, and between is "
             "damp"}
      .in(kFraction);
}

}  // namespace

Keys keys_of(FillEntry& entry) {
  const bool lies_on_ground = entry.depth || entry.level;
  const bool is_drawn = lies_on_ground || entry.drawing.file;
  const Condition boxed{"without `depth`, `depth_file`, `level`, `file` and `from`",
                        !is_drawn && !entry.depth_file && !entry.from};
  return around_file(
      {Key{"material", &entry.material, "",
           "The NAME of a `[material.NAME]`. With `from`, leave it out to take all that the file "
           "names"}
           .required(!entry.from),
       Key{"box", &entry.fill.box, "m", "Lowest and highest corner"}.only(boxed).required(),
       Key{"side_slope", &entry.fill.side_slope, "degrees",
           "The sides lean inward from the foot of the box at this angle"}
           .in({.low = 0, .high = 90, .includes_low = false})
           .only(boxed)
           .otherwise("upright sides"),
       Key{"depth", &entry.depth, "m", "A layer this deep, plumb over the highest ground"}
           .in(kPositive)
           .only({"without `level`", !entry.level}),
       Key{"depth_file", &entry.depth_file, "m",
           "[A raster of plumb depths](starting.md#a-raster-of-release-depths)"}
           .only({"without `depth`, `level` and `file`", !is_drawn}),
       Key{"from", &entry.from, "",
           "[Points with their state](starting.md#given-points): the results' folder of an earlier "
           "run, one of its files of points, or a table"}
           .only({"without `depth`, `depth_file`, `level` and `file`",
                  !is_drawn && !entry.depth_file}),
       Key{"level", &entry.level, "m",
           "Water up to this height, around the other fills and in their pores"},
       polygon_key(entry.drawing)
           .only({"with `depth` or `level`, without `file`", lies_on_ground && !entry.drawing.file})
           .otherwise("all of the ground")},
      entry.drawing,
      "With `depth` or `level`, a layer of polygons or a raster. Otherwise a closed mesh to fill",
      {up_key(entry.up).only({"with a mesh", !lies_on_ground && entry.drawing.file}),
       Key{"velocity", &entry.fill.velocity, "m/s",
           "At the start. With `from`, it is added to the points' own"},
       saturation_key(entry.fill.saturation),
       Key{"body", &entry.fill.body, "",
           "A name. Fills of different bodies slide on each other and part"}
           .only({"without `level`", !entry.level})
           .otherwise(
               "one body with the unnamed fills that it touches, if they start at its velocity"),
       Key{"friction", &entry.fill.friction, "", "Against other bodies. Of two, the lower acts"}
           .in(kNotNegative)
           .only({"without `level`", !entry.level})
           .otherwise("the tangent of its `friction_angle`, or else 0.7")});
}

Keys keys_of(InflowEntry& entry) {
  return {
      Key{"material", &entry.material, "", "The NAME of a `[material.NAME]`"}.required(),
      Key{"box", &entry.box, "m", "Points leave the face that the velocity mostly points out of"}
          .required(),
      Key{"velocity", &entry.velocity, "m/s",
          "As they leave. With a `hydrograph`, it gives only their direction"}
          .required(),
      Key{"hydrograph", &entry.hydrograph, "s, m³/s",
          "[The discharge over time](starting.md#a-hydrograph), pores included, and linear between "
          "rows"}
          .otherwise("that of `velocity`, throughout"),
      saturation_key(entry.saturation),
      Key{"until", &entry.until, "s", "When it stops"}.in(kPositive).otherwise("never"),
  };
}

}  // namespace scree::io
