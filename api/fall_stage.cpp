#include "scree/api/fall_stage.hpp"

#include <fmt/core.h>

#include "scree/api/console.hpp"
#include "scree/io/write/csv_reader.hpp"
#include "scree/io/write/deposit.hpp"
#include "scree/io/write/land_files.hpp"
#include "scree/io/write/text_file.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::api {

namespace fs = std::filesystem;

constexpr const char *kSurface = "start/surface.hdf", *kRocks = "start/rocks.json";

FallStage::FallStage(const PreparedLand& prepared, std::size_t index,
                     const landscape::LayerStacks& stacks, const fs::path& results,
                     const MpiCommunicator& ranks)
    : case_(prepared),
      index_(index),
      before_(stacks),
      ranks_(ranks),
      folder_(results / io::stage_folder(prepared.input, index)),
      land_{stacks, stacks} {
  const Box& box = stage().tool.box;
  if (releases())
    land_ = extract_rocks(stacks, box.empty() ? kAllSpace : box,
                          stage().release == io::Release::kOverhang);
}

io::Case FallStage::own_case() const {
  const fs::path folder = weakly_canonical(absolute(folder_));
  return io::fall_case(case_.input, index_, folder / kSurface,
                       releases() ? std::optional(folder / kRocks) : std::nullopt);
}

void FallStage::write_start(io::StageRecord& record, const Warn& warn) const {
  const auto skin = std::make_shared<landscape::LandSurface>();
  on_first_rank(ranks_, [&] {
    io::make_folder((folder_ / kSurface).parent_path());
    *skin = land_surface_of(land_.rest, case_.input.land->settings);
    if (releases()) record.blocks = write_rocks(skin->mesh, warn);
  });
  record.blocks = ranks_.max(record.blocks);
  io::write_land_surface(folder_ / kSurface, skin, case_.land.site, ranks_);
}

double FallStage::beyond_rest(const landscape::LayerStacks& stacks) const {
  return static_cast<double>(stacks.solid_volume() - land_.rest.solid_volume()) *
         stacks.grid().unit();
}

double FallStage::write_rocks(const TriangleMesh& ground, const Warn& warn) const {
  const landscape::RockTile tile =
      landscape::make_rock_tile(case_.input.run.seed, stage().release == io::Release::kRocks);
  const io::LandEntry& entry = *case_.input.land;
  const auto rocks = place_rocks(land_.taken, tile, *entry.rock_size);
  if (!rocks) {
    refuse(case_.input, key() + ".release",
           fmt::format("gives over {} blocks. Enlarge land.rocks.size, or give a smaller `box`.",
                       landscape::kMostRocks));
  }
  std::vector<BlockRelease> blocks = blocks_of(*rocks, tile, *entry.rock_size, ground);
  if (blocks.empty()) {
    refuse(case_.input, key() + ".release",
           fmt::format("finds {:.3g} m3 to release, which holds no rock. Check its `box`, or lower "
                       "land.rocks.size.",
                       beyond_rest(before_)));
  }
  std::vector<BlockRecord> records(blocks.size());
  double volume = 0;
  for (int id = 0; id < std::ssize(blocks); ++id) {
    BlockRelease& block = blocks[id];
    block.density = entry.rock_density, block.friction = entry.rock_friction;
    volume += block.own_shape->volume;
    BlockRecord& record = records[id];
    record.id = id, record.fate = Fate::kStopped, record.position = block.position;
    record.release = {std::shared_ptr<void>(), &block};
  }
  io::write_deposit(folder_ / kRocks, {}, records, 0);
  if (const double share = volume / (tile.packing * beyond_rest(before_)); fabs(share - 1) > 0.2) {
    warn(
        fmt::format("{}: its blocks hold {:.0f} % of the rock that it releases, as few of their "
                    "size fit. Lower land.rocks.size",
                    case_.input.place(key()), 100 * share));
  }
  return volume;
}

std::vector<landscape::Boulder> FallStage::read_boulders(const Warn& warn) const {
  io::CsvReader rows(folder_ / "blocks.csv");
  const auto number = [&](const char* column) { return rows.number(rows.column(column)); };
  const double packing = landscape::make_rock_tile(case_.input.run.seed).packing;
  const auto shown = static_cast<double>(own_case().ensemble.show);
  std::vector<landscape::Boulder> boulders;
  int moving = 0;
  while (rows.next()) {
    if (number("run") != shown || rows.text(rows.column("kind")) != "rock") continue;
    const std::string_view fate = rows.text(rows.column("fate"));
    moving += fate == "moving" ? 1 : 0;
    if (fate == "stopped")
      boulders.push_back({{number("x"), number("y"), number("z")}, number("volume") / packing});
  }
  if (moving > 0) {
    warn(fmt::format(
        "{}: its deposit lacks {} that had not stopped by its end. Run it again for longer",
        case_.input.place(key()), counted(moving, "block")));
  }
  return boulders;
}

landscape::LayerStacks FallStage::land_after(io::StageRecord& record, const Warn& warn) const {
  std::vector<landscape::Boulder> boulders;
  if (stage().deposits) on_first_rank(ranks_, [&] { boulders = read_boulders(warn); });
  landscape::LayerStacks after = with_boulders(land_.rest, ranks_.allgather(boulders));
  record.released = beyond_rest(before_), record.returned = beyond_rest(after);
  return after;
}

}  // namespace scree::api
