// The failures that end a run with one message, and warnings that do not.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>

namespace scree {

// The values are the program's exit statuses.
enum class Failure { kBadInput = 2, kNumerical = 3, kCannotWrite = 4 };

// The message names the file, the line or key, the cause and the cure.
class Error : public std::runtime_error {
 public:
  Error(Failure failure, const std::string& message) : runtime_error(message), failure_(failure) {}
  Failure failure() const { return failure_; }

 private:
  Failure failure_;
};

inline Error bad_input(const std::string& message) { return {Failure::kBadInput, message}; }
inline Error numerical_failure(const std::string& message) {
  return {Failure::kNumerical, message};
}
inline Error cannot_write(const std::string& message) { return {Failure::kCannotWrite, message}; }

using Warn = std::function<void(const std::string&)>;

}  // namespace scree
