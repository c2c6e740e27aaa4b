// What one validation case will run and compare. Making it finds the faults in its files.
#pragma once

#include "scree/postproc/validate/quantities.hpp"

namespace scree::validate {

struct Trial {
  std::string name;  // of its folder
  std::filesystem::path case_file;
  std::vector<std::string> settings;
  io::Case input;
  std::optional<io::Survey> survey;  // which makes the case, in place of the three above
};

struct Row {
  io::Check check;
  Quantity quantity;
  std::optional<std::size_t> trial;
  Polyline stops;                      // observed, if the quantity is of those
  Curve observed;                      // or else these
  std::optional<std::string> skipped;  // why
};

// A check again, at each value of a key.
struct Ladder {
  io::Refinement refinement;
  std::size_t row, first_trial;
};

struct Plan {
  std::string name;
  io::Validation input;
  std::vector<Trial> trials;
  std::vector<Row> rows;
  std::vector<Ladder> ladders;
};

struct Wishes {
  bool is_full = false;
  std::vector<std::string> settings;  // for the validation file and for its cases
};

// Reads a trial's files, and returns where its terrain lies.
using Rehearse = std::function<io::Georeference(const Trial&)>;

Plan make_plan(const std::filesystem::path& folder, const Wishes& wishes, const Rehearse& rehearse,
               const Warn& warn);

// Each name is that of a folder in `shipped`, or the path of another. None means all of the first.
std::vector<std::filesystem::path> find_cases(std::span<const std::string> names,
                                              const std::filesystem::path& shipped);

}  // namespace scree::validate
