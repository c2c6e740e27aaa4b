// A fall is an ordinary run in a folder of its own. This class writes that run's input from the
// land, and makes the next land from its results.
#pragma once

#include <fmt/format.h>

#include "scree/api/context.hpp"
#include "scree/api/prepared_case.hpp"
#include "scree/api/stage_state.hpp"
#include "scree/io/read/frame_file.hpp"
#include "scree/io/read/hdf5_values.hpp"
#include "scree/io/write/csv_reader.hpp"
#include "scree/io/write/deposit.hpp"
#include "scree/io/write/land_files.hpp"
#include "scree/io/write/text_file.hpp"
#include "scree/solver/landscape/layers/rock_pile.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::api {

// It enters its volumes in the state's current record. The methods that read or write files are
// collective. The arguments outlive it.
class FallStage {
 public:
  FallStage(const Context& context, const PreparedLand& prepared, StageState& state,
            const std::filesystem::path& results)
      : context_(context),
        case_(prepared),
        input_(prepared.input),
        state_(state),
        stage_(input_.stages[state.stages_done()]),
        folder_(results / io::stage_folder(input_, state.stages_done())),
        land_{state.stacks, state.stacks} {
    if (!releases()) return;
    const Box box = stage_.tool.box.empty() ? kAllSpace : stage_.tool.box;
    land_ = extract_rocks(state.stacks, box, stage_.release == io::Release::kOverhang);
  }

  const std::filesystem::path& folder() const { return folder_; }

  io::Case own_case() const {
    const std::filesystem::path whole = weakly_canonical(absolute(folder_));
    return io::fall_case(input_, state_.stages_done(), whole / kSurface,
                         releases() ? std::optional(whole / kRocks) : std::nullopt);
  }

  void write_start() {
    const auto skin = std::make_shared<landscape::LandSurface>();
    on_first_rank(context_.ranks, [&] {
      io::make_folder((folder_ / kSurface).parent_path());
      *skin = land_surface_of(land_.rest, input_.land->settings);
      if (releases()) state_.current.blocks = write_rocks(skin->mesh);
    });
    state_.current.blocks = context_.ranks.max(state_.current.blocks);
    io::write_land_surface(folder_ / kSurface, skin, case_.land.site, context_.ranks);
  }

  // Returns the land with the fall's deposit.
  landscape::LayerStacks land_after() {
    std::vector<landscape::Boulder> boulders;
    if (stage_.deposits) on_first_rank(context_.ranks, [&] { boulders = read_boulders(); });
    landscape::LayerStacks after = with_boulders(land_.rest, context_.ranks.allgather(boulders));
    if (stage_.deposits && input_.has_points()) after = with_points(after);
    state_.current.released = volume_gained(land_.rest, state_.stacks);
    state_.current.returned = volume_gained(land_.rest, after);
    return after;
  }

 private:
  static constexpr const char *kSurface = "start/surface.hdf", *kRocks = "start/rocks.json";

  bool releases() const { return stage_.release != io::Release::kNothing; }

  // Writes the released rock as blocks, and returns their volume in m3.
  double write_rocks(const TriangleMesh& ground) const {
    const landscape::RockTile tile =
        landscape::make_rock_tile(input_.run.seed, stage_.release == io::Release::kRocks);
    const io::LandEntry& entry = *input_.land;
    const double released = volume_gained(land_.rest, state_.stacks);
    const auto rocks = place_rocks(land_.taken, tile, *entry.rock_size);
    if (!rocks) {
      refuse(input_, state_.key() + ".release",
             fmt::format("gives over {} blocks. Enlarge land.rocks.size, or give a smaller `box`.",
                         landscape::kMostRocks));
    }
    std::vector<BlockRelease> blocks = blocks_of(*rocks, tile, *entry.rock_size, ground);
    if (blocks.empty()) {
      refuse(input_, state_.key() + ".release",
             fmt::format("finds {:.3g} m3 to release, which holds no rock. Check its `box`, or "
                         "lower land.rocks.size.",
                         released));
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
    if (const double share = volume / (tile.packing * released); fabs(share - 1) > 0.2) {
      context_.warn(
          fmt::format("{}: its blocks hold {:.0f} % of the rock that it releases, as few of their "
                      "size fit. Lower land.rocks.size",
                      input_.place(state_.key()), 100 * share));
    }
    return volume;
  }

  std::vector<landscape::Boulder> read_boulders() const {
    io::CsvReader rows(folder_ / "blocks.csv");
    const auto number = [&](const char* column) { return rows.number(rows.column(column)); };
    const double packing = landscape::make_rock_tile(input_.run.seed).packing;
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
      context_.warn(fmt::format(
          "{}: its deposit lacks {} that had not stopped by its end. Run it again for longer",
          input_.place(state_.key()), counted(moving, "block")));
    }
    return boulders;
  }

  // The solid points become sand, each with the volume that its mass has at its material's density.
  landscape::LayerStacks with_points(const landscape::LayerStacks& before) const {
    // A point is spread over so many cells, which leaves no hollows between its neighbours.
    constexpr double kSpread = 0.75;
    std::vector<landscape::Boulder> heaps;
    on_first_rank(context_.ranks, [&] { heaps = read_solid_points(); });
    heaps = context_.ranks.allgather(heaps);
    landscape::LayerStacks after =
        with_boulders(before, heaps, landscape::LayerMaterial::kSand, kSpread * input_.grid->cell);
    double volume = 0;
    for (const landscape::Boulder& heap : heaps) volume += heap.volume;
    if (const double lost = volume - volume_gained(before, after); lost > 1e-3 * volume) {
      context_.warn(fmt::format("{}: its deposit lacks {:.3g} m3 of points that ended off the land",
                                input_.place(state_.key()), lost));
    }
    return after;
  }

  std::vector<landscape::Boulder> read_solid_points() const {
    // A deposit's surface trickles long after it has come to rest.
    constexpr double kMoving = 10 * kRestSpeed, kMostMoving = 0.05;
    const std::filesystem::path file = folder_ / "final" / "points.hdf";
    const std::vector<io::FramePoint> points = io::read_point_frame(file);
    const std::vector<double> velocities =
        io::reading::read_dataset(file, "VTKHDF/PointData/velocity");
    io::reading::require_whole(velocities.size() == 3 * points.size(), file);
    std::vector<landscape::Boulder> heaps;
    double volume = 0, moving = 0;
    for (std::size_t n = 0; n < points.size(); ++n) {
      const Material& material = input_.materials.at(points[n].material);
      if (material.is_water() || material.is_fixed()) continue;
      heaps.push_back({points[n].position, points[n].mass / material.moist_density()});
      volume += heaps.back().volume;
      const double* v = &velocities[3 * n];
      if (norm(Vec3{v[0], v[1], v[2]}) > kMoving) moving += heaps.back().volume;
    }
    if (moving > kMostMoving * volume) {
      context_.warn(fmt::format(
          "{}: {:.0f} % of its points were still moving, and are deposited where they were. Run it "
          "again for longer",
          input_.place(state_.key()), 100 * moving / volume));
    }
    return heaps;
  }

  const Context& context_;
  const PreparedLand& case_;
  const io::Case& input_;
  StageState& state_;
  const io::StageEntry& stage_;
  std::filesystem::path folder_;
  landscape::ExtractedRocks land_;
};

}  // namespace scree::api
