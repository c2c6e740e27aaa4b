// Keeps VTK's readers from printing, and from believing a damaged file.
#pragma once

#include <vtkLogger.h>
#include <vtkNew.h>
#include <vtkSmartPointer.h>
#include <vtkStringOutputWindow.h>

#include <string>
#include <string_view>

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

// While it lives, VTK does not even word its messages.
class VtkSilence {
 public:
  VtkSilence() { vtkObject::GlobalWarningDisplayOff(); }
  VtkSilence(const VtkSilence&) = delete;
  VtkSilence& operator=(const VtkSilence&) = delete;
  ~VtkSilence() { vtkObject::SetGlobalWarningDisplay(former_); }

 private:
  int former_ = vtkObject::GetGlobalWarningDisplay();
};

// VTK allocates whatever the attributes NumberOfPoints, Extent and so on ask for.
void check_counts(std::string_view xml);

}  // namespace scree::io::reading
