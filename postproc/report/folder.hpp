// A folder of results. A file that is missing is left out with a warning, since users delete the
// large ones. One that is damaged is bad input, since its numbers would mislead.
#pragma once

#include "scree/io/case/case.hpp"
#include "scree/io/write/csv_reader.hpp"
#include "scree/postproc/report/json.hpp"

namespace scree::report {

struct Frame {
  std::string file;            // in the folder
  std::optional<double> time;  // the last state does not know its own
};

class Folder {
 public:
  // Bad input if it holds no results.
  Folder(std::filesystem::path path, Warn warn);

  const std::filesystem::path& path() const { return path_; }
  const io::Case& input() const { return input_; }
  // Null if the run has not ended.
  const Json& summary() const { return summary_; }
  std::string status() const { return summary_.is_null() ? "unfinished" : summary_["status"]; }
  bool is_complete() const { return status() == "completed"; }
  bool has(const std::string& name) const;

  // These return whether the file was there. The work may throw bad input that names it.
  bool use(const std::string& name,
           const std::function<void(const std::filesystem::path&)>& work) const;
  bool read(const std::string& table, const std::function<void(io::CsvReader&)>& take) const;
  // A short table that is written on completion, as a list of rows with these columns. The first
  // `texts` of them are names. It has at least `fewest` rows, or none if it is not there.
  Json rows(const std::string& table, const std::vector<std::string>& columns, std::size_t texts,
            std::size_t fewest) const;

  // Of "points" or "blocks", in order.
  std::vector<Frame> frames(const std::string& channel) const;

  // For the work to throw. A file that is cut off between two rows shows only against the others.
  Error mismatch(const std::string& name, const std::string& how) const;
  void warn(const std::string& message) const { warn_(message); }

 private:
  std::filesystem::path path_;
  Warn warn_;
  io::Case input_;
  Json summary_;
};

// Reads the places in three columns, as x0, y0 and z0.
class PlaceColumns {
 public:
  explicit PlaceColumns(const io::CsvReader& rows, const std::string& suffix = "")
      : x_(rows.column("x" + suffix)),
        y_(rows.column("y" + suffix)),
        z_(rows.column("z" + suffix)) {}

  Vec3 in(const io::CsvReader& rows) const {
    return {rows.number(x_), rows.number(y_), rows.number(z_)};
  }

 private:
  std::size_t x_, y_, z_;
};

}  // namespace scree::report
