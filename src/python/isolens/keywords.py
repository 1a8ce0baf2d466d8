"""The keywords that isolens takes, with their types. Each is the flag of that name, which `isolens help` describes."""

# scripts/write_keywords.py makes this file.
# fmt: off
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Protocol, SupportsFloat, TypedDict

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class SupportsDLPack(Protocol):
    """An array of any library, on the host or a GPU."""

    def __dlpack_device__(self) -> Any: ...


type File = str | os.PathLike[str]
type Source = File | Sequence[File] | ArrayLike | SupportsDLPack
type Number = SupportsFloat | str | None
type Numbers = Sequence[Any] | SupportsDLPack | str | None
type Colour = str | Sequence[float]
type Each[Value] = Value | Sequence[Value]


class ReadKeywords(TypedDict, total=False):
    """How a source is read."""

    array: str | int | None
    """Which array of a VTK, HDF5, MTZ or .npz file, or of a Zarr store. 'isolens info' lists them."""
    resolution: int | Literal["auto"] | None
    """A level of a pyramid; 0 is the finest. With auto, a picture of a large volume reads only what its view needs."""
    series: str | int | None
    """Which series of DICOM or TIFF images, or which model of an ensemble. 'isolens info' lists them."""
    acquisition: Number
    """Of a DICOM series whose acquisitions overlap or interleave: one of them, or all joined. 'isolens info' lists
    them."""
    frame_order: str | None
    """How DICOM slices at one position become frames: by attributes, instance, time or trigger. 'isolens info' lists
    the orders that differ."""
    component: Number
    """Of vectors or colours: one of them, counted from 0; their length; or each as a frame."""
    values: Literal["labels", "intensities"] | None
    """Whether the values name regions or measure something, in place of the header's word or a guess."""
    axes: str | None
    """The axes of an array with no geometry, slowest first: zyx by default, or such as xyz or tzyxc, with t for frames
    and c for components."""
    sequence: str | Sequence[File]
    """Reads the files numbered like INPUT, or those listed as a|b|c, as frames; or as slices, if they are 2D."""
    spacing: Numbers | float
    """X,Y,Z. The distance between voxels along each axis, in place of the file's."""
    index_to_world: Numbers
    """A,B,C,.... The matrix that takes a voxel's (x, y, z, 1) into the world, in place of the file's: its first three
    rows, or all four."""
    units: str | None
    """The unit of length, such as mm or um, in place of the file's. No number changes."""
    convert_units: str | None
    """Converts world coordinates to this unit of length."""
    patient_axes: Literal["lps", "ras"] | None
    """Says that world x, y and z point to the patient's left, back and head, or right, front and head."""
    expand: Numbers
    """cell|X0,Y0,Z0,X1,Y1,Z1. Fills a crystal's cell, or this box of the world, by the map's symmetry."""
    supercell: Numbers
    """A,B,C. Repeats a periodic grid and its atoms."""
    derive: Literal["gradient", "vorticity", "q-criterion", "divergence"] | None
    """A field computed from the array, in world units. The first two are magnitudes."""
    turn: Numbers
    """X,Y,Z. Turns the volume about its middle, by these degrees about x, then y, then z."""
    move: Numbers
    """X,Y,Z. Then moves it this far, in world units."""
    dims: Numbers
    """XxYxZ. Reads the file as raw voxels of this size, x fastest. A fourth number counts frames."""
    type: str | None
    """The type of raw voxels, or of an MRC map in place of its own: uint8, int8, uint16, int16, and so on to 64;
    float16, float32 or float64."""
    endian: Literal["little", "big"] | None
    """The byte order of raw voxels; little by default."""
    header_bytes: Number
    """How many bytes come before raw voxels."""


class BackendKeywords(TypedDict, total=False):
    """Where the kernels run."""

    backend: Literal["auto", "cuda", "cpu"] | None
    """Where the kernels run. cuda fails rather than falls back."""
    device: Number
    """Which GPU, counted from 0 as CUDA does. It fails rather than falls back."""
    threads: Number
    """The most threads that work at once; by default one for each core."""
    memory_limit: Number
    """The most memory that the back end allocates: bytes, or with K, M or G."""


class MoreVolumes(TypedDict, total=False):
    """Further volumes of the scene."""

    allow_network: bool
    """Let a stored scene fetch the URLs that it names."""
    add: Each[Source]
    """More volumes, with their own surfaces."""
    colour_from: Source
    """A volume whose values colour the surfaces."""
    colour_array: str | int | None
    """Another field of the source that colours the surfaces."""
    model: Source
    """An atomic model, in PDB or mmCIF."""
    overlay: Source
    """A volume to lay over the slices as a heat map."""


class SurfaceKeywords(TypedDict, total=False):
    """The settings that reach a mesh."""

    label_names: File
    """A table of the labels' names and colours."""
    level: Each[Number]
    """The isolevel: in the data's own units, or as 3sigma, 99%, 80%enclosed, skin or bone. Repeat it for more surfaces,
    or give none."""
    surface_volume: Each[Number]
    """The volume that the surface comes from: 0 is INPUT, 1 the first that was added, and so on."""
    inside: Each[Literal["above", "below", "label"] | None]
    """Enclose the values above the level, those below it, or those equal to it."""
    frame: Each[Number]
    """The time point or channel, counted from 0."""
    crop: Each[Numbers]
    """X0,Y0,Z0,X1,Y1,Z1. Keep the voxels from the first index to the last; or none."""
    visible: Each[bool]
    """Whether the surface is shown."""
    smooth: Each[Number]
    """Blur the volume first, by a Gaussian of this many voxels of its finest axis."""
    min_piece: Each[Number]
    """Hide the pieces that span less than this along every axis, in world units."""
    keep: Each[Literal["all", "largest", "nearest"] | None]
    """Keep every piece, the one of the greatest area, or the one nearest to a point."""
    keep_point: Each[Numbers]
    """X,Y,Z. That point, in world coordinates."""
    keep_pieces: Each[Numbers]
    """X,Y,Z,.... Keep only the pieces that are nearest to these points, and the one that --keep chooses; or none."""
    remove_pieces: Each[Numbers]
    """X,Y,Z,.... Remove the pieces whose surface passes within four voxels of these points; or none."""
    fill_cavities: Each[bool]
    """Leave out the closed cavities, and whatever lies in them, as for printing."""
    colour: Each[Colour]
    """The surface's colour: #rrggbb or a name."""
    opacity: Each[Number]
    """From 0 to 1; below 1, what lies behind the surface shows through."""
    mapped: Each[bool]
    """Whether the surface takes the colour map, when there is one."""
    surface_name: Each[str | None]
    """What the legend, the window's list and the table of measures call the surface."""
    surface_colour_by: Each[Literal["none", "volume", "height", "radius"] | None]
    """Give the surface a colouring of its own, in place of the scene's."""
    surface_colour_volume: Each[Number]
    """That colouring's volume."""
    surface_colour_frame: Each[Number]
    """That colouring's frame."""
    surface_colour_map: Each[Literal["ocean", "ember", "balance", "spectrum", "grey", "hot", "cold", "viridis", "magma", "inferno", "plasma", "cividis", "turbo", "coolwarm", "rdbu"] | None]
    """That colouring's map."""
    surface_colour_range: Each[Numbers]
    """LOW,HIGH. That colouring's range."""
    surface_colour_log: Each[bool]
    """Whether that colouring is logarithmic."""
    surface_colour_threshold: Each[Number]
    """That colouring's threshold."""
    clip: Numbers
    """A,B,C,D. Keep the part of the world where Ax + By + Cz + D >= 0; or none."""
    cap: bool
    """Close the surface at the volume's borders and at the cuts."""
    drop_nan: bool
    """Leave out the cells that touch NaN, which otherwise counts as outside the surface."""
    wrap: bool
    """Continue a periodic grid to the far faces of its cell."""
    clean_cuts: bool
    """End a clipped surface exactly at the plane, and show the caps of inner surfaces."""
    pieces_before_cuts: bool
    """Choose the pieces from the whole surface, and crop and clip them afterwards."""
    coordinates: Literal["lps", "ras"] | None
    """How positions of medical data are shown, and typed in the other flags. JSON stays LPS."""
    step: Number
    """Bring every series to this step. A fraction blends two steps."""
    step_blend: Number
    """That fraction alone."""
    mesh_colours: bool
    """Save a mesh with the colours of the colour map. It is on unless the scene was stored without it."""
    colour_by: Literal["none", "volume", "height", "radius"] | None
    """Colour by a volume's values, by world z, or by the distance from the centre."""
    colour_volume: Number
    """The volume whose values colour the surfaces, counted from 0."""
    colour_frame: Number
    """Its time point or channel; by default, in step with the surface."""
    colour_map: Literal["ocean", "ember", "balance", "spectrum", "grey", "hot", "cold", "viridis", "magma", "inferno", "plasma", "cividis", "turbo", "coolwarm", "rdbu"] | None
    """The colours from low to high. Balance, coolwarm and rdbu are for signed values."""
    colour_range: Numbers
    """LOW,HIGH. The values at the map's ends; by default, about those on the surface."""
    colour_log: bool
    """Spread the colours over the logarithm of the value."""
    colour_threshold: Number
    """Below this, a surface keeps its own colour; or none. In a range across zero, the value's size counts."""
    residue: str | int | Sequence[str | int] | None
    """Centre on these residues, and show the maps only near them: A:170, A:10-20, a name such as NDP, all or none."""
    residue_zone: Number
    """How far from their atoms the maps are shown, in ångströms. 0 shows them whole."""
    label_volume: Number
    """The volume that is shown as a label map: 0 is INPUT, 1 the first that was added, and so on; or none. By default
    it is the first that holds labels."""
    label_frame: Number
    """Its time point or channel, if it is not that of --frame."""
    labels: str | int | Sequence[str | int] | None
    """The labels to show, by number or name, with commas between; or all, or none."""
    hide_labels: str | int | Sequence[str | int] | None
    """The labels to leave out; or none."""
    label_name: Mapping[Any, Any] | Each[str | float]
    """Name a label. Repeat it for more."""
    label_colour: Mapping[Any, Any] | Each[str | float]
    """Colour a label. Repeat it for more."""
    label_opacity: Mapping[Any, Any] | Each[str | float]
    """The opacity of all labels, or of one. Repeat it for more."""
    label_style: Literal["exact", "smooth"] | None
    """Follow the voxels exactly, or remove their staircase and keep each label's volume."""
    label_passes: Number
    """How many steps the smooth style takes; 0 suits them to the voxels' shape."""
    label_crop: Numbers
    """X0,Y0,Z0,X1,Y1,Z1. The labels' crop, if it is not that of --crop; or none."""
    label_visible: bool
    """Whether the label map is shown."""
    measure: Each[Numbers]
    """X,Y,Z,X,Y,Z[,X,Y,Z]. Show the distance between two points, or the angle at the second of three, in 3D and on
    their slice. Repeat it for more, or give none."""
    measure_name: Each[str | None]
    """What the window's list and the table of measures call it."""
    lasso: Each[Numbers]
    """X,Y,Z,.... Cut away all that lies behind and before an outline, whose points lie in one plane. Repeat it for
    more, or give none."""
    lasso_eye: Each[Numbers]
    """X,Y,Z. Cut along the rays from this point, in place of at right angles to the outline; or none."""
    lasso_keeps: Each[bool]
    """Whether what the outline holds is kept, and all else cut away."""


class PictureKeywords(TypedDict, total=False):
    """The settings that only change the picture."""

    fit: bool
    """Frame what is drawn, not the grid."""
    surface_style: Each[Literal["auto", "solid", "wire"] | None]
    """Draw it solid, or as a wire mesh. By itself, a crystal's map is a wire mesh around chosen residues."""
    surface_colour_bar: Each[bool]
    """Whether that colouring has a bar."""
    surface_colour_title: Each[str | None]
    """That bar's title."""
    surface_colour_unit: Each[str | None]
    """That bar's unit."""
    surface_colour_place: Each[Numbers]
    """X,Y. That bar's place."""
    cap_voxels: bool
    """Show the sliced volume's voxels on the caps of surfaces."""
    size: Numbers
    """WxH. The image size in pixels."""
    samples: Number
    """Samples for each pixel; more give smoother edges."""
    mode: Literal["surface", "points", "both"] | None
    """Draw the triangles, their vertices as points, or both."""
    point_radius: Number
    """The radius of each point."""
    layers: Number
    """How many of the nearest fragments a pixel keeps; by default 1 when opaque, else 8, or 24 around a model or
    labels."""
    compositor: Literal["alpha", "sum", "norm"] | None
    """Let near layers hide far ones, add the layers up, or average them."""
    softness: Number
    """Fade out over this distance beyond the silhouette."""
    inspect: Literal["none", "layer", "depth", "normal", "id", "bary", "distance", "count"] | None
    """Show the fragments themselves in place of the picture."""
    inspect_layer: Number
    """The layer that is inspected, counted from 0 at the front."""
    background: Colour
    """What lies behind: #rrggbb, a name, or transparent."""
    look: Literal["plain", "soft", "outline", "deep", "paper"] | None
    """Set the occlusion, the silhouettes, the depth cue and the ambient light together."""
    occlusion: Number
    """Darken folds and hollows, which less light reaches."""
    silhouettes: Number
    """Draw a dark line where a surface ends in front of another."""
    depth_cue: Number
    """Fade what is far into the background."""
    ambient: Number
    """Leave this share of each colour unshaded. At 1, a surface has just the colour of its legend or bar."""
    light_turn: Numbers
    """RIGHT,UP. Turn the lights on surfaces by these degrees."""
    brightness: Number
    """Make those lights brighter or dimmer."""
    thin_points: bool
    """Draw only some of the vertices where they would merge."""
    panels: Literal["one", "each", "sides", "pipeline"] | None
    """One view; one for each volume, frame or surface; four sides; or the vertices beside the picture."""
    columns: Number
    """How many of those views stand side by side."""
    caption: Mapping[Any, Any] | Each[str | float]
    """A text above a view. Repeat it for each."""
    detail: Number
    """The most voxels, in MiB, that a picture reads of the volumes whose resolution is auto."""
    at: Number
    """Show this moment of the keyframes' movie."""
    colour_bar: bool
    """Show the colour map with its values."""
    colour_title: str | None
    """The colour bar's title."""
    colour_unit: str | None
    """The unit of its values."""
    colour_place: Numbers
    """X,Y. The bar's middle, as shares of the picture; or none, for the margin."""
    title: str | None
    """A title above the picture. In any text, _{...} is a subscript and ^{...} a superscript."""
    title_place: Numbers
    """X,Y. Its middle, as shares of the picture from the top left; or none, for the margin."""
    legend: bool
    """List the surfaces, labels and channels with their colours."""
    legend_place: Numbers
    """X,Y. Its middle, as shares of the picture; or none, for the margin."""
    letters: bool
    """Mark the views a, b, c and so on."""
    time_stamp: bool
    """State the time, or the frame, of a series."""
    time_place: Numbers
    """X,Y. Its middle, as shares of the picture; or none, for the margin."""
    times: Numbers
    """FIRST,STEP. The time of the first frame, and the time between frames; or none."""
    time_unit: str | None
    """The unit of those times."""
    lettering: Literal["strokes", "type"] | None
    """Write with pen strokes, or in type. A title, a legend and the like always bring type."""
    text_size: Number
    """The size of type in print."""
    print_width: Number
    """How wide the picture is in print, which decides how many pixels a point has."""
    azimuth: Number
    """The camera's angle about the z axis; 0 looks along +y, at a patient's face."""
    elevation: Number
    """The camera's angle above the horizon."""
    roll: Number
    """Turn the picture anticlockwise."""
    zoom: Number
    """Move closer; at 1 the whole volume is in view."""
    pan: Numbers
    """X,Y,Z. Look at a point this far from the volume's centre, in world units."""
    field_of_view: Number
    """The angle across the image's short side."""
    orthographic: bool
    """Project in parallel, with no perspective."""
    gizmo: bool
    """Show the world's axes; for medical data, the patient's left, right and so on."""
    scale_bar: bool
    """Show a bar of a round length. In perspective it is true at the point looked at."""
    box: bool
    """Draw a box with ticked axes around the volumes."""
    slices: bool
    """Show three slices beside the surfaces, with their contours."""
    layout: Literal["3d", "strip", "four-up", "slice", "mosaic"] | None
    """The 3D view alone, with a strip of slices, or as one of four; one slice alone; or a mosaic."""
    dividers: Numbers
    """X,Y. The right and the lower edge of the 3D view, as shares of the picture; 0 is the usual place."""
    slice_axis: Literal["axial", "coronal", "sagittal"] | None
    """The plane of a lone slice or a mosaic: across world z, y or x."""
    slice_on_clip: bool
    """Turn the slice of that axis into the clip plane, at any angle."""
    mosaic_slices: Number
    """How many slices a mosaic has."""
    mosaic_span: Numbers
    """FIRST,LAST. Where its first and its last slice lie, as shares of the way through the volume."""
    crosshair: bool
    """Show on each slice where the others cross it; --no-crosshair leaves that out."""
    contours: bool
    """Outline each surface where it crosses a slice; --no-contours leaves that out."""
    window_numbers: bool
    """State the width and the level of the slices' window; --no-window-numbers leaves them out."""
    strip_background: bool
    """Put the strip of slices on the picture's background, as the other layouts are."""
    slice_zoom: Number
    """Magnify the slice views; at 1 they show the whole volume."""
    slice_pan: Numbers
    """I,J,K. Centre the slice views this many voxels from the middle of the volume."""
    slice_mip: Literal["none", "x", "y", "xy", "z", "xz", "yz", "xyz"] | None
    """Along these voxel axes, show the greatest value in place of a slice."""
    neurological: bool
    """Show the slices of a scan with the patient's left on the left."""
    slice_positions: bool
    """Give each slice's position in world units, beside its number."""
    slice_volume: Number
    """The volume that is sliced, counted from 0."""
    slice_frame: Number
    """Its time point or channel, while it has no surface for the slices to follow."""
    slice_cursor: Numbers
    """I,J,K. The voxel that the slices pass through."""
    slice_window: Numbers
    """LOW,HIGH. The values that a slice shows as black and as white."""
    slice_planes: Literal["none", "x", "y", "xy", "z", "xz", "yz", "xyz"] | None
    """Draw the slices across these voxel axes among the surfaces."""
    atoms: bool
    """Show the atoms that the file lists, and their bonds."""
    atoms_volume: Number
    """The volume whose atoms are shown, counted from 0; by default the first that has any."""
    model_style: Literal["auto", "sticks", "ball-and-stick", "balls", "tube"] | None
    """How an atomic model is drawn. By itself, a large one is a tube with its ligands, and a small one sticks."""
    model_colours: Literal["auto", "element", "chain"] | None
    """Colour it by element or by chain."""
    residue_context: Number
    """Also show the residues that come this near to them, in ångströms."""
    cell: bool
    """Outline the unit cell of a periodic grid."""
    bonds_across: bool
    """Also draw the bonds that cross the faces of its cell."""
    ruler: Numbers
    """X0,Y0,Z0,X1,Y1,Z1. Show the distance between two points in world coordinates; or none."""
    volume_render: Each[Literal["composite", "mip", "minip", "mean"] | None]
    """Draw the voxels themselves: blended from front to back, or as their maximum, minimum or mean along each ray; or
    none. With no --level there is then no surface."""
    transfer: Each[Numbers]
    """Colour and opacity by value, linear between the points. A is the opacity of a path of the smallest voxel spacing.
    The presets are auto, bone, vessels, soft-tissue, lung, mri, fluorescence, density and grey. Repeat it for several
    channels or volumes."""
    transfer_gamma: Each[Number]
    """Raise a value's place between the first point and the last to this power. Below 1, dim values gain."""
    volume_light: Each[Literal["none", "gradient", "shadows"] | None]
    """Leave the voxels unlit, light them by their gradient, or add soft shadows and ambient light."""
    volume_slab: Each[Number]
    """Draw only the voxels in a slab that faces the camera, around the middle of the view, in world units. 0 draws
    all."""
    rendered_volume: Each[Number]
    """The volume whose voxels are drawn: 0 is INPUT, 1 the first that was added, and so on."""
    rendered_frame: Each[Number]
    """Their time point or channel, if it is not that of --frame."""
    rendered_crop: Each[Numbers]
    """X0,Y0,Z0,X1,Y1,Z1. Their crop, if it is not that of --crop; or none."""
    rendered_visible: Each[bool]
    """Whether they are shown."""
    label_overlay: Literal["fill", "outline", "none"] | None
    """How the labels lie over slices."""
    overlay_volume: Number
    """The volume that lies over the slices as a heat map, counted from 0; or none."""
    overlay_frame: Number
    """Its time point or channel."""
    overlay_range: Numbers
    """THRESHOLD,PEAK. Values short of the threshold are clear, and the colours end at the peak."""
    overlay_map: Literal["ocean", "ember", "balance", "spectrum", "grey", "hot", "cold", "viridis", "magma", "inferno", "plasma", "cividis", "turbo", "coolwarm", "rdbu"] | None
    """The heat map's colours."""
    overlay_negative: bool
    """Also show the values that are as far below zero, in cold colours."""
    overlay_opacity: Number
    """Below 1, the slices show through the heat map."""
    overlay_bar: bool
    """Show the heat map's colours with their values."""
    overlay_title: str | None
    """The heat map's name, which stands beside its colour bar."""
    overlay_visible: bool
    """Whether the heat map is shown."""
    text: Each[str | None]
    """Write a text in the picture. Repeat it for more."""
    text_point: Each[Numbers]
    """X,Y,Z. Pin it to this point of the world with a line; or none."""
    text_place: Each[Numbers]
    """X,Y. Its middle, as shares of the picture from the top left, or from its point; or none, to keep clear of the
    subject."""
    keyframe: Mapping[Any, Any] | Each[str | float]
    """The settings at one moment of a movie, as in '4: azimuth=90 level[1]=0.5'. Repeat it for more, or give none."""


class SettingKeywords(SurfaceKeywords, PictureKeywords, total=False):
    """What `Scene.set` and `Viewer.set` take."""


class MeshKeywords(ReadKeywords, BackendKeywords, MoreVolumes, SurfaceKeywords, total=False):
    """What `mesh` and `labels` take."""


class SceneKeywords(MeshKeywords, PictureKeywords, total=False):
    """What `Scene`, `render` and `view` take."""
