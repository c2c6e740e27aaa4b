// What the readers take from each file, for `scree check` to tell.
#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace scree::io {

// While one lives, it collects the notes of the readers on this thread.
class Intake {
 public:
  struct Note {
    std::filesystem::path file;
    std::string text;

    bool operator==(const Note&) const = default;
  };

  Intake() : outer_(std::exchange(current(), this)) {}
  ~Intake() { current() = outer_; }
  Intake(const Intake&) = delete;
  Intake& operator=(const Intake&) = delete;

  static bool is_wanted() { return current() != nullptr; }

  static void note(const std::filesystem::path& file, std::string text) {
    if (!is_wanted()) return;
    std::vector<Note>& notes = current()->notes_;
    Note added{file, std::move(text)};
    if (std::ranges::count(notes, added) == 0) notes.push_back(std::move(added));
  }

  const std::vector<Note>& notes() const { return notes_; }

 private:
  static const Intake*& current() {
    thread_local const Intake* intake = nullptr;
    return intake;
  }

  const Intake* outer_;
  mutable std::vector<Note> notes_;
};

}  // namespace scree::io
