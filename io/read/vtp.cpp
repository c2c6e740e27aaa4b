// VTK's XML PolyData, through VTK's own reader.
#include <vtkCellArray.h>
#include <vtkDataArraySelection.h>
#include <vtkIdList.h>
#include <vtkNew.h>
#include <vtkPolyData.h>
#include <vtkXMLPolyDataReader.h>

#include "scree/io/read/mesh_file.hpp"
#include "scree/io/read/vtk_guards.hpp"

namespace scree::io::reading {
namespace {

Error damaged() {
  return bad_input(
      "the file is damaged, cut off, or not VTK XML PolyData; copy or export it again");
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
  // They are not needed, and VTK crashes on one that is too short.
  reader->UpdateInformation();
  reader->GetCellDataArraySelection()->DisableAllArrays();
  reader->Update();
  if (messages.has_error() || !reader->GetOutput()) throw damaged();
  return to_mesh_file(*reader->GetOutput());
}

}  // namespace scree::io::reading
