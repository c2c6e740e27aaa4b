// A validation's folder, and the care of what was there before. For one rank only.
#pragma once

#include "scree/io/write/folder_lock.hpp"
#include "scree/postproc/validate/results.hpp"
#include "scree/postproc/validate/sealed_run.hpp"

namespace scree::validate {

// Where the user has named none: a new one, or with leave, the newest.
std::filesystem::path default_folder(Leave leave);

class Folder {
 public:
  // Bad input if results would be replaced without leave, or a user's file or an input at all.
  Folder(std::filesystem::path folder, std::span<const Plan> plans, Leave leave,
         std::string version);

  SealedRun sealed(const Plan& plan, const Trial& trial) const;

  void publish(std::span<const Outcome> outcomes, const Effort& effort) const;

 private:
  void check(std::span<const Plan> plans) const;

  std::filesystem::path folder_;
  Leave leave_;
  std::string version_;
  std::optional<io::FolderLock> lock_;
  io::OwnFiles files_;
};

}  // namespace scree::validate
