// Writes a simulation's results as it goes.
#pragma once

#include <optional>

#include "scree/io/case/case.hpp"
#include "scree/io/write/schedule.hpp"
#include "scree/io/write/text_file.hpp"
#include "scree/io/write/vtkhdf.hpp"
#include "scree/solver/simulation.hpp"

namespace scree::io {

// Everything but due() is collective, and a failure to write is thrown on all ranks alike.
class Recorder {
 public:
  // Records the initial state. The folder exists, and the other arguments outlive the recorder.
  Recorder(std::filesystem::path folder, const OutputSettings& settings, const Scene& scene,
           const Simulation& simulation, const MpiRanks& ranks);

  bool due() const;
  void record_due();
  // Ends every series with the present state, and writes the files that hold only that state.
  void record_end();

 private:
  enum class Moment { kDue, kEdge };

  void record(Moment moment);
  void write_history();
  void write_trajectories();
  void write_frame();
  void write_channel(std::string_view channel, const GridPart& grid);

  std::filesystem::path folder_;
  OutputSettings settings_;
  const Scene& scene_;
  const Simulation& simulation_;
  const MpiRanks& ranks_;
  Schedule history_, trajectories_, frames_;
  std::optional<TextFile> history_file_, trajectory_file_;  // on the first rank
  std::vector<double> frame_times_;
};

// Collective. Does the work on the first rank, and throws its Error on all.
void on_first_rank(const Ranks& ranks, const std::function<void()>& work);

}  // namespace scree::io
