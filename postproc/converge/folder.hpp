// The folder of a convergence study, and the care of what was there before. For one rank only.
#pragma once

#include "scree/io/write/folder_lock.hpp"
#include "scree/postproc/converge/cells.hpp"
#include "scree/postproc/converge/table.hpp"
#include "scree/postproc/validate/sealed_run.hpp"

namespace scree::converge {

// Runs are numbered from the coarse one.
class Folder {
 public:
  // Bad input if results would be replaced without leave, or a user's file or an input at all. The
  // plan outlives it.
  Folder(std::filesystem::path folder, const Plan& plan, validate::Leave leave,
         std::string version);

  // Around each run.
  validate::Start begin(int run) const { return sealed(run).begin(); }
  void end(int run, const Readings& readings) const;

  // Once all have ended. Returns the table that it has written.
  Table publish() const;

 private:
  validate::SealedRun sealed(int run) const;

  std::filesystem::path folder_;
  const Plan& plan_;
  validate::Leave leave_;
  std::string version_;
  std::optional<io::FolderLock> lock_;
  io::OwnFiles files_;
};

}  // namespace scree::converge
