// A validation's folder, and the care of what was there before. For one rank only.
#pragma once

#include "scree/io/write/folder_lock.hpp"
#include "scree/io/write/own_files.hpp"
#include "scree/postproc/validate/results.hpp"

namespace scree::validate {

struct Leave {
  bool overwrite, restart;
};

// Where the user has named none: a new one, or with leave, the newest.
std::filesystem::path default_folder(Leave leave);

class Folder {
 public:
  enum class Start { kAnew, kGoOn, kDone };

  // Bad input if results would be replaced without leave, or a user's file or an input at all.
  Folder(std::filesystem::path folder, std::span<const Plan> plans, Leave leave,
         std::string version);

  // Around each trial.
  Start begin(const Plan& plan, const Trial& trial) const;
  void end(const Plan& plan, const Trial& trial) const;

  void publish(std::span<const Outcome> outcomes, const Effort& effort) const;

 private:
  Start start_of(const Plan& plan, const Trial& trial) const;
  // Beside a trial's results, it tells that they are complete, and what they are of.
  std::filesystem::path seal_file(const Plan& plan, const Trial& trial) const;
  std::string seal(const Trial& trial) const;
  void check(std::span<const Plan> plans) const;

  std::filesystem::path folder_;
  Leave leave_;
  std::string version_;
  std::optional<io::FolderLock> lock_;
  io::OwnFiles files_;
};

}  // namespace scree::validate
