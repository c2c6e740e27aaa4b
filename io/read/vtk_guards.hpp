// Keeps VTK's readers from printing, and from believing a damaged file.
#pragma once

#include <fmt/core.h>
#include <vtkLogger.h>
#include <vtkNew.h>
#include <vtkSmartPointer.h>
#include <vtkStringOutputWindow.h>

#include "scree/io/read/text.hpp"
#include "scree/physics/portable.hpp"

namespace scree::io::reading {

// Collects VTK's messages while it lives, in place of printing them.
class VtkMessages {
 public:
  VtkMessages() {
    vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
    vtkOutputWindow::SetInstance(window_);
  }
  VtkMessages(const VtkMessages&) = delete;
  VtkMessages& operator=(const VtkMessages&) = delete;
  ~VtkMessages() {
    vtkOutputWindow::SetInstance(former_window_);
    vtkLogger::SetStderrVerbosity(former_verbosity_);
  }

  // The legacy reader only warns of a file that is cut off, with the second word.
  bool has_error() const {
    const std::string said = window_->GetOutput();
    return said.find("ERROR") != std::string::npos || said.find("Error") != std::string::npos;
  }

 private:
  vtkSmartPointer<vtkOutputWindow> former_window_ = vtkOutputWindow::GetInstance();
  vtkLogger::Verbosity former_verbosity_ = vtkLogger::GetCurrentVerbosityCutoff();
  vtkNew<vtkStringOutputWindow> window_;
};

// VTK allocates whatever the attributes NumberOfPoints, NumberOfPolys and so on ask for.
inline void check_counts(std::string_view xml) {
  const std::int64_t items_per_byte = xml.find("compressor=") == std::string_view::npos ? 1 : 100;
  for (auto at = xml.find("NumberOf"); at != std::string_view::npos;
       at = xml.find("NumberOf", at + 1)) {
    const std::string_view value =
        xml.substr(min(xml.find_first_of("\"'", at), xml.size() - 1) + 1);
    const auto count = to_integer(trimmed(value.substr(0, value.find_first_of("\"'"))));
    if (count && (*count < 0 || *count > items_per_byte * std::ssize(xml))) {
      throw bad_input(
          fmt::format("the file counts {} items, which it cannot hold; export it again", *count));
    }
  }
}

}  // namespace scree::io::reading
