// Writes a simulation's results as it goes.
#pragma once

#include <optional>

#include "scree/io/case/case.hpp"
#include "scree/io/write/frames.hpp"
#include "scree/io/write/tables.hpp"
#include "scree/io/write/text_file.hpp"
#include "scree/solver/core/schedule.hpp"

namespace scree::io {

// Something else that looks at the first state, the last, and those in between at an interval.
struct Observer {
  double interval = 0;                     // s
  std::function<void(std::int64_t)> call;  // with the number of earlier looks; may be empty
};

// Everything is collective, and a failure to write is thrown on all ranks alike.
class Recorder {
 public:
  // The folder exists, and the arguments outlive the recorder.
  Recorder(std::filesystem::path folder, const Case& input, Observer observer, const Scene& scene,
           const Simulation& simulation, const MpiCommunicator& ranks);

  // Begins every series with the present state.
  void start();
  // At a restart, in place of start(): cuts every series back to where it was at the checkpoint,
  // and gives it the columns that it has now.
  void resume(const SavedState& saved, const Warn& warn);

  void record_due();
  // Ends every series with the present state, and writes the files that hold only that state.
  void record_end();
  // On the first rank only. With one run, `blocks.csv` is left to record_end().
  void append(const TableRows& rows);
  // Closes the tables, after their last rows.
  void close();

  // Also makes sure that the tables are on the disk this far.
  void save(Snapshot& snapshot);

 private:
  enum class Occasion { kDue, kEdge };

  // A CSV file that grows. Only the first rank has it open.
  struct Series {
    TableHead head;
    bool wanted;
    Schedule schedule;
    std::optional<TextFile> file;
  };

  Series& history() { return series_[kRunTables]; }
  Series& probes() { return series_.back(); }
  std::filesystem::path path_of(const Series& series) const;
  void make_folders() const;
  void resume(Series& series, std::int64_t saved_bytes, std::int64_t saved_columns,
              const Warn& warn) const;
  void open(Series& series, std::int64_t kept_bytes) const;
  void record(Occasion occasion);

  std::filesystem::path folder_;
  OutputSettings settings_;
  Observer observer_;
  const Scene& scene_;
  const Simulation& simulation_;
  const MpiCommunicator& ranks_;
  bool traces_;  // the run that is shown
  TrajectorySampler sampler_;
  std::string probe_columns_;
  // The run tables, and then the history and the probes.
  std::array<Series, kRunTables + 2> series_;
  Frames frames_;
  Schedule frame_schedule_, call_schedule_;
  double calls_ = 0;
};

}  // namespace scree::io
