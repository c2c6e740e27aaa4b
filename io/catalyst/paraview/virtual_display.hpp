#pragma once

#include <sys/types.h>

namespace scree::io::insitu {

// An Xvfb for this process alone, which becomes its DISPLAY. It ends with this object or with the
// process, however that ends, and outlasts the signals that only ask a job to stop.
class VirtualDisplay {
 public:
  // Throws a std::runtime_error with the cause.
  VirtualDisplay();
  ~VirtualDisplay();
  VirtualDisplay(const VirtualDisplay&) = delete;
  VirtualDisplay& operator=(const VirtualDisplay&) = delete;

 private:
  void stop() const;

  int authority_ = -1;  // a file in memory, so that a killed job leaves none behind
  pid_t server_ = -1;
};

}  // namespace scree::io::insitu
