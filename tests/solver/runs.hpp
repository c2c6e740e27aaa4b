// Rasters, events and ensembles for tests.
#pragma once

#include <algorithm>

#include "scree/solver/driver/ensemble/runs.hpp"
#include "scree/tests/solver/scenes.hpp"

namespace scree::test {

inline HeightField raster_of(const PlanGrid& grid, const Height& height) {
  return HeightField(single_rank()->share_on_node(
      HeightField::bytes_for(grid.columns, grid.rows), [&](std::byte* bytes) {
        const std::span<double> heights = HeightField::heights_in(bytes, grid.columns, grid.rows);
        for (int cell = 0; cell < grid.size(); ++cell)
          heights[cell] = height(grid.centre(cell).x, grid.centre(cell).y);
        HeightField::finish(bytes, grid);
      }));
}

inline Polyline rectangle(Vec2 low, Vec2 high) {
  return {low, {high.x, low.y}, high, {low.x, high.y}};
}
inline Area area_of(std::vector<Polyline> rings) { return {{{std::move(rings)}}}; }

inline Scene level_scene(double duration, const Ground& ground) {
  Scene scene = empty_scene(duration);
  scene.terrain = {{height_field(square_of(200), 1, 1), ground}};
  return scene;
}

// A cube of 1 m that flies level, 2 m up, with 135 kJ.
inline Scene level_flight(double duration = 2) {
  Scene scene = level_scene(duration, {});
  scene.run.gravity = {};
  scene.run.step = 0.02;
  add_block(scene, box_shape(uniform(1)), {0, 0, 2}).velocity = {10, 0, 0};
  return scene;
}

inline Line line_at(double x, LineRole role = {}) {
  return {"", {{{x, -3}, {x, 0}, {x, 5}}}, role};
}

inline std::vector<Event> of_kind(std::vector<Event> events, EventKind kind) {
  std::erase_if(events, [&](const Event& event) { return event.kind != kind; });
  return events;
}

// The runs of a scene with one block, which the recipe varies.
class Repeats {
 public:
  Repeats(Scene scene, BlockRecipe recipe, std::vector<Source> sources = {})
      : scene_(std::move(scene)),
        world_(make_world(scene_, warn_)),
        release_sampler_({std::move(sources), {completed(std::move(recipe))}}, scene_, *world_,
                         warn_) {}

  const std::vector<std::string>& warnings() const { return warnings_; }
  BlockRelease sample(std::int64_t run) const { return release_sampler_.sample(run).at(0); }
  std::vector<BlockRelease> deal_many(int count) const {
    std::vector<BlockRelease> blocks(count);
    for (int run = 0; run < count; ++run) blocks[run] = sample(run);
    return blocks;
  }

  EnsembleContext context(double sample_interval = 0) const {
    return {scene_, world_, release_sampler_, sample_interval, 1 << 30};
  }
  std::vector<RunRecord> run(int count, int first = 0, double sample_interval = 0) const {
    std::vector<RunRecord> records;
    run_alone(context(sample_interval), first, count, warn_, records);
    return records;
  }

 private:
  BlockRecipe completed(BlockRecipe recipe) const {
    recipe.release = scene_.blocks.at(0);
    if (recipe.shapes.empty()) recipe.shapes = {recipe.release.shape};
    return recipe;
  }

  std::vector<std::string> warnings_;
  Warn warn_ = [this](const std::string& text) { warnings_.push_back(text); };
  Scene scene_;
  std::shared_ptr<const World> world_;
  ReleaseSampler release_sampler_;
};

struct Estimate {
  double mean, error;
};

template <class Item, class Value>
Estimate mean_of(const std::vector<Item>& items, const Value& value_of) {
  const auto count = static_cast<double>(items.size());
  double mean = 0, squares = 0;
  for (const Item& item : items) mean += value_of(item) / count;
  for (const Item& item : items) squares += square(value_of(item) - mean);
  return {mean, sqrt(squares / (count - 1) / count)};
}

inline Estimate run_out_of(const Repeats& repeats, int count) {
  return mean_of(repeats.run(count), [](const RunRecord& run) { return run.blocks[0].position.x; });
}

// In standard errors of the difference.
inline double excess_of(const Estimate& a, const Estimate& b) {
  return (a.mean - b.mean) / std::hypot(a.error, b.error);
}

}  // namespace scree::test
