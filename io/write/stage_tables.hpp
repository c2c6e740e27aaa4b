// What a case with stages tells of them: volumes.csv and summary.json.
#pragma once

#include <optional>

#include "scree/io/case/case.hpp"
#include "scree/solver/landscape/layers/layer_stacks.hpp"

namespace scree::io {

// In m3, with pores. The land's solid has grown by edited + deposited - eroded + regridded -
// released + returned.
struct StageRecord {
  double edited = 0;
  double eroded = 0, supplied = 0, deposited = 0, carried = 0, left = 0, regridded = 0;
  double released = 0, returned = 0;
  double blocks = 0;  // made of what was released, without pores
  double bedrock = 0, weak = 0, rocks = 0, sand = 0, water = 0;  // after it
  double hits = 0, batches = 0, seconds = 0;

  static void each_volume(auto& self, const auto& visit) {
    visit("edited", self.edited);
    visit("eroded", self.eroded);
    visit("supplied", self.supplied);
    visit("deposited", self.deposited);
    visit("carried", self.carried);
    visit("left", self.left);
    visit("regridded", self.regridded);
    visit("released", self.released);
    visit("blocks", self.blocks);
    visit("returned", self.returned);
    visit("bedrock", self.bedrock);
    visit("weak", self.weak);
    visit("rocks", self.rocks);
    visit("sand", self.sand);
    visit("water", self.water);
  }
  static void serialize(auto& self, const auto& visit) {
    each_volume(self, visit);
    visit("hits", self.hits);
    visit("batches", self.batches);
    visit("seconds", self.seconds);
  }

  void measure(const landscape::LayerStacks& stacks);
};

// The folder of a fall, within the results.
std::filesystem::path stage_folder(const Case& input, std::size_t index);

// The first record is of the land before any stage.
std::string volumes_csv(const Case& input, std::span<const StageRecord> records);

struct StagesReport {
  std::string version;
  bool finished = false;
  std::optional<std::string> error;
  std::vector<std::string> script_failures;
  int ranks = 1;
  double seconds = 0;
  double peak_bytes = 0;
  std::int64_t rocks_placed = 0;
  double placing_seconds = 0;
};

// It adds up the summaries of the falls in the folder.
std::string stages_summary(const Case& input, std::span<const StageRecord> records,
                           const landscape::LayerStacks& stacks, const StagesReport& report,
                           const std::filesystem::path& folder);

}  // namespace scree::io
