// What a study varies, with the settings of one sample.
#pragma once

#include "scree/io/case/element.hpp"
#include "scree/io/case/study.hpp"

namespace scree::study {

struct StudiedCase {
  io::Case run;  // It has only its file if there are tests.
  std::optional<io::ElementCase> tests;

  static StudiedCase read(const io::Study& study, std::span<const std::string> settings);

  // The case file, and all that it names.
  io::Paths files() const;
  // What tells the contents of those that it names.
  std::string named_contents() const;
  // With every default filled in.
  std::string resolved() const;
};

}  // namespace scree::study
