// VTK's XML PolyData, through VTK's own reader.
#include <fmt/core.h>
#include <vtkCellArray.h>
#include <vtkIdList.h>
#include <vtkLogger.h>
#include <vtkNew.h>
#include <vtkPolyData.h>
#include <vtkSmartPointer.h>
#include <vtkStringOutputWindow.h>
#include <vtkXMLPolyDataReader.h>

#include "scree/io/read/mesh_file.hpp"

namespace scree::io::reading {
namespace {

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

  bool has_error() const { return window_->GetOutput().find("ERROR") != std::string::npos; }

 private:
  vtkSmartPointer<vtkOutputWindow> former_window_ = vtkOutputWindow::GetInstance();
  vtkLogger::Verbosity former_verbosity_ = vtkLogger::GetCurrentVerbosityCutoff();
  vtkNew<vtkStringOutputWindow> window_;
};

Error damaged() {
  return bad_input(
      "the file is damaged, cut off, or not VTK XML PolyData; copy or export it again");
}

// VTK allocates whatever the attributes NumberOfPoints, NumberOfPolys and so on ask for.
void check_counts(std::string_view xml) {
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

template <class Visit>
void for_each_cell(vtkCellArray* cells, Visit visit) {
  if (!cells || cells->GetNumberOfCells() == 0) return;
  if (!cells->IsValid()) throw damaged();
  const vtkNew<vtkIdList> corners;
  for (vtkIdType cell = 0; cell < cells->GetNumberOfCells(); ++cell) {
    cells->GetCellAtId(cell, corners);
    visit(*corners.Get());
  }
}

MeshFile to_mesh_file(vtkPolyData& data) {
  MeshFile file;
  file.single_precision = data.GetPoints() && data.GetPoints()->GetDataType() == VTK_FLOAT;
  for (vtkIdType v = 0; v < data.GetNumberOfPoints(); ++v) {
    const double* point = data.GetPoint(v);
    file.add_vertex({point[0], point[1], point[2]});
  }
  for_each_cell(data.GetPolys(), [&](vtkIdList& polygon) {
    for (const vtkIdType corner : polygon) file.add_corner(corner);
    file.end_face();
  });
  for_each_cell(data.GetStrips(), [&](vtkIdList& strip) {
    for (vtkIdType k = 0; k + 2 < strip.GetNumberOfIds(); ++k) {
      // Every other triangle of a strip is listed the other way round.
      for (const vtkIdType place : {k + k % 2, k + 1 - k % 2, k + 2})
        file.add_corner(strip.GetId(place));
      file.end_face();
    }
  });
  return file;
}

}  // namespace

MeshFile parse_vtp(const std::string& bytes) {
  if (bytes.rfind("</VTKFile>") == std::string::npos) throw damaged();
  check_counts(bytes);
  const VtkMessages messages;
  const vtkNew<vtkXMLPolyDataReader> reader;
  reader->ReadFromInputStringOn();
  reader->SetInputString(bytes);
  reader->Update();
  if (messages.has_error() || !reader->GetOutput()) throw damaged();
  return to_mesh_file(*reader->GetOutput());
}

}  // namespace scree::io::reading
