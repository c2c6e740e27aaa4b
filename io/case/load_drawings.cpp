// From what the case draws on the map to sources, zones, forests and lines.
#include <fmt/format.h>

#include "scree/io/case/loaded_case.hpp"
#include "scree/io/case/unit_checks.hpp"

namespace scree::io {
namespace {

Box bounds_of(const Layer& layer) {
  Box box = bounds_of(layer.area);
  for (const Vec2& point : layer.points) box.include(at_height(point, 0));
  for (const Polyline& line : layer.lines) {
    for (const Vec2& point : line) box.include(at_height(point, 0));
  }
  return box;
}

void require_agreement(const Case& input, const std::string& key, const Setting& setting,
                       const std::map<std::string, std::vector<double>>& fields) {
  constexpr double kRounding = 0.005;
  const auto field = fields.find(setting.quantity);
  if (field == fields.end()) return;
  for (const double value : field->second) {
    if (std::isnan(value) ||
        (setting.value && fabs(value - *setting.value) <= kRounding * fabs(value)))
      continue;
    refuse(
        input, key + ".file",
        fmt::format(
            "has a column that gives a feature the {} {:g} in SI units, but Scree takes that from "
            "the case{}. Give each kind of feature a table of its own with `where`, or rename the "
            "column.",
            setting.quantity, value,
            setting.value ? fmt::format(", which says {:g}", *setting.value) : " alone"));
  }
}

// What the blocks that start in a source have in common.
std::vector<Setting> settings_of_source(const Case& input, const LoadedCase& loaded,
                                        const std::string& name) {
  std::vector<Setting> common;
  for (std::size_t n = 0; n < input.blocks.size(); ++n) {
    if (input.blocks[n].source != name) continue;
    const BlockRecipe& recipe = loaded.recipes.blocks[n];
    const VolumeDistribution& volumes = recipe.volumes;
    const double density = recipe.release.density;
    double volume = NAN;
    if (volumes.law == VolumeLaw::kListed && volumes.values.size() == 1) volume = volumes.values[0];
    if (volumes.law == VolumeLaw::kListed && volumes.values.empty())
      volume = loaded.scene.shapes[recipe.shapes[0]].volume;
    const std::vector<Setting> own{
        {"volume", volume},    {"mass", volume * density},
        {"density", density},  {"velocity", norm(recipe.release.velocity) + recipe.thrown.speed},
        {"drop", recipe.drop}, {"diameter", NAN}};
    if (common.empty()) common = own;
    for (std::size_t k = 0; k < own.size(); ++k) {
      if (common[k].value != own[k].value) common[k].value.reset();
    }
  }
  return common;
}

class Drawer {
 public:
  Drawer(const Case& input, const Georeference& place, const Warn& warn, LoadedCase& loaded)
      : input_(input), place_(place), warn_(warn), model_(loaded), scene_(loaded.scene) {}

  void add(const SourceEntry& entry, const std::string& key) {
    Layer layer = read(entry.drawing, key, settings_of_source(input_, model_, entry.name));
    const bool has_points = !layer.points.empty(), has_lines = !layer.lines.empty();
    if (has_points + has_lines + !layer.area.empty() > 1)
      refuse(key, "mixes points, lines or polygons. Pick one kind with `layer` or `where`");
    if (entry.slope && (has_points || has_lines))
      refuse(key + ".slope", "applies only to an area. Remove it");
    model_.recipes.sources.push_back({entry.name, std::move(layer.points), std::move(layer.lines),
                                      std::move(layer.area), entry.slope.value_or(0)});
  }

  void add(const ZoneEntry& entry, const std::string& key) {
    std::optional<Ground> ground;
    std::vector<Setting> settings;
    if (entry.ground) {
      ground = input_.grounds[index_named(input_.grounds, *entry.ground)].ground;
      settings = {{"friction", ground->friction},
                  {"restitution", ground->restitution},
                  {"roughness", ground->roughness},
                  {"drag", ground->drag},
                  {"rolling", ground->rolling}};
    } else {
      settings = {{"friction"}, {"restitution"}};
    }
    Layer layer = read_on_terrain(entry.drawing, key, settings);
    if (layer.area.empty()) refuse(key, "has no polygons. Give a layer of polygons, or a raster");
    scene_.zones.push_back({entry.name, std::move(layer.area), ground});
  }

  void add(const FenceEntry& entry, const std::string& key) {
    add_line(entry.name, entry.drawing, {entry.height, entry.capacity}, key);
  }
  void add(const LineEntry& entry, const std::string& key) {
    add_line(entry.name, entry.drawing, {.is_apex = entry.is_apex}, key);
  }

  void add(const SectionEntry& entry, const std::string& key) {
    constexpr double kMostBins = 1e6;
    Layer layer = read_on_terrain(entry.drawing, key);
    if (layer.lines.size() != 1) refuse(key, "needs one line. Pick it with `layer` or `where`");
    const Section& section =
        scene_.sections.emplace_back(Section{entry.name, std::move(layer.lines[0]), entry.bin});
    if (section.length() == 0) refuse(key, "has no length. Move its ends apart");
    if (section.length() > kMostBins * entry.bin)
      refuse(key + ".bin", "gives over a million rows. Lengthen it");
  }

  void add(const ForestEntry& entry, const std::string& key) {
    const std::vector<Setting> stand{{"diameter", entry.diameter},
                                     {"height", entry.canopy.height},
                                     {"capacity", entry.stem_distribution.capacity},
                                     {"stems_per_hectare", entry.stems_per_hectare},
                                     {"drag", entry.canopy.drag}};
    const Layer layer =
        read_on_terrain(entry.drawing, key, stand, {"diameter", "height", "capacity"});
    const bool plants = entry.diameter && entry.stems_per_hectare > 0;
    if ((entry.canopy.drag > 0 || plants) && layer.area.empty())
      refuse(key, "has no polygons, which its drag or its stems_per_hectare need");
    if (!layer.points.empty() && !entry.diameter)
      refuse(key, "has stems in its file. Give their usual diameter and capacity");
    if (entry.diameter && !plants && layer.points.empty())
      refuse(key, "has no stems. Give stems_per_hectare, or a file of points");
    if (entry.canopy.drag > 0) scene_.forests.push_back({layer.area, entry.canopy});

    StemDistribution stem_distribution = entry.stem_distribution;
    stem_distribution.diameter = entry.diameter.value_or(0);
    add_stems(layer, stem_distribution, entry.canopy.height, key);
    const int number = forests_++;
    if (!plants) return;
    const std::vector<Stem> planted = placed(input_, key, [&] {
      return plant(layer.area, 1e-4 * entry.stems_per_hectare, stem_distribution,
                   entry.canopy.height, input_.run.seed, number);
    });
    scene_.stems.insert(scene_.stems.end(), planted.begin(), planted.end());
  }

 private:
  [[noreturn]] void refuse(const std::string& key, std::string_view complaint) const {
    throw bad_input(fmt::format("{} {}.", input_.place(key), complaint));
  }

  Layer read(const Drawing& drawing, const std::string& key, const std::vector<Setting>& settings,
             const std::vector<std::string>& fields = {}) const {
    return read_drawing(input_, drawing, key, place_, settings, warn_, fields);
  }

  // What lies wholly elsewhere would change nothing, and is nearly always in another CRS.
  Layer read_on_terrain(const Drawing& drawing, const std::string& key,
                        const std::vector<Setting>& settings = {},
                        const std::vector<std::string>& fields = {}) const {
    Layer layer = read(drawing, key, settings, fields);
    Box ground = terrain_bounds(scene_);
    if (ground.empty() || scene_.domain) return layer;
    ground.low.z = ground.high.z = 0;
    const Box box = bounds_of(layer);
    if (!intersection(box, ground).empty()) return layer;
    refuse(key,
           fmt::format("lies around ({:.0f}, {:.0f}), off the terrain, which is between ({:.0f}, "
                       "{:.0f}) and ({:.0f}, {:.0f}). Move it, or check its CRS",
                       box.centre().x, box.centre().y, ground.low.x, ground.low.y, ground.high.x,
                       ground.high.y));
  }

  void add_line(const std::string& name, const Drawing& drawing, const LineRole& role,
                const std::string& key) {
    std::vector<Setting> net;
    if (role.height > 0) net = {{"height", role.height}, {"capacity", role.capacity}};
    Layer layer = read_on_terrain(drawing, key, net);
    if (layer.lines.empty()) refuse(key, "has no lines. Give a layer of lines");
    if (bounds_of(Layer{.lines = layer.lines}).size() == Vec3{})
      refuse(key, "has no length. Move its ends apart");
    scene_.lines.push_back({name, std::move(layer.lines), role});
  }

  void add_stems(const Layer& layer, const StemDistribution& stem_distribution, double height,
                 const std::string& key) {
    for (std::size_t n = 0; n < layer.points.size(); ++n) {
      const auto field = [&](const std::string& name, double usual, double most) {
        const auto values = layer.point_fields.find(name);
        if (values == layer.point_fields.end() || std::isnan(values->second[n])) return usual;
        if (values->second[n] > 0 && values->second[n] <= most) return values->second[n];
        refuse(key + ".file", fmt::format("gives stem {} a {} of {}. Give it in m or J, above 0 "
                                          "and at most {}, or name its unit in the header",
                                          n + 1, name, values->second[n], most));
      };
      const double diameter = field("diameter", stem_distribution.diameter, kWidestStem);
      const double capacity = field("capacity", NAN, kInfinity);
      if (is_too_weak_for_a_stem(capacity, diameter)) {
        refuse(key + ".file",
               fmt::format("gives stem {} a capacity of {:g} J, which looks like a number in kJ. "
                           "Name the unit in the header, as \"capacity (kJ)\"",
                           n + 1, capacity));
      }
      scene_.stems.push_back(
          {layer.points[n], 0.5 * diameter, field("height", height, 150),
           std::isnan(capacity) ? stem_distribution.capacity_at(diameter) : capacity});
    }
  }

  const Case& input_;
  const Georeference& place_;
  const Warn& warn_;
  LoadedCase& model_;
  Scene& scene_;
  int forests_ = 0;
};

}  // namespace

Layer read_drawing(const Case& input, const Drawing& drawing, const std::string& key,
                   const Georeference& place, const std::vector<Setting>& settings,
                   const Warn& warn, const std::vector<std::string>& fields) {
  if (drawing.file) {
    std::vector<std::string> wanted(settings.size());
    std::ranges::transform(settings, wanted.begin(), &Setting::quantity);
    Layer layer = placed(input, key + ".file", [&] {
      return read_layer(*drawing.file, drawing.options, place, wanted, warn);
    });
    for (const Setting& setting : settings) {
      require_agreement(input, key, setting, layer.shape_fields);
      if (std::ranges::count(fields, setting.quantity) == 0)
        require_agreement(input, key, setting, layer.point_fields);
    }
    return layer;
  }
  Layer layer{drawing.points};
  if (!drawing.line.empty()) layer.lines = {drawing.line};
  if (!drawing.polygon.empty()) layer.area.polygons = {{{drawing.polygon}}};
  return layer;
}

void add_drawings(const Case& input, const Georeference& place, const Warn& warn,
                  LoadedCase& loaded) {
  Drawer drawer(input, place, warn, loaded);
  for (const SourceEntry& source : input.sources) drawer.add(source, "source." + source.name);
  const auto add_all = [&](const auto& entries, std::string_view table) {
    for (std::size_t n = 0; n < entries.size(); ++n)
      drawer.add(entries[n], fmt::format("{}.{}", table, n));
  };
  add_all(input.zones, "zone");
  add_all(input.forests, "forest");
  add_all(input.fences, "fence");
  add_all(input.observers, "line");
  add_all(input.sections, "section");
}

}  // namespace scree::io
