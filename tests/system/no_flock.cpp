// Preloaded, it stands in for a file system without locks. Each flock fails with $FLOCK_ERRNO.
#include <sys/file.h>

#include <cerrno>
#include <cstdlib>

extern "C" int flock(int /*descriptor*/, int /*operation*/) noexcept {
  const char* number = std::getenv("FLOCK_ERRNO");
  errno = number != nullptr ? static_cast<int>(std::strtol(number, nullptr, 10)) : ENOSYS;
  return -1;
}
