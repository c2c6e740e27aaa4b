// A fall is an ordinary run, in a folder of its own. This makes its start from the land, and the
// land from its end.
#pragma once

#include "scree/api/prepared_case.hpp"
#include "scree/io/write/stage_tables.hpp"
#include "scree/solver/landscape/layers/rock_pile.hpp"
#include "scree/solver/parallel/mpi_communicator.hpp"

namespace scree::api {

// What reads or writes is collective. The arguments outlive it.
class FallStage {
 public:
  FallStage(const PreparedLand& prepared, std::size_t index, const landscape::LayerStacks& stacks,
            const std::filesystem::path& results, const MpiCommunicator& ranks);

  const std::filesystem::path& folder() const { return folder_; }
  void write_start(io::StageRecord& record, const Warn& warn) const;
  io::Case own_case() const;
  // Enters in the record what has left the land and come back.
  landscape::LayerStacks land_after(io::StageRecord& record, const Warn& warn) const;

 private:
  const io::StageEntry& stage() const { return case_.input.stages[index_]; }
  bool releases() const { return stage().release != io::Release::kNothing; }
  std::string key() const { return "stage." + std::to_string(index_); }
  double beyond_rest(const landscape::LayerStacks& stacks) const;
  // Returns their volume.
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
