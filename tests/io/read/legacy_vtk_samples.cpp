#include "scree/tests/io/read/legacy_vtk_samples.hpp"

#include <vtkCellData.h>
#include <vtkDataSetWriter.h>
#include <vtkImageData.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStringArray.h>
#include <vtkStructuredGrid.h>
#include <vtkUnstructuredGrid.h>

namespace scree::test {
namespace {

using DataSet = vtkSmartPointer<vtkDataSet>;

vtkSmartPointer<vtkDataArray> zeros(const char* name, int type, int components, vtkIdType tuples) {
  auto array = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(type));
  array->SetName(name);
  array->SetNumberOfComponents(components);
  array->SetNumberOfTuples(tuples);
  array->Fill(0);
  return array;
}

std::vector<DataSet> bare_sets() {
  const auto image = vtkSmartPointer<vtkImageData>::New();
  image->SetDimensions(2, 2, 2);
  image->SetSpacing(2, 2, 2);
  const vtkNew<vtkPoints> points, floor_points;
  for (int n = 0; n < 8; ++n) points->InsertNextPoint(image->GetPoint(n));
  for (int n = 0; n < 4; ++n) floor_points->InsertNextPoint(image->GetPoint(n));

  const auto rectilinear = vtkSmartPointer<vtkRectilinearGrid>::New();
  const auto ends = zeros("ends", VTK_DOUBLE, 1, 2);
  ends->SetTuple1(1, 2);
  rectilinear->SetExtent(-1, 0, 3, 4, 0, 1);
  rectilinear->SetXCoordinates(ends), rectilinear->SetYCoordinates(ends);
  rectilinear->SetZCoordinates(ends);

  const auto structured = vtkSmartPointer<vtkStructuredGrid>::New();
  structured->SetDimensions(2, 2, 2);
  structured->SetPoints(points);

  const vtkIdType corners[] = {0, 1, 3, 2, 4, 5, 7, 6};
  const vtkIdType faces[] = {4, 0, 2, 3, 1, 4, 4, 5, 7, 6, 4, 0, 1, 5, 4,
                             4, 2, 6, 7, 3, 4, 0, 4, 6, 2, 4, 1, 3, 7, 5};
  const auto cells = vtkSmartPointer<vtkUnstructuredGrid>::New();
  cells->SetPoints(points);
  cells->Allocate();
  cells->InsertNextCell(VTK_HEXAHEDRON, 8, corners);
  cells->InsertNextCell(VTK_POLYHEDRON, 8, corners, 6, faces);

  const auto floor = vtkSmartPointer<vtkPolyData>::New();
  floor->SetPoints(floor_points);
  floor->Allocate();
  floor->InsertNextCell(VTK_QUAD, 4, corners);
  return {image, rectilinear, structured, cells, floor};
}

void add_arrays(vtkDataSet& data) {
  const vtkIdType points = data.GetNumberOfPoints(), cells = data.GetNumberOfCells();
  const auto velocity = zeros("U", VTK_FLOAT, 3, points);
  for (vtkIdType n = 0; n < points; ++n) velocity->SetTuple(n, data.GetPoint(n));
  // Both of these add metadata.
  velocity->SetComponentName(1, "north");
  velocity->GetRange(-1);
  data.GetPointData()->SetVectors(velocity);
  // A name that starts as a keyword does.
  data.GetPointData()->SetScalars(zeros("field_p", VTK_SHORT, 1, points));
  data.GetPointData()->AddArray(zeros("is wet", VTK_BIT, 1, points));
  data.GetCellData()->SetScalars(zeros("colour", VTK_UNSIGNED_CHAR, 3, cells));
  data.GetCellData()->SetTensors(zeros("stress", VTK_DOUBLE, 6, cells));
  data.GetCellData()->SetTCoords(zeros("uv", VTK_FLOAT, 2, cells));
  data.GetCellData()->SetGlobalIds(zeros("id", VTK_ID_TYPE, 1, cells));
  const vtkNew<vtkStringArray> notes;
  notes->SetName("notes");
  for (const std::string& note : {std::string(), std::string("POINTS 9"), std::string(70, 'x')})
    notes->InsertNextValue(note);
  data.GetFieldData()->AddArray(notes);
}

}  // namespace

std::vector<std::string> legacy_vtk_samples() {
  std::vector<std::string> samples;
  for (const DataSet& data : bare_sets()) {
    add_arrays(*data);
    for (const int encoding : {VTK_ASCII, VTK_BINARY}) {
      for (const int version : {42, 51}) {
        const vtkNew<vtkDataSetWriter> writer;
        writer->SetInputData(data);
        writer->SetFileType(encoding);
        writer->SetFileVersion(version);
        writer->WriteToOutputStringOn();
        writer->Write();
        samples.push_back(writer->GetOutputStdString());
      }
    }
  }
  return samples;
}

}  // namespace scree::test
