#pragma once

#include <filesystem>
#include <string_view>
#include <utility>

#include "scree/io/write/own_files.hpp"
#include "scree/io/write/text_file.hpp"

namespace scree::io {

// The name under which a library writes a file until it is whole. An unfinished one is removed.
class Draft {
 public:
  explicit Draft(std::filesystem::path file)
      : file_(std::move(file)),
        path_(std::filesystem::absolute(file_).string().append(kDraftSuffix)) {
    claim(path_);
    discard();
  }
  ~Draft() { discard(); }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  const std::filesystem::path& path() const { return path_; }
  Error failure(std::string_view cause) const { return write_failure(file_, cause); }
  void publish() const { rename_durably(path_, std::filesystem::absolute(file_)); }

 private:
  void discard() const {
    std::error_code ignored;
    std::filesystem::remove(path_, ignored);
  }

  std::filesystem::path file_, path_;
};

}  // namespace scree::io
