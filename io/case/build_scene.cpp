// From a case to the solver's scene: files are read, and random draws are made.
#include <Random123/philox.h>
#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "scree/io/case/case.hpp"
#include "scree/solver/geometry/primitives.hpp"

namespace scree::io {
namespace {

// Each purpose has draws of its own, so that asking for one leaves the other as it was.
enum class Purpose : std::uint64_t { kOrientation, kScatter };

// Four numbers in [0, 1), decided by the seed, the run and the block's id alone.
std::array<double, 4> draw(std::int64_t seed, std::uint64_t id, Purpose purpose) {
  constexpr std::uint64_t kRun = 0;
  const auto bits = r123::Philox4x64()({{id, static_cast<std::uint64_t>(purpose), 0, 0}},
                                       {{static_cast<std::uint64_t>(seed), kRun}});
  std::array<double, 4> numbers{};
  std::ranges::transform(bits, numbers.begin(), [](std::uint64_t word) {
    return static_cast<double>(word >> 11) * 0x1p-53;
  });
  return numbers;
}

// On the unit sphere in four dimensions, w² + x² is uniform, and so are the two angles left.
Quaternion uniform_orientation(const std::array<double, 4>& draws) {
  const double a = sqrt(draws[0]), b = sqrt(1 - draws[0]);
  const double first = 2 * kPi * draws[1], second = 2 * kPi * draws[2];
  return {a * std::cos(first), {a * std::sin(first), b * std::cos(second), b * std::sin(second)}};
}

template <class T>
int index_named(const std::vector<T>& items, const std::string& name) {
  return static_cast<int>(std::ranges::find(items, name, &T::name) - items.begin());
}

// A fault in geometry names its own file, but not the line of the case that asked for it.
template <class Make>
auto placed(const Case& input, const std::string& key, const Make& make) {
  try {
    return make();
  } catch (const Error& error) {
    throw Error(error.failure(), fmt::format("{}: {}", input.place(key), error.what()));
  }
}

TriangleMesh make_terrain(const TerrainEntry& piece, std::int64_t seed, const Warn& warn) {
  TriangleMesh mesh = piece.file ? read_terrain(*piece.file, piece.options, warn)
                                 : extrude_profile(piece.profile, piece.width, piece.options.flip);
  if (piece.roughness.value_or(0) == 0) return mesh;
  return roughen(mesh, *piece.roughness, piece.roughness_length, seed);
}

Shape make_shape(const BlockEntry& block, const Warn& warn) {
  if (block.file) return read_rock(*block.file, block.up, warn);
  if (block.shape == Primitive::kSphere) return sphere_shape(block.radius);
  return block.shape == Primitive::kBox ? box_shape(block.size) : eota_shape(block.size);
}

auto shape_identity(const BlockEntry& block) {
  return std::tuple(block.file, block.up, block.shape, block.size.x, block.size.y, block.size.z,
                    block.radius);
}

BlockRelease make_release(const BlockEntry& block, const Shape& shape, std::int64_t seed,
                          std::size_t id) {
  BlockRelease release = block.release;
  release.orientation = block.orientation.random
                            ? uniform_orientation(draw(seed, id, Purpose::kOrientation))
                            : unit(block.orientation.given);
  const auto shift = draw(seed, id, Purpose::kScatter);
  release.position = block.position.value_or(shape.given_centre) +
                     block.scatter * Vec3{2 * shift[0] - 1, 2 * shift[1] - 1, 0};
  return release;
}

void add_blocks(const Case& input, const Warn& warn, Scene& scene) {
  std::map<decltype(shape_identity({})), int> shapes;
  for (const BlockEntry& block : input.blocks) {
    const std::size_t id = scene.blocks.size();
    const auto [shape, is_new] =
        shapes.try_emplace(shape_identity(block), static_cast<int>(shapes.size()));
    if (is_new) {
      const std::string key = fmt::format("block.{}{}", id, block.file ? ".file" : "");
      scene.shapes.push_back(placed(input, key, [&] { return make_shape(block, warn); }));
    }
    scene.blocks.push_back(make_release(block, scene.shapes[shape->second], input.run.seed, id));
    scene.blocks.back().shape = shape->second;
  }
}

}  // namespace

Scene build_scene(const Case& input, const Warn& warn) {
  Scene scene{.run = input.run,
              .domain = input.domain,
              .grid = input.grid.value_or(GridSettings{}),
              .materials = input.materials};
  for (const TerrainEntry& piece : input.terrain) {
    const std::string key =
        fmt::format("terrain.{}.{}", scene.terrain.size(), piece.file ? "file" : "profile");
    scene.terrain.push_back(
        {placed(input, key, [&] { return make_terrain(piece, input.run.seed, warn); }),
         input.grounds[index_named(input.grounds, piece.ground)].ground});
  }
  add_blocks(input, warn, scene);
  for (const FillEntry& entry : input.fills) {
    scene.fills.push_back(entry.fill);
    scene.fills.back().material = index_named(input.materials, entry.material);
  }
  return scene;
}

}  // namespace scree::io
