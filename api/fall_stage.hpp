// A fall is an ordinary run in a folder of its own. This class writes that run's input from the
// land, and makes the next land from its results.
#pragma once

#include "scree/api/prepared_case.hpp"
#include "scree/io/write/stage_tables.hpp"
#include "scree/solver/landscape/layers/rock_pile.hpp"
#include "scree/solver/parallel/mpi_communicator.hpp"

namespace scree::api {

// The methods that read or write files are collective. The arguments outlive it.
class FallStage {
 public:
  FallStage(const PreparedLand& prepared, std::size_t index, const landscape::LayerStacks& stacks,
            const std::filesystem::path& results, const MpiCommunicator& ranks);

  const std::filesystem::path& folder() const { return folder_; }
  void write_start(io::StageRecord& record, const Warn& warn) const;
  io::Case own_case() const;
  // Returns the land with the fall's deposit, and enters the released and returned volumes.
  landscape::LayerStacks land_after(io::StageRecord& record, const Warn& warn) const;

 private:
  const io::StageEntry& stage() const { return case_.input.stages[index_]; }
  bool releases() const { return stage().release != io::Release::kNothing; }
  std::string key() const { return "stage." + std::to_string(index_); }
  double beyond_rest(const landscape::LayerStacks& stacks) const;
  // Writes the released rock as blocks, and returns their volume in m3.
  double write_rocks(const TriangleMesh& ground, const Warn& warn) const;
  std::vector<landscape::Boulder> read_boulders(const Warn& warn) const;

  const PreparedLand& case_;
  std::size_t index_;
  const landscape::LayerStacks& before_;
  const MpiCommunicator& ranks_;
  std::filesystem::path folder_;
  landscape::ExtractedRocks land_;
};

}  // namespace scree::api
