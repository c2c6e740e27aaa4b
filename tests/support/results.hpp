// Reads a run's results. A file, column or key that is not there throws.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace scree::test {

class CsvTable {
 public:
  explicit CsvTable(const std::filesystem::path& file);

  const std::vector<std::string>& header() const { return header_; }
  std::size_t size() const { return rows_.size(); }
  std::vector<std::string> texts(const std::string& name) const;
  std::vector<double> column(const std::string& name) const;

 private:
  std::vector<std::string> header_;
  std::vector<std::vector<std::string>> rows_;
};

// Of a history: the most by which the energy stands above its lowest so far, over the greatest
// kinetic energy.
double energy_gained(const CsvTable& history);
// The greatest share by which its mass, with what has exited, differs from the first.
double mass_error(const CsvTable& history);

// By a dotted key, in which lists count from 0.
double json_number(const std::filesystem::path& file, const std::string& key);

// Files are read when asked for, so a later run in the same folder changes the answers.
class Results {
 public:
  explicit Results(std::filesystem::path folder) : folder_(std::move(folder)) {}

  const std::filesystem::path& folder() const { return folder_; }

  CsvTable blocks() const { return CsvTable(folder_ / "blocks.csv"); }
  CsvTable history() const { return CsvTable(folder_ / "history.csv"); }
  CsvTable trajectories() const { return CsvTable(folder_ / "trajectories.csv"); }

  // By a dotted key, as "blocks.stopped".
  double summary(const std::string& key) const;
  std::string summary_text(const std::string& key) const;

  // Row after row, as dataset("final/points.hdf", "VTKHDF/Points").
  std::vector<double> dataset(const std::filesystem::path& file, const std::string& name) const;
  // "position" or any point data, sorted by id so that runs can be compared.
  std::vector<double> points(const std::string& name,
                             const std::filesystem::path& file = "final/points.hdf") const;

  struct Frame {
    std::filesystem::path file;  // relative to the folder
    double time;
  };
  // What the index of "points", "blocks" or "terrain" lists.
  std::vector<Frame> frames(const std::string& channel) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace scree::test
