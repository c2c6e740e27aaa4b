// Runs the built program as a user would.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "scree/tests/support/files.hpp"
#include "scree/tests/support/results.hpp"

namespace scree::test {

using Arguments = std::vector<std::string>;

std::filesystem::path source_folder();
std::string program_path();
std::string python_path();
std::string launcher_path();
// The start of a command that runs a program under MPI's own launcher, as a user would. Its
// settings let Open MPI 4 and 5 run as root, and on more ranks than there are cores.
Arguments launcher_command(const Arguments& variables = {});

struct Outcome {
  int status = 0;  // 128 + n after signal n
  std::string out, err;
};

// A command that runs beside the test, in a process group of its own.
class Process {
 public:
  Process(const Arguments& command, const std::filesystem::path& working_folder);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  void signal(int number) const;
  // As a terminal or a batch system would.
  void signal_group(int number) const;
  bool has_ended();
  // Returns false if the process ends first. Throws if neither happens within the limit.
  bool wait_until(const std::function<bool()>& condition, double limit_seconds = 300);
  Outcome finish(double limit_seconds = 300);

 private:
  TempFolder logs_;
  int id_;
  std::optional<int> status_;
};

// Stops the command and throws if it outlasts the limit, so that a hang fails one test only.
Outcome run_command(const Arguments& command, const std::filesystem::path& working_folder,
                    double limit_seconds = 300);

// A killed MPI leaves its files behind. While this lives, they go to a folder that is removed.
class MpiLitter {
 public:
  MpiLitter();
  ~MpiLitter();
  MpiLitter(const MpiLitter&) = delete;
  MpiLitter& operator=(const MpiLitter&) = delete;

 private:
  TempFolder folder_;
};

// A case in a folder of its own, with its results in out/ beside it.
class Trial {
 public:
  explicit Trial(std::string_view case_text) { folder_.write("case.toml", case_text); }

  // For the files that the case names.
  const TempFolder& folder() const { return folder_; }
  Results results() const { return Results(folder_.path() / "out"); }

  // scree ARGUMENTS..., in the folder.
  Outcome scree(Arguments arguments) const;
  // scree run case.toml -o out -n RANKS ARGUMENTS...
  Process start(const Arguments& arguments = {}, int ranks = 1) const;
  Outcome run(const Arguments& arguments = {}, int ranks = 1) const;
  // Runs over any earlier results with each "key=value" set, and throws unless that succeeds.
  Results complete(const Arguments& settings = {}, int ranks = 1) const;

 private:
  TempFolder folder_;
};

}  // namespace scree::test
