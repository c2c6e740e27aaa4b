// A case with its files read.
#pragma once

#include <algorithm>

#include "scree/io/case/case.hpp"

namespace scree::io {

struct Model {
  Scene scene;  // its blocks are as the recipes have them before any draw
  Recipes recipes;
  Georeference place;  // for layers to be brought into
  Georeference label;  // for the results
  RasterFrame map;     // has no cells if there are no maps
};

// Collective. `memory` is what a rank may take for a land, in bytes.
Model build_model(const Case& input, const Warn& warn, const Ranks& ranks,
                  double memory = kInfinity);

// Its two halves, between which a land is made. The first reads the terrain, and in a case with a
// land only that of which it is made; the model's map is then the raster's grid, if any.
Model read_ground(const Case& input, const Warn& warn, const Ranks& ranks);
void complete_model(const Case& input, const Warn& warn, const Ranks& ranks, Model& model);

// The parts of the second.
void add_blocks(const Case& input, const Warn& warn, Model& model);
// After the zones.
void add_debris(const Case& input, const Warn& warn, Model& model);
void add_fills(const Case& input, const Georeference& place, const Warn& warn, Scene& scene);
// A closed mesh, where its file has it.
TriangleMesh read_solid(const std::filesystem::path& file, UpAxis up, const Warn& warn);
void add_grains(const Case& input, const Georeference& place, const Warn& warn, Scene& scene);
// Sources, zones, forests, fences and lines. `place` is the terrain's.
void add_drawings(const Case& input, const Georeference& place, const Warn& warn, Model& model);

// `key` is that of its table.
Layer read_drawing(const Case& input, const Drawing& drawing, const std::string& key,
                   const Georeference& place, const std::vector<std::string>& fields,
                   const Warn& warn);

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
