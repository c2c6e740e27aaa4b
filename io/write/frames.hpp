// The series of frames for ParaView. Every call is collective.
#pragma once

#include "scree/io/write/vtkhdf.hpp"
#include "scree/solver/simulation.hpp"

namespace scree::io {

class Frames {
 public:
  // The arguments outlive it.
  Frames(std::filesystem::path folder, const Scene& scene, const MpiRanks& ranks)
      : folder_(std::move(folder)), scene_(scene), ranks_(ranks) {}

  // Goes on after the frames of these times, and removes any later ones.
  void resume(std::vector<double> times);
  void add(const Simulation& simulation);
  const std::vector<double>& times() const { return times_; }

 private:
  void write_channel(const std::string& channel, const GridPart& grid);
  void write_index(const std::string& channel) const;

  std::filesystem::path folder_;
  const Scene& scene_;
  const MpiRanks& ranks_;
  std::vector<double> times_;
  std::map<std::string, std::vector<std::size_t>> listed_;  // on the first rank, by channel
};

}  // namespace scree::io
