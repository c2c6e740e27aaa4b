// One of several runs in a command's folder, and whether it can be reused. For one rank only.
#pragma once

#include "scree/io/case/case.hpp"
#include "scree/io/write/own_files.hpp"

namespace scree::validate {

struct Leave {
  bool overwrite, restart;
};

enum class Start { kAnew, kGoOn, kDone };

// A seal beside the run's folder tells that its results are complete, and what they are of.
struct SealedRun {
  std::filesystem::path results;
  const io::Case& input;
  Leave leave;
  std::string maker;  // the version, and whatever else decides the results besides the case
  // Without this file, it is not complete after all.
  std::filesystem::path last_file = results / "summary.json";

  std::filesystem::path seal_file() const { return results.string() + ".done"; }

  // Bad input if it would replace results without leave, or a user's file or an input at all.
  void check(const io::Paths& inputs) const;
  // Around the run.
  Start begin() const;
  void end() const;
};

// Bad input if the folder holds the results of a run, a study or a validation, other than those of
// this writer that have these names, or if it holds the latter and there is no leave.
void check_folder_of_runs(const io::OwnFiles& files, const std::vector<std::string>& names,
                          Leave leave);

}  // namespace scree::validate
