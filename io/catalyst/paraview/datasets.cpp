#include "scree/io/catalyst/paraview/datasets.hpp"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkTypeInt64Array.h>

#include <algorithm>

namespace scree::io::insitu {
namespace {

template <class VtkArray, class Value>
vtkSmartPointer<VtkArray> drained(std::vector<Value>& values, int components) {
  auto array = vtkSmartPointer<VtkArray>::New();
  array->SetNumberOfComponents(components);
  array->SetNumberOfTuples(std::ssize(values) / components);
  std::ranges::copy(values, array->GetPointer(0));
  values = std::vector<Value>();
  return array;
}

void move_arrays(vtkFieldData& data, std::vector<Array>& arrays) {
  for (auto& [name, components, is_integer, values] : arrays) {
    vtkSmartPointer<vtkDataArray> array;
    if (is_integer) {
      array = drained<vtkTypeInt64Array>(values, components);
    } else {
      array = drained<vtkDoubleArray>(values, components);
    }
    array->SetName(name.c_str());
    data.AddArray(array);
  }
}

int vtk_type(Cell cell) {
  if (cell == Cell::kVertex) return VTK_VERTEX;
  if (cell == Cell::kLine) return VTK_LINE;
  return cell == Cell::kTriangle ? VTK_TRIANGLE : VTK_HEXAHEDRON;
}

}  // namespace

void move_into(vtkUnstructuredGrid& dataset, Mesh mesh) {
  const vtkNew<vtkPoints> points;
  points->SetData(drained<vtkDoubleArray>(mesh.positions, 3));
  dataset.SetPoints(points);

  const vtkNew<vtkCellArray> cells;
  cells->SetData(static_cast<vtkIdType>(mesh.cell), drained<vtkTypeInt64Array>(mesh.corners, 1));
  dataset.SetCells(vtk_type(mesh.cell), cells);

  move_arrays(*dataset.GetPointData(), mesh.point_data);
  move_arrays(*dataset.GetCellData(), mesh.cell_data);
  move_arrays(*dataset.GetFieldData(), mesh.field_data);
}

}  // namespace scree::io::insitu
