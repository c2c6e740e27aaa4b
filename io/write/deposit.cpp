#include "scree/io/write/deposit.hpp"

#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "scree/io/write/text_file.hpp"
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

// The text is written piece by piece, since all of it would take more memory than the blocks.
void write_json(TextFile& out, const Scene& scene, std::span<const BlockRecord> blocks,
                double time) {
  constexpr std::size_t kBufferSize = 1 << 20;
  using Json = nlohmann::ordered_json;
  std::string text = fmt::format(R"({{"format":1,"time":{},"blocks":[)", Json(time).dump());
  const auto add = [&](const Json& item) {
    if (text.back() != '[') text += ',';
    if (text.size() > kBufferSize) out.append(std::exchange(text, {}));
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
    for (const ImpactDamage& blow : given.damage->blows) blows.push_back(numbers(blow));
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
  for (const Shape* shape : shapes) add(packed(*shape));
  out.append(text + "]}\n");
}

}  // namespace

void write_deposit(const std::filesystem::path& file, const Scene& scene,
                   std::span<const BlockRecord> blocks, double time) {
  replace_text(file, [&](TextFile& out) { write_json(out, scene, blocks, time); });
}

}  // namespace scree::io
