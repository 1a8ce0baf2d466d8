#include "tests/window/stress_errands.h"

namespace isolens::test {

const std::vector<Errand>& errands() {
  using enum ErrandStep::Verb;
  // clang-format off
  static const std::vector<Errand> all{
      {"label map", "labels.json",
       {{unfold, "Labels"}, {click, "labels eye 1"}, {double_click, "labels row 2"}, {press, "Escape"},
        {click, "More"}, {click, "Names from a table…"}, {choose_file, "names.tsv"},
        {click, "Measure"}, {click, "Sort by Voxels"}, {drag, "Table edge"}, {point_at, "viewport"}}},
      {"labels in place of a surface", "mask.json",
       {{unfold, "Isosurface"}, {click, "Add"}, {click, "Labels in its place"},
        {unfold, "Labels"}, {drag, "Solidity slider"}}},
      {"volume rendering", "orbital.npy",
       {{click, "Voxels"}, {unfold, "Volume rendering"}, {click, "Grey preset"},
        {double_click, "Transfer function"}, {drag, "Transfer function"}, {turn_wheel, "Transfer function"},
        {click, "Add another volume"}, {choose_file, "series.nrrd"}, {click, "Render volume 2 too"},
        {click, "Max"}}},
      {"channels", "channels.nrrd",
       {{click, "Together"}, {unfold, "Volume rendering"}, {click, "Channel 2"}, {click, "Show channel 1"},
        {unfold, "Isosurface"}, {click, "Surface channel"}, {choose_row}, {click, "Next frame"}}},
      {"model and map", "model.pdb",
       {{unfold, "Model"}, {click, "Model style"}, {choose_row}, {click, "Ligands"}, {choose_row},
        {click, "Label it"}, {click, "Add a map…"}, {choose_file, "map.mrc"}, {drag, "Map, Å slider"},
        {click, "Pick"}, {point_at, "viewport"}, {click, "Together"}}},
      {"several views", "orbital.npy",
       {{unfold, "Figure"}, {click, "Views"}, {click, "Arrange"}, {click, "Four sides"}, {click, "Add a view"},
        {drag, "viewport"}, {click, "Linked"}, {fill_in, "Caption b field"}, {click, "Remove##view"},
        {click, "What it shows"}}},
      {"texts", "series.nrrd",
       {{unfold, "Figure"}, {click, "Text"}, {click, "Legend"}, {click, "Time"}, {click, "Add a text"},
        {press, "Return"}, {drag, "Text mark 1"}, {fill_in, "Title field"}, {click, "Pin a label"},
        {point_at, "viewport"}}},
      {"movie", "series.nrrd",
       {{press, "k"}, {drag, "viewport"}, {press, "Right"}, {press, "k"}, {drag, "Movie slider"},
        {click, "Store here"}, {click, "Play the movie"}, {unfold, "Figure"}, {click, "Movie"},
        {click, "Export the movie…"}, {drag, "Preview slider"}}},
      {"lassos", "orbital.npy",
       {{unfold, "Clean and measure"}, {click, "Keep only"}, {draw_outline, "viewport"}, {click, "Cut away"},
        {draw_outline, "viewport"}, {click, "Restore lasso 1"}}},
      {"measures", "mask.json",
       {{unfold, "Clean and measure"}, {click, "Distance"}, {point_at, "viewport"}, {point_at, "viewport"},
        {click, "Angle"}, {point_at, "viewport"}, {point_at, "viewport"}, {point_at, "viewport"},
        {click, "List pieces"}, {click, "pieces row 1"}, {click, "Remove pieces"}, {point_at, "viewport"}}},
      {"cuts", "mask.json",
       {{unfold, "See inside"}, {click, "Crop"}, {drag, "Crop z slider"}, {click, "Clip"},
        {drag, "Tilt the plane"}, {drag, "Offset slider"}}},
      {"heat map over slices", "mask.json",
       {{unfold, "Isosurface"}, {click, "Add"}, {click, "A heat map…"}, {choose_file, "orbital.npy"},
        {unfold, "Heat map"}, {drag, "Threshold slider"}, {unfold, "See inside"}, {click, "Four-up"},
        {drag, "Upright divider"}, {click, "Mosaic"}, {turn_wheel, "Tile 1"}}},
      {"second volume", "series.nrrd",
       {{unfold, "Isosurface"}, {click, "Add"}, {click, "Another volume…"}, {choose_file, "orbital.npy"},
        {drag, "Frame slider"}, {unfold, "Volume"}, {click, "Volumes"}, {choose_row},
        {fill_in, "Move x field"}, {click, "Remove"}}},
      {"colours from a volume", "orbital.npy",
       {{unfold, "Isosurface"}, {click, "Add"}, {click, "Colours from a volume…"},
        {choose_file, "series.nrrd"}, {unfold, "Look"}, {click, "Colour map"}, {choose_row}}},
      {"store that follows the view", "store.json",
       {{drag, "viewport"}, {turn_wheel, "viewport"}, {unfold, "Volume"}, {click, "Detail"}, {choose_row},
        {unfold, "See inside"}, {click, "Slices"}}},
  };
  // clang-format on
  return all;
}

}  // namespace isolens::test
