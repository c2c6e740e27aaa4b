#include "scree/io/read/deposit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <fstream>
#include <nlohmann/json.hpp>

#include "scree/io/read/intake.hpp"
#include "scree/solver/core/errors.hpp"
#include "scree/solver/dem/fracture/packed_shape.hpp"

namespace scree::io {
namespace {

using Json = nlohmann::json;

void require(bool holds, const char* what) {
  if (!holds) throw bad_input(fmt::format("{} is damaged", what));
}

// No run writes more, and products of a few such numbers stay finite.
bool is_moderate(double value) { return fabs(value) < 1e30; }
bool is_size(double value) { return value > 0 && is_moderate(value) && is_moderate(1 / value); }

template <class Struct>
Struct numbers(const Json& list, const char* what) {
  using Numbers = std::array<double, sizeof(Struct) / sizeof(double)>;
  require(list.is_array() && list.size() == Numbers().size(), what);
  const auto values = list.get<Numbers>();
  require(std::ranges::all_of(values, is_moderate), what);
  return std::bit_cast<Struct>(values);
}

// Or -1 for none.
int index_in(const Json& number) {
  const auto value = number.get<double>();
  require(value >= -1 && value <= INT_MAX && value == floor(value), "a block");
  return static_cast<int>(value);
}

BlockRelease block_of(const Json& entry, std::span<const std::shared_ptr<const Shape>> shapes,
                      double age) {
  const std::size_t shape = index_in(entry.at("shape"));
  const auto* kind = std::ranges::find(kBlockKinds, entry.at("kind").get<std::string>());
  require(shape < shapes.size() && kind != std::end(kBlockKinds), "a block");
  BlockRelease block{.density = entry.at("density"),
                     .position = numbers<Vec3>(entry.at("position"), "a position"),
                     .orientation = numbers<Quaternion>(entry.at("orientation"), "an orientation"),
                     .friction = entry.at("friction"),
                     .restitution = entry.at("restitution"),
                     .rolling = entry.value("rolling", 0.0),
                     .scale = entry.at("scale"),
                     .own_shape = shapes[shape],
                     .kind = static_cast<BlockKind>(kind - std::begin(kBlockKinds)),
                     .entry = index_in(entry.at("entry")),
                     .is_placed = true,
                     .is_fixed = entry.at("fixed"),
                     .parent = index_in(entry.at("parent"))};
  require(is_size(block.density) && is_size(block.scale) && block.friction >= 0 &&
              block.restitution >= 0 && block.restitution <= 1 && block.rolling >= 0 &&
              fabs(square(block.orientation.w) + norm_squared(block.orientation.v) - 1) < 1e-6,
          "a block");
  for (const Json& row : entry.at("blows")) {
    ImpactDamage& blow =
        block.damage.edit().blows.emplace_back(numbers<ImpactDamage>(row, "a blow"));
    require(blow.radius > 0 && blow.amount >= 0 && blow.seed >= 0 && blow.seed < 0x1p53, "a blow");
    blow.time -= age;
  }
  return block;
}

Deposit blocks_of(const Json& deposit, double since) {
  if (deposit.at("format") != 1) throw bad_input("it is of a later version of Scree");
  std::vector<std::shared_ptr<const Shape>> shapes;
  for (const Json& entry : deposit.at("shapes")) {
    const auto packed = entry.get<std::vector<double>>();
    std::span<const double> rest = packed;
    shapes.push_back(std::make_shared<const Shape>(unpack_shape(rest)));
  }
  const auto time = deposit.at("time").get<double>();
  require(is_moderate(time), "the time");
  Deposit found;
  for (const Json& entry : deposit.at("blocks")) {
    found.blocks.push_back(block_of(entry, shapes, time + since));
    found.aloft += entry.at("lies").get<bool>() ? 0 : 1;
  }
  return found;
}

}  // namespace

Deposit read_deposit(const std::filesystem::path& file, double since) {
  const auto refusal = [&](std::string_view cause) {
    return bad_input(
        fmt::format("{}: {}. Name the final/deposit.json of an earlier run", file.string(), cause));
  };
  std::error_code ignored;
  std::ifstream in(file);
  if (!in || is_directory(file, ignored)) throw refusal("cannot read it as a file");
  try {
    Deposit deposit = blocks_of(Json::parse(in), since);
    Intake::note(file, fmt::format("{} blocks", deposit.blocks.size()));
    return deposit;
  } catch (const Json::exception&) {
    throw refusal("it is cut off, damaged, or no deposit");
  } catch (const Error& error) {
    throw refusal(error.what());
  }
}

}  // namespace scree::io
