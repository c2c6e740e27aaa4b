// Which files of a folder Scree has written. It replaces or deletes no others.
//
// Each is named in the folder's record before it is made, so a kill leaves none unrecorded. When
// the command ends, their checksums are added, and a file that changes after that is the user's.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace scree::io {

inline constexpr const char* kRecordName = ".scree-files";

// A report goes with whatever results it is of, so any of the others may remove it.
enum class Writer { kRun, kStudy, kSurvey, kValidation, kReport, kElement };

// While it lives, it guards and records each write of this process below the folder, unless a
// folder further down has its own. It changes nothing before the first. For one rank only.
// Names are relative to the folder.
class OwnFiles {
 public:
  OwnFiles(const std::filesystem::path& folder, Writer writer);
  ~OwnFiles();
  OwnFiles(const OwnFiles&) = delete;
  OwnFiles& operator=(const OwnFiles&) = delete;

  const std::filesystem::path& folder() const { return as_given_; }
  bool owns(const std::string& name) const;
  std::vector<std::string> names() const;
  // If this table has become shorter, its first line alone tells whether it is Scree's.
  void allow_cut(const std::string& name);

  // Bad input if an input is one of the own files, or if any other file is in the way of a name
  // that is to be written. The last part of such a name may be an extended pattern of the shell.
  void check(std::span<const std::string> to_write,
             std::span<const std::filesystem::path> inputs) const;

  // These pass over what is not its own, and remove the folders that they empty.
  void remove(std::span<const std::string> names);
  // Into a folder that has no record yet.
  void move_to(const std::filesystem::path& other, std::span<const std::string> names);

 private:
  // Checksums of the first line and of the file. One that is empty is not known yet.
  struct Entry {
    Writer writer;
    std::string head, whole;
  };
  using Entries = std::map<std::string, Entry>;

  // The innermost that holds the file, if any, and the file's name there.
  static std::pair<OwnFiles*, std::string> keeper_of(const std::filesystem::path& file);
  static std::string line_of(const std::string& name, const Entry& entry);
  static void write_record(const std::filesystem::path& folder, const Entries& entries);

  bool is_mine(const Entry& entry) const;
  bool is_in_the_way(const std::string& name) const;
  std::string complaint(const std::string& name) const;
  Entry measured(const std::string& name, Writer writer) const;
  bool read_record();
  void enter(const std::string& name, const Entry& entry);
  void append(const std::string& lines) const;
  void compact();
  void tidy(std::span<const std::string> gone);

  friend void claim(const std::filesystem::path& file);
  friend void adopt(const std::filesystem::path& file);
  friend void note_first_line(const std::filesystem::path& file);
  friend bool is_own(const std::filesystem::path& file);
  friend void flush_record(const std::filesystem::path& file);

  std::filesystem::path as_given_;
  std::filesystem::path folder_;  // absolute, as Catalyst changes the working folder
  Writer writer_;
  Entries entries_;
  bool has_written_ = false;
};

// For the code that writes. Outside any guarded folder, every file counts as Scree's own.

// Call it before making or changing a file. It fails if that is the user's.
void claim(const std::filesystem::path& file);
// Records a file that a script of the case has made.
void adopt(const std::filesystem::path& file);
// Records the first line of a table that grows, so that even after a kill it can be told from
// another file that is put in its place.
void note_first_line(const std::filesystem::path& file);
bool is_own(const std::filesystem::path& file);
// Returns whether it was removed.
bool remove_own(const std::filesystem::path& file);
// Waits until the record that names the file is on the disk.
void flush_record(const std::filesystem::path& file);

// Leaves a link, and a folder that holds anything.
void remove_if_empty(const std::filesystem::path& folder);

}  // namespace scree::io
