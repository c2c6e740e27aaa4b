// The findings so far, a line each, so that a study that was killed can go on.
#pragma once

#include <unordered_map>

#include "scree/io/write/text_file.hpp"
#include "scree/postproc/study/trial.hpp"

namespace scree::study {

// Trials are known by their settings, so a study that has grown runs only what is new.
class Journal {
 public:
  // Collective. Reads what the folder holds.
  Journal(const std::filesystem::path& folder, const Communicator& ranks);

  static std::string key_of(const Trial& trial);
  // Null, unless it was read or shared.
  const Finding* find(const Trial& trial) const;
  // Each rank writes a file of its own, as a network file system cannot append from several.
  void add(const Trial& trial, const Finding& finding);
  // Collective. Tells every rank what the others have added.
  void share();

 private:
  void read(std::string_view lines);

  const Communicator& ranks_;
  std::filesystem::path own_file_;
  std::optional<io::TextFile> out_;
  std::string unshared_;
  std::unordered_map<std::string, Finding> findings_;
};

}  // namespace scree::study
