// The keys of what is drawn on the map.
#include "scree/io/case/keys.hpp"

namespace scree::io {
namespace {

constexpr Range kTwoOrMore{.low = 2}, kThreeOrMore{.low = 3};

Key line_key(Drawing& drawing) {
  return Key{"line", &drawing.line, "m", "Its corners"}.in(kTwoOrMore);
}

Key name_key(std::string& name) { return Key{"name", &name, "", "In the results"}.required(); }

}  // namespace

Key polygon_key(Drawing& drawing) {
  return Key{"polygon", &drawing.polygon, "m", "Its corners"}.in(kThreeOrMore);
}

Keys layer_keys(LayerOptions& options, Condition when) {
  return {
      Key{"layer", &options.layer, "", "Which of several in the file"}.only(when),
      Key{"where", &options.where, "", R"(Picks features, as "class = 3")"}.only(when).otherwise(
          "all features"),
      Key{"crs", &options.crs, "", R"(Replaces the file's own; "local" means the terrain's)"}
          .only(when)
          .otherwise("the file's own"),
  };
}

Keys column_keys(PlainColumns& table, Condition when) {
  return {
      Key{"columns", &table.columns, "",
          "Reads the file as [a plain table](input-files.md#plain-tables), and takes these of it"}
          .in({.low = 1, .high = 1e6})
          .only(when)
          .otherwise("a layer for stops, or else the first ones"),
      Key{"scale", &table.scale, "", "A factor for each of those"}.only(when).otherwise("1"),
  };
}

Keys around_file(Keys first, Drawing& drawing, std::string_view holds, const Keys& last) {
  const Condition with_file{"with `file`", drawing.file.has_value()};
  first.push_back(Key{"file", &drawing.file, "", holds});
  return std::move(first) + layer_keys(drawing.options, with_file) +
         Keys{Key{"values", &drawing.options.values, "", "Picks a raster's cells"}
                  .only(with_file)
                  .otherwise("cells above 0")} +
         last;
}

Keys keys_of(SourceEntry& source) {
  Drawing& drawing = source.drawing;
  return around_file(
      {Key{"points", &drawing.points, "m", "Taken in turn"}.in({.low = 1}), line_key(drawing),
       polygon_key(drawing)},
      drawing, "[A layer](input-files.md#layers) of points, lines or polygons, or a raster",
      {Key{"slope", &source.slope, "degrees",
           "In an area, only ground at least this steep. Alone, wherever the terrain is so"}
           .in({.low = 0, .high = 180})});
}

Keys keys_of(ZoneEntry& zone) {
  return around_file(
      {name_key(zone.name), polygon_key(zone.drawing)}, zone.drawing,
      "A layer of polygons, or a raster of classes",
      {Key{"ground", &zone.ground, "", "The NAME of a `[ground.NAME]`. Of several, the last holds"}
           .otherwise("the terrain's")});
}

Keys keys_of(ForestEntry& forest) {
  const Condition stems{"with `diameter`", forest.diameter.has_value()};
  StemDistribution& stem_distribution = forest.stem_distribution;
  return around_file(
      {polygon_key(forest.drawing)}, forest.drawing,
      "A layer of polygons, a raster, or a layer of stems. A stem's fields `diameter`, `height` "
      "and `capacity` replace these keys",
      {Key{"height", &forest.canopy.height, "m", "Of the canopy, and of the stems"}.in(kPositive),
       Key{"drag", &forest.canopy.drag, "kg/s", "Under the canopy, a force of drag x velocity"}.in(
           kNotNegative),
       Key{"diameter", &forest.diameter, "m", "Turns on single stems: their median diameter"}
           .in({.low = 0, .high = kWidestStem, .includes_low = false})
           .otherwise("no stems"),
       Key{"diameter_sigma", &stem_distribution.diameter_sigma, "",
           "Standard deviation of its logarithm"}
           .in(kFraction)
           .only(stems),
       Key{"stems_per_hectare", &forest.stems_per_hectare, "", "Planted at random in an area"}
           .in({.low = 0, .high = 1e5})
           .only(stems),
       Key{"capacity", &stem_distribution.capacity, "J",
           "That a stem of `diameter` absorbs before it breaks"}
           .in(kPositive)
           .only(stems)
           .required(),
       Key{"capacity_exponent", &stem_distribution.capacity_exponent, "",
           "Capacity goes as the diameter to this power"}
           .in(kNotNegative)
           .only(stems)});
}

Keys keys_of(FenceEntry& fence) {
  return around_file(
      {name_key(fence.name), line_key(fence.drawing)}, fence.drawing, "A layer of lines",
      {Key{"height", &fence.height, "m", "Plumb. A block whose top is higher goes over"}
           .in(kPositive)
           .required(),
       Key{"capacity", &fence.capacity, "J",
           "The kinetic energy that it can absorb from all the blocks of a run together"}
           .in(kPositive)
           .required()});
}

Keys keys_of(LineEntry& line) {
  return around_file(
      {name_key(line.name), line_key(line.drawing)}, line.drawing, "A layer of lines",
      {Key{"apex", &line.is_apex, "", "It marks the top of the talus, for shadow angles"}});
}

Keys keys_of(SectionEntry& section) {
  return around_file(
      {name_key(section.name), line_key(section.drawing)}, section.drawing, "A layer with one line",
      {Key{"bin", &section.bin, "m", "The length that a row sums over"}.in(kPositive)});
}

}  // namespace scree::io
