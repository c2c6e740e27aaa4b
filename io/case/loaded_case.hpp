// A case with its files read.
#pragma once

#include <algorithm>

#include "scree/io/case/case.hpp"

namespace scree::io {

struct LoadedCase {
  Scene scene;  // its blocks are as the recipes have them before any draw
  Recipes recipes;
  Georeference place;  // for layers to be brought into
  Georeference label;  // for the results
  RasterFrame map;     // has no cells if there are no maps
  // For each piece of the scene's terrain, the tables that it is made of. A land has none.
  std::vector<std::vector<std::size_t>> terrain_tables;
};

// Collective. `memory` is what a rank may take for a land, in bytes.
LoadedCase load_case(const Case& input, const Warn& warn, const Communicator& ranks,
                     double memory = kInfinity);

// Its two halves, between which a land is made. The first reads the terrain, and in a case with a
// land only that of which it is made; the model's map is then the raster's grid, if any.
LoadedCase read_ground(const Case& input, const Warn& warn, const Communicator& ranks);
void finish_loading(const Case& input, const Warn& warn, const Communicator& ranks,
                    LoadedCase& loaded);

// Collective, and a part of each: the pieces that stand on a land, or the others. Rasters that abut
// or overlap become one surface.
enum class Standing { kAlone, kOnLand };
void add_terrain(const Case& input, Standing standing, const Warn& warn, const Communicator& ranks,
                 LoadedCase& loaded);

// The parts of the second.
void add_blocks(const Case& input, const Warn& warn, LoadedCase& loaded);
// After the zones.
void add_debris(const Case& input, const Warn& warn, LoadedCase& loaded);
void add_fills(const Case& input, const Georeference& place, const Warn& warn, Scene& scene);
void add_grains(const Case& input, const Georeference& place, const Warn& warn, Scene& scene);
void add_shaking(const Case& input, const Warn& warn, Scene& scene);
// Those that the case gives, and then one for the force on each fence that flows meet.
std::vector<Probe> probes_of(const Case& input);
// After the drawings. It finds what each of those is on.
void add_probes(const Case& input, LoadedCase& loaded);
// Sources, zones, forests, fences and lines. `place` is the terrain's.
void add_drawings(const Case& input, const Georeference& place, const Warn& warn,
                  LoadedCase& loaded);

// The value that a table has for a quantity, if one value holds for all its features.
struct Setting {
  std::string quantity;
  std::optional<double> value;
};

// `key` is that of its table. A layer is refused if a field contradicts one of the settings, as
// Scree would ignore it. Points may differ in the settings that `fields` names, as the caller takes
// those.
Layer read_drawing(const Case& input, const Drawing& drawing, const std::string& key,
                   const Georeference& place, const std::vector<Setting>& settings,
                   const Warn& warn, const std::vector<std::string>& fields = {});

template <class T>
int index_named(const std::vector<T>& items, const std::string& name) {
  return static_cast<int>(std::ranges::find(items, name, &T::name) - items.begin());
}

// A fault in geometry names its own file, but not the line of the case that asked for it.
template <class Make>
auto placed(const KeyedFile& input, const std::string& key, const Make& make) {
  try {
    return make();
  } catch (const Error& error) {
    throw Error(error.failure(), input.place(key) + ": " + error.what());
  }
}

Box terrain_bounds(const Scene& scene);

}  // namespace scree::io
