"""For pvpython: builds a pipeline on a frame, and exports it as File > Save Catalyst State does."""

from paraview import catalyst, simple
from paraview.detail.catalyst_export import save_catalyst_state

# A source that is not named after a channel.
simple.CreateExtractor("VTP", simple.Sphere())
save_catalyst_state("misnamed.py", catalyst.Options())
simple.ResetSession()

points = simple.OpenDataFile("out/frames/points_000000.hdf")
simple.RenameSource("points", points)
energy = simple.Calculator(points, ResultArrayName="energy", Function="mass * mag(velocity)^2 / 2")
simple.CreateExtractor("CSV", energy).Writer.FileName = "energy_{timestep:06d}.csv"

view = simple.CreateRenderView(ViewSize=[300, 200])
display = simple.Show(energy, view, Representation="Points", PointSize=6)
simple.ColorBy(display, ("POINTS", "energy"))
display.LookupTable.AutomaticRescaleRangeMode = "Never"
display.LookupTable.RescaleTransferFunction(0, 0.25)
view.CameraFocalPoint, view.CameraPosition = [0.5, 0.3, 0.3], [0.5, 0.3, 2]
view.OrientationAxesVisibility = 0
picture = simple.CreateExtractor("PNG", view)
picture.Writer.FileName = "view_{timestep:06d}.png"
picture.Writer.ImageResolution = [300, 200]
picture.Trigger.Frequency = 2

save_catalyst_state("exported.py", catalyst.Options())
