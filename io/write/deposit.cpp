#include "scree/io/write/deposit.hpp"

#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "scree/solver/dem/fracture/packed_shape.hpp"

namespace scree::io {
namespace {

template <class Struct>
auto numbers(const Struct& item) {
  return std::bit_cast<std::array<double, sizeof(Struct) / sizeof(double)>>(item);
}

std::vector<double> packed(const Shape& shape) {
  std::vector<double> values;
  pack(shape, values);
  return values;
}

}  // namespace

// The text is put together piece by piece, since a tree of all its numbers would take ten times the
// memory.
std::string deposit_json(const Scene& scene, std::span<const BlockRecord> blocks, double time) {
  using Json = nlohmann::ordered_json;
  std::string text = fmt::format(R"({{"format":1,"time":{},"blocks":[)", Json(time).dump());
  const auto add = [&](const Json& item) {
    if (text.back() != '[') text += ',';
    text += item.dump();
  };
  std::map<const Shape*, std::size_t> known;
  std::vector<const Shape*> shapes;
  for (const BlockRecord& block : blocks) {
    if (!block.is_present()) continue;
    const BlockRelease& given = *block.release;
    const auto [shape, is_new] = known.try_emplace(&given.shape_in(scene.shapes), known.size());
    if (is_new) shapes.push_back(shape->first);
    Json blows = Json::array();
    for (const ImpactDamage& blow : given.damage.blows) blows.push_back(numbers(blow));
    add({{"id", block.id},
         {"kind", kBlockKinds[static_cast<int>(given.kind)]},
         {"entry", given.entry},
         {"parent", given.parent},
         {"fixed", given.is_fixed},
         {"lies", block.fate == Fate::kStopped && block.held_by < 0},
         {"shape", shape->second},
         {"scale", given.scale},
         {"density", given.density},
         {"friction", given.friction},
         {"restitution", given.restitution},
         {"rolling", given.rolling},
         {"position", numbers(block.position)},
         {"orientation", numbers(block.orientation)},
         {"blows", blows}});
  }
  text += R"(],"shapes":[)";
  // Or the text would be there twice while it grows.
  constexpr std::size_t kMostLetters = 25;  // of a number and its comma
  std::size_t letters = text.size() + kMostLetters;
  for (const Shape* shape : shapes) letters += kMostLetters * (packed(*shape).size() + 1);
  text.reserve(letters);
  for (const Shape* shape : shapes) add(packed(*shape));
  text += "]}\n";
  return text;
}

}  // namespace scree::io
