// A study's folder, and the care of what was there before. For one rank only.
#pragma once

#include "scree/io/write/folder_lock.hpp"
#include "scree/io/write/own_files.hpp"
#include "scree/postproc/study/results.hpp"

namespace scree::study {

class Folder {
 public:
  struct Leave {
    bool overwrite, restart;
  };

  // Bad input if the study would replace results without leave, a user's file or an input. Earlier
  // results stay until `publish`.
  Folder(std::filesystem::path folder, const Plan& plan, Leave leave);

  static std::filesystem::path journal_in(const std::filesystem::path& folder, const Plan& plan) {
    return folder / "journal" / plan.fingerprint;
  }

  void publish(const Outcome& outcome, const Effort& effort);

 private:
  // The files of this study's journal, or those of all others.
  std::vector<std::string> journal_files(bool of_this_study) const;
  void check(Leave leave) const;

  std::filesystem::path folder_;
  const Plan& plan_;
  std::optional<io::FolderLock> lock_;
  std::optional<io::OwnFiles> files_;
};

}  // namespace scree::study
