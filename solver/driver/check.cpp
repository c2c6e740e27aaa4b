#include "scree/solver/driver/check.hpp"

#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/dem/spheres/scales.hpp"
#include "scree/solver/mpm/grid/step_limits.hpp"
#include "scree/solver/mpm/points/laws.hpp"
#include "scree/solver/mpm/points/tile.hpp"

namespace scree {
namespace {

// A block needs a layer of nodes on each side of its middle, or material seeps through it.
constexpr double kThinnestBlock = 2;  // cells

void check_plane_strain(const Scene& scene, std::span<const BlockRelease> blocks) {
  const auto in_plane = [](bool holds, const std::string& key, const char* rule) {
    if (!holds) throw bad_input(text(key, ": with domain.plane_strain, ", rule));
  };
  constexpr const char* kNoY = "its y component must be 0";
  in_plane(scene.run.gravity.y == 0, "run.gravity", kNoY);
  for (std::size_t f = 0; f < scene.fills.size(); ++f) {
    in_plane(scene.fills[f].velocity.y == 0, scene.fill_key(f) + ".velocity", kNoY);
  }
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    const BlockRelease& block = blocks[b];
    in_plane(block.velocity.y == 0, block.key(b) + ".velocity", kNoY);
    in_plane(block.spin.x == 0 && block.spin.z == 0, block.key(b) + ".spin",
             "a block can spin only about y");
  }
}

void check_grid(const Scene& scene, std::span<const BlockRelease> blocks) {
  const double cell = scene.grid.cell;
  if (cell <= 0)
    throw bad_input(
        "grid.cell is missing. A case with a fill needs a [grid] table with the cell's size");

  const mpm::StepLimits limits(scene);
  if (scene.grid.step && *scene.grid.step > limits.unstable()) {
    throw bad_input(text("grid.step = ", *scene.grid.step,
                         " s is unstable: with this cell and stiffness the limit is ",
                         limits.unstable(), " s. Shorten it, or leave it out to get ",
                         limits.automatic(0), " s"));
  }
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    const double thickness = blocks[b].scale * blocks[b].shape_in(scene.shapes).thickness;
    if (thickness >= kThinnestBlock * cell * (1 - 1e-6)) continue;
    throw bad_input(text(blocks[b].is_placed ? "a piece of " : "", blocks[b].key(b), " is ",
                         thickness,
                         " m thick, which is under two cells, so points would leak through it. ",
                         "Set grid.cell to ", thickness / kThinnestBlock, " m or less"));
  }
}

}  // namespace

void check(const Scene& scene, std::span<const BlockRelease> blocks) {
  if (scene.domain && scene.domain->plane_strain) check_plane_strain(scene, blocks);
  if (scene.has_points()) check_grid(scene, blocks);
  if (scene.has_grains()) grains::check_grains(scene);
}

}  // namespace scree
