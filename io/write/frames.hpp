// The series of frames for ParaView. Every call is collective.
#pragma once

#include "scree/io/write/vtkhdf.hpp"
#include "scree/solver/driver/simulation.hpp"

namespace scree::io {

class Frames {
 public:
  // The ranks outlive it.
  Frames(std::filesystem::path folder, const MpiCommunicator& ranks)
      : folder_(std::move(folder)), ranks_(ranks) {}

  // Goes on after the frames of these times, and removes any later ones.
  void resume(std::vector<double> times);
  void add(const Scene& scene, const Simulation& simulation);
  // Adds a frame of a terrain that changes, as a land does between stages.
  void add_terrain(double time, const FieldSet& terrain);
  const std::vector<double>& times() const { return times_; }

 private:
  void write_channel(const std::string& channel, const FieldSet& grid);
  void write_index(const std::string& channel) const;

  std::filesystem::path folder_;
  const MpiCommunicator& ranks_;
  std::vector<double> times_;
  std::map<std::string, std::vector<std::size_t>> listed_;  // on the first rank, by channel
};

}  // namespace scree::io
